import { formatInteger, formatPercent } from "../../util/text/index.ts";
import type { Lesson } from "../lesson.ts";
import { createStartedClock, findFramePeak } from "../measure.ts";
import { runCappedSteps } from "../snippets.ts";

function countStepsAfterOneSecondFreeze(): number {
  let steps = 0;
  runCappedSteps(createStartedClock(), () => steps++, 1000);
  return steps;
}

export const spiralOfDeath: Lesson = {
  title: "The spiral of death",
  parts: [
    {
      question:
        "The orange game runs on a slow machine, where a fixed step of 1/60 s (16.7 ms) takes 20 ms to compute. What happens to its frame rate?",
      answers: ["It settles a little below 60 fps", "It keeps falling"],
      right: 1,
      experiment: {
        scene: "fountain",
        bodies: 30_000,
        stepping: "fixed",
        displays: ["60,cost=20", "60"],
        maxDelta: null,
        seconds: 10,
        view: { layout: "side-by-side" },
      },
      fixButton: { label: "Allow at most 3 steps per frame", changes: { maxSteps: 3 } },
      chartFilter: /Frames/,
      bug: {
        verdict: "identical",
        caption: "On the orange machine, every frame takes longer than the one before.",
        snippet: "fixed-loop",
        explain: (run) =>
          `Each frame takes longer to compute than the time that it simulates, so the next frame needs even more steps to catch up. This feedback loop is called the spiral of death. Within ten seconds, a single frame has to run ${formatInteger(findFramePeak(run, "steps"))} steps.`,
      },
      fix: {
        verdict: "identical",
        caption: "The orange machine holds a steady frame rate, but its game runs slower than real time.",
        snippet: "capped-loop",
        explain(run) {
          const { ledger } = run.report.lanes[0];
          return `Any time beyond the cap is dropped, instead of being carried over to the next frame. The game runs at ${formatPercent(ledger.simulated / ledger.wall)} of its normal speed, no frame takes longer than ${formatInteger(findFramePeak(run, "rawMs"))} ms, and the steps themselves are exactly the same. Even a one-second freeze now causes only ${countStepsAfterOneSecondFreeze()} steps.`;
        },
      },
      formula: "the loop spirals when the time to compute a step > stepSize",
    },
  ],
};
