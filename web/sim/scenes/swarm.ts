import { Ease } from "../../../assembly/slots.ts";
import { eachPress, eventAt } from "../input.ts";
import { expm1, log } from "../portable.ts";
import type { Scene, Settings, Span } from "../scene.ts";
import { Pose, queueShape } from "./swarm-targets.ts";

type SwarmParams = { factor: number; halfLife: number; moving: boolean; readsOnce: boolean };

const FACTOR = 0.05;
const TUNED_AT_FPS = 60;

/** The half-life that a lerp factor equals at the frame rate it was tuned for. */
function halfLifeOf(factor: number): number {
  return Math.max(-Math.LN2 / (TUNED_AT_FPS * log(1 - factor)), 1e-9);
}

/** One step's figures. They travel in a lasting object, so that no number is boxed on the way. */
class Easing {
  dt = 0;
  share = 0;
  /** The fraction of the gap that the step closes. */
  blend = 0;
  /** The decay's rate × dt, and the fraction of the step at which to aim. */
  z = 0;
  moment = 0;

  workOut({ smoothing, params }: Settings<SwarmParams>): void {
    this.z = (Math.LN2 / params.halfLife) * this.dt;
    const decayed = -expm1(-this.z);
    // Decay toward a target in steady motion equals decay toward where the target was at one
    // moment of the step. Aiming there is `decayToMoving`, at no cost per body.
    this.moment = params.readsOnce ? 1 : this.z < 1e-4 ? 0.5 : 1 / decayed - 1 / this.z;

    // This is all that tells the three smoothings apart.
    if (smoothing === "decay") this.blend = decayed;
    else if (smoothing === "lerp-dt") this.blend = params.factor * TUNED_AT_FPS * this.dt;
    // A step cut in two by a scripted event still applies the factor once in all.
    else this.blend = this.share === 1 ? params.factor : -expm1(this.share * log(1 - params.factor));
  }
}

export const swarm: Scene<SwarmParams> = {
  about: "Followers ease toward moving shapes. With lerp, how fast they follow depends on the frame rate.",
  bodies: { usual: 100_000, most: 4_000_000 },
  integrators: [],
  smoothed: true,
  params: {
    factor: {
      label: "Lerp factor",
      value: FACTOR,
      range: [0.001, 1, 0.001],
      smoothings: ["lerp", "lerp-dt"],
    },
    halfLife: {
      label: "Half-life (s)",
      value: halfLifeOf(FACTOR),
      range: [0.001, 2, 0.001],
      smoothings: ["decay"],
    },
    moving: { label: "Targets move", value: true },
    readsOnce: { label: "Aim once a frame", value: false, smoothings: ["decay"] },
  },
  period: 4,
  radius: 0.002,
  glow: 1.6,
  briskSpeed: 3,
  memory: (count) => [count, count, count],
  view: () => ({ left: -1.6, right: 1.6, bottom: -1.25, top: 1.25 }),
  size: () => 1,
  derived: (_count, { params }) => ({
    "Lerp's half-life at 60 fps": `${halfLifeOf(params.factor).toFixed(3)} s`,
  }),
  exact: ({ smoothing, params }) => ({
    smoothing: "decay",
    params: {
      ...params,
      readsOnce: false,
      halfLife: smoothing === "decay" ? params.halfLife : halfLifeOf(params.factor),
    },
  }),
  probe: () => "x",
  cause: ({ readsOnce }) =>
    readsOnce
      ? "Decay is exact, but the target is read once a frame, and long frames read it early."
      : undefined,

  create({ bodies, seed, settings }) {
    const { floats, ints, queue } = bodies;
    const shape = [bodies.column(), bodies.column(), bodies.column()];
    const pose = new Pose();
    const easing = new Easing();
    const reform = (beat: number): void => queueShape(bodies, shape, seed, beat);

    function poseAt(time: number): Float64Array {
      pose.time = settings.params.moving ? time : 0;
      return pose.matrix();
    }

    function queueEase(matrix: Float64Array): void {
      const pass = queue.add("ease", 0, bodies.count);
      ints[pass + Ease.ShapeX] = shape[0];
      ints[pass + Ease.ShapeY] = shape[1];
      ints[pass + Ease.ShapeZ] = shape[2];
      // The two shares must add up to 1 after rounding, or the followers would settle off target.
      floats[pass + Ease.Keep] = 1 - easing.blend;
      for (let k = 0; k < 8; k++) floats[pass + Ease.Matrix + k] = (1 - floats[pass + Ease.Keep]) * matrix[k];
    }

    /** Each press draws the centre to it by the weight that decay gives its stretch of the step. */
    function followPointer(matrix: Float64Array, span: Span, z: number): void {
      const [ownX, ownY] = [matrix[3], matrix[7]];
      eachPress(settings.input, span.inputFrom, span.inputTo, ([, , x, y], start, end) => {
        const weight = (expm1(z * (start - 1)) - expm1(z * (end - 1))) / expm1(-z);
        matrix[3] += (x - ownX) * weight;
        matrix[7] += (y - ownY) * weight;
      });
    }

    return {
      start() {
        // The followers begin on the last shape of the cycle, so that the run opens with a jump.
        reform(-1);
        bodies.each((i) => {
          floats[bodies.x + i] = 0;
          floats[bodies.y + i] = 0;
        });
        easing.blend = 1;
        queueEase(poseAt(0));
        reform(0);
      },
      beat: reform,
      restored: reform,

      advance(span) {
        const { readsOnce, moving } = settings.params;
        // Code that reads its target once a frame sees nothing of a jump until the frame's end.
        if (readsOnce && span.left > 0) return;
        easing.dt = readsOnce ? span.whole : span.dt;
        easing.share = span.share * (easing.dt / span.dt);
        easing.workOut(settings);
        pose.time = moving ? span.time + easing.moment * span.dt : 0;
        const matrix = pose.matrix();
        if (settings.input.length > 0) followPointer(matrix, span, easing.z);
        queueEase(matrix);
      },

      velocities(time, inputTime, vx, vy) {
        const m = poseAt(time);
        const press = settings.input[eventAt(settings.input, inputTime)];
        if (press && press[1] !== "none") [m[3], m[7]] = [press[2], press[3]];
        const { factor, halfLife } = settings.params;
        const rate = settings.smoothing === "decay" ? Math.LN2 / halfLife : factor * TUNED_AT_FPS;
        bodies.each((i) => {
          const [sx, sy, sz] = [floats[shape[0] + i], floats[shape[1] + i], floats[shape[2] + i]];
          vx[i] = rate * (m[0] * sx + m[1] * sy + m[2] * sz + m[3] - floats[bodies.x + i]);
          vy[i] = rate * (m[4] * sx + m[5] * sy + m[6] * sz + m[7] - floats[bodies.y + i]);
        });
      },
    };
  },
};
