import { hashRandom, makeSalt } from "../../util/random.ts";
import { expm1 } from "../maths/index.ts";
import { doubles, type Flight, Method, saved } from "../runtime/index.ts";
import type { Appearance, Explanation, Guide, Physics, StepSlice } from "../world/index.ts";
import { findBand, findBandStart } from "./shared/bands.ts";
import { createFlightArgs, METHODS, queueFlight } from "./shared/motion.ts";
import { ROUNDS, startLine } from "./shared/rounds.ts";

type Params = {
  event: string;
  corrected: boolean;
  speed: number;
  shove: number;
  drag: number;
  jump: number;
  gravity: number;
};

const TUNED_AT_FPS = 60;
const LENGTH = 19;
const ROUND_SECONDS = 2.5;

interface Track {
  event: "run" | "friction" | "jump";
  label: string;
  /** The mistake that this track's code makes, as a change to a right step. */
  mistake?(flight: Flight, span: StepSlice): void;
}

const TRACKS: Track[] = [
  {
    event: "run",
    label: "no dt",
    mistake(flight, { fraction }) {
      flight.dt = fraction / TUNED_AT_FPS; // a 60th of the speed each update, however long it took
    },
  },
  {
    event: "run",
    label: "dt twice",
    mistake(flight, { dt, fraction }) {
      flight.dt = (dt / fraction) * TUNED_AT_FPS * dt;
    },
  },
  { event: "run", label: "speed × dt" },
  {
    event: "friction",
    label: "friction per frame",
    mistake(flight, { dt, fraction }) {
      // The drag under which a semi-implicit step multiplies the speed by one fixed factor.
      flight.drag = Math.min(-expm1((-flight.drag * fraction) / TUNED_AT_FPS) / dt, 1e30);
      flight.method = Method.SemiImplicit;
    },
  },
  { event: "friction", label: "friction per second" },
  { event: "jump", label: "jump" },
];

/** The tracks in use, top first, each with the height of its floor. */
function layOut(count: number, { event }: Params): (Track & { floor: number })[] {
  const entered = (track: Track): boolean =>
    event === "steady" ? track.event === "run" && !track.mistake : event === "all" || track.event === event;
  const tracks = TRACKS.filter(entered).slice(0, count);
  const pitch = event === "all" ? 1.2 : 2;
  const top = event === "all" ? 9 : event === "jump" ? 3.5 : 3.5 + tracks.length;
  return tracks.map((track, row) => ({
    ...track,
    floor: track.event === "jump" && row > 0 ? 0.5 : top - pitch * row,
  }));
}

// The jumper's greatest height so far this round, and the top of its last whole jump.
const MEMORY = { ...ROUNDS, heights: saved(doubles(2)) };
const HIGHEST = 0;
const PEAK = 1;

const BOUNDS = { left: -0.5, right: LENGTH, bottom: -0.3, top: 10.2 };

export const physics: Physics<Params, typeof MEMORY> = {
  bodies: { default: 6, max: 1_000_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4", "exact"],
  params: {
    event: {
      label: "Event",
      value: "all",
      choices: ["all", "run", "steady", "friction", "jump"],
      restarts: true,
    },
    corrected: { label: "Correct the code", value: false },
    speed: { label: "Run (m/s)", value: 3, range: [0, 150, 0.1], restarts: true },
    shove: { label: "Slide (m/s)", value: 24, range: [0, 150, 0.1], restarts: true },
    drag: { label: "Friction (1/s)", value: 3, range: [0, 20, 0.1] },
    jump: { label: "Jump (m/s)", value: 10, range: [0, 20, 0.1], restarts: true },
    gravity: { label: "Gravity (m/s²)", value: 20, range: [1, 60, 0.1] },
  },
  period: ROUND_SECONDS,
  unbounded: true,
  memory: () => MEMORY,
  bounds: () => BOUNDS,
  size: () => 5,
  exact: ({ params }) => ({ integrator: "exact", params: { ...params, corrected: true } }),

  create({ count, seed, settings, arrays }, bodies) {
    const { y, heights } = arrays;
    const tracks = layOut(count, settings.params);
    const line = startLine(bodies, arrays);
    const flight = createFlightArgs(arrays);
    const jumper =
      tracks.at(-1)?.event === "jump" ? findBandStart(tracks.length - 1, tracks.length, count) : -1;

    return {
      start() {
        const { speed, shove, jump } = settings.params;
        bodies.forEachBody((i) => {
          const row = findBand(i, tracks.length, count);
          const { event, floor } = tracks[row];
          // A track's first body starts on the line, and the rest in a pack behind it.
          const behind =
            i === findBandStart(row, tracks.length, count) ? 0 : -0.4 * hashRandom(i, makeSalt(seed), 0);
          bodies.place(i, behind, floor, event === "friction" ? shove : speed, event === "jump" ? jump : 0);
        });
        line.mark();
      },
      startPeriod() {
        line.recall();
        heights[HIGHEST] = 0;
      },

      step(span) {
        const { params } = settings;
        for (let row = 0; row < tracks.length; row++) {
          const { event, floor, mistake } = tracks[row];
          flight.method = event === "jump" ? METHODS[settings.integrator] : Method.Exact;
          flight.dt = span.dt;
          flight.drag = event === "friction" ? params.drag : 0;
          // Minus zero, so that no gravity is an acceleration of plus zero. The hashes can tell.
          flight.gravity = event === "jump" ? params.gravity : -0;
          flight.floor = floor;
          if (!params.corrected) mistake?.(flight, span);
          queueFlight(
            bodies.queue,
            flight,
            findBandStart(row, tracks.length, count),
            findBandStart(row + 1, tracks.length, count),
          );
        }
        if (jumper < 0) return;
        bodies.queue.run();
        const height = y[jumper] - flight.floor;
        if (height < heights[HIGHEST]) heights[PEAK] = heights[HIGHEST];
        else heights[HIGHEST] = height;
      },
    };
  },
};

export const appearance: Appearance<Params> = {
  radius: 0.14,
  glow: 0.5,
  fastSpeed: 15,
  solid: true,
  tintShift: () => 0,
  closeUp(count, params) {
    if (params.event === "all" || params.event === "jump") return undefined;
    const floors = layOut(count, params).map(({ floor }) => floor);
    return { ...BOUNDS, bottom: Math.min(...floors) - 1, top: Math.max(...floors) + 1 };
  },
  markedBodies: (count, params) =>
    layOut(count, params).map(({ event }, row, { length }) => ({
      body: findBandStart(row, length, count),
      flies: event === "jump",
    })),
  guides: (count, params) =>
    layOut(count, params).flatMap(({ event, label, floor, mistake }): Guide[] => {
      const ground = { points: [-0.3, floor - 0.16, LENGTH, floor - 0.16] };
      const name = {
        // At the far end, where the runners seldom cover it.
        points: [LENGTH, floor + 0.05],
        alignRight: true,
        label: mistake && params.corrected ? `${label}, corrected` : label,
      };
      if (event !== "jump") return [ground, name];
      const apex = params.jump ** 2 / (2 * params.gravity);
      const bar = { points: [0, floor + apex, 4, floor + apex] };
      return [
        ground,
        bar,
        { points: [4.2, floor + apex - 0.1], label: `jump: exact height ${apex.toFixed(2)} m` },
      ];
    }),
};

export const explanation: Explanation<Params, typeof MEMORY> = {
  about: "A race, with a mark for every frame.",
  hint: ({ params: { event, corrected } }) => {
    if (event === "jump") return "The bar is the exact height of the jump.";
    return corrected || event === "steady"
      ? "This code uses dt once, so its pace does not depend on the length of a step."
      : "Those whose code ignores dt, or uses it twice, go at a pace that depends on the length of a step.";
  },
  describeScore({ arrays: { x, heights }, settings: { params } }, round) {
    // A runner a lap behind can look ahead, so the laps are counted in.
    if (params.event === "steady") return `ran ${(round * ROUND_SECONDS * params.speed + x[0]).toFixed(0)} m`;
    return heights[PEAK] > 0 ? `jumped ${heights[PEAK].toFixed(2)} m` : "";
  },
  plottedAxis: ({ event }) => (event === "jump" ? "y" : "x"),
  explainDivergence({ params: { event, corrected } }) {
    if (corrected || event === "jump" || event === "steady") return undefined;
    return event === "friction"
      ? { cause: "Friction applied once a frame bites more often at a higher frame rate." }
      : { cause: "Moving by a fixed amount each frame, or by dt twice over, ties speed to the frame rate." };
  },
};
