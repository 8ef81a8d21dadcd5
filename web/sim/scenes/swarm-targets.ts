// Where the swarm's targets are: a cycle of shapes, and the pose that tumbles them about.

import { sinTurns } from "../maths/index.ts";
import type { Shape, Targets } from "../runtime/index.ts";

type Winding = Omit<Shape, keyof Targets | "salt">;

// biome-ignore format: a table
const SHAPES: Record<string, Winding> = {
  trefoil: { strands: 9,  aroundAlong: 2,    aroundAcross: 0.075, coilStart: 0,     coilAlong: 3,   coilAcross: -0.1, ring: 0.62, tube: 0.3,  depth: 0.36 },
  globe:   { strands: 14, aroundAlong: 1.25, aroundAcross: 1,     coilStart: -0.25, coilAlong: 0.5, coilAcross: 0,    ring: 0,    tube: 0.88, depth: 0.88 },
  flower:  { strands: 8,  aroundAlong: 1,    aroundAcross: 0,     coilStart: 0,     coilAlong: 5,   coilAcross: 0.4,  ring: 0.6,  tube: 0.36, depth: 0.2 },
  rings:   { strands: 20, aroundAlong: 1,    aroundAcross: 1,     coilStart: 0,     coilAlong: 1,   coilAcross: 0,    ring: 0.6,  tube: 0.34, depth: 0.34 },
};

export function shapeIn(period: number): Winding {
  const cycle = Object.values(SHAPES);
  return cycle[(period + cycle.length) % cycle.length];
}

export class Pose {
  time = 0;
  readonly #matrix = new Float64Array(8);
  readonly #waves = new Float64Array(7);

  /** Two rows that take a point of the shape to the plane: a spin, a tilt, then a wandering offset. */
  matrix(): Float64Array {
    const { time } = this;
    const waves = this.#waves;
    waves[0] = time / 14;
    waves[1] = time / 14 + 0.25;
    waves[2] = time / 4.5;
    waves[3] = time / 4.5 + 0.25;
    waves[4] = time / 11;
    sinesInPlace(waves, 0, 5);
    waves[5] = 0.1 + 0.04 * waves[4];
    waves[6] = waves[5] + 0.25;
    sinesInPlace(waves, 5, 7);
    const spinSin = waves[0];
    const spinCos = waves[1];
    const tiltCos = waves[6];
    const m = this.#matrix;
    m[0] = spinCos;
    m[1] = -spinSin;
    m[3] = 0.6 * waves[2];
    m[4] = spinSin * tiltCos;
    m[5] = spinCos * tiltCos;
    m[6] = waves[5];
    m[7] = 0.25 * waves[3];
    return m;
  }
}

/** From one call site the engine inlines the sine. From seven it would box each argument and result. */
function sinesInPlace(turns: Float64Array, from: number, to: number): void {
  for (let i = from; i < to; i++) turns[i] = sinTurns(turns[i]);
}
