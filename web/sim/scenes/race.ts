import { MotionArguments } from "../motion.ts";
import { noise, saltOf } from "../noise.ts";
import { expm1 } from "../portable.ts";
import type { Guide, Scene, Span } from "../scene.ts";
import { bandOf, bandStart, StartLine } from "./parts.ts";

type RaceParams = {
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

interface Track {
  event: "run" | "friction" | "jump";
  label: string;
  /** The mistake that this track's code makes, as a change to a right step. */
  mistake?(motion: MotionArguments, span: Span): void;
}

const TRACKS: Track[] = [
  {
    event: "run",
    label: "no dt",
    mistake(motion, { share }) {
      motion.dt = share / TUNED_AT_FPS; // a 60th of the speed each update, however long it took
    },
  },
  {
    event: "run",
    label: "dt twice",
    mistake(motion, { dt, share }) {
      motion.dt = (dt / share) * TUNED_AT_FPS * dt;
    },
  },
  { event: "run", label: "speed × dt" },
  {
    event: "friction",
    label: "friction per frame",
    mistake(motion, { dt, share }) {
      // The drag under which a semi-implicit step multiplies the speed by one fixed factor.
      motion.drag = Math.min(-expm1((-motion.drag * share) / TUNED_AT_FPS) / dt, 1e30);
      motion.integrator = "semi-implicit";
    },
  },
  { event: "friction", label: "friction per second" },
  { event: "jump", label: "jump" },
];

/** The tracks in use, top first, each with the height of its floor. */
function layOut(count: number, { event }: RaceParams): (Track & { floor: number })[] {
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
const HIGHEST = 0;
const PEAK = 1;

export const race: Scene<RaceParams> = {
  about:
    "Runners, sliders and a jumper, with a tick for every frame. The ones whose code ignores dt run at the display's pace.",
  bodies: { usual: 6, most: 1_000_000 },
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
  period: 2.5,
  radius: 0.14,
  glow: 0.5,
  briskSpeed: 15,
  solid: true,
  memory: (count) => [count, count, count, count],
  view(count, params) {
    const whole = { left: -0.5, right: LENGTH, bottom: -0.3, top: 10.2 };
    if (!params || params.event === "all" || params.event === "jump") return whole;
    const floors = layOut(count, params).map(({ floor }) => floor);
    return { ...whole, bottom: Math.min(...floors) - 1, top: Math.max(...floors) + 1 };
  },
  size: () => 5,
  exact: ({ params }) => ({ integrator: "exact", params: { ...params, corrected: true } }),
  probe: ({ event }) => (event === "jump" ? "y" : "x"),
  tickedBodies: (count, params) =>
    layOut(count, params).map(({ event }, row, { length }) => ({
      body: bandStart(row, length, count),
      flies: event === "jump",
    })),
  cause({ event, corrected }) {
    if (corrected || event === "jump" || event === "steady") return undefined;
    return event === "friction"
      ? "Friction applied once a frame bites more often at a higher frame rate."
      : "Moving by a fixed amount each frame, or by dt twice over, ties speed to the frame rate.";
  },
  guides: (count, params) =>
    layOut(count, params).flatMap(({ event, label, floor, mistake }): Guide[] => {
      const ground = { points: [-0.3, floor - 0.16, LENGTH, floor - 0.16] };
      const name = {
        // At the far end, where the runners seldom cover it.
        points: [LENGTH, floor + 0.05],
        endsThere: true,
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

  create({ bodies, seed, settings, kept }) {
    const { count, floats, ints, queue } = bodies;
    const tracks = layOut(count, settings.params);
    const startLine = new StartLine(bodies);
    const motion = new MotionArguments();
    const jumper = tracks.at(-1)?.event === "jump" ? bandStart(tracks.length - 1, tracks.length, count) : -1;

    return {
      start() {
        const { speed, shove, jump } = settings.params;
        bodies.each((i) => {
          const row = bandOf(i, tracks.length, count);
          const { event, floor } = tracks[row];
          // A track's first body starts on the line, and the rest in a pack behind it.
          const behind = i === bandStart(row, tracks.length, count) ? 0 : -0.4 * noise(i, saltOf(seed), 0);
          bodies.place(i, behind, floor, event === "friction" ? shove : speed, event === "jump" ? jump : 0);
        });
        startLine.mark();
      },
      beat() {
        startLine.recall();
        kept[HIGHEST] = 0;
      },

      advance(span) {
        const { params } = settings;
        for (let row = 0; row < tracks.length; row++) {
          const { event, floor, mistake } = tracks[row];
          motion.integrator = event === "jump" ? settings.integrator : "exact";
          motion.dt = span.dt;
          motion.drag = event === "friction" ? params.drag : 0;
          motion.strength = event === "jump" ? -params.gravity : 0;
          motion.floor = floor;
          if (!params.corrected) mistake?.(motion, span);
          const pass = queue.add(
            "fly",
            bandStart(row, tracks.length, count),
            bandStart(row + 1, tracks.length, count),
          );
          motion.writeTo(floats, ints, pass);
        }
        if (jumper < 0) return;
        queue.run();
        const height = floats[bodies.y + jumper] - motion.floor;
        if (height < kept[HIGHEST]) kept[PEAK] = kept[HIGHEST];
        else kept[HIGHEST] = height;
      },

      tally: () => (kept[PEAK] > 0 ? `jumped ${kept[PEAK].toFixed(2)} m` : ""),
      tintShift: () => 0,
    };
  },
};
