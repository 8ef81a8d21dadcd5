// Divides `count` bodies into bands: consecutive ranges of nearly equal size, such as the rows of springs.

/** Returns the index of a band's first body. */
export function findBandStart(band: number, bandCount: number, count: number): number {
  return Math.ceil((band * count) / bandCount) | 0;
}

/** Returns the band that a body is in. */
export function findBand(body: number, bandCount: number, count: number): number {
  return Math.floor((body * bandCount) / count);
}
