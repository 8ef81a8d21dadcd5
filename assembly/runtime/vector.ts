// Stands in for AssemblyScript's own V128 class, to give vectors operators. Arithmetic is on four
// floats, and bit operations are on four integers.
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
  @operator("<") static less(a: v128, b: v128): v128 {
    return f32x4.lt(a, b);
  }
  @operator(">") static greater(a: v128, b: v128): v128 {
    return f32x4.lt(b, a);
  }
  @operator("^") static xor(a: v128, b: v128): v128 {
    return v128.xor(a, b);
  }
  @operator(">>>") static shift(a: v128, bits: i32): v128 {
    return i32x4.shr_u(a, bits);
  }
}
