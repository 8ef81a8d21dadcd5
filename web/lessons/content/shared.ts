// Pieces that several lessons use.

/** One runner at a constant 7 m/s, which makes any stall or leap easy to see. */
export const STEADY_RUNNER = { scene: "race", bodies: 1, params: { event: "steady", speed: 7 } } as const;

/** Describes a 60 Hz display that freezes for `hitchMs` at regular intervals, `count` times in all. */
export function buildHitchingDisplay(options: {
  hitchMs: number;
  firstAtSeconds: number;
  intervalSeconds: number;
  count: number;
}): string {
  const { hitchMs, firstAtSeconds, intervalSeconds, count } = options;
  const hitches = Array.from(
    { length: count },
    (_, i) => `hitch=${hitchMs}@${firstAtSeconds + intervalSeconds * i}`,
  );
  return ["60", ...hitches].join(",");
}

export function joinParagraphs(...paragraphs: string[]): string {
  return paragraphs.join("\n\n");
}
