/** The first body of a band, when the bodies are dealt into bands in order. */
export function findBandStart(band: number, bands: number, count: number): number {
  return Math.ceil((band * count) / bands) | 0;
}

export function findBand(i: number, bands: number, count: number): number {
  return Math.floor((i * bands) / count);
}
