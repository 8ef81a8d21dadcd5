// Turns records of four floats into lanes and back. With vectors, four loads are four records and
// a transpose makes each field a vector. With one lane, the four loads are the fields already.

/** The k-th of the four loads, for the records at `base` plus each of the offsets stored at `offsets`. */
export function gather<T>(base: usize, offsets: usize, k: usize): T {
  if (isVector<T>()) return load<T>(base + load<usize>(offsets + 4 * k));
  else return load<T>(base + load<usize>(offsets) + 4 * k);
}

/** The address of the k-th of the four loads or stores, for records that lie `stride` apart. */
export function inRun<T>(base: usize, stride: usize, k: usize): usize {
  return base + k * (isVector<T>() ? stride : 4);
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

/** One field of records that lie `stride` apart. */
export function field<T>(base: usize, stride: usize, k: i32): T {
  const a = load<T>(inRun<T>(base, stride, 0));
  const b = load<T>(inRun<T>(base, stride, 1));
  const c = load<T>(inRun<T>(base, stride, 2));
  const d = load<T>(inRun<T>(base, stride, 3));
  if (k === 0) return inline.always(first<T>(a, b, c, d));
  if (k === 1) return inline.always(second<T>(a, b, c, d));
  if (k === 2) return inline.always(third<T>(a, b, c, d));
  return inline.always(fourth<T>(a, b, c, d));
}

/** Writes four fields to records that lie `stride` apart. */
export function scatter<T>(base: usize, stride: usize, a: T, b: T, c: T, d: T): void {
  store<T>(inRun<T>(base, stride, 0), inline.always(first<T>(a, b, c, d)));
  store<T>(inRun<T>(base, stride, 1), inline.always(second<T>(a, b, c, d)));
  store<T>(inRun<T>(base, stride, 2), inline.always(third<T>(a, b, c, d)));
  store<T>(inRun<T>(base, stride, 3), inline.always(fourth<T>(a, b, c, d)));
}
