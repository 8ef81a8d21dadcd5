// Where the swarm's targets are: a cycle of shapes, and the pose that tumbles them about.
import { Shape } from "../../../assembly/slots.ts";
import type { Bodies } from "../bodies.ts";
import { saltOf } from "../noise.ts";
import { sinTurns } from "../portable.ts";

/**
 * Strands on a torus. `around` and `coil` count turns round its axis and round its tube: first
 * along a strand, then across the strands.
 */
const SHAPES = [
  { strands: 9, around: [2, 0.075], coilStart: 0, coil: [3, -0.1], ring: 0.62, tube: 0.3, depth: 0.36 }, // trefoil
  { strands: 14, around: [1.25, 1], coilStart: -0.25, coil: [0.5, 0], ring: 0, tube: 0.88, depth: 0.88 }, // globe
  { strands: 8, around: [1, 0], coilStart: 0, coil: [5, 0.4], ring: 0.6, tube: 0.36, depth: 0.2 }, // flower
  { strands: 20, around: [1, 1], coilStart: 0, coil: [1, 0], ring: 0.6, tube: 0.34, depth: 0.34 }, // linked rings
];

export function queueShape(bodies: Bodies, columns: readonly number[], seed: number, beat: number): void {
  const { floats, ints } = bodies;
  const shape = SHAPES[(beat + SHAPES.length) % SHAPES.length];
  const pass = bodies.queue.add("shape", 0, bodies.count);
  ints.set(columns, pass + Shape.X);
  ints[pass + Shape.Salt] = saltOf(seed);
  floats[pass + Shape.Strands] = shape.strands;
  floats.set(shape.around, pass + Shape.AroundAlong);
  floats[pass + Shape.CoilStart] = shape.coilStart;
  floats.set(shape.coil, pass + Shape.CoilAlong);
  floats[pass + Shape.Ring] = shape.ring;
  floats[pass + Shape.Tube] = shape.tube;
  floats[pass + Shape.Depth] = shape.depth;
  floats[pass + Shape.Fuzz] = 0.16;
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
