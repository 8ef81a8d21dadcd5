const SUFFIXES: [pattern: RegExp, exponent: string][] = [
  [/\s*(k|thousand)$/i, "e3"],
  [/\s*(M|[Mm]illions?|MILLIONS?)$/, "e6"],
];
const GROUPED_THOUSANDS = /^[1-9]\d{0,2}([,_\s]\d{3})+$/;
const DECIMAL_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/**
 * Reads a number as people type it: 1e6, 1,000,000, 1_000_000, 0,5, 100k or 1.5M. Anything else gives NaN.
 * A lower-case m could mean milli, so it is read as million only in a count, where milli makes no sense.
 */
export function parseNumber(typed: string, isCount = false): number {
  const text = isCount ? typed.trim().replace(/m$/, "M") : typed.trim();
  const [suffix, exponent] = SUFFIXES.find(([pattern]) => pattern.test(text)) ?? [/$/, ""];
  const digits = text.replace(suffix, "");
  const mantissa = GROUPED_THOUSANDS.test(digits) ? digits.replace(/\D/g, "") : digits.replace(",", ".");
  return DECIMAL_NUMBER.test(mantissa + exponent) ? Number(mantissa + exponent) : NaN;
}
