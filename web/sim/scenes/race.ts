// A race between correct movement code and the classic frame-rate bugs, with one track for each.
import { hashRandom, makeSalt } from "../../util/random.ts";
import { expm1 } from "../maths/index.ts";
import { doubles, type Flight, Method, saved, type Work } from "../runtime/index.ts";
import type { Appearance, Explanation, Guide, Physics, StepSlice } from "../world/index.ts";
import { findBand, findBandStart } from "./shared/bands.ts";
import { createFlightArgs, METHODS, queueFlight } from "./shared/motion.ts";
import { createRounds, ROUNDS_LAYOUT } from "./shared/rounds.ts";

type Params = {
  event: string;
  corrected: boolean;
  speed: number;
  shove: number;
  drag: number;
  jump: number;
  gravity: number;
};

/** The frame rate at which the buggy code matches the correct code. */
const TUNED_AT_FPS = 60;
/** In metres. */
const TRACK_LENGTH = 19;
/** On a phone, closer labels would overlap. */
const METRES_PER_LABEL = 5;
const ROUND_SECONDS = 2.5;
/** In 1/s. It keeps the drag finite as an f32 when a step is extremely short. */
const MAX_DRAG = 1e30;

interface Track {
  event: "run" | "friction" | "jump";
  label: string;
  /** Changes the arguments of a correct step to reproduce this track's bug. */
  applyBug?(flight: Flight, slice: StepSlice): void;
}

const TRACKS: Track[] = [
  {
    event: "run",
    label: "no dt",
    // x += speed / 60, however long the update took.
    applyBug(flight, { fraction }) {
      flight.dt = fraction / TUNED_AT_FPS;
    },
  },
  {
    event: "run",
    label: "dt twice",
    // x += speed * 60 * dt * dt
    applyBug(flight, { dt, fraction }) {
      flight.dt = (dt / fraction) * TUNED_AT_FPS * dt;
    },
  },
  { event: "run", label: "speed × dt" },
  {
    event: "friction",
    label: "friction per frame",
    // v *= factor on every update. This is the drag that makes a semi-implicit step do the same.
    applyBug(flight, { dt, fraction }) {
      flight.drag = Math.min(-expm1((-flight.drag * fraction) / TUNED_AT_FPS) / dt, MAX_DRAG);
      flight.method = Method.SemiImplicit;
    },
  },
  { event: "friction", label: "friction per second" },
  { event: "jump", label: "jump" },
];

function isInEvent(track: Track, event: string): boolean {
  if (event === "steady") return track.event === "run" && !track.applyBug;
  return event === "all" || track.event === event;
}

/** Returns the height of a track's floor in metres. Row 0 is at the top. */
function getFloorHeight(track: Track, row: number, rowCount: number, event: string): number {
  // When every event is shown, the jump needs extra room above it.
  if (event === "all") return track.event === "jump" ? 0.5 : 9 - 1.2 * row;
  if (event === "jump") return 3.5;
  return 3.5 + rowCount - 2 * row;
}

/** Returns the tracks in use, from the top down. Each needs at least one body. */
function layOutTracks(count: number, { event }: Params): (Track & { floor: number })[] {
  const tracks = TRACKS.filter((track) => isInEvent(track, event)).slice(0, count);
  return tracks.map((track, row) => ({ ...track, floor: getFloorHeight(track, row, tracks.length, event) }));
}

const LAYOUT = { ...ROUNDS_LAYOUT, jumpHeights: saved(doubles(2)) };
/** The index in `jumpHeights` of the jumper's greatest height so far in this round. */
const HIGHEST_SO_FAR = 0;
/** The index of the apex of its last completed jump. */
const LAST_APEX = 1;

const BOUNDS = { left: -0.5, right: TRACK_LENGTH, bottom: -0.3, top: 10.2 };
/** The ruler hangs below the bounds, which cannot grow: they set the pointer's reach in stored runs. */
const VIEW_WITH_RULER = { ...BOUNDS, bottom: -0.75 };

export const physics: Physics<Params, typeof LAYOUT> = {
  bodies: { default: 6, max: 1_000_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4", "exact"],
  params: {
    event: {
      label: "Event",
      hint: "Which tracks to show. steady shows only the runner whose code is correct",
      value: "all",
      choices: ["all", "run", "steady", "friction", "jump"],
      restarts: true,
    },
    corrected: {
      label: "Correct the code",
      hint: "Fixes the buggy tracks, so that each uses dt exactly once",
      value: false,
    },
    speed: {
      label: "Run speed (m/s)",
      hint: "How fast the runners are meant to move",
      value: 3,
      range: [0, 150, 0.1],
      restarts: true,
    },
    shove: {
      label: "Slide speed (m/s)",
      hint: "The starting speed on the two friction tracks",
      value: 24,
      range: [0, 150, 0.1],
      restarts: true,
    },
    drag: {
      label: "Friction (1/s)",
      hint: "How quickly the bodies on the friction tracks slow down",
      value: 3,
      range: [0, 20, 0.1],
    },
    jump: {
      label: "Jump speed (m/s)",
      hint: "The jumper's upward speed at take-off",
      value: 10,
      range: [0, 20, 0.1],
      restarts: true,
    },
    gravity: {
      label: "Gravity (m/s²)",
      hint: "How strongly the jumper is pulled down",
      value: 20,
      range: [1, 60, 0.1],
    },
  },
  // A push would take the runners off their tracks, and would depend on the step length whatever their code does.
  tools: [],
  period: ROUND_SECONDS,
  accuracyTest: { params: { event: "jump" }, seconds: 0.5 },
  unbounded: true,
  memory: () => LAYOUT,
  bounds: () => BOUNDS,
  size: () => 5,
  exact: ({ params }) => ({ integrator: "exact", params: { ...params, corrected: true } }),

  create({ count, seed, settings, arrays }, bodies) {
    const { y, jumpHeights } = arrays;
    const tracks = layOutTracks(count, settings.params);
    const rounds = createRounds(bodies, arrays);
    const flight = createFlightArgs(arrays);
    const getRowStart = (row: number): number => findBandStart(row, tracks.length, count);
    const lastRow = tracks.length - 1;
    const hasJump = tracks[lastRow].event === "jump";

    function* measureJump(): Work {
      yield bodies.queue;
      const height = y[getRowStart(lastRow)] - tracks[lastRow].floor;
      if (height < jumpHeights[HIGHEST_SO_FAR]) jumpHeights[LAST_APEX] = jumpHeights[HIGHEST_SO_FAR];
      else jumpHeights[HIGHEST_SO_FAR] = height;
    }

    return {
      *start() {
        const { speed, shove, jump } = settings.params;
        yield* bodies.forEachBody((i) => {
          const row = findBand(i, tracks.length, count);
          const { event, floor } = tracks[row];
          // A track's first body starts on the line, and the rest in a pack behind it.
          const startX = i === getRowStart(row) ? 0 : -0.4 * hashRandom(i, makeSalt(seed), 0);
          bodies.place(i, startX, floor, event === "friction" ? shove : speed, event === "jump" ? jump : 0);
        });
        rounds.saveStart();
      },

      startPeriod() {
        rounds.resetToStart();
        jumpHeights[HIGHEST_SO_FAR] = 0;
      },

      step(slice) {
        const { params } = settings;
        for (let row = 0; row < tracks.length; row++) {
          const { event, floor, applyBug } = tracks[row];
          flight.method = event === "jump" ? METHODS[settings.integrator] : Method.Exact;
          flight.dt = slice.dt;
          flight.drag = event === "friction" ? params.drag : 0;
          // The kernel negates gravity, so -0 gives an acceleration of +0. The sign of zero affects the state hash.
          flight.gravity = event === "jump" ? params.gravity : -0;
          flight.floor = floor;
          if (!params.corrected) applyBug?.(flight, slice);
          queueFlight(bodies.queue, flight, getRowStart(row), getRowStart(row + 1));
        }
        return hasJump ? measureJump() : undefined;
      },
    };
  },
};

function createTrackGuides(
  { event, label, floor, applyBug }: Track & { floor: number },
  params: Params,
): Guide[] {
  const ground = { points: [-0.3, floor - 0.16, TRACK_LENGTH, floor - 0.16] };
  if (event === "jump") {
    const apex = params.jump ** 2 / (2 * params.gravity);
    const bar = { points: [0, floor + apex, 4, floor + apex] };
    const barLabel = { points: [4.2, floor + apex - 0.1], label: `jump: exact height ${apex.toFixed(2)} m` };
    return [ground, bar, barLabel];
  }
  // The label is at the far end, where the runners seldom cover it.
  const trackLabel = {
    points: [TRACK_LENGTH, floor + 0.05],
    alignRight: true,
    label: applyBug && params.corrected ? `${label}, corrected` : label,
  };
  return [ground, trackLabel];
}

/** A ruler, with a tick at each metre: upright beside a lone jump, and otherwise under the lowest track. */
function createRuler(lowestFloor: number, { event }: Params): Guide[] {
  if (event === "jump")
    return [1, 2, 3].flatMap((metres) => [
      { points: [-0.3, lowestFloor + metres, -0.15, lowestFloor + metres] },
      { points: [-0.35, lowestFloor + metres - 0.08], alignRight: true, label: `${metres} m` },
    ]);
  const ground = lowestFloor - 0.16;
  return Array.from({ length: TRACK_LENGTH }, (_, metres): Guide[] => {
    const isLabelled = metres % METRES_PER_LABEL === 0;
    const tick = { points: [metres, ground, metres, ground - (isLabelled ? 0.65 : 0.15)] };
    return isLabelled
      ? [tick, { points: [metres + 0.1, ground - 0.45], isBelow: true, label: `${metres} m` }]
      : [tick];
  }).flat();
}

export const appearance: Appearance<Params> = {
  radius: 0.14,
  glow: 0.5,
  fastSpeed: 15,
  solid: true,
  tintShift: () => 0,
  closeUp(count, params) {
    if (params.event === "all" || params.event === "jump") return VIEW_WITH_RULER;
    const floors = layOutTracks(count, params).map(({ floor }) => floor);
    return { ...BOUNDS, bottom: Math.min(...floors) - 1, top: Math.max(...floors) + 1 };
  },
  markedBodies(count, params) {
    const tracks = layOutTracks(count, params);
    return tracks.map(({ event }, row) => ({
      body: findBandStart(row, tracks.length, count),
      flies: event === "jump",
    }));
  },
  guides(count, params) {
    const tracks = layOutTracks(count, params);
    return [
      ...tracks.flatMap((track) => createTrackGuides(track, params)),
      ...createRuler(tracks[tracks.length - 1].floor, params),
    ];
  },
};

export const explanation: Explanation<Params, typeof LAYOUT> = {
  about: "Each track runs different movement code, and leaves a mark on every frame.",
  hint({ params: { event, corrected } }) {
    if (event === "jump") return "The bar marks the height that the jump should reach.";
    if (corrected || event === "steady")
      return "This code uses dt exactly once, so its speed does not depend on the step length.";
    return "Code that ignores dt, or multiplies by it twice, moves at a speed that depends on the step length.";
  },
  describeScore({ arrays: { x, jumpHeights }, settings: { params } }, completedRounds) {
    if (params.event === "steady") {
      // Earlier rounds are counted, because a runner that is a lap behind can appear to be ahead.
      const distance = completedRounds * ROUND_SECONDS * params.speed + x[0];
      return `ran ${distance.toFixed(0)} m`;
    }
    return jumpHeights[LAST_APEX] > 0 ? `jumped ${jumpHeights[LAST_APEX].toFixed(2)} m` : "";
  },
  plottedAxis: ({ event }) => (event === "jump" ? "y" : "x"),
  explainDivergence({ integrator, params: { event, corrected } }) {
    const jumpsWrongly = /all|jump/.test(event) && /euler|semi-implicit/.test(integrator);
    const verlet = jumpsWrongly ? ({ integrator: "verlet" } as const) : {};
    if (corrected || event === "jump" || event === "steady")
      return jumpsWrongly
        ? {
            cause: `With the ${integrator} integrator, the height of a jump depends on the step length.`,
            fix: { label: "Fix it with Verlet integration", changes: verlet },
          }
        : undefined;
    return {
      cause:
        event === "friction"
          ? "Friction is applied once per frame, so a higher frame rate slows the body down sooner."
          : "Moving a fixed distance each frame, or multiplying by dt twice, makes speed depend on the frame rate.",
      fix: { label: "Fix it with correct code", changes: { ...verlet, params: { corrected: true } } },
    };
  },
};
