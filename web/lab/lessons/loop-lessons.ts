// Lessons 6 to 12: what goes wrong in the loop round an update.
import { type EngineName, engineLoop } from "../../engines/index.ts";
import { Clock } from "../../time/index.ts";
import { duration, figure, percent, percentBound, whole } from "../text/index.ts";
import { type Lesson, type Run, seriesIn } from "./lesson.ts";
import * as code from "./updates.ts";

/** 60 Hz, with a one-second freeze half a second into a round, and again at an interval. */
const hitching = (every: number): string =>
  ["60", ...Array.from({ length: 50 }, (_, i) => `hitch=1000@${0.5 + every * i}`)].join(",");
/** Slow enough that those which pass the wall stay in sight. */
const BEAM_SPEED = 8;
const SAFE_STEP = 0.05;
const RUNNER = { scene: "race", bodies: 1, params: { event: "steady", speed: 7 } } as const;

const largest = (run: Run, series: number): number => Math.max(...seriesIn(run, /Frames/, series));

/** How far the fastest body moves in the frame that a loop makes of a one-second freeze. */
function leap(loop: (update: (dt: number) => void) => void): string {
  const body = { x: 0, speed: BEAM_SPEED };
  loop((dt) => code.withDt(body, dt));
  return `${figure(body.x)} m`;
}

function startedClock(stepRate = 60): Clock {
  const clock = new Clock({ stepRate });
  clock.tick(0);
  return clock;
}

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
  const moves = new Set(drawn.slice(4).map((x, index) => figure(x - drawn[index + 3])));
  return { moves: [...moves].sort().join(" or "), lag: 1 - drawn[143] / 144 };
}

const longFrame: Lesson = {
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
          `Now they move ${leap((update) => code.clampedLoop(startedClock(), update, 1000, SAFE_STEP))}, less than the wall is thick. The price is in the ledger: ${duration(report.lanes[0].timeLost)} of each freeze never happens in the game.`,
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
          `With no clamp, game time swallows the freeze whole: a dt of ${whole(largest(run, 1))} ms, and a leap along the track. Smoothing only spreads it out, peaking at ${whole(largest(run, 2))} ms.`,
      },
      fix: {
        verdict: "close",
        caption:
          "The orange runner stops, and never leaps to catch up. Laps hide it, but see how far each has run.",
        code: "clamped-loop",
        text: (run) =>
          `Unscaled time still counts all ${whole(largest(run, 0))} ms, and is right for timeouts. Game time counts ${whole(largest(run, 1))} ms. The smoothed dt peaks at ${whole(largest(run, 2))} ms and fades, which suits a frame-rate readout.`,
      },
      formula: "delta = min(raw, maxDelta) × timeScale",
    },
  ],
};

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
          `At 0.1×, in ${duration(ledger.wall)} of real time the game gets ${duration(ledger.simulated)}, and so does the spinner. Pause is a time scale of 0: try it below, and the menu freezes with the game.`,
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
          `Keep watching: the lanes start out close. Different steps err differently, and near misses magnify that. The bits differ after ${duration(report.partedAt ?? 0)}, and the chart shows that growing until the stars are in other places.`,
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
          `Draw between the last two steps, by what is left in the accumulator, and that thing moves ${drawnMoves(true).moves} pixel every frame. The cost is latency: the picture is one step old, ${duration(drawnMoves(true).lag)} at 60 steps a second.`,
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
          `Each frame owes more steps than the last, because the last took longer than the time it simulated. Within ten seconds one frame runs ${whole(largest(run, 3))} steps.`,
      },
      fix: {
        verdict: "identical",
        caption: "The orange machine holds a steady frame rate, and its game runs slow.",
        code: "capped-loop",
        text: (run) =>
          `The surplus is dropped, not queued. The game runs at ${percent(run.report.lanes[0].ledger.simulated / run.report.lanes[0].ledger.wall)} of real time, with no frame longer than ${whole(largest(run, 0))} ms, and still takes the very same steps. Even a whole second's freeze is now ${stepsAfterAFreeze()} steps.`,
      },
      formula: "it spirals when a step's cost > stepSize",
    },
  ],
};

const drift = (run: Run): string => `${figure(Math.max(...seriesIn(run, /Energy/, 0).map(Math.abs)))}%`;

const integrators: Lesson = {
  title: "Integrators",
  parts: [
    {
      question:
        "Euler's method moves each body along its velocity, then updates the velocity. What do the orbits do?",
      answers: ["They hold", "They fall inward", "They spiral outward"],
      right: 2,
      experiment: { scene: "orbits", bodies: 60_000, integrator: "euler", displays: ["60", "144"] },
      flip: { label: "Use Verlet", changes: { integrator: "verlet" } },
      charts: /Energy/,
      bug: {
        verdict: "dependent",
        code: "plain-euler",
        kernel: "euler",
        text: (run) =>
          `A tangent always leaves the curve on the outside, so every step adds energy: ${drift(run)} in the first ${duration(run.report.experiment.seconds)} at 60 fps. Shorter steps only slow the leak.`,
      },
      fix: {
        verdict: "close",
        code: "plain-verlet",
        kernel: "verlet",
        text: (run) =>
          `Verlet's step is the same forward and backward in time, so its errors cancel round an orbit. Over the same ${duration(run.report.experiment.seconds)} the energy stays within ${drift(run)}.`,
      },
      formula: "error ∝ dt for Euler, dt² for Verlet, dt⁴ for RK4",
    },
    {
      question: "These damped springs are calm at 60 fps. What do they do at 9?",
      answers: ["The same, less smoothly", "They die out sooner", "They explode"],
      right: 2,
      experiment: {
        scene: "springs",
        bodies: 20_000,
        displays: ["9", "60"],
        maxDelta: null,
        view: { layout: "side-by-side" },
      },
      flip: { label: "Use the exact step", changes: { integrator: "exact" } },
      bug: {
        verdict: "unstable",
        code: "plain-semi-implicit",
        kernel: "semi-implicit",
        text: ({ report }) =>
          `${report.cause} It overshoots, is pulled back harder, and overshoots further. The softer rows survive.`,
      },
      fix: {
        verdict: "close",
        code: "plain-exact",
        kernel: "exact",
        text: ({ report }) =>
          `A spring has a closed form, which is right for a step of any length. The lanes stay within ${percentBound(report.spread)}. In your own code it is spring() from timestep-lab/time.`,
      },
      formula: "stable while dt < 2 / √stiffness, or a little less with damping",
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
  return `${whole(1000 * seconds)} ms`;
}

const fourEngines: Lesson = {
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
          `Feed a clock of your own with the frame's timestamp, and leave the engine's dt alone. Then the choice is yours: at a clamp of 0.1 s, each loses ${duration(report.lanes[0].timeLost)} and takes the very same steps.`,
      },
      formula: "time lost = frame − what the loop counts",
    },
  ],
};

export const LOOP_LESSONS: Lesson[] = [
  longFrame,
  slowMotion,
  accumulator,
  judder,
  spiral,
  integrators,
  fourEngines,
];
