export interface TimeUnit {
  readonly name: string;
  /** Its length in milliseconds. */
  readonly ms: number;
}

export const SECONDS: TimeUnit = { name: "seconds", ms: 1000 };
export const MILLISECONDS: TimeUnit = { name: "milliseconds", ms: 1 };
export const MICROSECONDS: TimeUnit = { name: "microseconds", ms: 1e-3 };
export const NANOSECONDS: TimeUnit = { name: "nanoseconds", ms: 1e-6 };

// A µ that was saved in a Windows code page is decoded as U+FFFD.
const SPELLINGS: [RegExp, TimeUnit][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, MILLISECONDS],
  [/^([uµμ\ufffd]s|usecs?|micros|microseconds?)$/, MICROSECONDS],
  [/^(ns|nanos|nanoseconds?)$/, NANOSECONDS],
  [/^(s|secs?|seconds?)$/, SECONDS],
];

/** The unit that a header names, as in "Frame time (s)", "dt_us" or "frameMs". */
export function findUnit(header: string): TimeUnit | undefined {
  const words = header
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    // The s of "Sam's run" does not mean seconds.
    .replace(/['’]s\b/g, "")
    .replace(/(time|frame|delta|dt)(ms|us|ns)\b/, "$1 $2")
    .split(/[^a-zµμ\ufffd]+/);
  return SPELLINGS.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1];
}

/** Times in microseconds or nanoseconds are almost always whole numbers. */
export function suggestsIntegers(header: string): boolean {
  const unit = findUnit(header);
  return unit === MICROSECONDS || unit === NANOSECONDS;
}
