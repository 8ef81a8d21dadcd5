// Formats numbers and lists, so that they read the same in the page, the terminal and the reports.

/** 1234.5 is "1,235". */
export function formatInteger(value: number): string {
  return Math.round(value).toLocaleString("en-US");
}

/** Three significant digits. Only very small and very large numbers get an exponent. */
export function formatNumber(value: number): string {
  if (Number.isNaN(value)) return "NaN";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "-∞";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(1);
  return size >= 1000 ? formatInteger(value) : String(Number(value.toPrecision(3)));
}

/** Below this fraction, a difference is f32 rounding and its digits mean nothing. */
const MIN_SHOWN_FRACTION = 1e-5;

/** 0.25 is "25%". */
export function formatPercent(fraction: number): string {
  if (fraction > 0 && fraction < MIN_SHOWN_FRACTION) return `<${formatPercent(MIN_SHOWN_FRACTION)}`;
  const digits = Math.abs(fraction) < 0.1 ? 2 : 3;
  return `${formatNumber(Number((fraction * 100).toPrecision(digits)))}%`;
}

/** A percentage to follow "within" or "at most", where a "<" would be redundant. */
export function formatPercentBound(fraction: number): string {
  return formatPercent(Math.max(fraction, MIN_SHOWN_FRACTION));
}

/** A percentage with no decimals, for a measurement that is too noisy to deserve any. */
export function formatWholePercent(fraction: number): string {
  return formatPercent(Number(fraction.toFixed(2)));
}

/** 0.0167 is "16.7 ms", and 1.5 is "1.5 s". */
export function formatDuration(seconds: number): string {
  const size = Math.abs(seconds);
  return size > 0 && size < 0.1
    ? `${Number((seconds * 1000).toFixed(1))} ms`
    : `${Number(seconds.toFixed(2))} s`;
}

/** "1 frame" or "2,000 frames". */
export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatInteger(count)} ${count === 1 ? singular : plural}`;
}

/** "from 0.001 to 86,400" */
export function formatRange(min: number, max: number): string {
  const format = (bound: number): string => (Number.isInteger(bound) ? formatInteger(bound) : String(bound));
  return `from ${format(min)} to ${format(max)}`;
}

/** "a, b and c" */
export function formatList(items: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** Joins sentences with spaces, skipping any that are absent. */
export function joinSentences(sentences: readonly (string | false | null | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}

export function capitalise(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

/** A guess at a plural noun's singular: "enemies" gives "enemy", and "status" stays as it is. */
export function toSingular(noun: string): string {
  return noun.replace(/ies$/, "y").replace(/(?<![su])s$/, "");
}

/** Indents lines of code by one level. */
export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
