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

export function demandAmount(name: string, value: number): void {
  demand(within(value, 0, Number.MAX_VALUE), name, "finite and 0 or more", value);
}

/** Arithmetic on a vector makes NaN or a string, and no error. This names the function that was meant. */
export function demandNumbers(name: string, instead: string, a: unknown, b: unknown, c?: unknown): void {
  if (a instanceof Object || b instanceof Object || c instanceof Object)
    throw new TypeError(`${name} takes numbers. For a vector, use ${instead}.`);
}

/** An argument that was left out would put NaN into the game. */
export function demandNumber(name: string, value: number): void {
  demand(within(value, -Infinity, Infinity), name, "a number", value);
}
