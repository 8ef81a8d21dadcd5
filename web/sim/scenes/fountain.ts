import { makeSalt } from "../../util/random.ts";
import { doubles, Emit, saved } from "../runtime/index.ts";
import { type Appearance, type Explanation, type Physics, VELOCITIES } from "../world/index.ts";
import { createFlightArgs, createMotionArgs, METHODS, queueFlight } from "./shared/motion.ts";

type Params = {
  gravity: number;
  drag: number;
  bounce: number;
  speed: number;
  spread: number;
  lifetime: number;
};

const SWAY_RATE = 0.2;
/** A birth due within this many seconds of a step's end counts, however the steps were rounded. */
const ROUNDING = 1e-7;

// The bodies are a ring, reborn in turn. So the count of births tells every body's age, and a
// step's births are a range: there is no test per body. It is kept with its fraction, and whole.
const MEMORY = { ...VELOCITIES, births: saved(doubles(2)) };
const DUE = 0;
const BORN = 1;

export const physics: Physics<Params, typeof MEMORY> = {
  bodies: { default: 100_000, max: 4_000_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4", "exact"],
  params: {
    gravity: { label: "Gravity (m/s²)", value: 10, range: [0, 40, 0.1] },
    drag: { label: "Drag (1/s)", value: 0.2, range: [0, 10, 0.01] },
    bounce: { label: "Bounce", value: 0.5, range: [0, 1, 0.01] },
    speed: { label: "Launch (m/s)", value: 13, range: [0, 100, 0.1] },
    spread: { label: "Spread", value: 1, range: [0, 2, 0.01] },
    lifetime: { label: "Lifetime (s)", value: 4, range: [0.5, 20, 0.1] },
  },
  benchmark: { counts: [100, 100_000, 4_000_000], warmUpSteps: 240 },
  memory: () => MEMORY,
  bounds: () => ({ left: -9, right: 9, bottom: -0.6, top: 8.4 }),
  size: () => 7,

  create({ count, seed, settings, arrays }, { queue }) {
    const { births, previousX, previousY } = arrays;
    const flight = createFlightArgs(arrays);
    const nozzles = { gravity: 0, drag: 0, speed: 0, spread: 0, sway: 0, swayRate: SWAY_RATE };
    const emit: Emit = {
      ...createMotionArgs(arrays),
      previousX,
      previousY,
      salt: 0,
      newest: 0,
      newestAge: 0,
      spacing: 0,
      ...nozzles,
    };
    const batch = { first: 0, last: 0, rate: 0 };

    /** Queues the births numbered from `first` up to `last`, in one piece each side of the ring's end. */
    function queueBatch(): void {
      const { params } = settings;
      emit.spacing = 1 / batch.rate;
      emit.gravity = params.gravity;
      emit.drag = params.drag;
      emit.speed = params.speed;
      emit.spread = params.spread;
      while (batch.first < batch.last) {
        const lap = Math.floor(batch.first / count);
        const from = (batch.first - lap * count) | 0;
        const to = Math.min(batch.last - lap * count, count) | 0;
        batch.first += to - from;
        emit.salt = makeSalt(seed, lap);
        emit.newest = to - 1;
        emit.newestAge = Math.max(births[DUE] - batch.first, 0) / batch.rate;
        queue.add(Emit, emit, from, to);
      }
    }

    return {
      start() {
        // Every body starts in flight, as if emitted over the last two seconds.
        Object.assign(batch, { first: -count, last: 0, rate: count / 2 });
        emit.dt = emit.sway = 0;
        queueBatch();
      },

      step({ time, dt }) {
        const { params } = settings;
        flight.method = METHODS[settings.integrator];
        flight.dt = dt;
        flight.gravity = params.gravity;
        flight.drag = params.drag;
        flight.rebound = -params.bounce;
        queueFlight(queue, flight, 0, count);

        batch.rate = count / params.lifetime;
        births[DUE] += batch.rate * dt;
        batch.last = Math.max(Math.floor(births[DUE] + batch.rate * ROUNDING), births[BORN]);
        batch.first = Math.max(births[BORN], batch.last - count);
        births[BORN] = batch.last;
        emit.dt = dt;
        emit.sway = ((time + dt) * SWAY_RATE) % 1;
        queueBatch();
      },
    };
  },
};

export const appearance: Appearance<Params, typeof MEMORY> = {
  radius: 0.01,
  glow: 0.9,
  fastSpeed: 14,
  guides: () => [{ points: [-60, 0, 60, 0] }],
  tintShift: ({ count, arrays }) => -(arrays.births[BORN] % count) / count,
};

export const explanation: Explanation<Params> = {
  about: "Gravity, drag and bounces.",
  hint: ({ integrator }) =>
    integrator === "euler" || integrator === "semi-implicit"
      ? `With ${integrator}, the height of every arc depends on the length of a step.`
      : "A bounce is only seen where a step ends, so it depends on the length of a step.",
  derived: (count, { params }) => ({
    "Emitter rate": `${(count / params.lifetime).toLocaleString("en-US", { maximumFractionDigits: 1 })} a second`,
  }),
};
