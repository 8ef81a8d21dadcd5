import { GRAVITY_SHARES, Gravity, Staged } from "../../../assembly/slots.ts";
import type { KernelName } from "../kernels.ts";
import { MotionArguments } from "../motion.ts";
import { noise, saltOf } from "../noise.ts";
import { cosTurns, sinTurns } from "../portable.ts";
import type { Integrator, Scene } from "../scene.ts";
import { kineticEnergy, meanOver } from "./parts.ts";

type GalaxyParams = { mass: number; softening: number };

/** How often each integrator asks for the accelerations. */
const STAGES: Record<Integrator, number> = { euler: 1, "semi-implicit": 1, verlet: 2, rk4: 4, exact: 0 };
const DISC_RADIUS = 1.5;
/** So far that the cube of the distance overflows, and the pull is exactly zero. */
const NOWHERE = 1e15;
const THREADED_FROM = 512;

/** Whole cache lines, with room after the bodies for the kernel's sums. */
function strideFor(count: number): number {
  return 16 * Math.ceil(count / 16) + 16;
}

export const galaxy: Scene<GalaxyParams> = {
  about:
    "Two galaxies collide, every star pulling on every other. The tiniest difference grows, so only a fixed step replays.",
  bodies: { usual: 4096, most: 16_384 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4"],
  coupled: true,
  threadedFrom: THREADED_FROM,
  params: {
    mass: { label: "Total GM (m³/s²)", value: 16, range: [1, 60, 0.1] },
    softening: { label: "Softening (m)", value: 0.2, range: [0.01, 1, 0.01] },
  },
  radius: 0.012,
  glow: 0.55,
  briskSpeed: 5,
  memory: (count) => [2, 8, 2 * GRAVITY_SHARES].map((columns) => columns * strideFor(count)),
  view: () => ({ left: -5.5, right: 5.5, bottom: -4, top: 4 }),
  size: () => 4,
  cause: () => "Close encounters magnify every difference in the steps, however small.",

  create({ bodies, seed, settings }) {
    const { count, floats, ints, queue, arena } = bodies;
    const stride = strideFor(count);
    const [query, accelerations, partials] = galaxy.memory(count).map((words) => arena.take(words));
    const motion = new MotionArguments();

    function queueGravity(kernel: KernelName, to: number, result: number): void {
      const pass = queue.add(kernel, 0, to);
      ints[pass + Gravity.Count] = count;
      ints[pass + Gravity.Stride] = stride;
      ints[pass + Gravity.Query] = query;
      ints[pass + Gravity.Partials] = partials;
      ints[pass + Gravity.Result] = result;
      floats[pass + Gravity.Mass] = settings.params.mass / count;
      floats[pass + Gravity.SofteningSquared] = settings.params.softening * settings.params.softening;
    }

    function queueStep(wanted: number): void {
      const pass = queue.add("interact", 0, count);
      motion.writeTo(floats, ints, pass);
      ints[pass + Staged.Wanted] = wanted;
      ints[pass + Staged.Query] = query;
      ints[pass + Staged.Accelerations] = accelerations;
      ints[pass + Staged.Stride] = stride;
    }

    return {
      start() {
        floats.fill(NOWHERE, query, query + stride);
        const { mass } = settings.params;
        bodies.each((i) => {
          // Two spinning discs, dense in the middle, on a grazing course.
          const side = 2 * i < count ? 1 : -1;
          const out = noise(i, saltOf(seed), 0);
          const radius = DISC_RADIUS * out * (0.6 + 0.4 * out);
          const angle = noise(i, saltOf(seed), 1);
          const [cos, sin] = [cosTurns(angle), sinTurns(angle)];
          const spin = Math.sqrt(((mass / 2) * out) / (radius + 0.25));
          const drift = 0.19 * Math.sqrt(mass);
          bodies.place(
            i,
            2.4 * side + radius * cos,
            radius * sin,
            -0.3 * drift * side - spin * sin,
            drift * side + spin * cos,
          );
        });
      },

      advance(span) {
        motion.integrator = settings.integrator;
        motion.dt = span.dt;
        for (let stage = 0; stage < STAGES[settings.integrator]; stage++) {
          queueStep(stage);
          queue.run();
          queueGravity("attract", GRAVITY_SHARES, 0);
          queue.run(1);
          queueGravity("total", count, accelerations + 2 * stage * stride);
        }
        queueStep(-1);
      },

      energy() {
        const { mass, softening } = settings.params;
        queueGravity("nearness", count, partials);
        queue.run(THREADED_FROM / 4);
        // Each pair is in two bodies' sums, and each body is in its own.
        return meanOver(
          [[0, count]],
          (i) => kineticEnergy(bodies, i) - (mass / count / 2) * (floats[partials + i] - 1 / softening),
        );
      },
      tintShift: () => 0.9,
    };
  },
};
