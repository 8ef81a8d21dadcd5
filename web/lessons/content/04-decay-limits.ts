import { formatPercent, formatPercentBound } from "../../util/text/index.ts";
import type { Lesson, LessonPart } from "../lesson.ts";
import { type BodyUpdate, formatMetres, formatRoughSpread, simulateBody } from "../measure.ts";
import { followMovingTarget, followWithDecay } from "../snippets.ts";
import { joinParagraphs } from "./shared.ts";

/** These errors are smaller than a slow display's own lag, so an overlay would hide them and colour shows them. */
const COLOURED_BY_ERROR = {
  bodies: 40_000,
  maxDelta: null,
  view: { layout: "side-by-side", colour: "error" },
} as const;

/** At this frame rate, the target's jumps fall at the very end of a frame, where the error is largest. */
const WORST_CASE_DISPLAY = "5.248";

const jumpingTarget: LessonPart = {
  question:
    "This game uses decay and reads the target's position once per frame. The target jumps partway through a frame. Do a slow display and a fast one agree?",
  answers: ["Yes, exactly", "They diverge, then converge again", "They diverge permanently"],
  right: 1,
  experiment: {
    ...COLOURED_BY_ERROR,
    displays: [WORST_CASE_DISPLAY, "144"],
    params: { moving: false, readsOnce: true },
  },
  fixButton: { label: "Split the frame at the jump", changes: { params: { readsOnce: false } } },
  chartFilter: /Spread/,
  bug: {
    verdict: "dependent",
    caption: "Colour shows error. The target jumps every 4 s, and the slow lane lights up, then fades.",
    snippet: "decay",
    explain: (run) =>
      `The slow lane acts as if the target had been at its new position for the whole frame, which gives it a head start of one frame. Here the spread, which is the distance between the two lanes' particles, reaches about ${formatRoughSpread(run)} of the scene's size. It then halves with every half-life.`,
  },
  fix: {
    verdict: "close",
    snippet: "jumping-target",
    explain: ({ report }) =>
      `If you know when the jump happened, decay toward the old target until that moment, and toward the new target after it. The lanes then differ by at most ${formatPercentBound(report.spread)} of the scene's size. The error was brief anyway, so most games can simply accept it.`,
  },
  formula: "error after a jump ≤ jump distance × (1 − 2^(−dt / halfLife))",
};

const SHORT_HALF_LIFE_SECONDS = 0.005;
const LONG_HALF_LIFE_SECONDS = 0.15;

/** Formats the fraction of the gap that decay closes in a single frame. */
function formatFirstFrame(fps: number, halfLife: number): string {
  const { x } = simulateBody({ frames: 1, fps }, (body, dt) => followWithDecay(body, 1, halfLife, dt));
  return formatPercent(x);
}

const shortHalfLife: LessonPart = {
  question: `The half-life is only ${1000 * SHORT_HALF_LIFE_SECONDS} ms. What does the 30 fps player see when the target jumps?`,
  answers: ["A quick, smooth movement", "An instant snap"],
  right: 1,
  experiment: {
    bodies: 40_000,
    params: { moving: false, halfLife: SHORT_HALF_LIFE_SECONDS },
    view: { layout: "side-by-side" },
  },
  fixButton: {
    label: `Lengthen the half-life to ${LONG_HALF_LIFE_SECONDS} s`,
    changes: { params: { halfLife: LONG_HALF_LIFE_SECONDS } },
  },
  bug: {
    verdict: "close",
    caption: "Every 4 s the particles snap to the next shape, with no visible movement.",
    snippet: "decay",
    explain: () =>
      `The lanes agree, but the first frame after a jump already covers ${formatFirstFrame(30, SHORT_HALF_LIFE_SECONDS)} of the distance at 30 fps, compared with ${formatFirstFrame(144, SHORT_HALF_LIFE_SECONDS)} at 144 fps. No formula can show a movement that finishes within one frame.`,
  },
  fix: {
    verdict: "close",
    caption: "Every 4 s the particles flow into the next shape, in both lanes.",
    snippet: "decay",
    explain: () =>
      `At 30 fps, the first frame now covers only ${formatFirstFrame(30, LONG_HALF_LIFE_SECONDS)} of the distance. Choose a half-life that lasts at least a few frames on the slowest display that you support.`,
  },
  formula: "frames of visible movement ≈ 4 × halfLife × fps",
};

/** The speed of the target in the worked example, in m/s. */
const TARGET_SPEED = 10;
const RATE_PER_SECOND = 5;

const chaseWithPlainDecay: BodyUpdate = (body, dt, time) =>
  followWithDecay(body, TARGET_SPEED * time, Math.LN2 / RATE_PER_SECOND, dt);
const chaseExactly: BodyUpdate = (body, dt, time) =>
  followMovingTarget(body, TARGET_SPEED * (time - dt), TARGET_SPEED * time, RATE_PER_SECOND, dt);

function formatDistanceInOneSecond(fps: number, update: BodyUpdate): string {
  return formatMetres(simulateBody({ frames: fps, fps }, update).x);
}

const movingTarget: LessonPart = {
  question:
    "A particle uses decay to follow a target that moves at a constant speed. At which frame rate does it trail further behind?",
  answers: ["15 fps", "144 fps", "Neither"],
  right: 1,
  experiment: { ...COLOURED_BY_ERROR, displays: ["15", "144"], params: { readsOnce: true } },
  fixButton: { label: "Account for the target's motion", changes: { params: { readsOnce: false } } },
  chartFilter: /Spread/,
  bug: {
    verdict: "dependent",
    snippet: "decay",
    explain: () =>
      joinParagraphs(
        `Plain decay assumes that the target was at its new position for the whole frame, and the longer the frame, the more that helps. After chasing a ${TARGET_SPEED} m/s target for one second, a particle has covered ${formatDistanceInOneSecond(15, chaseWithPlainDecay)} at 15 fps, but ${formatDistanceInOneSecond(144, chaseWithPlainDecay)} at 144 fps.`,
        "Colour shows how far each particle is from where it should be.",
      ),
  },
  fix: {
    verdict: "close",
    snippet: "moving-target",
    explain: () =>
      `If you pass both the target's previous position and its current one, the step is exact. The particle covers ${formatDistanceInOneSecond(15, chaseExactly)} at any frame rate.`,
  },
  formula: "distance behind the target = target speed / rate",
};

export const decayLimits: Lesson = {
  title: "What decay does not fix",
  parts: [jumpingTarget, shortHalfLife, movingTarget],
};
