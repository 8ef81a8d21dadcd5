/** Rounds to f32. A sum, product, quotient or root of f32s, rounded once, is the f32 result. */
export const f: (value: number) => number = Math.fround;

/** a + b·c, rounded twice. */
export function addMul(a: number, b: number, c: number): number {
  return f(a + f(b * c));
}

/** Not `Math.max`, which differs on NaN and on the sign of zero. */
export function larger(a: number, b: number): number {
  if (a < b) return b;
  return a;
}

export function smaller(a: number, b: number): number {
  if (b < a) return b;
  return a;
}

export function wave(turns: number): number {
  const phase = f(turns - Math.floor(f(turns + 0.5)));
  const arch = f(phase * f(8 - f(16 * Math.abs(phase))));
  return f(arch * addMul(f(0.775), f(0.225), Math.abs(arch)));
}

export function quarterAhead(turns: number): number {
  return f(turns + 0.25);
}
