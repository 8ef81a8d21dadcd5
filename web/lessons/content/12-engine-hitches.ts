import { type EngineName, engineLoop } from "../../engines/index.ts";
import { formatDuration, formatInteger } from "../../util/text/index.ts";
import type { Lesson } from "../lesson.ts";
import { runEngineFrame } from "../snippets.ts";
import { joinParagraphs, STEADY_RUNNER } from "./shared.ts";

const COMPARED_ENGINES = ["excalibur", "pixi", "bevy", "three"] as const;
const LONG_FRAME_MS = 500;

/** A hitch is added to a normal frame of 16.667 ms, so this one makes a frame of `LONG_FRAME_MS`. */
const HITCHING_DISPLAY = "60,hitch=483.333@0.75";

/** Formats how much of the long frame an engine passes on to the game. */
function formatSimulatedTime(engine: EngineName): string {
  const loop = engineLoop(engine);
  loop.tick(0);
  let simulatedSeconds = 0;
  const update = (dt: number): void => {
    simulatedSeconds += dt;
  };
  runEngineFrame(loop, update, LONG_FRAME_MS);
  return `${formatInteger(1000 * simulatedSeconds)} ms`;
}

export const engineHitches: Lesson = {
  title: "One hitch, four engines",
  parts: [
    {
      question: `The same game runs in Excalibur, PixiJS, Bevy and three.js. It has a hitch: a single frame takes ${LONG_FRAME_MS} ms. How much of that time does each engine pass to the game?`,
      answers: [
        "All of it, in every engine",
        "The same clamped amount in every engine",
        "A different amount in each engine",
      ],
      right: 2,
      experiment: {
        ...STEADY_RUNNER,
        displays: COMPARED_ENGINES.map((engine) => ({ display: HITCHING_DISPLAY, engine })),
        seconds: 2,
        view: { layout: "side-by-side" },
      },
      // The leader would then go back to the start of the track, and seem to be last.
      repeatsAfterSeconds: 2.4,
      fixButton: {
        label: "Use the same Clock in all four",
        changes: { stepping: "fixed", displays: COMPARED_ENGINES.map(() => HITCHING_DISPLAY) },
      },
      bug: {
        verdict: "close",
        caption:
          "All four runners stop, and then each catches up by a different amount. Compare the time lost.",
        snippet: "engine-loop",
        explain: () =>
          joinParagraphs(
            `Excalibur counts the frame as ${formatSimulatedTime("excalibur")}, PixiJS as ${formatSimulatedTime("pixi")}, Bevy as ${formatSimulatedTime("bevy")} and three.js as the full ${formatSimulatedTime("three")}. One engine loses the time while another leaps ahead, so a race, a timer or a replay will not behave the same when you move it between engines.`,
            "You can try ten more engines with the Engine control in the Playground tab.",
          ),
      },
      fix: {
        verdict: "identical",
        caption: "All four runners stop, and then continue from the same position.",
        snippet: "fixed-loop",
        explain: ({ report }) =>
          `Ignore the engine's dt, and pass each frame's timestamp to a clock of your own, such as Clock from timestep-lab/time. Then you decide what a hitch does. With dt clamped to 0.1 s, all four games lose ${formatDuration(report.lanes[0].timeLost)} and take exactly the same steps.`,
      },
      formula: "time lost = frame time − time passed to the game",
    },
  ],
};
