// A particle emitter with gravity, drag and a floor.
import { makeSalt } from "../../util/random.ts";
import { doubles, Emit, saved } from "../runtime/index.ts";
import { type Appearance, type Explanation, type Physics, TIME_EPSILON, VELOCITIES } from "../world/index.ts";
import { createFlightArgs, METHODS, queueFlight } from "./shared/motion.ts";

type Params = {
  gravity: number;
  drag: number;
  bounce: number;
  speed: number;
  spread: number;
  lifetime: number;
};

/** How often the nozzles sway to and fro, in Hz. */
const SWAY_RATE = 0.2;
/** The scene starts with every body in flight, as if they had all spawned over this many seconds. */
const PREWARM_SECONDS = 2;

// The bodies form a ring buffer, and respawn in order. So the number of spawns gives every body's age, and one
// step's spawns are a range of indices, with no need to test each body.
const LAYOUT = { ...VELOCITIES, spawnCounts: saved(doubles(2)) };
/** The index in `spawnCounts` of the spawns that are due so far, including a fraction of the next. */
const DUE = 0;
/** The index of the whole number that have happened. */
const SPAWNED = 1;

export const physics: Physics<Params, typeof LAYOUT> = {
  bodies: { default: 100_000, max: 4_000_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4", "exact"],
  accuracyTest: { seconds: 0.5 },
  params: {
    gravity: {
      label: "Gravity (m/s²)",
      hint: "How strongly the particles are pulled down. On Earth it is 9.8",
      value: 10,
      range: [0, 40, 0.1],
    },
    drag: {
      label: "Drag (1/s)",
      hint: "How quickly air resistance slows the particles. 0 is a vacuum",
      value: 0.2,
      range: [0, 10, 0.01],
    },
    bounce: {
      label: "Bounce",
      hint: "The fraction of its vertical speed that a particle keeps when it hits the floor",
      value: 0.5,
      range: [0, 1, 0.01],
    },
    speed: {
      label: "Launch speed (m/s)",
      hint: "How fast the particles leave the nozzles",
      value: 13,
      range: [0, 100, 0.1],
    },
    spread: {
      label: "Spread",
      hint: "How widely the jets fan out. 0 sends every particle straight up",
      value: 1,
      range: [0, 2, 0.01],
    },
    lifetime: {
      label: "Lifetime (s)",
      hint: "How long a particle lasts before it respawns at a nozzle",
      value: 4,
      range: [0.5, 20, 0.1],
    },
  },
  benchmark: { counts: [100, 100_000, 4_000_000], warmUpSteps: 240 },
  memory: () => LAYOUT,
  bounds: () => ({ left: -9, right: 9, bottom: -0.6, top: 8.4 }),
  size: () => 7,

  create({ count, seed, settings, arrays }, { queue }) {
    const { x, y, vx, vy, spawnCounts, previousX, previousY } = arrays;
    const flight = createFlightArgs(arrays);
    const emit: Emit = {
      x,
      y,
      vx,
      vy,
      dt: 0,
      previousX,
      previousY,
      salt: 0,
      newest: 0,
      newestAge: 0,
      spacing: 0,
      gravity: 0,
      drag: 0,
      speed: 0,
      spread: 0,
      sway: 0,
      swayRate: SWAY_RATE,
    };
    /** The spawns numbered in [next, end), at `rate` a second. As arguments, these numbers would be boxed. */
    const pending = { next: 0, end: 0, rate: 0 };

    /** This takes two passes if the range wraps around the end of the ring buffer. */
    function queuePendingSpawns(): void {
      const { params } = settings;
      emit.spacing = 1 / pending.rate;
      emit.gravity = params.gravity;
      emit.drag = params.drag;
      emit.speed = params.speed;
      emit.spread = params.spread;
      while (pending.next < pending.end) {
        const generation = Math.floor(pending.next / count);
        const from = (pending.next - generation * count) | 0;
        const to = Math.min(pending.end - generation * count, count) | 0;
        pending.next += to - from;
        emit.salt = makeSalt(seed, generation);
        emit.newest = to - 1;
        emit.newestAge = Math.max(spawnCounts[DUE] - pending.next, 0) / pending.rate;
        queue.add(Emit, emit, from, to);
      }
    }

    return {
      *start() {
        Object.assign(pending, { next: -count, end: 0, rate: count / PREWARM_SECONDS });
        emit.dt = 0;
        emit.sway = 0;
        queuePendingSpawns();
        yield queue;
      },

      step({ time, dt }) {
        const { params } = settings;
        flight.method = METHODS[settings.integrator];
        flight.dt = dt;
        flight.gravity = params.gravity;
        flight.drag = params.drag;
        flight.rebound = -params.bounce;
        queueFlight(queue, flight, 0, count);

        pending.rate = count / params.lifetime;
        spawnCounts[DUE] += pending.rate * dt;
        // A spawn that is due at the very end of the step counts, however the steps were rounded.
        pending.end = Math.max(
          Math.floor(spawnCounts[DUE] + pending.rate * TIME_EPSILON),
          spawnCounts[SPAWNED],
        );
        pending.next = Math.max(spawnCounts[SPAWNED], pending.end - count);
        spawnCounts[SPAWNED] = pending.end;
        emit.dt = dt;
        emit.sway = ((time + dt) * SWAY_RATE) % 1;
        queuePendingSpawns();
      },
    };
  },
};

export const appearance: Appearance<Params, typeof LAYOUT> = {
  radius: 0.01,
  glow: 0.9,
  fastSpeed: 14,
  guides: () => [{ points: [-60, 0, 60, 0] }],
  // The palette starts at the oldest body, so colour shows age.
  tintShift: ({ count, arrays }) => -(arrays.spawnCounts[SPAWNED] % count) / count,
};

export const explanation: Explanation<Params> = {
  about: "A fountain of particles falls under gravity and bounces on the floor.",
  hint: ({ integrator }) =>
    integrator === "euler" || integrator === "semi-implicit"
      ? `With the ${integrator} integrator, the height of each arc depends on the step length.`
      : "The floor is checked only at the end of each step, so bounces still depend on the step length.",
  derived: (count, { params }) => ({
    "Spawn rate": `${(count / params.lifetime).toLocaleString("en-US", { maximumFractionDigits: 1 })} per second`,
  }),
};
