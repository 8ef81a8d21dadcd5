// Every kernel is written once over a lane type T: f32 for one body, v128 for four. These
// primitives pick their instruction at compile time and inline to nothing else. None fuses or
// reorders operations, so both widths give the same bits.

export function width<T>(): i32 {
  return isVector<T>() ? 4 : 1;
}

export function splat<T>(value: f32): T {
  if (isVector<T>()) return <T>f32x4.splat(value);
  else return <T>value;
}

export function add<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.add(<v128>a, <v128>b);
  else return <T>(<f32>a + <f32>b);
}

export function sub<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.sub(<v128>a, <v128>b);
  else return <T>(<f32>a - <f32>b);
}

export function mul<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.mul(<v128>a, <v128>b);
  else return <T>(<f32>a * <f32>b);
}

export function div<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.div(<v128>a, <v128>b);
  else return <T>(<f32>a / <f32>b);
}

/** a + b·c, rounded twice. */
export function addMul<T>(a: T, b: T, c: T): T {
  return inline.always(add<T>(a, mul<T>(b, c)));
}

export function root<T>(a: T): T {
  if (isVector<T>()) return <T>f32x4.sqrt(<v128>a);
  else return <T>sqrt<f32>(<f32>a);
}

export function magnitude<T>(a: T): T {
  if (isVector<T>()) return <T>f32x4.abs(<v128>a);
  else return <T>abs<f32>(<f32>a);
}

export function roundDown<T>(a: T): T {
  if (isVector<T>()) return <T>f32x4.floor(<v128>a);
  else return <T>floor<f32>(<f32>a);
}

/** `a < b ? b : a`, which is one instruction where a true maximum is several. */
export function larger<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.pmax(<v128>a, <v128>b);
  else return <T>(<f32>a < <f32>b ? <f32>b : <f32>a);
}

/** `b < a ? b : a` */
export function smaller<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.pmin(<v128>a, <v128>b);
  else return <T>(<f32>b < <f32>a ? <f32>b : <f32>a);
}

/** `a < b ? yes : no`, lane by lane. */
export function ifLess<T>(a: T, b: T, yes: T, no: T): T {
  if (isVector<T>()) return <T>v128.bitselect(<v128>yes, <v128>no, f32x4.lt(<v128>a, <v128>b));
  else return <T>(<f32>a < <f32>b ? <f32>yes : <f32>no);
}

/** The body numbers i, i + 1, … as floats. */
export function numbered<T>(i: i32): T {
  if (isVector<T>()) return <T>f32x4.add(f32x4.splat(<f32>i), f32x4(0, 1, 2, 3));
  else return <T>(<f32>i);
}

/** sin(2π·turns) to about 0.001: a parabola, corrected once. For shapes, not for physics. */
export function wave<T>(turns: T): T {
  const phase = sub<T>(turns, roundDown<T>(add<T>(turns, splat<T>(0.5))));
  const arch = mul<T>(phase, sub<T>(splat<T>(8), mul<T>(splat<T>(16), magnitude<T>(phase))));
  return mul<T>(arch, addMul<T>(splat<T>(0.775), splat<T>(0.225), magnitude<T>(arch)));
}

export function quarterAhead<T>(turns: T): T {
  return add<T>(turns, splat<T>(0.25));
}
