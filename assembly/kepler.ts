import { add, addMul, div, larger, magnitude, mul, root, smaller, splat, sub, width } from "./lanes";
import { argument, column, get, put } from "./pass";
import { Motion, Pass } from "./slots";

/** Stumpff's c₂ and c₃ by their series, which these terms hold to f32 for |z| ≤ 1. */
function stumpff2<T>(z: T): T {
  const tail = addMul<T>(
    splat<T>(1.0 / 720),
    z,
    addMul<T>(splat<T>(-1.0 / 40320), z, splat<T>(1.0 / 3628800)),
  );
  return addMul<T>(splat<T>(0.5), z, addMul<T>(splat<T>(-1.0 / 24), z, tail));
}

function stumpff3<T>(z: T): T {
  const tail = addMul<T>(splat<T>(1.0 / 5040), z, splat<T>(-1.0 / 362880));
  return addMul<T>(splat<T>(1.0 / 6), z, addMul<T>(splat<T>(-1.0 / 120), z, tail));
}

/**
 * The exact step round a point mass, in universal variables. Newton's method finds the anomaly s
 * that takes dt. Every s lies on the true orbit, so even a body that grazes the centre keeps its energy.
 */
export function keplerLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const dt = argument<T>(pass, Motion.Dt);
  const mass = argument<T>(pass, Motion.Strength);
  const one = splat<T>(1);
  const tiny = splat<T>(1e-6);
  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    const x = get<T>(column(pass, Pass.X), i);
    const y = get<T>(column(pass, Pass.Y), i);
    const vx = get<T>(column(pass, Pass.VX), i);
    const vy = get<T>(column(pass, Pass.VY), i);
    const start = larger<T>(root<T>(addMul<T>(mul<T>(x, x), y, y)), tiny);
    const outward = addMul<T>(mul<T>(x, vx), y, vy);
    const binding = sub<T>(div<T>(add<T>(mass, mass), start), addMul<T>(mul<T>(vx, vx), vy, vy));
    const excess = sub<T>(mass, mul<T>(binding, start));
    const furthest = div<T>(one, root<T>(larger<T>(magnitude<T>(binding), tiny)));

    let s = div<T>(dt, start);
    let g1 = one;
    let g2 = one;
    let radius = one;
    for (let round = 0; round < 4; round++) {
      s = smaller<T>(larger<T>(s, splat<T>(0)), furthest);
      const squared = mul<T>(s, s);
      const z = mul<T>(binding, squared);
      const g3 = mul<T>(mul<T>(squared, s), inline.always(stumpff3<T>(z)));
      g2 = mul<T>(squared, inline.always(stumpff2<T>(z)));
      g1 = sub<T>(s, mul<T>(binding, g3));
      radius = larger<T>(addMul<T>(addMul<T>(start, outward, g1), excess, g2), tiny);
      const taken = addMul<T>(addMul<T>(mul<T>(start, s), outward, g2), excess, g3);
      s = add<T>(s, div<T>(sub<T>(dt, taken), radius));
    }

    // Lagrange's f, g and their rates, written as changes so that small steps lose no precision.
    const fall = div<T>(mul<T>(mass, g2), start);
    const g = addMul<T>(mul<T>(start, g1), outward, g2);
    const turn = div<T>(mul<T>(mass, g1), mul<T>(radius, start));
    const slow = div<T>(mul<T>(mass, g2), radius);
    put<T>(column(pass, Pass.X), i, add<T>(x, sub<T>(mul<T>(g, vx), mul<T>(fall, x))));
    put<T>(column(pass, Pass.Y), i, add<T>(y, sub<T>(mul<T>(g, vy), mul<T>(fall, y))));
    put<T>(column(pass, Pass.VX), i, sub<T>(vx, addMul<T>(mul<T>(turn, x), slow, vx)));
    put<T>(column(pass, Pass.VY), i, sub<T>(vy, addMul<T>(mul<T>(turn, y), slow, vy)));
  }
  return i;
}
