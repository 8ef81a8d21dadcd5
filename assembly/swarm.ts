import { addMul, div, mul, quarterAhead, roundDown, splat, sub, wave, width } from "./lanes";
import { evenly, noise } from "./noise";
import { argument, column, integer, put, Run, runFrom } from "./pass";
import { Ease, Pass, Shape } from "./slots";

/**
 * x = keep·x + (1 - keep)·target, for the followers from k. The host has folded 1 - keep into the
 * matrix that places the targets. Lerp, lerp × dt and decay differ only in how it works out `keep`.
 */
function follow<T>(
  k: i32,
  xs: Run<T>,
  ys: Run<T>,
  shapeX: Run<T>,
  shapeY: Run<T>,
  shapeZ: Run<T>,
  keep: T,
  xx: T,
  xy: T,
  centreX: T,
  yx: T,
  yy: T,
  yz: T,
  centreY: T,
): void {
  const sx = shapeX.get(k);
  const sy = shapeY.get(k);
  const pullX = addMul<T>(addMul<T>(centreX, xx, sx), xy, sy);
  const pullY = addMul<T>(addMul<T>(addMul<T>(centreY, yx, sx), yy, sy), yz, shapeZ.get(k));
  xs.put(k, addMul<T>(pullX, keep, xs.get(k)));
  ys.put(k, addMul<T>(pullY, keep, ys.get(k)));
}

export function easeLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const keep = argument<T>(pass, Ease.Keep);
  const xx = argument<T>(pass, Ease.Matrix);
  const xy = argument<T>(pass, Ease.Matrix + 1);
  const x0 = argument<T>(pass, Ease.Matrix + 3);
  const yx = argument<T>(pass, Ease.Matrix + 4);
  const yy = argument<T>(pass, Ease.Matrix + 5);
  const yz = argument<T>(pass, Ease.Matrix + 6);
  const y0 = argument<T>(pass, Ease.Matrix + 7);
  // Four vectors a turn, or the loop's own upkeep would be a third of the work.
  const stride = isVector<T>() ? 16 : 1;
  const xsColumn = column(pass, Pass.X);
  const ysColumn = column(pass, Pass.Y);
  const sxColumn = column(pass, Ease.ShapeX);
  const syColumn = column(pass, Ease.ShapeY);
  const szColumn = column(pass, Ease.ShapeZ);
  let i = from;
  for (; i + stride <= to; i += stride) {
    const xs = runFrom<T>(xsColumn, i);
    const ys = runFrom<T>(ysColumn, i);
    const sx = runFrom<T>(sxColumn, i);
    const sy = runFrom<T>(syColumn, i);
    const sz = runFrom<T>(szColumn, i);
    inline.always(follow<T>(0, xs, ys, sx, sy, sz, keep, xx, xy, x0, yx, yy, yz, y0));
    if (!isVector<T>()) continue;
    inline.always(follow<T>(4, xs, ys, sx, sy, sz, keep, xx, xy, x0, yx, yy, yz, y0));
    inline.always(follow<T>(8, xs, ys, sx, sy, sz, keep, xx, xy, x0, yx, yy, yz, y0));
    inline.always(follow<T>(12, xs, ys, sx, sy, sz, keep, xx, xy, x0, yx, yy, yz, y0));
  }
  return i;
}

function fuzzed<T>(value: T, fuzz: T, random: T): T {
  return addMul<T>(value, fuzz, sub<T>(random, splat<T>(0.5)));
}

/** Lays the targets along strands wound on a torus. Knots, spheres and flowers are all such windings. */
export function shapeLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const salt = integer(pass, Shape.Salt);
  const strands = argument<T>(pass, Shape.Strands);
  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    const along = evenly<T>(i);
    const across = div<T>(roundDown<T>(mul<T>(noise<T>(i, salt, 0), strands)), strands);
    const around = addMul<T>(
      mul<T>(along, argument<T>(pass, Shape.AroundAlong)),
      across,
      argument<T>(pass, Shape.AroundAcross),
    );
    const coil = addMul<T>(
      addMul<T>(argument<T>(pass, Shape.CoilStart), along, argument<T>(pass, Shape.CoilAlong)),
      across,
      argument<T>(pass, Shape.CoilAcross),
    );
    const radius = addMul<T>(
      argument<T>(pass, Shape.Ring),
      argument<T>(pass, Shape.Tube),
      wave<T>(quarterAhead<T>(coil)),
    );

    // Most bodies hug their strand and a few drift wide of it, as dust.
    const stray = noise<T>(i, salt, 1);
    const squared = mul<T>(stray, stray);
    const fuzz = mul<T>(
      argument<T>(pass, Shape.Fuzz),
      addMul<T>(splat<T>(0.04), mul<T>(squared, squared), squared),
    );
    const x = mul<T>(radius, wave<T>(quarterAhead<T>(around)));
    const y = mul<T>(radius, wave<T>(around));
    const z = mul<T>(argument<T>(pass, Shape.Depth), wave<T>(coil));
    put<T>(column(pass, Shape.X), i, fuzzed<T>(x, fuzz, noise<T>(i, salt, 2)));
    put<T>(column(pass, Shape.Y), i, fuzzed<T>(y, fuzz, noise<T>(i, salt, 3)));
    put<T>(column(pass, Shape.Z), i, fuzzed<T>(z, fuzz, noise<T>(i, salt, 4)));
  }
  return i;
}
