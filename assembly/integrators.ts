import { add, addMul, ifLess, larger, mul, splat, width } from "./lanes";
import { argument, column, integer, Run, runFrom } from "./pass";
import { Method, Motion, Pass } from "./slots";

/** RK4's weighted sum of its four slopes: k1 + 2·k2 + 2·k3 + k4. */
function weigh<T>(k1: T, k2: T, k3: T, k4: T): T {
  const middle = add<T>(k2, k3);
  return add<T>(add<T>(k1, k4), add<T>(middle, middle));
}

/**
 * One step of every integrator, for every field F (see fields.ts), on the bodies from i + k. The
 * columns' runs start at body i. `method` is a constant wherever this is inlined.
 */
function step<T, F>(
  pass: usize,
  method: Method,
  i: i32,
  k: i32,
  xs: Run<T>,
  ys: Run<T>,
  vxs: Run<T>,
  vys: Run<T>,
  dt: T,
  strength: T,
  slowing: T,
  keep: T,
  fall: T,
  floor: T,
  rebound: T,
  lift: T,
): void {
  const field = changetype<F>(pass);
  const half = mul<T>(dt, splat<T>(0.5));
  const sixth = mul<T>(dt, splat<T>(1.0 / 6));
  let x = xs.get(k);
  let y = ys.get(k);
  let vx = vxs.get(k);
  let vy = vys.get(k);
  const ax = field.ax(0, i + k, strength, slowing, x, y, vx);
  const ay = field.ay(0, i + k, strength, slowing, x, y, vy);
  // v + a·dt. In a uniform field that is keep·v + fall, which is half the arithmetic.
  const newVx = field.isUniform() ? mul<T>(keep, vx) : addMul<T>(vx, ax, dt);
  const newVy = field.isUniform() ? addMul<T>(fall, keep, vy) : addMul<T>(vy, ay, dt);

  if (method === Method.Euler) {
    // #region euler
    // Move with the old velocity, then update it.
    x = addMul<T>(x, vx, dt);
    y = addMul<T>(y, vy, dt);
    vx = newVx; // vx + ax × dt
    vy = newVy;
    // #endregion
  } else if (method === Method.SemiImplicit) {
    // #region semi-implicit
    // Update the velocity, then move with the new one.
    vx = newVx; // vx + ax × dt
    vy = newVy;
    x = addMul<T>(x, vx, dt);
    y = addMul<T>(y, vy, dt);
    // #endregion
  } else if (method === Method.Verlet) {
    // Drag needs the velocity at the far end; Euler's guess at it keeps the method second order.
    const guessX = addMul<T>(vx, ax, dt);
    const guessY = addMul<T>(vy, ay, dt);
    // #region verlet
    // Half a kick, a whole move, half a kick.
    vx = addMul<T>(vx, ax, half);
    vy = addMul<T>(vy, ay, half);
    x = addMul<T>(x, vx, dt);
    y = addMul<T>(y, vy, dt);
    const axAfter = field.ax(1, i + k, strength, slowing, x, y, guessX);
    const ayAfter = field.ay(1, i + k, strength, slowing, x, y, guessY);
    vx = addMul<T>(vx, axAfter, half);
    vy = addMul<T>(vy, ayAfter, half);
    // #endregion
  } else if (method === Method.RungeKutta) {
    const x2 = addMul<T>(x, vx, half);
    const y2 = addMul<T>(y, vy, half);
    const vx2 = addMul<T>(vx, ax, half);
    const vy2 = addMul<T>(vy, ay, half);
    const ax2 = field.ax(1, i + k, strength, slowing, x2, y2, vx2);
    const ay2 = field.ay(1, i + k, strength, slowing, x2, y2, vy2);

    const x3 = addMul<T>(x, vx2, half);
    const y3 = addMul<T>(y, vy2, half);
    const vx3 = addMul<T>(vx, ax2, half);
    const vy3 = addMul<T>(vy, ay2, half);
    const ax3 = field.ax(2, i + k, strength, slowing, x3, y3, vx3);
    const ay3 = field.ay(2, i + k, strength, slowing, x3, y3, vy3);

    const x4 = addMul<T>(x, vx3, dt);
    const y4 = addMul<T>(y, vy3, dt);
    const vx4 = addMul<T>(vx, ax3, dt);
    const vy4 = addMul<T>(vy, ay3, dt);
    const ax4 = field.ax(3, i + k, strength, slowing, x4, y4, vx4);
    const ay4 = field.ay(3, i + k, strength, slowing, x4, y4, vy4);

    x = addMul<T>(x, inline.always(weigh<T>(vx, vx2, vx3, vx4)), sixth);
    y = addMul<T>(y, inline.always(weigh<T>(vy, vy2, vy3, vy4)), sixth);
    vx = addMul<T>(vx, inline.always(weigh<T>(ax, ax2, ax3, ax4)), sixth);
    vy = addMul<T>(vy, inline.always(weigh<T>(ay, ay2, ay3, ay4)), sixth);
  } else {
    const xFromV = argument<T>(pass, Motion.XFromV);
    const xFromA = argument<T>(pass, Motion.XFromA);
    const vFromV = argument<T>(pass, Motion.VFromV);
    const vFromA = argument<T>(pass, Motion.VFromA);
    // #region exact
    // A linear force has a closed form. Its four factors depend only on dt.
    x = add<T>(x, addMul<T>(mul<T>(vx, xFromV), ax, xFromA));
    y = add<T>(y, addMul<T>(mul<T>(vy, xFromV), ay, xFromA));
    vx = addMul<T>(mul<T>(vx, vFromV), ax, vFromA);
    vy = addMul<T>(mul<T>(vy, vFromV), ay, vFromA);
    // #endregion
  }

  if (field.hasFloor()) {
    // A body below the floor is mirrored above it, its depth and speed scaled by the bounce.
    // Skipping this when no lane needs it is slower: the branch is too hard to predict.
    vy = ifLess<T>(y, floor, mul<T>(vy, rebound), vy);
    y = larger<T>(y, addMul<T>(lift, y, rebound));
  }
  if (field.keepsResult()) {
    xs.put(k, x);
    ys.put(k, y);
    vxs.put(k, vx);
    vys.put(k, vy);
  }
}

function advance<T, F>(pass: usize, method: Method, from: i32, to: i32): i32 {
  const dt = argument<T>(pass, Motion.Dt);
  const strength = argument<T>(pass, Motion.Strength);
  const slowing = argument<T>(pass, Motion.Slowing);
  const keep = argument<T>(pass, Motion.Keep);
  const fall = argument<T>(pass, Motion.Fall);
  const floor = argument<T>(pass, Motion.Floor);
  const rebound = argument<T>(pass, Motion.Rebound);
  const lift = argument<T>(pass, Motion.Lift);
  // Semi-implicit is so short that the loop's own upkeep would be a third of it, so it goes four vectors a turn.
  const unrolled = isVector<T>() && method === Method.SemiImplicit;
  const stride = unrolled ? 16 : width<T>();
  const xsColumn = column(pass, Pass.X);
  const ysColumn = column(pass, Pass.Y);
  const vxsColumn = column(pass, Pass.VX);
  const vysColumn = column(pass, Pass.VY);
  let i = from;
  // biome-ignore format: one call a line shows that they differ only in the offset
  for (; i + stride <= to; i += stride) {
    const xs = runFrom<T>(xsColumn, i);
    const ys = runFrom<T>(ysColumn, i);
    const vxs = runFrom<T>(vxsColumn, i);
    const vys = runFrom<T>(vysColumn, i);
    inline.always(step<T, F>(pass, method, i, 0, xs, ys, vxs, vys, dt, strength, slowing, keep, fall, floor, rebound, lift));
    if (!unrolled) continue;
    inline.always(step<T, F>(pass, method, i, 4, xs, ys, vxs, vys, dt, strength, slowing, keep, fall, floor, rebound, lift));
    inline.always(step<T, F>(pass, method, i, 8, xs, ys, vxs, vys, dt, strength, slowing, keep, fall, floor, rebound, lift));
    inline.always(step<T, F>(pass, method, i, 12, xs, ys, vxs, vys, dt, strength, slowing, keep, fall, floor, rebound, lift));
  }
  return i;
}

// Inlined side by side, the five would be folded back into one loop that tests `method`.
function euler<T, F>(pass: usize, from: i32, to: i32): i32 {
  return inline.always(advance<T, F>(pass, Method.Euler, from, to));
}
function semiImplicit<T, F>(pass: usize, from: i32, to: i32): i32 {
  return inline.always(advance<T, F>(pass, Method.SemiImplicit, from, to));
}
function verlet<T, F>(pass: usize, from: i32, to: i32): i32 {
  return inline.always(advance<T, F>(pass, Method.Verlet, from, to));
}
function rungeKutta<T, F>(pass: usize, from: i32, to: i32): i32 {
  return inline.always(advance<T, F>(pass, Method.RungeKutta, from, to));
}
function exact<T, F>(pass: usize, from: i32, to: i32): i32 {
  return inline.always(advance<T, F>(pass, Method.Exact, from, to));
}

export function integrate<T, F>(pass: usize, from: i32, to: i32): i32 {
  const method = integer(pass, Motion.Method);
  if (method === Method.Euler) return euler<T, F>(pass, from, to);
  if (method === Method.SemiImplicit) return semiImplicit<T, F>(pass, from, to);
  if (method === Method.Verlet) return verlet<T, F>(pass, from, to);
  if (method === Method.RungeKutta) return rungeKutta<T, F>(pass, from, to);
  return exact<T, F>(pass, from, to);
}
