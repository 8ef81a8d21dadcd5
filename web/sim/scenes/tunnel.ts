// Fast bodies hit a thin wall. With long steps and a discrete collision test, some tunnel through it.
import { goldenSequence, hashRandom, makeSalt } from "../../util/random.ts";
import { formatInteger } from "../../util/text/index.ts";
import { Cross } from "../runtime/index.ts";
import type { Appearance, Explanation, Physics } from "../world/index.ts";
import { createMotionArgs } from "./shared/motion.ts";
import { createRounds, ROUNDS_LAYOUT } from "./shared/rounds.ts";

type Params = { speed: number; thickness: number; swept: boolean };

const BEAM_COUNT = 9;

export const physics: Physics<Params, typeof ROUNDS_LAYOUT> = {
  bodies: { default: 30_000, max: 4_000_000 },
  params: {
    speed: {
      label: "Top speed (m/s)",
      hint: "The speed of the highest beam. The lower beams are slower",
      value: 24,
      range: [1, 100, 1],
      restarts: true,
    },
    thickness: {
      label: "Wall thickness (m)",
      hint: "A body that moves further than this in one step can miss the wall",
      value: 0.42,
      range: [0.01, 2, 0.01],
    },
    swept: {
      label: "Swept test",
      hint: "Checks a body's whole path against the wall, not just where the step ends",
      value: false,
    },
  },
  period: 4,
  memory: () => ROUNDS_LAYOUT,
  bounds: () => ({ left: -9, right: 8, bottom: -5, top: 5 }),
  size: () => 8,
  exact: ({ params }) => ({ params: { ...params, swept: true } }),

  create({ seed, settings, arrays }, bodies) {
    const rounds = createRounds(bodies, arrays);
    const args = { ...createMotionArgs(arrays), depth: 0 };
    return {
      *start() {
        const salt = makeSalt(seed);
        yield* bodies.forEachBody((i) => {
          // The beams are parallel, from 0 for the highest and fastest to 1 for the lowest.
          const beam = Math.floor(goldenSequence(i) * BEAM_COUNT) / (BEAM_COUNT - 1);
          const vx = settings.params.speed * (1 - 0.55 * beam);
          const vy = -vx * (0.22 + 0.012 * (hashRandom(i, salt, 1) - hashRandom(i, salt, 2)));
          // The bodies are timed to hit the wall throughout the round.
          const impactTime = 0.1 + 3.6 * hashRandom(i, salt, 0);
          const impactY = 2.2 - 4.6 * beam;
          bodies.place(i, -vx * impactTime, impactY - vy * impactTime, vx, vy);
        });
        rounds.saveStart();
      },
      startPeriod: rounds.resetToStart,

      step({ dt }) {
        args.dt = dt;
        args.depth = settings.params.swept ? Infinity : settings.params.thickness;
        bodies.queue.add(Cross, args);
      },
    };
  },
};

export const appearance: Appearance<Params> = {
  radius: 0.01,
  glow: 3.5,
  fastSpeed: 30,
  guides: (_count, { thickness }) => [
    { points: [0, -4.6, thickness, -4.6, thickness, 4.6, 0, 4.6, 0, -4.6], fill: "#8fa0c84d" },
  ],
};

/** The time to cross the wall is rounded down to the next 0.1 ms, so that a step of the length shown is really safe. */
function formatLongestSafeStep({ thickness, speed }: Params): string {
  const tenthsOfMs = Math.ceil((10_000 * thickness) / speed - 1.000001);
  return `${(tenthsOfMs / 10).toFixed(1)} ms`;
}

export const explanation: Explanation<Params> = {
  about: "Fast bodies are fired at a thin wall.",
  hint: ({ params }) =>
    params.swept
      ? "The swept test checks each body's whole path, so none gets through, however long the step."
      : `A step longer than ${formatLongestSafeStep(params)} can carry a body right through the wall. To prevent that, turn on Swept test, or keep steps that short with a clamp or a fixed step.`,
  derived: (_count, { params }) => ({
    "Longest safe step": params.swept ? "no limit" : formatLongestSafeStep(params),
  }),
  describeScore({ arrays: { x } }) {
    let tunnelled = 0;
    for (let i = 0; i < x.length; i++) if (x[i] > 0) tunnelled++;
    return `${formatInteger(tunnelled)} got through`;
  },
  plottedAxis: () => "x",
  failure: { description: "got through the wall", hasFailed: (x) => x > 0 },
  explainDivergence: ({ params }) => ({
    ...(!params.swept && {
      fix: { label: "Fix it with a swept test", changes: { params: { swept: true } } },
    }),
    cause: params.swept
      ? "Every body bounces, but the pointer's push is applied at the start of each step, so its effect depends on the step length."
      : `The wall is checked only at the end of each step, so a step longer than ${formatLongestSafeStep(params)} can skip over it.`,
  }),
};
