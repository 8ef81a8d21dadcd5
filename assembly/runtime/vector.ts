// Replaces the V128 class of AssemblyScript's standard library, so that kernels can use operators on vectors.
// Arithmetic and comparisons treat a vector as four f32s, and bit operations treat it as four i32s.
@final
@unmanaged
export abstract class V128 {
  @operator("+") static add(a: v128, b: v128): v128 {
    return f32x4.add(a, b);
  }
  @operator("-") static subtract(a: v128, b: v128): v128 {
    return f32x4.sub(a, b);
  }
  @operator("*") static multiply(a: v128, b: v128): v128 {
    return f32x4.mul(a, b);
  }
  @operator("/") static divide(a: v128, b: v128): v128 {
    return f32x4.div(a, b);
  }
  @operator.prefix("-") static negate(a: v128): v128 {
    return f32x4.neg(a);
  }
  @operator("<") static lessThan(a: v128, b: v128): v128 {
    return f32x4.lt(a, b);
  }
  @operator(">") static greaterThan(a: v128, b: v128): v128 {
    return f32x4.lt(b, a);
  }
  @operator("^") static xor(a: v128, b: v128): v128 {
    return v128.xor(a, b);
  }
  @operator(">>>") static shiftRight(a: v128, bits: i32): v128 {
    return i32x4.shr_u(a, bits);
  }
}
