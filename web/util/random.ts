// The same numbers as the kernels' `noise` and `evenly`, for initial conditions and displays.

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** A value in [0, 1) for body `i`. Each `draw` is an independent one. */
export function hashRandom(i: number, salt: number, draw: number): number {
  return (scramble((i + salt + Math.imul(draw, 0x9e3779b9)) | 0) >>> 8) / 16777216;
}

/** Turns a seed into a salt, so that neighbouring seeds have no bodies in common. */
export function makeSalt(seed: number, round = 0): number {
  return scramble(scramble(seed + 1) + round);
}

/** A value in [0, 1) for body `i`, by golden-ratio steps: any run of bodies covers it evenly. */
export function goldenSequence(i: number): number {
  return (Math.imul(i, 0x9e3779b9) >>> 8) / 16777216;
}
