// The swarm's targets: a cycle of 3D shapes, and the moving transform that projects them onto the screen.
import { sinTurns } from "../maths/index.ts";
import type { Shape, Targets } from "../runtime/index.ts";

/** How strands are wound around a torus. assembly/scenes/swarm.ts describes each field. */
type Winding = Omit<Shape, keyof Targets | "salt">;

// biome-ignore format: the shapes line up as a table
const SHAPES: Record<string, Winding> = {
  trefoil: { strandCount: 9,  toroidalAlong: 2,    toroidalAcross: 0.075, poloidalStart: 0,     poloidalAlong: 3,   poloidalAcross: -0.1, majorRadius: 0.62, minorRadius: 0.3,  depth: 0.36 },
  globe:   { strandCount: 14, toroidalAlong: 1.25, toroidalAcross: 1,     poloidalStart: -0.25, poloidalAlong: 0.5, poloidalAcross: 0,    majorRadius: 0,    minorRadius: 0.88, depth: 0.88 },
  flower:  { strandCount: 8,  toroidalAlong: 1,    toroidalAcross: 0,     poloidalStart: 0,     poloidalAlong: 5,   poloidalAcross: 0.4,  majorRadius: 0.6,  minorRadius: 0.36, depth: 0.2 },
  rings:   { strandCount: 20, toroidalAlong: 1,    toroidalAcross: 1,     poloidalStart: 0,     poloidalAlong: 1,   poloidalAcross: 0,    majorRadius: 0.6,  minorRadius: 0.34, depth: 0.34 },
};

/** Period -1 gives the last shape in the cycle. */
export function getShape(period: number): Winding {
  const cycle = Object.values(SHAPES);
  return cycle[(period + cycle.length) % cycle.length];
}

// The time that one cycle of each motion takes.
const SPIN_SECONDS = 14;
const DRIFT_SECONDS = 4.5;
const WOBBLE_SECONDS = 11;

/** The slots of an array that first holds angles in turns, and then their sines. A cosine is a quarter turn ahead. */
enum Wave {
  SpinSin,
  SpinCos,
  DriftSin,
  DriftCos,
  Wobble,
  TiltSin,
  TiltCos,
  Count,
}

/** V8 inlines the sine at this one call site. With seven call sites, it would box each argument and result. */
function takeSines(turns: Float64Array, from: number, to: number): void {
  for (let i = from; i < to; i++) turns[i] = sinTurns(turns[i]);
}

/**
 * Maps a point (x, y, z) of a shape to the world: a spin, then a tilt, then an offset that drifts around an ellipse.
 * The result is (xx·x + xy·y + centreX, yx·x + yy·y + yz·z + centreY).
 */
export class ShapeTransform {
  /** In seconds. It is a field because an argument would be boxed on every step. */
  time = 0;
  xx = 0;
  xy = 0;
  centreX = 0;
  yx = 0;
  yy = 0;
  yz = 0;
  centreY = 0;
  readonly #waves = new Float64Array(Wave.Count);

  /** Recomputes the coefficients for `time`. */
  update(): void {
    const { time } = this;
    const waves = this.#waves;
    waves[Wave.SpinSin] = time / SPIN_SECONDS;
    waves[Wave.SpinCos] = time / SPIN_SECONDS + 0.25;
    waves[Wave.DriftSin] = time / DRIFT_SECONDS;
    waves[Wave.DriftCos] = time / DRIFT_SECONDS + 0.25;
    waves[Wave.Wobble] = time / WOBBLE_SECONDS;
    takeSines(waves, Wave.SpinSin, Wave.TiltSin);
    waves[Wave.TiltSin] = 0.1 + 0.04 * waves[Wave.Wobble];
    waves[Wave.TiltCos] = waves[Wave.TiltSin] + 0.25;
    takeSines(waves, Wave.TiltSin, Wave.Count);

    this.xx = waves[Wave.SpinCos];
    this.xy = -waves[Wave.SpinSin];
    this.centreX = 0.6 * waves[Wave.DriftSin];
    this.yx = waves[Wave.SpinSin] * waves[Wave.TiltCos];
    this.yy = waves[Wave.SpinCos] * waves[Wave.TiltCos];
    this.yz = waves[Wave.TiltSin];
    this.centreY = 0.25 * waves[Wave.DriftCos];
  }
}
