// A µ saved in a Windows code page arrives as U+FFFD.
const UNITS: [RegExp, number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 1],
  [/^([uµμ\ufffd]s|usecs?|micros|microseconds?)$/, 1e-3],
  [/^(ns|nanos|nanoseconds?)$/, 1e-6],
  [/^(s|secs?|seconds?)$/, 1000],
];

/** Milliseconds to the unit that a heading names, as in "Frame time (s)", "dt_us" or "frameMs". */
export function unitIn(heading: string): number | undefined {
  const spaced = heading.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  const words = spaced
    .replace(/['’]s\b/g, "")
    .replace(/(time|frame|delta|dt)(ms|us|ns)\b/, "$1 $2")
    .split(/[^a-zµμ\ufffd]+/);
  return UNITS.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1];
}
