const MULTIPLES: [RegExp, string][] = [
  [/\s*(k|thousand)$/i, "e3"],
  [/\s*(M|[Mm]illions?|MILLIONS?)$/, "e6"],
];

/**
 * A number as people type it: 1e6, 1,000,000, 1_000_000, 0,5, 100k or 1.5M. NaN for anything else.
 * Only in a count can a small m not mean a thousandth.
 */
export function parseNumber(typed: string, isCount = false): number {
  const text = isCount ? typed.trim().replace(/m$/, "M") : typed.trim();
  const [suffix, power] = MULTIPLES.find(([pattern]) => pattern.test(text)) ?? [/$/, ""];
  const digits = text.replace(suffix, "");
  const plain = /^[1-9]\d{0,2}([,_\s]\d{3})+$/.test(digits)
    ? digits.replace(/\D/g, "")
    : digits.replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain + power) ? Number(plain + power) : NaN;
}
