// Bodies ease toward moving targets, which compares lerp, lerp × dt and exponential decay.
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
  type Smoothing,
  type StepSlice,
  type WorldSettings,
} from "../world/index.ts";
import { getShape, ShapeTransform } from "./swarm-targets.ts";

type Params = { factor: number; halfLife: number; moving: boolean; readsOnce: boolean };

const DEFAULT_LERP_FACTOR = 0.05;
/** The frame rate at which the three smoothings agree. */
const TUNED_AT_FPS = 60;
/** In seconds. A lerp factor of 1 has a half-life of 0, which cannot be divided by. */
const MIN_HALF_LIFE = 1e-9;
/** Below this, the formula for `aimFraction` loses its precision to cancellation, so its limit of ½ is used. */
const MIN_DECAY_EXPONENT = 1e-4;
/** With a blend above this, each step overshoots by more than the gap that it started with. */
const MAX_STABLE_BLEND = 2;

/** Returns the half-life, in seconds, that a lerp factor has at the frame rate it was tuned for. */
function convertFactorToHalfLife(factor: number): number {
  return Math.max(-Math.LN2 / (TUNED_AT_FPS * log(1 - factor)), MIN_HALF_LIFE);
}

/** One step's easing. The numbers are fields of a reused object, because arguments and results would be boxed. */
class Easing {
  // These two are the inputs of `update`, as in `StepSlice`.
  dt = 0;
  fraction = 0;
  /** The fraction of the gap to the target that the step closes. */
  blend = 0;
  /** The decay rate × dt. */
  decayExponent = 0;
  /** How far through the step to sample the target, from 0 to 1. */
  aimFraction = 0;

  update({ smoothing, params }: Readonly<WorldSettings<Params>>): void {
    this.decayExponent = (Math.LN2 / params.halfLife) * this.dt;
    const decayBlend = -expm1(-this.decayExponent);

    // Decay toward a target at constant velocity equals decay toward where that target is at one particular moment
    // of the step. Aiming there gives the result of the library's `decayToMoving`, at no cost per body.
    if (params.readsOnce) this.aimFraction = 1;
    else if (this.decayExponent < MIN_DECAY_EXPONENT) this.aimFraction = 0.5;
    else this.aimFraction = 1 / decayBlend - 1 / this.decayExponent;

    // The three smoothings differ only here.
    if (smoothing === "decay") this.blend = decayBlend;
    else if (smoothing === "lerp-dt") this.blend = params.factor * TUNED_AT_FPS * this.dt;
    else if (this.fraction === 1) this.blend = params.factor;
    // The slices of a split step must together apply the lerp factor once.
    else this.blend = -expm1(this.fraction * log(1 - params.factor));
  }
}

const LAYOUT = { shapeX: COLUMN, shapeY: COLUMN, shapeZ: COLUMN };

export const physics: Physics<Params, typeof LAYOUT> = {
  bodies: { default: 100_000, max: 4_000_000 },
  smoothings: SMOOTHINGS,
  params: {
    factor: {
      label: "Lerp factor",
      hint: "The fraction of the gap to its target that a body closes in one frame at 60 fps",
      value: DEFAULT_LERP_FACTOR,
      range: [0.001, 1, 0.001],
      smoothings: ["lerp", "lerp-dt"],
    },
    halfLife: {
      label: "Half-life (s)",
      hint: "The time that a body takes to close half of the gap to its target",
      value: convertFactorToHalfLife(DEFAULT_LERP_FACTOR),
      range: [0.001, 2, 0.001],
      smoothings: ["decay"],
    },
    moving: {
      label: "Targets move",
      hint: "Turn this off to hold each shape still until the next one appears",
      value: true,
    },
    readsOnce: {
      label: "Aim once a frame",
      hint: "Reads the target only at the end of each frame, as most game code does",
      value: false,
      smoothings: ["decay"],
    },
  },
  period: 4,
  pointer: "follow",
  benchmark: { counts: [100, 100_000, 1_000_000] },
  memory: () => LAYOUT,
  bounds: () => ({ left: -1.6, right: 1.6, bottom: -1.25, top: 1.25 }),
  size: () => 1,
  exact: ({ smoothing, params }) => ({
    smoothing: "decay",
    params: {
      ...params,
      readsOnce: false,
      halfLife: smoothing === "decay" ? params.halfLife : convertFactorToHalfLife(params.factor),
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
    const transform = new ShapeTransform();
    const easing = new Easing();

    function queueShape(period: number): undefined {
      bodies.queue.add(Shape, { shapeX, shapeY, shapeZ, salt: makeSalt(seed), ...getShape(period) });
    }

    function queueEase(): void {
      // The two weights must add up to 1 after rounding to f32, or the bodies would settle off target.
      ease.keep = Math.fround(1 - easing.blend);
      const blend = 1 - ease.keep;
      ease.xx = blend * transform.xx;
      ease.xy = blend * transform.xy;
      ease.centreX = blend * transform.centreX;
      ease.yx = blend * transform.yx;
      ease.yy = blend * transform.yy;
      ease.yz = blend * transform.yz;
      ease.centreY = blend * transform.centreY;
      bodies.queue.add(Ease, ease);
    }

    /** Moves the shape's centre toward each press, by the weight that decay gives to that part of the step. */
    function followPointer({ inputFrom, inputTo }: StepSlice): void {
      const { centreX, centreY } = transform;
      const { decayExponent: z } = easing;
      forEachPress(settings.input, inputFrom, inputTo, ([, , pointerX, pointerY], start, end) => {
        const weight = (expm1(z * (start - 1)) - expm1(z * (end - 1))) / expm1(-z);
        transform.centreX += (pointerX - centreX) * weight;
        transform.centreY += (pointerY - centreY) * weight;
      });
    }

    return {
      *start() {
        // The bodies begin on the cycle's last shape, so that the run opens with them rushing to the first.
        queueShape(-1);
        yield* bodies.forEachBody((i) => {
          x[i] = 0;
          y[i] = 0;
        });
        easing.blend = 1;
        transform.time = 0;
        transform.update();
        queueEase();
        queueShape(0);
      },
      startPeriod: queueShape,
      restored: queueShape,

      step(slice) {
        const { readsOnce, moving } = settings.params;
        // Code that reads its target once a frame does all its work in the step's last slice.
        if (readsOnce && slice.remainingDt > 0) return;
        easing.dt = readsOnce ? slice.stepDt : slice.dt;
        easing.fraction = slice.fraction * (easing.dt / slice.dt);
        easing.update(settings);
        transform.time = moving ? slice.time + easing.aimFraction * slice.dt : 0;
        transform.update();
        if (settings.input.length > 0) followPointer(slice);
        queueEase();
      },

      /** A body's velocity is the easing rate times the gap to its target. */
      velocities(time, inputTime, vx, vy) {
        const { factor, halfLife, moving } = settings.params;
        transform.time = moving ? time : 0;
        transform.update();
        const [, tool = "none", pointerX, pointerY] =
          settings.input[findEventIndex(settings.input, inputTime)] ?? [];
        const centreX = tool === "none" ? transform.centreX : pointerX;
        const centreY = tool === "none" ? transform.centreY : pointerY;
        const { xx, xy, yx, yy, yz } = transform;
        const rate = settings.smoothing === "decay" ? Math.LN2 / halfLife : factor * TUNED_AT_FPS;
        for (let i = 0; i < vx.length; i++) {
          vx[i] = rate * (xx * shapeX[i] + xy * shapeY[i] + centreX - x[i]);
          vy[i] = rate * (yx * shapeX[i] + yy * shapeY[i] + yz * shapeZ[i] + centreY - y[i]);
        }
      },
    };
  },
};

export const appearance: Appearance = { radius: 0.002, glow: 1.6, fastSpeed: 3 };

const USE_DECAY = { label: "Fix it with decay", changes: { smoothing: "decay" } } as const;

const SMOOTHING_HINTS: Record<Smoothing, string> = {
  lerp: "Lerp closes a fixed fraction of the gap on every step, so shorter steps catch up faster.",
  "lerp-dt": "Lerp × dt is nearly right on short steps, but moves too far on long ones.",
  decay: "Decay closes a fixed fraction of the gap every second, however long the steps are.",
};

export const explanation: Explanation<Params> = {
  about: "Particles ease toward a moving shape.",
  hint: ({ smoothing }) => SMOOTHING_HINTS[smoothing],
  derived: (_count, { params }) => ({
    "Lerp's half-life at 60 fps": `${convertFactorToHalfLife(params.factor).toFixed(3)} s`,
  }),
  plottedAxis: () => "x",
  explainDivergence({ smoothing, params }) {
    if (smoothing === "lerp")
      return {
        cause:
          "Lerp closes the same fraction of the gap on every frame, so a higher frame rate catches up faster.",
        fix: USE_DECAY,
      };
    if (smoothing === "lerp-dt")
      return {
        cause: "Lerp × dt only approximates exponential decay, and moves too far on long frames.",
        fix: USE_DECAY,
      };
    return {
      cause: params.readsOnce
        ? "Decay is exact, but the target is read only at the end of each frame, so a long frame aims further ahead."
        : "Decay is exact for a target that moves in a straight line, but these targets curve during a step.",
    };
  },
  explainAgreement: ({ smoothing }) =>
    smoothing === "decay"
      ? "Decay closes the same fraction of the gap every second, however many frames that second has."
      : undefined,
  explainInstability({ smoothing, params }, longestStep) {
    if (smoothing !== "lerp-dt" || params.factor * TUNED_AT_FPS * longestStep <= MAX_STABLE_BLEND)
      return undefined;
    return {
      cause:
        "When lerp's rate × dt is above 2, each step overshoots the target and ends further from it than it began.",
      fix: USE_DECAY,
    };
  },
};
