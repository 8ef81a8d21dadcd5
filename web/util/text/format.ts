// How figures read, the same in the page, the terminal and the report.

export function formatInteger(value: number): string {
  return Math.round(value).toLocaleString("en-US");
}

/** Three significant digits, with no exponent for everyday sizes. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "-∞";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(1);
  return size >= 1000 ? formatInteger(value) : String(Number(value.toPrecision(3)));
}

export function formatPercent(fraction: number): string {
  if (fraction > 0 && fraction < 1e-5) return "<0.001%";
  return `${formatNumber(Number((fraction * 100).toPrecision(Math.abs(fraction) < 0.1 ? 2 : 3)))}%`;
}

/** For after "within" or "at most", where a "<" would say it twice. */
export function formatPercentBound(fraction: number): string {
  return formatPercent(Math.max(fraction, 1e-5));
}

export function formatDuration(seconds: number): string {
  const size = Math.abs(seconds);
  return size > 0 && size < 0.1
    ? `${Number((seconds * 1000).toFixed(1))} ms`
    : `${Number(seconds.toFixed(2))} s`;
}

export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${formatInteger(count)} ${count === 1 ? one : many}`;
}

export function formatList(items: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

export function capitalise(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

export function toSingular(noun: string): string {
  return noun.replace(/ies$/, "y").replace(/(?<![su])s$/, "");
}

/** "from 0.001 to 86,400" */
export function formatRange(min: number, max: number): string {
  const format = (bound: number): string => (Number.isInteger(bound) ? formatInteger(bound) : String(bound));
  return `from ${format(min)} to ${format(max)}`;
}
