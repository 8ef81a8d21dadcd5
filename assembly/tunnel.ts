import { addMul, ifLess, mul, splat, width } from "./lanes";
import { argument, column, get, put } from "./pass";
import { Cross, Pass } from "./slots";

/** Straight flight toward a wall whose face is at x = 0. */
export function crossLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const xs = column(pass, Pass.X);
  const ys = column(pass, Pass.Y);
  const vxs = column(pass, Pass.VX);
  const vys = column(pass, Pass.VY);
  const dt = argument<T>(pass, Cross.Dt);
  const depth = argument<T>(pass, Cross.Depth);
  const zero = splat<T>(0);
  const miss = splat<T>(1);
  const bounce = splat<T>(-1);
  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    const x = get<T>(xs, i);
    const vx = get<T>(vxs, i);
    // The usual test asks "is it inside the wall now?", so `depth` is the wall's thickness.
    // A swept test asks "did it cross the face?", which is the same with no limit on depth.
    const next = addMul<T>(x, vx, dt);
    const entered = ifLess<T>(zero, next, ifLess<T>(next, depth, bounce, miss), miss);
    const sign = ifLess<T>(zero, x, miss, entered);
    put<T>(xs, i, mul<T>(next, sign));
    put<T>(vxs, i, mul<T>(vx, sign));
    put<T>(ys, i, addMul<T>(get<T>(ys, i), get<T>(vys, i), dt));
  }
  return i;
}
