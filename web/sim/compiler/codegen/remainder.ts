// JavaScript's % for f32, which WebAssembly lacks. The true remainder always fits in f32, so these give it exactly.

/** A quotient below this, times an f32, is exact in f64. */
const MAX_QUOTIENT = "0x1p24";

/** Long division, in f64. It starts from a multiple of the divisor that is large enough to keep each quotient small. */
const SCALAR = `
(func $remainder (param $a f32) (param $b f32) (result f32) (local $rest f64) (local $divisor f64) (local $step f64)
  (local.set $rest (f64.promote_f32 (f32.abs (local.get $a))))
  (local.set $divisor (f64.promote_f32 (f32.abs (local.get $b))))
  (if (i32.eqz (i32.and (f64.lt (local.get $rest) (f64.const inf)) (f64.gt (local.get $divisor) (f64.const 0))))
    (then (return (f32.const nan))))
  (if (f64.lt (local.get $rest) (local.get $divisor)) (then (return (local.get $a))))
  (local.set $step (local.get $divisor))
  (loop $grow
    (br_if $grow (f64.le (local.tee $step (f64.mul (local.get $step) (f64.const ${MAX_QUOTIENT}))) (local.get $rest))))
  (loop $divide
    (local.set $step (f64.div (local.get $step) (f64.const ${MAX_QUOTIENT})))
    (local.set $rest
      (f64.sub (local.get $rest) (f64.mul (f64.floor (f64.div (local.get $rest) (local.get $step))) (local.get $step))))
    (br_if $divide (f64.gt (local.get $step) (local.get $divisor))))
  (f32.copysign (f32.demote_f64 (local.get $rest)) (local.get $a)))`;

/** One step of that division, for the two lanes that `bytes` moves to the bottom of each vector. */
function writeTwoLanes(bytes: string): string {
  const [rest, divisor] = ["$rest", "$divisor"].map(
    (name) =>
      `(f64x2.promote_low_f32x4 (i8x16.shuffle ${bytes} ${bytes} (local.get ${name}) (local.get ${name})))`,
  );
  return `(f32x4.demote_f64x2_zero (f64x2.sub (local.tee $x ${rest})
    (f64x2.mul (local.tee $y ${divisor}) (f64x2.floor (f64x2.div (local.get $x) (local.get $y))))))`;
}

const writeOneLane = (lane: number): string => `(local.set $a (f32x4.replace_lane ${lane} (local.get $a)
  (call $remainder (f32x4.extract_lane ${lane} (local.get $a)) (f32x4.extract_lane ${lane} (local.get $b)))))`;

/** One step is nearly always enough for all four lanes. */
const VECTOR = `
(func $remainders (param $a v128) (param $b v128) (result v128) (local $rest v128) (local $divisor v128) (local $x v128) (local $y v128)
  (local.set $rest (f32x4.abs (local.get $a)))
  (local.set $divisor (f32x4.abs (local.get $b)))
  (local.set $x (f32x4.mul (local.get $divisor) (f32x4.splat (f32.const ${MAX_QUOTIENT}))))
  (if (i32x4.all_true
        (v128.and (f32x4.lt (local.get $rest) (local.get $x)) (f32x4.lt (local.get $x) (f32x4.splat (f32.const inf)))))
    (then (return (v128.or (v128.xor (local.get $a) (local.get $rest))
      (i8x16.shuffle 0 1 2 3 4 5 6 7 16 17 18 19 20 21 22 23
        ${writeTwoLanes("0 1 2 3 4 5 6 7")} ${writeTwoLanes("8 9 10 11 12 13 14 15")})))))
  ${[0, 1, 2, 3].map(writeOneLane).join("\n")}
  (local.get $a))`;

/** The functions `$remainder`, and with SIMD `$remainders`, in WebAssembly text. */
export const writeRemainderFunctions = (simd: boolean): string => (simd ? SCALAR + VECTOR : SCALAR);
