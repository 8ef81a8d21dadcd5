/** Throws an error that names the value, unless it is acceptable. */
export function assertValid(acceptable: boolean, name: string, expected: string, value: unknown): void {
  if (acceptable) return;
  throw new RangeError(
    `${name} must be ${expected}, not ${typeof value === "string" ? `"${value}"` : String(value)}`,
  );
}

export function isInRange(value: unknown, least: number, most: number): boolean {
  return typeof value === "number" && value >= least && value <= most;
}

export function assertNonNegative(name: string, value: number): void {
  assertValid(isInRange(value, 0, Number.MAX_VALUE), name, "finite and 0 or more", value);
}

/** Arithmetic on a vector makes NaN or a string, and no error. This names the function that was meant. */
export function assertScalars(name: string, instead: string, a: unknown, b: unknown, c?: unknown): void {
  if (a instanceof Object || b instanceof Object || c instanceof Object)
    throw new TypeError(`${name} takes numbers. For a vector, use ${instead}.`);
}

/** An argument that was left out would put NaN into the game. */
export function assertNumber(name: string, value: number): void {
  assertValid(isInRange(value, -Infinity, Infinity), name, "a number", value);
}
