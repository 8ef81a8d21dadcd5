// The cloth's arrays. The kernels in assembly/cloth describe what each one holds.
import { type Arrays, COLUMN, doubles, floats, saved } from "../../runtime/index.ts";
import { type Positions, VELOCITIES } from "../../world/index.ts";
import { PEN_ARRAY } from "../shared/strokes.ts";

/** Word offsets in the `impulses` array. */
export interface ImpulseLayout {
  /** Where the x impulses of the even vertical, odd vertical and horizontal links start. */
  readonly even: number;
  readonly odd: number;
  readonly horizontal: number;
  /** The distance from an x impulse to its y impulse, and from that to its z impulse. */
  readonly axisStride: number;
}

/** Returns the number of pairs of consecutive points, rounded up to whole SIMD vectors. */
export function countPointPairs(count: number): number {
  return 4 * Math.ceil(count / 8);
}

/** The odd and horizontal impulses are preceded by zeros, which stand for the links that the first points lack. */
export function layOutImpulses(count: number, rows: number): ImpulseLayout {
  const pairCount = countPointPairs(count);
  const odd = pairCount + 4;
  const horizontal = odd + pairCount + rows;
  return { even: 0, odd, horizontal, axisStride: horizontal + 2 * pairCount };
}

/** `rows` is the number of points in a strand. */
export function declareClothArrays(count: number, rows: number) {
  return {
    ...VELOCITIES,
    z: saved(COLUMN),
    vz: saved(COLUMN),
    inverseMass: saved(COLUMN),
    grabbed: saved(COLUMN),
    linkedDown: saved(COLUMN),
    // `ApplyAirDrag` reads one strand before the start of `linkedRight`, and must find zeros there.
    zeroPadding: floats(rows),
    linkedRight: saved(COLUMN),
    impulses: saved(floats(3 * layOutImpulses(count, rows).axisStride)),
    previousSubstepDt: saved(doubles(1)),
    pen: PEN_ARRAY,
    /** The state of the grab tool, indexed by `Grab` in tools.ts. */
    grab: saved(doubles(3)),
  };
}

export type ClothLayout = ReturnType<typeof declareClothArrays>;
export type ClothArrays = Positions & Arrays<ClothLayout>;
