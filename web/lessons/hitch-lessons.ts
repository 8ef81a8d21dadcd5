// Lessons 6 and 12: what a loop makes of one long frame.
import { type EngineName, engineLoop } from "../engines/index.ts";
import { formatDuration, formatInteger, formatNumber } from "../util/text/index.ts";
import type { Lesson } from "./lesson.ts";
import { largest, RUNNER, startedClock } from "./loop-parts.ts";
import * as code from "./updates.ts";

/** 60 Hz, with a one-second freeze half a second into a round, and again at an interval. */
const hitching = (every: number): string =>
  ["60", ...Array.from({ length: 50 }, (_, i) => `hitch=1000@${0.5 + every * i}`)].join(",");
/** Slow enough that those which pass the wall stay in sight. */
const BEAM_SPEED = 8;
const SAFE_STEP = 0.05;

/** How far the fastest body moves in the frame that a loop makes of a one-second freeze. */
function leap(loop: (update: (dt: number) => void) => void): string {
  const body = { x: 0, speed: BEAM_SPEED };
  loop((dt) => code.withDt(body, dt));
  return `${formatNumber(body.x)} m`;
}

export const longFrame: Lesson = {
  title: "The long frame",
  parts: [
    {
      question:
        "The orange game freezes for a second, then takes that whole second as one step. What happens at the wall?",
      answers: ["They bounce, only late", "They stop at it", "They pass through it"],
      right: 2,
      experiment: {
        scene: "tunnel",
        params: { speed: BEAM_SPEED },
        displays: [hitching(4), "60"],
        maxDelta: null,
        seconds: 3,
        view: { layout: "side-by-side" },
      },
      flip: { label: `Clamp dt to ${1000 * SAFE_STEP} ms`, changes: { maxDelta: SAFE_STEP } },
      bug: {
        verdict: "dependent",
        code: "raw-loop",
        text: () =>
          `The fastest bodies move ${leap((update) => code.rawLoop(update, 1000, 0))} in that step. They are before the wall at one test and beyond it at the next. A switch of tabs or a slow disk is enough to cause this.`,
      },
      fix: {
        verdict: "close",
        code: "clamped-loop",
        text: ({ report }) =>
          `Now they move ${leap((update) => code.clampedLoop(startedClock(), update, 1000, SAFE_STEP))}, less than the wall is thick. The price is in the ledger: ${formatDuration(report.lanes[0].timeLost)} of each freeze never happens in the game.`,
      },
      formula: "safe while speed × dt < thickness",
    },
    {
      question:
        "The orange game moves its runner by the raw dt, and freezes for a second. What does the runner do when it thaws?",
      answers: ["It goes on from where it stood", "It leaps ahead"],
      right: 1,
      experiment: { ...RUNNER, displays: [hitching(5), "60"], maxDelta: null, seconds: 2.4 },
      flip: { label: "Clamp dt to 0.1 s", changes: { maxDelta: 0.1 } },
      charts: /Frames/,
      bug: {
        verdict: "close",
        caption: "Every 5 s the orange runner stops, then leaps to catch up.",
        code: "raw-loop",
        text: (run) =>
          `With no clamp, game time swallows the freeze whole: a dt of ${formatInteger(largest(run, 1))} ms, and a leap along the track. Smoothing only spreads it out, peaking at ${formatInteger(largest(run, 2))} ms.`,
      },
      fix: {
        verdict: "close",
        caption:
          "The orange runner stops, and never leaps to catch up. Laps hide it, but see how far each has run.",
        code: "clamped-loop",
        text: (run) =>
          `Unscaled time still counts all ${formatInteger(largest(run, 0))} ms, and is right for timeouts. Game time counts ${formatInteger(largest(run, 1))} ms. The smoothed dt peaks at ${formatInteger(largest(run, 2))} ms and fades, which suits a frame-rate readout.`,
      },
      formula: "delta = min(raw, maxDelta) × timeScale",
    },
  ],
};

/** One frame in every five seconds lasts 500 ms: a 60th of a second, and the rest. */
const HALF_SECOND_FRAMES = [
  "60",
  ...Array.from({ length: 40 }, (_, i) => `hitch=483.333@${0.75 + 5 * i}`),
].join(",");
const FOUR_ENGINES = ["excalibur", "pixi", "bevy", "three"] as const;

/** What an engine makes of a 500 ms frame. */
function countedBy(engine: EngineName): string {
  const loop = engineLoop(engine);
  loop.tick(0);
  let seconds = 0;
  code.anEnginesLoop(loop, (dt) => (seconds += dt), 500);
  return `${formatInteger(1000 * seconds)} ms`;
}

export const fourEngines: Lesson = {
  title: "One hitch, four engines",
  parts: [
    {
      question:
        "The same game runs in Excalibur, PixiJS, Bevy and three.js, and one frame takes 500 ms. How much of it does the game get?",
      answers: [
        "All of it, in every engine",
        "The same clamped part in every engine",
        "A different amount in each",
      ],
      right: 2,
      experiment: {
        ...RUNNER,
        displays: FOUR_ENGINES.map((engine) => ({ display: HALF_SECOND_FRAMES, engine })),
        seconds: 2,
        view: { layout: "side-by-side" },
      },
      flip: {
        label: "Give them all one Clock",
        changes: { stepping: "fixed", displays: FOUR_ENGINES.map(() => HALF_SECOND_FRAMES) },
      },
      bug: {
        verdict: "close",
        caption: "Every 5 s all four stop, and each makes up a different part. See how far each has run.",
        code: "engine-loop",
        text: () =>
          `Excalibur counts it as ${countedBy("excalibur")}, PixiJS as ${countedBy("pixi")}, Bevy as ${countedBy("bevy")} and three.js as all ${countedBy("three")}. One loses the time and another leaps, so a race, a timer or a replay will not carry over from one to the next. Ten more engines are under Engine, in the playground.`,
      },
      fix: {
        verdict: "identical",
        caption: "All four stop, and go on from the same place.",
        code: "fixed-loop",
        text: ({ report }) =>
          `Feed a clock of your own with the frame's timestamp, and leave the engine's dt alone. Then the choice is yours: at a clamp of 0.1 s, each loses ${formatDuration(report.lanes[0].timeLost)} and takes the very same steps.`,
      },
      formula: "time lost = frame − what the loop counts",
    },
  ],
};
