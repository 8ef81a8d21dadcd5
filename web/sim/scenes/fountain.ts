import { Emit } from "../../../assembly/slots.ts";
import { MotionArguments } from "../motion.ts";
import { saltOf } from "../noise.ts";
import type { Scene } from "../scene.ts";

type FountainParams = {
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
const BIRTHS = 0;
const BORN = 1;

export const fountain: Scene<FountainParams> = {
  about:
    "Gravity, drag and bounces. With a variable step, the height of every arc depends on the frame rate.",
  bodies: { usual: 100_000, most: 4_000_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4", "exact"],
  params: {
    gravity: { label: "Gravity (m/s²)", value: 10, range: [0, 40, 0.1] },
    drag: { label: "Drag (1/s)", value: 0.2, range: [0, 10, 0.01] },
    bounce: { label: "Bounce", value: 0.5, range: [0, 1, 0.01] },
    speed: { label: "Launch (m/s)", value: 13, range: [0, 100, 0.1] },
    spread: { label: "Spread", value: 1, range: [0, 2, 0.01] },
    lifetime: { label: "Lifetime (s)", value: 4, range: [0.5, 20, 0.1] },
  },
  radius: 0.01,
  glow: 0.9,
  briskSpeed: 14,
  memory: () => [],
  view: () => ({ left: -9, right: 9, bottom: -0.6, top: 8.4 }),
  size: () => 7,
  guides: () => [{ points: [-60, 0, 60, 0] }],
  derived: (count, { params }) => ({
    "Emitter rate": `${(count / params.lifetime).toLocaleString("en-US", { maximumFractionDigits: 1 })} a second`,
  }),

  create({ bodies, seed, settings, kept }) {
    const { count, floats, ints, queue } = bodies;
    const motion = new MotionArguments();
    const birth = { first: 0, last: 0, rate: 0, time: 0, dt: 0 };

    /** Queues the births numbered from `first` up to `last`, in one piece each side of the ring's end. */
    function emit(): void {
      const { params } = settings;
      while (birth.first < birth.last) {
        const lap = Math.floor(birth.first / count);
        const from = (birth.first - lap * count) | 0;
        const to = Math.min(birth.last - lap * count, count) | 0;
        birth.first += to - from;
        const pass = queue.add("emit", from, to);
        ints[pass + Emit.PreviousX] = bodies.previousX;
        ints[pass + Emit.PreviousY] = bodies.previousY;
        ints[pass + Emit.Salt] = saltOf(seed, lap);
        floats[pass + Emit.Newest] = to - 1;
        floats[pass + Emit.NewestAge] = Math.max(kept[BIRTHS] - birth.first, 0) / birth.rate;
        floats[pass + Emit.Spacing] = 1 / birth.rate;
        floats[pass + Emit.Dt] = birth.dt;
        floats[pass + Emit.Gravity] = -params.gravity;
        floats[pass + Emit.Drag] = params.drag;
        floats[pass + Emit.Speed] = params.speed;
        floats[pass + Emit.Spread] = params.spread;
        floats[pass + Emit.Sway] = (birth.time * SWAY_RATE) % 1;
        floats[pass + Emit.SwayRate] = SWAY_RATE;
      }
    }

    return {
      start() {
        // Every body starts in flight, as if emitted over the last two seconds.
        Object.assign(birth, { first: -count, last: 0, rate: count / 2, time: 0, dt: 0 });
        emit();
      },

      advance(span) {
        const { params } = settings;
        motion.integrator = settings.integrator;
        motion.dt = span.dt;
        motion.drag = params.drag;
        motion.strength = -params.gravity;
        motion.bounce = params.bounce;
        motion.writeTo(floats, ints, queue.add("fly", 0, count));

        birth.rate = count / params.lifetime;
        birth.time = span.time + span.dt;
        birth.dt = span.dt;
        kept[BIRTHS] += birth.rate * span.dt;
        birth.last = Math.max(Math.floor(kept[BIRTHS] + birth.rate * ROUNDING), kept[BORN]);
        birth.first = Math.max(kept[BORN], birth.last - count);
        kept[BORN] = birth.last;
        emit();
      },

      tintShift: () => -(kept[BORN] % count) / count,
    };
  },
};
