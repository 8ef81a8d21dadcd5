import { makeSalt } from "../../util/random.ts";
import { expm1, log } from "../maths/index.ts";
import { COLUMN, Ease, Shape } from "../runtime/index.ts";
import {
  type Appearance,
  type Explanation,
  findEventIndex,
  forEachPress,
  type Physics,
  SMOOTHINGS,
  type StepSlice,
  type WorldSettings,
} from "../world/index.ts";
import { Pose, shapeIn } from "./swarm-targets.ts";

type Params = { factor: number; halfLife: number; moving: boolean; readsOnce: boolean };

const FACTOR = 0.05;
const TUNED_AT_FPS = 60;

/** The half-life that a lerp factor equals at the frame rate it was tuned for. */
function halfLifeOf(factor: number): number {
  return Math.max(-Math.LN2 / (TUNED_AT_FPS * log(1 - factor)), 1e-9);
}

/** One step's figures. They travel in a lasting object, so that no number is boxed on the way. */
class Easing {
  dt = 0;
  fraction = 0;
  /** The fraction of the gap that the step closes. */
  blend = 0;
  /** The decay's rate × dt, and the fraction of the step at which to aim. */
  z = 0;
  moment = 0;

  workOut({ smoothing, params }: Readonly<WorldSettings<Params>>): void {
    this.z = (Math.LN2 / params.halfLife) * this.dt;
    const decayed = -expm1(-this.z);
    // Decay toward a target in steady motion equals decay toward where the target was at one
    // moment of the step. Aiming there is `decayToMoving`, at no cost per body.
    this.moment = params.readsOnce ? 1 : this.z < 1e-4 ? 0.5 : 1 / decayed - 1 / this.z;

    // This is all that tells the three smoothings apart.
    if (smoothing === "decay") this.blend = decayed;
    else if (smoothing === "lerp-dt") this.blend = params.factor * TUNED_AT_FPS * this.dt;
    // A step cut in two by a scripted event still applies the factor once in all.
    else this.blend = this.fraction === 1 ? params.factor : -expm1(this.fraction * log(1 - params.factor));
  }
}

const MEMORY = { shapeX: COLUMN, shapeY: COLUMN, shapeZ: COLUMN };

export const physics: Physics<Params, typeof MEMORY> = {
  bodies: { default: 100_000, max: 4_000_000 },
  smoothings: SMOOTHINGS,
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
  pointer: "follow",
  benchmark: { counts: [100, 100_000, 1_000_000] },
  memory: () => MEMORY,
  bounds: () => ({ left: -1.6, right: 1.6, bottom: -1.25, top: 1.25 }),
  size: () => 1,
  exact: ({ smoothing, params }) => ({
    smoothing: "decay",
    params: {
      ...params,
      readsOnce: false,
      halfLife: smoothing === "decay" ? params.halfLife : halfLifeOf(params.factor),
    },
  }),

  create({ seed, settings, arrays }, bodies) {
    const { x, y, shapeX, shapeY, shapeZ } = arrays;
    const ease: Ease = {
      x,
      y,
      shapeX,
      shapeY,
      shapeZ,
      keep: 0,
      centreX: 0,
      xx: 0,
      xy: 0,
      centreY: 0,
      yx: 0,
      yy: 0,
      yz: 0,
    };
    const pose = new Pose();
    const easing = new Easing();

    function reform(period: number): void {
      bodies.queue.add(Shape, { shapeX, shapeY, shapeZ, salt: makeSalt(seed), ...shapeIn(period) });
    }

    function poseAt(time: number): Float64Array {
      pose.time = settings.params.moving ? time : 0;
      return pose.matrix();
    }

    function queueEase(matrix: Float64Array): void {
      // The two weights must add up to 1 after rounding, or the followers would settle off target.
      ease.keep = Math.fround(1 - easing.blend);
      const blend = 1 - ease.keep;
      ease.xx = blend * matrix[0];
      ease.xy = blend * matrix[1];
      ease.centreX = blend * matrix[3];
      ease.yx = blend * matrix[4];
      ease.yy = blend * matrix[5];
      ease.yz = blend * matrix[6];
      ease.centreY = blend * matrix[7];
      bodies.queue.add(Ease, ease);
    }

    /** Each press draws the centre to it by the weight that decay gives its stretch of the step. */
    function followPointer(matrix: Float64Array, span: StepSlice, z: number): void {
      const [ownX, ownY] = [matrix[3], matrix[7]];
      forEachPress(settings.input, span.inputFrom, span.inputTo, ([, , pointerX, pointerY], start, end) => {
        const weight = (expm1(z * (start - 1)) - expm1(z * (end - 1))) / expm1(-z);
        matrix[3] += (pointerX - ownX) * weight;
        matrix[7] += (pointerY - ownY) * weight;
      });
    }

    return {
      start() {
        // The followers begin on the last shape of the cycle, so that the run opens with a jump.
        reform(-1);
        bodies.forEachBody((i) => {
          x[i] = 0;
          y[i] = 0;
        });
        easing.blend = 1;
        queueEase(poseAt(0));
        reform(0);
      },
      startPeriod: reform,
      restored: reform,

      step(span) {
        const { readsOnce, moving } = settings.params;
        // Code that reads its target once a frame sees nothing of a jump until the frame's end.
        if (readsOnce && span.remainingDt > 0) return;
        easing.dt = readsOnce ? span.stepDt : span.dt;
        easing.fraction = span.fraction * (easing.dt / span.dt);
        easing.workOut(settings);
        pose.time = moving ? span.time + easing.moment * span.dt : 0;
        const matrix = pose.matrix();
        if (settings.input.length > 0) followPointer(matrix, span, easing.z);
        queueEase(matrix);
      },

      velocities(time, inputTime, vx, vy) {
        const m = poseAt(time);
        const press = settings.input[findEventIndex(settings.input, inputTime)];
        if (press && press[1] !== "none") [m[3], m[7]] = [press[2], press[3]];
        const { factor, halfLife } = settings.params;
        const rate = settings.smoothing === "decay" ? Math.LN2 / halfLife : factor * TUNED_AT_FPS;
        bodies.forEachBody((i) => {
          const [sx, sy, sz] = [shapeX[i], shapeY[i], shapeZ[i]];
          vx[i] = rate * (m[0] * sx + m[1] * sy + m[2] * sz + m[3] - x[i]);
          vy[i] = rate * (m[4] * sx + m[5] * sy + m[6] * sz + m[7] - y[i]);
        });
      },
    };
  },
};

export const appearance: Appearance = { radius: 0.002, glow: 1.6, fastSpeed: 3 };

const cure = { label: "Fix it with decay", changes: { smoothing: "decay" } } as const;

export const explanation: Explanation<Params> = {
  about: "Followers ease toward moving shapes.",
  hint: ({ smoothing }) =>
    ({
      lerp: "Lerp closes a share of the gap at each step, so shorter steps follow faster.",
      "lerp-dt": "Lerp × dt is nearly right on short steps, and overshoots on long ones.",
      decay: "Decay closes a share of the gap each second, whatever the steps.",
    })[smoothing],
  derived: (_count, { params }) => ({
    "Lerp's half-life at 60 fps": `${halfLifeOf(params.factor).toFixed(3)} s`,
  }),
  plottedAxis: () => "x",
  explainDivergence({ smoothing, params }) {
    if (smoothing === "lerp")
      return {
        cause: "Lerp closes the same share of the gap each frame, so more frames follow faster.",
        fix: cure,
      };
    if (smoothing === "lerp-dt")
      return {
        cause: "Lerp × dt is only the first term of the exponential, so long frames overshoot it.",
        fix: cure,
      };
    return params.readsOnce
      ? { cause: "Decay is exact, but the target is read once a frame, and long frames read it early." }
      : { cause: "Each step is exact, but bounces and curved paths are only seen at a step's ends." };
  },
  explainAgreement: ({ smoothing }) =>
    smoothing === "decay"
      ? "Decay closes the same share of the gap each second, however that second is cut up."
      : undefined,
  explainInstability({ smoothing, params }, longestStep) {
    if (smoothing !== "lerp-dt" || params.factor * TUNED_AT_FPS * longestStep <= 2) return undefined;
    return {
      cause: "Once lerp's rate × dt passes 2, each step overshoots the target by more than it was short.",
      fix: cure,
    };
  },
};
