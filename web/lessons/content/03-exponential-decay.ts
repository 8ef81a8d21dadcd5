import { formatDuration, formatPercent } from "../../util/text/index.ts";
import type { Lesson, LessonPart } from "../lesson.ts";
import { type BodyUpdate, formatRoughSpread, simulateBody } from "../measure.ts";
import {
  convertFactorToHalfLife,
  followWithDecay,
  followWithLerpDt,
  reuseFactorAsHalfLife,
} from "../snippets.ts";

const RATE_PER_SECOND = 15;
const HALF_LIFE_SECONDS = Math.LN2 / RATE_PER_SECOND;
const TUNED_FACTOR = 0.15;

/** Both updates move a body from 0 toward a target at 1, so its position is the fraction of the gap closed. */
const lerpToTarget: BodyUpdate = (body, dt) => followWithLerpDt(body, 1, RATE_PER_SECOND, dt);
const decayToTarget: BodyUpdate = (body, dt) => followWithDecay(body, 1, HALF_LIFE_SECONDS, dt);

function formatFirstFrameAt10Fps(update: BodyUpdate): string {
  return formatPercent(simulateBody({ frames: 1, fps: 10 }, update).x);
}

const lerpTimesDt: LessonPart = {
  question: `A popular fix is to use rate × dt as the lerp factor. With a rate of ${RATE_PER_SECOND} per second, what does a particle do at 10 fps when its target jumps?`,
  answers: ["The same as at 144 fps", "It lags behind", "It overshoots"],
  right: 2,
  experiment: {
    bodies: 40_000,
    displays: ["10", "144"],
    smoothing: "lerp-dt",
    // The scene takes the rate as the equivalent lerp factor at 60 fps.
    params: { factor: RATE_PER_SECOND / 60, halfLife: HALF_LIFE_SECONDS, moving: false },
  },
  fixButton: { label: "Use exponential decay", changes: { smoothing: "decay" } },
  chartFilter: /One body/,
  bug: {
    verdict: "dependent",
    snippet: "lerp-dt",
    explain: () =>
      `At 10 fps, one frame moves the particle ${formatFirstFrameAt10Fps(lerpToTarget)} of the distance to its target, so it overshoots. The factor rate × dt is only a first-order approximation of the exponential. It is nearly right for short frames, and badly wrong for long ones.`,
  },
  fix: {
    verdict: "close",
    snippet: "decay",
    explain: () =>
      `The same frame now covers ${formatFirstFrameAt10Fps(decayToTarget)} of the distance. The gap halves once every half-life, so even a very long frame cannot carry the particle past its target.`,
  },
  formula: "lerp factor = 1 − e^(−rate × dt), where rate = ln 2 / halfLife",
};

const convertingAFactor: LessonPart = {
  question: `You tuned a lerp factor of ${TUNED_FACTOR} at 60 fps, and you want decay to feel the same. Should the half-life be ${TUNED_FACTOR} s?`,
  answers: ["Yes", "No, it should be shorter", "No, it should be longer"],
  right: 1,
  experiment: {
    bodies: 40_000,
    displays: [
      { display: "60", smoothing: "lerp" },
      { display: "144", smoothing: "decay" },
    ],
    params: { factor: TUNED_FACTOR, halfLife: reuseFactorAsHalfLife(TUNED_FACTOR) },
  },
  fixButton: {
    label: "Convert the factor to a half-life",
    changes: { params: { halfLife: convertFactorToHalfLife(TUNED_FACTOR) } },
  },
  widget: "half-life-converter",
  bug: {
    verdict: "dependent",
    snippet: "reused-factor",
    explain: (run) =>
      `The orange lane is the game as you tuned it. The blue lane reuses the same number as a half-life, and at its worst it lags by about ${formatRoughSpread(run)} of the scene's size. A lerp factor is a fraction per frame and a half-life is a time, so one cannot stand in for the other.`,
  },
  fix: {
    verdict: "close",
    snippet: "converted-factor",
    explain: () =>
      `With a half-life of ${formatDuration(convertFactorToHalfLife(TUNED_FACTOR))}, decay matches the original lerp after every frame at 60 fps, and it follows the same curve at any other frame rate. You can convert your own factor below.`,
  },
  formula: "halfLife = −1 / (fps × log₂(1 − factor))",
};

export const exponentialDecay: Lesson = {
  title: "Decay and half-life",
  parts: [lerpTimesDt, convertingAFactor],
};
