// Lessons 7 to 10: how a loop turns time into steps.
import { formatDuration, formatInteger, formatNumber, formatPercent } from "../util/text/index.ts";
import type { Lesson } from "./lesson.ts";
import { largest, RUNNER, startedClock } from "./loop-parts.ts";
import * as code from "./updates.ts";

function stepsInASecond(fps: number): number {
  const clock = startedClock();
  let steps = 0;
  for (let frame = 1; frame <= fps; frame++) code.fixedLoop(clock, () => steps++, (1000 * frame) / fps);
  return steps;
}

function stepsAfterAFreeze(): number {
  let steps = 0;
  code.cappedLoop(startedClock(), () => steps++, 1000);
  return steps;
}

/** What is drawn each frame of a body at 144 m/s, with 60 steps a second on a 144 Hz display: its different moves, and its last lag. */
function drawnMoves(interpolated: boolean): { moves: string; lag: number } {
  const clock = startedClock();
  const [previous, body] = [
    { x: 0, speed: 144 },
    { x: 0, speed: 144 },
  ];
  const drawn: number[] = [];
  for (let index = 1; index <= 144; index++) {
    const frame = clock.tick((1000 * index) / 144);
    for (let step = 0; step < frame.steps; step++) {
      previous.x = body.x;
      code.withDt(body, frame.stepSize);
    }
    if (interpolated) code.drawBetween(previous, body, frame, (x) => drawn.push(x));
    else code.drawLatest(body, (x) => drawn.push(x));
  }
  const moves = new Set(drawn.slice(4).map((x, index) => formatNumber(x - drawn[index + 3])));
  return { moves: [...moves].sort().join(" or "), lag: 1 - drawn[143] / 144 };
}

function paceAt(timeScale: number): string {
  return `The game is ${timeScale === 0 ? "paused" : timeScale < 1 ? "in slow motion" : "at full speed"}`;
}

const slowMotion: Lesson = {
  title: "Slow motion and pause",
  parts: [
    {
      question:
        "The game slows to a tenth, and the pause menu's spinner is driven by game time. What does the spinner do?",
      answers: ["It keeps its speed", "It slows down too"],
      right: 1,
      experiment: {
        scene: "fountain",
        bodies: 30_000,
        stepping: "fixed",
        displays: ["60", "144"],
        timeScale: 0.1,
        seconds: 1,
      },
      flip: { label: "Run the menu on unscaled time", changes: {} },
      aid: "spinner",
      bug: {
        verdict: "identical",
        caption: ({ timeScale }) => `${paceAt(timeScale)}, and so is the menu's spinner.`,
        code: "game-time",
        text: ({
          report: {
            lanes: [{ ledger }],
          },
        }) =>
          `At 0.1×, in ${formatDuration(ledger.wall)} of real time the game gets ${formatDuration(ledger.simulated)}, and so does the spinner. Pause is a time scale of 0: try it below, and the menu freezes with the game.`,
      },
      fix: {
        verdict: "identical",
        caption: ({ timeScale }) => `${paceAt(timeScale)}, and the spinner keeps its speed.`,
        code: "real-time",
        text: ({ report }) =>
          `Menus, tooltips and timeouts belong on unscaled time. The game is unharmed by slow motion: it takes the same ${report.lanes[0].steps} steps for each of its seconds, only less often.`,
      },
      formula: "game time = unscaled time × timeScale",
    },
  ],
};

const accumulator: Lesson = {
  title: "The accumulator",
  parts: [
    {
      question:
        "Two players both run at 60 fps and use dt correctly, but one's frames are 2 ms uneven. Will a replay of one match the other?",
      answers: ["Yes, exactly", "Nearly, and it stays near", "It drifts apart"],
      right: 2,
      experiment: { scene: "galaxy", bodies: 1500, displays: ["60", "60,jitter=2"], seconds: 8 },
      flip: { label: "Use a fixed step", changes: { stepping: "fixed" } },
      charts: /Spread/,
      needsCharts: true,
      bug: {
        verdict: "dependent",
        code: "raw-loop",
        text: ({ report }) =>
          `Keep watching: the lanes start out close. Different steps err differently, and near misses magnify that. The bits differ after ${formatDuration(report.partedAt ?? 0)}, and the chart shows that growing until the stars are in other places.`,
      },
      fix: {
        verdict: "identical",
        code: "fixed-loop",
        text: () =>
          `Frames pay time into an accumulator, and the game draws it out in equal steps: ${stepsInASecond(30)} a second at 30 fps and ${stepsInASecond(144)} at 144. The same steps give the same bits, so a replay needs only the inputs.`,
      },
      formula: "steps = ⌊accumulator / stepSize⌋",
    },
  ],
};

const judder: Lesson = {
  title: "Judder and interpolation",
  parts: [
    {
      question:
        "The game takes 8 fixed steps a second, and the display shows 60 or 144 frames. How does a steady runner look?",
      answers: ["Smooth, since the frame rate is high", "It moves in jerks"],
      right: 1,
      experiment: {
        ...RUNNER,
        stepping: "fixed",
        stepRate: 8,
        interpolate: false,
        displays: ["60", "144"],
        seconds: 2,
      },
      flip: { label: "Interpolate", changes: { interpolate: true } },
      bug: {
        verdict: "identical",
        caption: "The runner moves only 8 times a second, on either display.",
        code: "draw-latest",
        text: () =>
          `Most frames show no new step. It happens at 60 steps a second too: on a 144 Hz display, something that should move 1 pixel a frame moves ${drawnMoves(false).moves}.`,
      },
      fix: {
        verdict: "identical",
        caption: "The same 8 steps a second, and a runner that moves on every frame.",
        code: "draw-between",
        text: () =>
          `Draw between the last two steps, by what is left in the accumulator, and that thing moves ${drawnMoves(true).moves} pixel every frame. The cost is latency: the picture is one step old, ${formatDuration(drawnMoves(true).lag)} at 60 steps a second.`,
      },
      formula: "alpha = accumulator / stepSize",
    },
  ],
};

const spiral: Lesson = {
  title: "The spiral of death",
  parts: [
    {
      question:
        "On the orange machine a step of 1/60 s takes 20 ms to compute. What becomes of its frame rate?",
      answers: ["It settles a little under 60", "It falls without end"],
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
      flip: { label: "Cap the steps at 3 a frame", changes: { maxSteps: 3 } },
      charts: /Frames/,
      bug: {
        verdict: "identical",
        caption: "Every frame of the orange machine takes longer than the last.",
        code: "fixed-loop",
        text: (run) =>
          `Each frame owes more steps than the last, because the last took longer than the time it simulated. Within ten seconds one frame runs ${formatInteger(largest(run, 3))} steps.`,
      },
      fix: {
        verdict: "identical",
        caption: "The orange machine holds a steady frame rate, and its game runs slow.",
        code: "capped-loop",
        text: (run) =>
          `The surplus is dropped, not queued. The game runs at ${formatPercent(run.report.lanes[0].ledger.simulated / run.report.lanes[0].ledger.wall)} of real time, with no frame longer than ${formatInteger(largest(run, 0))} ms, and still takes the very same steps. Even a whole second's freeze is now ${stepsAfterAFreeze()} steps.`,
      },
      formula: "it spirals when a step's cost > stepSize",
    },
  ],
};

export const LOOP_LESSONS: Lesson[] = [slowMotion, accumulator, judder, spiral];
