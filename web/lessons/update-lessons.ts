// Lessons 1 to 5: what goes wrong inside an update.
import { formatDuration, formatNumber, formatPercent, formatPercentBound } from "../util/text/index.ts";
import { bodyAfter, type Lesson, type Part, type Run, seriesIn } from "./lesson.ts";
import * as code from "./updates.ts";

const metres = (body: code.Body): string => `${formatNumber(body.x)} m`;
const oneSecond = (fps: number, update: Parameters<typeof bodyAfter>[3]): string =>
  metres(bodyAfter(fps, fps, 3, update));
/** The run behind a figure has fewer bodies than the picture, so its spread is only near the one on screen. */
const apart = ({ report }: Run): string => `about ${formatPercent(Number(report.spread.toPrecision(2)))}`;
const atMost = ({ report }: Run): string => formatPercentBound(report.spread);

function timeTo95(fps: number, update: Parameters<typeof bodyAfter>[3]): string {
  let frames = 1;
  while (bodyAfter(frames, fps, 0, update).x < 0.95) frames++;
  return formatDuration(frames / fps);
}

const runners: Pick<Part, "experiment" | "flip" | "formula"> = {
  experiment: { scene: "race", bodies: 3, params: { event: "run" }, seconds: 2.4 },
  flip: { label: "Multiply by dt, once", changes: { params: { corrected: true } } },
  formula: "distance = speed × dt",
};

const aFrame: Lesson = {
  title: "A frame is not a unit of time",
  parts: [
    {
      ...runners,
      question:
        "The top runner moves a fixed distance each frame, tuned at 60 fps. Who gets further in a second?",
      answers: ["The 30 fps player", "The 144 fps player", "They tie"],
      right: 1,
      bug: {
        verdict: "dependent",
        code: "without-dt",
        text: () =>
          `Each tick is one frame, and more frames are more moves. After a second the top runner is at ${oneSecond(30, code.withoutDt)} at 30 fps and ${oneSecond(144, code.withoutDt)} at 144.`,
      },
      fix: {
        verdict: "close",
        code: "with-dt",
        text: () =>
          `dt is how long the frame took. Shorter frames now make shorter moves, so both cover ${oneSecond(144, code.withDt)} a second.`,
      },
    },
    {
      ...runners,
      question: "The middle runner's code multiplies by dt in two places. Who gets further now?",
      answers: ["The 30 fps player", "The 144 fps player", "They tie"],
      right: 0,
      bug: {
        verdict: "dependent",
        code: "dt-twice",
        text: () =>
          `The bug turns round: ${oneSecond(30, code.dtTwice)} at 30 fps and ${oneSecond(144, code.dtTwice)} at 144. It creeps in when you scale a velocity by dt and hand it to an engine that does so again.`,
      },
      fix: {
        verdict: "close",
        code: "with-dt",
        text: () =>
          "Check the units. A speed is metres per second and dt is seconds, so exactly one dt turns it into metres.",
      },
    },
  ],
};

const theLerp: Lesson = {
  title: "The lerp that looks fine",
  parts: [
    {
      question:
        "A follower closes 10% of the gap to its target each frame. The target jumps. Who is 95% of the way there first?",
      answers: ["30 fps, by a little", "144 fps, by a little", "144 fps, several times sooner"],
      right: 2,
      experiment: {
        bodies: 40_000,
        smoothing: "lerp",
        params: { factor: 0.1, halfLife: code.convertFactor(0.1), moving: false },
      },
      flip: { label: "Use decay", changes: { smoothing: "decay" } },
      charts: /One body/,
      bug: {
        verdict: "dependent",
        code: "lerp",
        text() {
          const [slow, fast] = [30, 144].map((fps) => timeTo95(fps, (body) => code.byLerp(body, 1, 0.1)));
          return `It takes the same number of frames on both, which is ${slow} at 30 fps and ${fast} at 144. Both end on the target, so a still picture hides the bug.`;
        },
      },
      fix: {
        verdict: "close",
        code: "half-life",
        text: (run) =>
          `Decay closes a share of the gap per second, not per frame. Both are 95% there in about ${timeTo95(1000, (body, dt) => code.byHalfLife(body, 1, code.convertFactor(0.1), dt))}, and never more than ${atMost(run)} apart.`,
      },
      formula: "gap after dt = gap × 2^(−dt / halfLife)",
    },
  ],
};

const halfLife: Lesson = {
  title: "Decay and half-life",
  parts: [
    {
      question: "The popular fix is lerp by rate × dt. With a rate of 15, what does a follower do at 10 fps?",
      answers: ["The same as at 144 fps", "It lags behind", "It overshoots"],
      right: 2,
      experiment: {
        bodies: 40_000,
        displays: ["10", "144"],
        smoothing: "lerp-dt",
        params: { factor: 0.25, halfLife: Math.LN2 / 15, moving: false },
      },
      flip: { label: "Use decay", changes: { smoothing: "decay" } },
      charts: /One body/,
      bug: {
        verdict: "dependent",
        code: "lerp-dt",
        text: () =>
          `One frame carries it ${formatPercent(bodyAfter(1, 10, 0, (body, dt) => code.byLerpDt(body, 1, 15, dt)).x)} of the way, past the target. rate × dt is only the first term of the exponential, so it is nearly right on short frames and wrong on long ones.`,
      },
      fix: {
        verdict: "close",
        code: "half-life",
        text: () =>
          `The same frame now goes ${formatPercent(bodyAfter(1, 10, 0, (body, dt) => code.byHalfLife(body, 1, Math.LN2 / 15, dt)).x)} of the way, and no frame can pass the target. The half-life is the time in which half the gap closes.`,
      },
      formula: "1 − e^(−rate × dt), with rate = ln 2 / halfLife",
    },
    {
      question:
        "You tuned a lerp factor of 0.15 at 60 fps and want to keep its feel. Is the half-life 0.15 s?",
      answers: ["Yes", "No, it is shorter", "No, it is longer"],
      right: 1,
      experiment: {
        bodies: 40_000,
        displays: [
          { display: "60", smoothing: "lerp" },
          { display: "144", smoothing: "decay" },
        ],
        params: { factor: 0.15, halfLife: code.reuseFactor(0.15) },
      },
      flip: { label: "Convert the factor", changes: { params: { halfLife: code.convertFactor(0.15) } } },
      aid: "converter",
      bug: {
        verdict: "dependent",
        code: "reused-factor",
        text: (run) =>
          `Orange is the game as you tuned it. Blue reuses the number as a half-life, and lags by up to ${apart(run)}. A share per frame and a time are different things.`,
      },
      fix: {
        verdict: "close",
        code: "converted-factor",
        text: () =>
          `A half-life of ${formatDuration(code.convertFactor(0.15))} lands where the old lerp did after every 60 fps frame, and now does so on any display. Try your own factor below.`,
      },
      formula: "halfLife = −1 / (fps × log₂(1 − factor))",
    },
  ],
};

/** These errors are small beside a slow lane's own lag, so colour shows them where an overlay would not. */
const BY_ERROR = {
  bodies: 40_000,
  maxDelta: null,
  view: { layout: "side-by-side", colour: "error" },
} as const;

const limitsOfDecay: Lesson = {
  title: "What decay does not fix",
  parts: [
    {
      question:
        "With decay, a target jumps in the middle of a frame, and the code reads it once a frame. Do slow and fast displays agree?",
      answers: ["Exactly", "They part, then rejoin", "They part for good"],
      right: 1,
      // Each jump comes at the very end of one of the slow lane's frames.
      experiment: { ...BY_ERROR, displays: ["5.248", "144"], params: { moving: false, readsOnce: true } },
      flip: { label: "Split the frame at the jump", changes: { params: { readsOnce: false } } },
      charts: /Spread/,
      bug: {
        verdict: "dependent",
        caption: "The target jumps every 4 s. The slow lane flares with error, and then fades.",
        code: "half-life",
        text: (run) =>
          `The slow lane treats the new target as if it had stood there all frame. That is one frame's head start, ${apart(run)} here, and it halves with every half-life.`,
      },
      fix: {
        verdict: "close",
        code: "jump",
        text: (run) =>
          `If you know when the jump came, decay up to it and then on from it. The lanes stay within ${atMost(run)}. Most games can live with the transient instead.`,
      },
      formula: "transient ≤ jump × (1 − 2^(−dt / halfLife))",
    },
    {
      question: "The half-life is 5 ms. What does the 30 fps player see when the target jumps?",
      answers: ["A quick, smooth move", "A cut"],
      right: 1,
      experiment: {
        bodies: 40_000,
        params: { moving: false, halfLife: 0.005 },
        view: { layout: "side-by-side" },
      },
      flip: { label: "Lengthen the half-life to 0.15 s", changes: { params: { halfLife: 0.15 } } },
      bug: {
        verdict: "close",
        caption: "Every 4 s the shape cuts to the next, with no move to be seen.",
        code: "half-life",
        text() {
          const [slow, fast] = [30, 144].map((fps) =>
            formatPercent(bodyAfter(1, fps, 0, (body, dt) => code.byHalfLife(body, 1, 0.005, dt)).x),
          );
          return `The lanes agree, but the first frame after a jump already shows ${slow} of the move at 30 fps, against ${fast} at 144. No formula can show a motion that is over within one frame.`;
        },
      },
      fix: {
        verdict: "close",
        caption: "Every 4 s the shape flows into the next, in both lanes.",
        code: "half-life",
        text: () =>
          `Now that first frame shows ${formatPercent(bodyAfter(1, 30, 0, (body, dt) => code.byHalfLife(body, 1, 0.15, dt)).x)} of the move. Make a half-life at least a few frames of the slowest display that you support.`,
      },
      formula: "frames seen ≈ 4 × halfLife × fps",
    },
    {
      question: "Decay follows a target in steady motion. Who trails further behind it?",
      answers: ["15 fps", "144 fps", "Neither"],
      right: 1,
      experiment: { ...BY_ERROR, displays: ["15", "144"], params: { readsOnce: true } },
      flip: { label: "Account for the target's motion", changes: { params: { readsOnce: false } } },
      charts: /Spread/,
      bug: {
        verdict: "dependent",
        code: "half-life",
        text() {
          const [slow, fast] = [15, 144].map((fps) =>
            metres(
              bodyAfter(fps, fps, 0, (body, dt, time) => code.byHalfLife(body, 10 * time, Math.LN2 / 5, dt)),
            ),
          );
          return `Plain decay takes the target to have stood at its new place all frame, which helps long frames most. Chasing 10 m/s for a second, it reaches ${slow} at 15 fps and ${fast} at 144. Colour shows how far each body is from where it should be.`;
        },
      },
      fix: {
        verdict: "close",
        code: "moving",
        text: () =>
          `Given where the target was and where it is, the step is exact: ${metres(bodyAfter(15, 15, 0, (body, dt, time) => code.afterMoving(body, 10 * (time - dt), 10 * time, 5, dt)))} at any frame rate.`,
      },
      formula: "steady lag = target's speed / rate",
    },
  ],
};

const jumpHeights = (run: Run): string[] =>
  [0, 1].map((lane) => {
    const heights = seriesIn(run, /One body/, lane);
    return `${(Math.max(...heights) - heights[0]).toFixed(2)} m`;
  });

const frictionAndJumps: Lesson = {
  title: "Friction and jump height",
  parts: [
    {
      question: "The top slider keeps about 95% of its speed each frame. Who slides further?",
      answers: ["The 30 fps player", "The 144 fps player", "They tie"],
      right: 0,
      experiment: { scene: "race", bodies: 2, params: { event: "friction" }, seconds: 2.4 },
      flip: { label: "Apply friction per second", changes: { params: { corrected: true } } },
      bug: {
        verdict: "dependent",
        code: "friction-per-frame",
        text() {
          const [slow, fast] = [30, 144].map((fps) =>
            metres(
              bodyAfter(9 * fps, fps, 24, (body, dt) => code.frictionPerFrame(body, Math.exp(-3 / 60), dt)),
            ),
          );
          return `It is the lerp bug again, with a target of zero. The slide is ${slow} at 30 fps and ${fast} at 144, though the position does use dt.`;
        },
      },
      fix: {
        verdict: "close",
        code: "friction-per-second",
        text: () =>
          `Both slide ${metres(bodyAfter(270, 30, 24, (body, dt) => code.frictionPerSecond(body, 3, dt)))}. The speed falls during the frame, so the distance needs the exact formula too.`,
      },
      formula: "distance = speed × (1 − e^(−drag × dt)) / drag",
    },
    {
      question: "Gravity and movement both use dt. Is a jump equally high at 30 and at 144 fps?",
      answers: ["Yes", "It is higher at 30", "It is higher at 144"],
      right: 2,
      experiment: {
        scene: "race",
        bodies: 1,
        params: { event: "jump" },
        seconds: 2,
        view: { zoom: 2.2, panX: -5.2, panY: -0.2 },
      },
      flip: { label: "Use Verlet", changes: { integrator: "verlet" } },
      bug: {
        verdict: "dependent",
        code: "plain-semi-implicit",
        kernel: "semi-implicit",
        text: (run) =>
          `Each step moves with the speed from its end, which is too slow on the way up. The jump is ${jumpHeights(run).join(" at 30 fps and ")} at 144: a ledge that only some players can reach.`,
      },
      fix: {
        verdict: "close",
        code: "plain-verlet",
        kernel: "verlet",
        text: (run) =>
          `Moving with the speed from the middle of the step is exact under constant gravity. Both jumps are ${jumpHeights(run)[0]}.`,
      },
      formula: "height lost = jump speed × dt / 2",
    },
  ],
};

export const UPDATE_LESSONS: Lesson[] = [aFrame, theLerp, halfLife, limitsOfDecay, frictionAndJumps];
