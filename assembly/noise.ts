// Randomness as a hash of the body's number, so that it depends on no order of evaluation.

function scramble(value: u32): u32 {
  const once = (value ^ (value >>> 16)) * 0x85ebca6b;
  const twice = (once ^ (once >>> 13)) * 0xc2b2ae35;
  return twice ^ (twice >>> 16);
}

function scrambleFour(value: v128): v128 {
  const once = i32x4.mul(v128.xor(value, i32x4.shr_u(value, 16)), i32x4.splat(0x85ebca6b));
  const twice = i32x4.mul(v128.xor(once, i32x4.shr_u(once, 13)), i32x4.splat(0xc2b2ae35));
  return v128.xor(twice, i32x4.shr_u(twice, 16));
}

export function countFrom(i: i32): v128 {
  return i32x4.add(i32x4.splat(i), i32x4(0, 1, 2, 3));
}

/** A value in [0, 1) for each of the bodies from i. Each `draw` is an independent one. */
export function noise<T>(i: i32, salt: i32, draw: i32): T {
  const key = i + salt + draw * 0x9e3779b9;
  if (isVector<T>()) {
    const bits = i32x4.shr_u(inline.always(scrambleFour(countFrom(key))), 8);
    return <T>f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(1.0 / 16777216));
  } else {
    return <T>(<f32>(scramble(key) >>> 8) / 16777216);
  }
}

/** A value in [0, 1) for each of the bodies from i, by golden-ratio steps: any run of bodies covers it evenly. */
export function evenly<T>(i: i32): T {
  if (isVector<T>()) {
    const bits = i32x4.shr_u(i32x4.mul(countFrom(i), i32x4.splat(0x9e3779b9)), 8);
    return <T>f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(1.0 / 16777216));
  } else {
    return <T>(<f32>((<u32>i * 0x9e3779b9) >>> 8) / 16777216);
  }
}
