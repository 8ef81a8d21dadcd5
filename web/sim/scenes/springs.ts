import { Anchor } from "../../../assembly/slots.ts";
import { MotionArguments } from "../motion.ts";
import { noise, saltOf } from "../noise.ts";
import { cosTurns, sinTurns } from "../portable.ts";
import type { Integrator, Scene, Settings } from "../scene.ts";
import { bandOf, bandStart, kineticEnergy, meanOver } from "./parts.ts";

type SpringParams = { stiffness: number; damping: number };

const MOST_ROWS = 20;

/** The longest step that does not grow, for a spring alone. Verlet's and RK4's are those of a lightly damped one. */
function stableStep(integrator: Integrator, { stiffness, damping }: SpringParams): number {
  const semiImplicit = (Math.sqrt(damping ** 2 + 4 * stiffness) - damping) / stiffness;
  const steps = {
    euler: damping / stiffness,
    "semi-implicit": semiImplicit,
    verlet: semiImplicit,
    rk4: Math.sqrt(8 / stiffness),
    exact: Infinity,
  };
  return steps[integrator];
}

function describeStableStep({ integrator, params }: Settings<SpringParams>): string {
  const step = stableStep(integrator, params);
  return step === Infinity ? "any" : `about ${Number((1000 * step).toPrecision(3))} ms`;
}

export const springs: Scene<SpringParams> = {
  about:
    "Rows of damped springs, stiffest at the top. Past its stable step an integrator explodes, and the exact step never does.",
  bodies: { usual: 40_000, most: 4_000_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4", "exact"],
  params: {
    stiffness: { label: "Stiffness (1/s²)", value: 400, range: [1, 10_000, 1] },
    damping: { label: "Damping (1/s)", value: 0.3, range: [0, 20, 0.01] },
  },
  period: 6,
  radius: 0.008,
  glow: 2.2,
  briskSpeed: 12,
  memory: (count) => [count, count],
  view: () => ({ left: -8.4, right: 8.4, bottom: -9, top: 1.6 }),
  size: () => 4,
  exact: () => ({ integrator: "exact" }),
  derived: (_count, settings) => ({ "Longest stable step": describeStableStep(settings) }),
  instability: (settings) =>
    `With ${settings.integrator}, the stiffest spring gains energy on any step longer than ${describeStableStep(settings)}.`,

  create({ bodies, seed, settings }) {
    const { count, floats, ints, queue } = bodies;
    const [anchorX, anchorY] = [bodies.column(), bodies.column()];
    const rows = Math.min(MOST_ROWS, count);
    const motion = new MotionArguments();
    const rowOf = (i: number): number => bandOf(i, rows, count);
    /** The frequency falls evenly down the rows, to a fifth. */
    function stiffnessOf(row: number): number {
      const pitch = 1 - (0.8 * row) / MOST_ROWS;
      return settings.params.stiffness * pitch * pitch;
    }
    /** A wave along each row, highest in the middle, where the row's first body is. */
    const height = (i: number): number => 0.5 + 0.5 * cosTurns(floats[anchorX + i] / 16);
    const phase = (i: number): number => floats[anchorX + i] / 5;

    return {
      start() {
        bodies.each((i) => {
          const row = rowOf(i);
          const leads = i === bandStart(row, rows, count);
          floats[anchorX + i] = leads ? 0 : 16 * (noise(i, saltOf(seed), 0) - 0.5);
          floats[anchorY + i] = -0.4 * row + (leads ? 0 : 0.05 * (noise(i, saltOf(seed), 1) - 0.5));
          const vy = Math.sqrt(stiffnessOf(row)) * height(i) * sinTurns(phase(i));
          bodies.place(i, floats[anchorX + i], floats[anchorY + i] + height(i) * cosTurns(phase(i)), 0, vy);
        });
      },
      /** A pluck. It adds to the motion, so whatever has gone wrong stays wrong. */
      beat() {
        bodies.each((i) => {
          floats[bodies.vy + i] += 0.7 * Math.sqrt(stiffnessOf(rowOf(i))) * height(i) * cosTurns(phase(i));
        });
      },

      advance(span) {
        motion.integrator = settings.integrator;
        motion.dt = span.dt;
        motion.drag = settings.params.damping;
        for (let row = 0; row < rows; row++) {
          motion.stiffness = motion.strength = stiffnessOf(row);
          const pass = queue.add("oscillate", bandStart(row, rows, count), bandStart(row + 1, rows, count));
          motion.writeTo(floats, ints, pass);
          ints[pass + Anchor.X] = anchorX;
          ints[pass + Anchor.Y] = anchorY;
        }
      },

      energy: (ranges) =>
        meanOver(ranges, (i) => {
          const stretch =
            (floats[bodies.x + i] - floats[anchorX + i]) ** 2 +
            (floats[bodies.y + i] - floats[anchorY + i]) ** 2;
          return kineticEnergy(bodies, i) + (stiffnessOf(rowOf(i)) * stretch) / 2;
        }),
      tintShift: () => 0,
    };
  },
};
