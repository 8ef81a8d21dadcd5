import { addMul, div, mul, quarterAhead, roundDown, splat, sub, wave, width } from "./lanes";
import { evenly, noise } from "./noise";
import { argument, column, get, integer, put } from "./pass";
import { Ease, Pass, Shape } from "./slots";

/**
 * Moves each follower the fraction `blend` of the way to its target. Lerp, lerp × dt and decay are
 * all this loop: they differ only in how the host works out the fraction.
 */
export function easeLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const xs = column(pass, Pass.X);
  const ys = column(pass, Pass.Y);
  const shapeX = column(pass, Ease.ShapeX);
  const shapeY = column(pass, Ease.ShapeY);
  const shapeZ = column(pass, Ease.ShapeZ);
  const blend = argument<T>(pass, Ease.Blend);
  const xx = argument<T>(pass, Ease.Matrix);
  const xy = argument<T>(pass, Ease.Matrix + 1);
  const xz = argument<T>(pass, Ease.Matrix + 2);
  const centreX = argument<T>(pass, Ease.Matrix + 3);
  const yx = argument<T>(pass, Ease.Matrix + 4);
  const yy = argument<T>(pass, Ease.Matrix + 5);
  const yz = argument<T>(pass, Ease.Matrix + 6);
  const centreY = argument<T>(pass, Ease.Matrix + 7);

  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    const sx = get<T>(shapeX, i);
    const sy = get<T>(shapeY, i);
    const sz = get<T>(shapeZ, i);
    const targetX = addMul<T>(addMul<T>(addMul<T>(centreX, xx, sx), xy, sy), xz, sz);
    const targetY = addMul<T>(addMul<T>(addMul<T>(centreY, yx, sx), yy, sy), yz, sz);
    const x = get<T>(xs, i);
    const y = get<T>(ys, i);
    put<T>(xs, i, addMul<T>(x, sub<T>(targetX, x), blend));
    put<T>(ys, i, addMul<T>(y, sub<T>(targetY, y), blend));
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
