import { formatDuration, formatNumber } from "../../util/text/index.ts";
import type { Lesson } from "../lesson.ts";
import { createStartedClock } from "../measure.ts";
import { drawInterpolated, drawLatestStep, moveWithDt } from "../snippets.ts";
import { joinParagraphs, STEADY_RUNNER } from "./shared.ts";

const DISPLAY_FPS = 144;
/** At this speed, perfectly smooth motion is one pixel per frame. */
const PIXELS_PER_SECOND = DISPLAY_FPS;
/** The first few frames are left out, because there are no two steps to interpolate between yet. */
const WARM_UP_FRAMES = 3;

/** Simulates one second at 60 steps per second, and returns the position drawn in each frame, in pixels. */
function recordDrawnPositions({ interpolate }: { interpolate: boolean }): number[] {
  const clock = createStartedClock();
  const body = { x: 0, velocity: PIXELS_PER_SECOND };
  const previous = { ...body };
  const positions: number[] = [];
  const draw = (x: number): void => void positions.push(x);
  for (let frameNumber = 1; frameNumber <= DISPLAY_FPS; frameNumber++) {
    const frame = clock.tick((1000 * frameNumber) / DISPLAY_FPS);
    for (let step = 0; step < frame.steps; step++) {
      previous.x = body.x;
      moveWithDt(body, frame.stepSize);
    }
    if (interpolate) drawInterpolated(previous, body, frame, draw);
    else drawLatestStep(body, draw);
  }
  return positions;
}

/** Lists the distinct distances moved from one frame to the next, such as "0 or 2.4". */
function formatMovesPerFrame(positions: readonly number[]): string {
  const moves = new Set<string>();
  for (let i = WARM_UP_FRAMES + 1; i < positions.length; i++)
    moves.add(formatNumber(positions[i] - positions[i - 1]));
  return [...moves].sort().join(" or ");
}

export const interpolation: Lesson = {
  title: "Judder and interpolation",
  parts: [
    {
      question:
        "The game takes 8 fixed steps per second, while the display runs at 60 or 144 fps. How does a runner at a constant speed look?",
      answers: ["Smooth, because the frame rate is high", "Jerky"],
      right: 1,
      experiment: {
        ...STEADY_RUNNER,
        stepping: "fixed",
        stepRate: 8,
        interpolate: false,
        displays: ["60", "144"],
        seconds: 2,
      },
      fixButton: { label: "Interpolate between steps", changes: { interpolate: true } },
      bug: {
        verdict: "identical",
        caption: "The runner moves only 8 times per second, on both displays.",
        snippet: "draw-latest",
        explain: () =>
          joinParagraphs(
            "Most frames have no new step to show, so the runner stands still and then jumps. This jerky motion is called judder. Each lane reports it as a percentage of the distance that a frame should move.",
            `It happens at 60 steps per second too. On a 144 Hz display, an object that should move 1 pixel every frame moves ${formatMovesPerFrame(recordDrawnPositions({ interpolate: false }))} pixels instead.`,
          ),
      },
      fix: {
        verdict: "identical",
        caption: "The game still takes 8 steps per second, but the runner moves on every frame.",
        snippet: "draw-interpolated",
        explain() {
          const positions = recordDrawnPositions({ interpolate: true });
          const latencySeconds = 1 - positions[DISPLAY_FPS - 1] / PIXELS_PER_SECOND;
          return joinParagraphs(
            `Draw each object between its last two positions. The lerp factor, alpha, is the fraction of a step that is left in the accumulator. The object on the 144 Hz display now moves ${formatMovesPerFrame(positions)} pixel every frame.`,
            `The cost is latency. The picture is one step behind, which is ${formatDuration(latencySeconds)} at 60 steps per second.`,
          );
        },
      },
      formula: "alpha = accumulator / stepSize",
    },
  ],
};
