import { add, addMul, larger, mul, splat, sub, width } from "./lanes";
import { argument, column, get, put } from "./pass";
import { Kick, Pass } from "./slots";

/** The pointer's effect on velocity: a pull toward it, a swirl round it and a grip that drags along. */
export function kickLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const vxs = column(pass, Pass.VX);
  const vys = column(pass, Pass.VY);
  const pull = argument<T>(pass, Kick.Pull);
  const swirl = argument<T>(pass, Kick.Swirl);
  const grip = argument<T>(pass, Kick.Grip);
  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    const dx = sub<T>(argument<T>(pass, Kick.X), get<T>(column(pass, Pass.X), i));
    const dy = sub<T>(argument<T>(pass, Kick.Y), get<T>(column(pass, Pass.Y), i));
    const farness = mul<T>(addMul<T>(mul<T>(dx, dx), dy, dy), argument<T>(pass, Kick.InverseReachSquared));
    const weight = larger<T>(splat<T>(0), sub<T>(splat<T>(1), farness));
    const vx = get<T>(vxs, i);
    const vy = get<T>(vys, i);
    const pushX = addMul<T>(
      add<T>(mul<T>(pull, dx), mul<T>(swirl, dy)),
      grip,
      sub<T>(argument<T>(pass, Kick.VX), vx),
    );
    const pushY = addMul<T>(
      sub<T>(mul<T>(pull, dy), mul<T>(swirl, dx)),
      grip,
      sub<T>(argument<T>(pass, Kick.VY), vy),
    );
    put<T>(vxs, i, addMul<T>(vx, weight, pushX));
    put<T>(vys, i, addMul<T>(vy, weight, pushY));
  }
  return i;
}
