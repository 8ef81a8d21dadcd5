// Argument checks. A bad argument would otherwise become a NaN that shows up far from its cause.

/** Throws a `RangeError` that reads "`name` must be `expected`, not `value`", unless `isValid`. */
export function assertValid(isValid: boolean, name: string, expected: string, value: unknown): void {
  if (isValid) return;
  throw new RangeError(
    `${name} must be ${expected}, not ${typeof value === "string" ? `"${value}"` : String(value)}`,
  );
}

/** True for a number from `min` to `max` inclusive. NaN and values of other types are never in range. */
export function isInRange(value: unknown, min: number, max: number): boolean {
  return typeof value === "number" && value >= min && value <= max;
}

export function assertNonNegative(name: string, value: number): void {
  assertValid(isInRange(value, 0, Number.MAX_VALUE), name, "finite and 0 or more", value);
}

/**
 * Rejects a vector passed to a scalar function, and suggests `alternative`. JavaScript arithmetic on an
 * object would silently give NaN or a string.
 */
export function assertScalars(name: string, alternative: string, a: unknown, b: unknown, c?: unknown): void {
  if (a instanceof Object || b instanceof Object || c instanceof Object)
    throw new TypeError(`${name} takes numbers. For a vector, use ${alternative}.`);
}

/** Rejects NaN and a missing argument. Infinity is allowed. */
export function assertNumber(name: string, value: number): void {
  assertValid(isInRange(value, -Infinity, Infinity), name, "a number", value);
}
