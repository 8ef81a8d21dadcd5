import { formatDuration, formatPercentBound } from "../../util/text/index.ts";
import type { Lesson } from "../lesson.ts";
import { type BodyUpdate, simulateBody } from "../measure.ts";
import { convertFactorToHalfLife, followWithDecay, followWithLerp } from "../snippets.ts";
import { LERP_TO_DECAY } from "./exercises.ts";
import { joinParagraphs } from "./shared.ts";

const LERP_FACTOR = 0.1;
const HALF_LIFE_SECONDS = convertFactorToHalfLife(LERP_FACTOR);
/** A frame rate this high stands in for continuous time, to the nearest millisecond. */
const NEAR_CONTINUOUS_FPS = 1000;

/** Both updates move a body from 0 toward a target at 1, so its position is the fraction of the gap closed. */
const lerpToTarget: BodyUpdate = (body) => followWithLerp(body, 1, LERP_FACTOR);
const decayToTarget: BodyUpdate = (body, dt) => followWithDecay(body, 1, HALF_LIFE_SECONDS, dt);

function formatTimeTo95Percent(fps: number, update: BodyUpdate): string {
  let frames = 1;
  while (simulateBody({ frames, fps }, update).x < 0.95) frames++;
  return formatDuration(frames / fps);
}

export const perFrameLerp: Lesson = {
  title: "The lerp that looks fine",
  parts: [
    {
      question:
        "Every frame, each particle closes 10% of the gap to its target. The target jumps. At which frame rate do the particles close 95% of the gap first?",
      answers: ["30 fps, by a little", "144 fps, by a little", "144 fps, several times sooner"],
      right: 2,
      experiment: {
        bodies: 40_000,
        smoothing: "lerp",
        params: { factor: LERP_FACTOR, halfLife: HALF_LIFE_SECONDS, moving: false },
      },
      fixButton: { label: "Use exponential decay", changes: { smoothing: "decay" } },
      chartFilter: /One body/,
      bug: {
        verdict: "dependent",
        snippet: "lerp",
        explain: () =>
          joinParagraphs(
            "Lerp is short for linear interpolation: lerp(a, b, t) is the value a fraction t of the way from a to b. This code calls it once per frame.",
            `Closing the gap therefore takes the same number of frames on both displays. That is ${formatTimeTo95Percent(30, lerpToTarget)} at 30 fps, but ${formatTimeTo95Percent(144, lerpToTarget)} at 144 fps. Both end up on the target, so a screenshot would hide the bug.`,
          ),
      },
      fix: {
        verdict: "close",
        snippet: "decay",
        explain: ({ report }) =>
          joinParagraphs(
            "Exponential decay closes a fixed fraction of the gap per second, instead of per frame. You tune it with a half-life: the time that it takes to close half of the gap.",
            `Both lanes now close 95% of the gap in about ${formatTimeTo95Percent(NEAR_CONTINUOUS_FPS, decayToTarget)}, and they never differ by more than ${formatPercentBound(report.spread)} of the scene's size.`,
          ),
      },
      formula: "gap after dt = gap × 2^(−dt / halfLife)",
    },
  ],
  exercise: LERP_TO_DECAY,
};
