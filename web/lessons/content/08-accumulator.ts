import { formatDuration } from "../../util/text/index.ts";
import type { Lesson } from "../lesson.ts";
import { createStartedClock } from "../measure.ts";
import { runFixedSteps } from "../snippets.ts";
import { WRITE_AN_ACCUMULATOR } from "./exercises.ts";
import { joinParagraphs } from "./shared.ts";

function countStepsInOneSecond(fps: number): number {
  const clock = createStartedClock();
  let steps = 0;
  for (let frame = 1; frame <= fps; frame++) runFixedSteps(clock, () => steps++, (1000 * frame) / fps);
  return steps;
}

export const accumulator: Lesson = {
  title: "Fixed steps and the accumulator",
  parts: [
    {
      question:
        "Two players run the same game at 60 fps, and it uses dt correctly. One display has jitter: its frame times vary by ±2 ms. Will a replay from one player match the other's game?",
      answers: ["Yes, exactly", "Nearly, and the two stay close", "No, the two drift apart"],
      right: 2,
      experiment: { scene: "galaxy", bodies: 1500, displays: ["60", "60,jitter=2"], seconds: 8, snap: false },
      fixButton: { label: "Use a fixed step", changes: { stepping: "fixed" } },
      chartFilter: /Spread/,
      widget: "accumulator",
      bug: {
        verdict: "dependent",
        snippet: "unclamped-loop",
        explain: ({ report }) =>
          joinParagraphs(
            "The lanes start out close, so keep watching. Steps of different lengths make slightly different errors, and every near miss between two stars magnifies the difference.",
            `The lanes stop being bit-identical after ${formatDuration(report.partedAt ?? 0)}. The chart shows the spread: the distance between the same stars in the two lanes, as a percentage of the scene's size. It grows until the stars are in completely different places.`,
          ),
      },
      fix: {
        verdict: "identical",
        snippet: "fixed-loop",
        explain: () =>
          joinParagraphs(
            `A fixed step always uses the same dt. Each frame adds its time to a variable called the accumulator, and the game takes as many whole steps as that time allows. That makes ${countStepsInOneSecond(30)} steps per second at 30 fps, and also ${countStepsInOneSecond(144)} at 144 fps. Press Inspect to walk through that loop.`,
            "The same steps give bit-identical results, so a replay only needs to store the inputs. A lane's state hash is a short fingerprint of its whole state, and the two hashes now match whenever the lanes are on the same step.",
          ),
      },
      formula: "steps this frame = floor(accumulator / stepSize)",
    },
  ],
  exercise: WRITE_AN_ACCUMULATOR,
};
