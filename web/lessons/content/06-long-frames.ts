import { formatDuration, formatInteger } from "../../util/text/index.ts";
import type { Lesson, LessonPart } from "../lesson.ts";
import { createStartedClock, findFramePeak, formatMetres } from "../measure.ts";
import { type GameUpdate, moveWithDt, runClampedFrame, runUnclampedFrame } from "../snippets.ts";
import { buildHitchingDisplay, joinParagraphs, STEADY_RUNNER } from "./shared.ts";

const FREEZE_MS = 1000;
/** The top speed, in m/s. It is low enough that bodies which pass through the wall stay in view. */
const MAX_BODY_SPEED = 8;
/** In a step this long, even the fastest body moves less than the wall's thickness. */
const SAFE_DT_SECONDS = 0.05;

/** The scenes restart regularly, and the intervals are chosen so that each freeze starts 0.5 s after a restart. */
function buildFreezingDisplay(intervalSeconds: number): string {
  return buildHitchingDisplay({ hitchMs: FREEZE_MS, firstAtSeconds: 0.5, intervalSeconds, count: 50 });
}

/** Formats how far the fastest body moves during the one frame that `runFrame` runs. */
function formatDistanceMoved(runFrame: (update: GameUpdate) => void): string {
  const body = { x: 0, velocity: MAX_BODY_SPEED };
  runFrame((dt) => moveWithDt(body, dt));
  return formatMetres(body.x);
}

const tunnelling: LessonPart = {
  question:
    "The orange game freezes for one second, and then simulates that whole second as a single step. What happens to the bodies that are heading for the wall?",
  answers: ["They bounce off it, but late", "They stop at it", "They pass through it"],
  right: 2,
  experiment: {
    scene: "tunnel",
    params: { speed: MAX_BODY_SPEED },
    displays: [buildFreezingDisplay(4), "60"],
    maxDelta: null,
    seconds: 3,
    view: { layout: "side-by-side" },
  },
  fixButton: {
    label: `Limit dt to ${1000 * SAFE_DT_SECONDS} ms`,
    changes: { maxDelta: SAFE_DT_SECONDS },
  },
  bug: {
    verdict: "dependent",
    snippet: "unclamped-loop",
    explain() {
      const distance = formatDistanceMoved((update) => runUnclampedFrame(update, FREEZE_MS, 0));
      return `The fastest bodies move ${distance} in that one step. They are in front of the wall at one collision check and behind it at the next, which is called tunnelling. Switching browser tabs or waiting for a slow disk is enough to cause it.`;
    },
  },
  fix: {
    verdict: "close",
    snippet: "clamped-loop",
    explain({ report }) {
      const distance = formatDistanceMoved((update) =>
        runClampedFrame(createStartedClock(), update, FREEZE_MS, SAFE_DT_SECONDS),
      );
      return joinParagraphs(
        `An upper limit on dt is called a clamp. With it, the fastest bodies move only ${distance} in a step, which is less than the wall's thickness.`,
        `The cost is that ${formatDuration(report.lanes[0].timeLost)} of each freeze is never simulated. You can see this in the lane's time ledger, which shows how much wall time (real time) was simulated, and where the rest went.`,
      );
    },
  },
  formula: "no tunnelling while speed × dt < wall thickness",
};

const catchingUp: LessonPart = {
  question:
    "The orange game moves its runner by dt, with no clamp, and it freezes for one second. What does the runner do when the game resumes?",
  answers: ["It continues from where it stopped", "It leaps ahead"],
  right: 1,
  experiment: { ...STEADY_RUNNER, displays: [buildFreezingDisplay(5), "60"], maxDelta: null, seconds: 2.4 },
  fixButton: { label: "Clamp dt to 0.1 s", changes: { maxDelta: 0.1 } },
  chartFilter: /Frames/,
  bug: {
    verdict: "close",
    caption: "Every 5 s the orange runner stops, then leaps ahead to catch up.",
    snippet: "unclamped-loop",
    explain: (run) =>
      `Game time is the time that the game has simulated. With no clamp, it takes in the whole freeze at once: dt is ${formatInteger(findFramePeak(run, "clampedMs"))} ms, and the runner leaps along the track. Smoothing dt over several frames only spreads the leap out, and the smoothed dt still peaks at ${formatInteger(findFramePeak(run, "smoothedMs"))} ms.`,
  },
  fix: {
    verdict: "close",
    caption:
      "The orange runner stops, but never leaps ahead. It may be a lap behind, so compare the distances run.",
    snippet: "clamped-loop",
    explain: (run) =>
      `The clock now gives three measures of that frame. Unscaled time follows wall time and counts all ${formatInteger(findFramePeak(run, "rawMs"))} ms, which is right for timeouts. Game time counts only ${formatInteger(findFramePeak(run, "clampedMs"))} ms. The smoothed dt peaks at ${formatInteger(findFramePeak(run, "smoothedMs"))} ms and then settles, which suits an fps counter.`,
  },
  formula: "dt = min(frame time, maxDelta) × timeScale",
};

export const longFrames: Lesson = { title: "Long frames and the clamp", parts: [tunnelling, catchingUp] };
