// Softened gravity between every pair of equal masses. The columns are padded to whole vectors with
// bodies so far away that their pull is exactly zero.
import { add, addMul, div, mul, root, splat, sub, width } from "./lanes";
import { argument, column, get, integer, put } from "./pass";
import { GRAVITY_SHARES, Gravity, Pass } from "./slots";

/**
 * One share of the pairs: every GRAVITY_SHARES-th body against those after it. Each pair is worked
 * out once and pulls both ways. A body's own sum is kept as four, by partner number modulo 4, so
 * that the scalar build adds in the same order as the vector one.
 */
export function attractShare<T>(pass: usize, share: i32): void {
  const count = integer(pass, Gravity.Count);
  const stride = (<usize>integer(pass, Gravity.Stride)) << 2;
  const xs = column(pass, Gravity.Query);
  const ys = xs + stride;
  const pullsX = column(pass, Gravity.Partials) + 2 * <usize>share * stride;
  const pullsY = pullsX + stride;
  // The stride leaves room after the bodies for the four sums.
  const sums = (count + 3) & ~3;
  const softening = argument<T>(pass, Gravity.SofteningSquared);
  const one = splat<T>(1);
  for (let i = 0; i < sums; i += width<T>()) {
    put<T>(pullsX, i, splat<T>(0));
    put<T>(pullsY, i, splat<T>(0));
  }

  for (let i = share; i < count; i += GRAVITY_SHARES) {
    const x = splat<T>(get<f32>(xs, i));
    const y = splat<T>(get<f32>(ys, i));
    for (let lane = 0; lane < 4; lane += width<T>()) {
      // Pairs within the body's own four come up twice, so they pull one way each time.
      const own = (i & ~3) + lane;
      const nearX = sub<T>(get<T>(xs, own), x);
      const nearY = sub<T>(get<T>(ys, own), y);
      const near = addMul<T>(addMul<T>(softening, nearX, nearX), nearY, nearY);
      const nearPull = div<T>(one, mul<T>(near, root<T>(near)));
      let sumX = mul<T>(nearX, nearPull);
      let sumY = mul<T>(nearY, nearPull);
      for (let at = (<usize>(own + 4)) << 2; at < (<usize>sums) << 2; at += 16) {
        const dx = sub<T>(load<T>(xs + at), x);
        const dy = sub<T>(load<T>(ys + at), y);
        const squared = addMul<T>(addMul<T>(softening, dx, dx), dy, dy);
        const pull = div<T>(one, mul<T>(squared, root<T>(squared)));
        const pullX = mul<T>(dx, pull);
        const pullY = mul<T>(dy, pull);
        sumX = add<T>(sumX, pullX);
        sumY = add<T>(sumY, pullY);
        store<T>(pullsX + at, sub<T>(load<T>(pullsX + at), pullX));
        store<T>(pullsY + at, sub<T>(load<T>(pullsY + at), pullY));
      }
      put<T>(pullsX, sums + lane, sumX);
      put<T>(pullsY, sums + lane, sumY);
    }
    for (let lane = 0; lane < 4; lane++) {
      put<f32>(pullsX, i, get<f32>(pullsX, i) + get<f32>(pullsX, sums + lane));
      put<f32>(pullsY, i, get<f32>(pullsY, i) + get<f32>(pullsY, sums + lane));
    }
  }
}

/** Adds the shares up into accelerations. */
export function totalLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const stride = integer(pass, Gravity.Stride);
  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    for (let axis = 0; axis < 2; axis++) {
      let sum = splat<T>(0);
      for (let share = 0; share < GRAVITY_SHARES; share++) {
        sum = add<T>(sum, get<T>(column(pass, Gravity.Partials), (2 * share + axis) * stride + i));
      }
      put<T>(column(pass, Gravity.Result), axis * stride + i, mul<T>(sum, argument<T>(pass, Gravity.Mass)));
    }
  }
  return i;
}

/** Each body's sum of 1/distance to every body, itself included. Only the energy plot needs it. */
export function nearnessLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const count = integer(pass, Gravity.Count);
  const xs = column(pass, Pass.X);
  const ys = column(pass, Pass.Y);
  const softening = argument<T>(pass, Gravity.SofteningSquared);
  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    const x = get<T>(xs, i);
    const y = get<T>(ys, i);
    let sum = splat<T>(0);
    for (let j = 0; j < count; j++) {
      const dx = sub<T>(splat<T>(get<f32>(xs, j)), x);
      const dy = sub<T>(splat<T>(get<f32>(ys, j)), y);
      sum = add<T>(sum, div<T>(splat<T>(1), root<T>(addMul<T>(addMul<T>(softening, dx, dx), dy, dy))));
    }
    put<T>(column(pass, Gravity.Result), i, sum);
  }
  return i;
}
