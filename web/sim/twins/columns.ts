import { Copy, Digest, Flush } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { f } from "./f32.ts";

export function copy({ ints }: Views, pass: number, from: number, to: number): void {
  const source = ints[pass + Copy.Source];
  ints.copyWithin(ints[pass + Copy.Destination] + from, source + from, source + to);
}

export function flush({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const values = ints[pass + Flush.Column];
  for (let i = values + from; i < values + to; i++) if (Math.abs(floats[i]) < f(1e-18)) floats[i] = 0;
}

export function digest({ ints }: Views, pass: number, from: number, to: number): void {
  const values = ints[pass + Digest.Column];
  const salt = ints[pass + Digest.Salt];
  const mixer = ints[pass + Digest.Mixer];
  let low = ints[pass + Digest.Low];
  let high = ints[pass + Digest.High];
  for (let i = from; i < to; i++) {
    const bits = (ints[values + i] & 0x7fffffff) > 0x7f800000 ? -1 : ints[values + i];
    const place = Math.imul(2 * (i + salt) + 1, mixer);
    const product = Math.imul(bits ^ place, mixer);
    const mixed = product ^ (product >>> 15);
    low = (low + mixed) | 0;
    high = (high + Math.imul(mixed, place)) | 0;
  }
  ints[pass + Digest.Low] = low;
  ints[pass + Digest.High] = high;
}
