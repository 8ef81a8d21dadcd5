import { goldenSequence, hashRandom, makeSalt } from "../../util/random.ts";
import { Cross } from "../runtime/index.ts";
import type { Appearance, Explanation, Physics } from "../world/index.ts";
import { createMotionArgs } from "./shared/motion.ts";
import { ROUNDS, startLine } from "./shared/rounds.ts";

type Params = { speed: number; thickness: number; swept: boolean };

const BEAMS = 9;

export const physics: Physics<Params, typeof ROUNDS> = {
  bodies: { default: 30_000, max: 4_000_000 },
  params: {
    speed: { label: "Top speed (m/s)", value: 24, range: [1, 100, 1], restarts: true },
    thickness: { label: "Wall (m)", value: 0.42, range: [0.01, 2, 0.01] },
    swept: { label: "Swept test", value: false },
  },
  period: 4,
  memory: () => ROUNDS,
  bounds: () => ({ left: -9, right: 8, bottom: -5, top: 5 }),
  size: () => 8,
  exact: ({ params }) => ({ params: { ...params, swept: true } }),

  create({ seed, settings, arrays }, bodies) {
    const line = startLine(bodies, arrays);
    const cross = { ...createMotionArgs(arrays), depth: 0 };
    return {
      start() {
        const salt = makeSalt(seed);
        bodies.forEachBody((i) => {
          // Parallel beams, the highest fastest, timed to strike the wall all through the round.
          const beam = Math.floor(goldenSequence(i) * BEAMS) / (BEAMS - 1);
          const vx = settings.params.speed * (1 - 0.55 * beam);
          const arrival = 0.1 + 3.6 * hashRandom(i, salt, 0);
          const vy = -vx * (0.22 + 0.012 * (hashRandom(i, salt, 1) - hashRandom(i, salt, 2)));
          bodies.place(i, -vx * arrival, 2.2 - 4.6 * beam - vy * arrival, vx, vy);
        });
        line.mark();
      },
      startPeriod: line.recall,

      step({ dt }) {
        cross.dt = dt;
        cross.depth = settings.params.swept ? Infinity : settings.params.thickness;
        bodies.queue.add(Cross, cross);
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

/** Rounded down, so that a step of the length shown is safe. */
function safeStep({ thickness, speed }: Params): string {
  return `${(Math.ceil((10_000 * thickness) / speed - 1.000001) / 10).toFixed(1)} ms`;
}

export const explanation: Explanation<Params> = {
  about: "Fast bodies and a thin wall.",
  hint: ({ params }) =>
    params.swept
      ? "The swept test catches every one, on a step of any length."
      : `A step longer than ${safeStep(params)} can carry them through. A swept test stops that, and so does a clamp or a fixed step no longer than this.`,
  derived: (_count, { params }) => ({
    "Longest safe step": params.swept ? "any" : safeStep(params),
  }),
  describeScore({ arrays: { x } }) {
    let through = 0;
    for (let i = 0; i < x.length; i++) if (x[i] > 0) through++;
    return `${through.toLocaleString("en-US")} got through`;
  },
  plottedAxis: () => "x",
  explainDivergence: ({ params }) =>
    params.swept
      ? { cause: "Every body bounces, but the pointer acts only where a step begins." }
      : {
          cause: `The wall is only tested where a step ends, so one longer than ${safeStep(params)} can jump over it.`,
        },
};
