/** Throws an error that names the value, unless it is acceptable. */
export function demand(acceptable: boolean, name: string, expected: string, value: unknown): void {
  if (acceptable) return;
  throw new RangeError(
    `${name} must be ${expected}, not ${typeof value === "string" ? `"${value}"` : String(value)}`,
  );
}

export function within(value: unknown, least: number, most: number): boolean {
  return typeof value === "number" && value >= least && value <= most;
}
