// Stateless random numbers, for initial conditions and simulated displays. The kernels' functions of the
// same names give the same values.

/** 2³² divided by the golden ratio. */
const GOLDEN = 0x9e3779b9;

/** MurmurHash3's finaliser. */
function mixBits(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Maps the top 24 bits, which is all that an f32 can hold, to [0, 1). */
function toUnitInterval(bits: number): number {
  return (bits >>> 8) / 2 ** 24;
}

/** A random value in [0, 1) for item `index`. Each `draw` gives an independent value for the same item. */
export function hashRandom(index: number, salt: number, draw: number): number {
  return toUnitInterval(mixBits((index + salt + Math.imul(draw, GOLDEN)) | 0));
}

/** Turns a seed into a salt for `hashRandom`. Used directly, seed 2 would only shift seed 1's values by one item. */
export function makeSalt(seed: number, round = 0): number {
  return mixBits(mixBits(seed + 1) + round);
}

/** The golden-ratio low-discrepancy sequence: any run of consecutive indices covers [0, 1) evenly. */
export function goldenSequence(index: number): number {
  return toUnitInterval(Math.imul(index, GOLDEN));
}

/** An unsigned 32-bit checksum. Exported files and stored exercises carry it, so it must never change. */
export function computeChecksum(bytes: Uint8Array): number {
  return bytes.reduce((sum, byte) => mixBits(sum + byte + 1), 0) >>> 0;
}
