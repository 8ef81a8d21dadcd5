// Turns records of four floats into lanes and back. With vectors, four loads are four records and
// a transpose makes each field a vector. With one lane, the four loads are the fields already.
import { width } from "./lanes";
import { put } from "./pass";

/** The k-th of the four loads, for the records at `base` plus each of the offsets stored at `offsets`. */
export function gather<T>(base: usize, offsets: usize, k: usize): T {
  if (isVector<T>()) return load<T>(base + load<usize>(offsets + 4 * k));
  else return load<T>(base + load<usize>(offsets) + 4 * k);
}

function low(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

function high(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

export function first<T>(a: T, b: T, c: T, d: T): T {
  if (isVector<T>()) return <T>v128.shuffle<f64>(low(<v128>a, <v128>b), low(<v128>c, <v128>d), 0, 2);
  else return a;
}

export function second<T>(a: T, b: T, c: T, d: T): T {
  if (isVector<T>()) return <T>v128.shuffle<f64>(low(<v128>a, <v128>b), low(<v128>c, <v128>d), 1, 3);
  else return b;
}

export function third<T>(a: T, b: T, c: T, d: T): T {
  if (isVector<T>()) return <T>v128.shuffle<f64>(high(<v128>a, <v128>b), high(<v128>c, <v128>d), 0, 2);
  else return c;
}

export function fourth<T>(a: T, b: T, c: T, d: T): T {
  if (isVector<T>()) return <T>v128.shuffle<f64>(high(<v128>a, <v128>b), high(<v128>c, <v128>d), 1, 3);
  else return d;
}

/** Writes four fields as the records from `base` on. */
export function scatter<T>(base: usize, a: T, b: T, c: T, d: T): void {
  put<T>(base, 0, inline.always(first<T>(a, b, c, d)));
  put<T>(base, width<T>(), inline.always(second<T>(a, b, c, d)));
  put<T>(base, 2 * width<T>(), inline.always(third<T>(a, b, c, d)));
  put<T>(base, 3 * width<T>(), inline.always(fourth<T>(a, b, c, d)));
}
