import { hashRandom, makeSalt } from "../../util/random.ts";
import { cosTurns, sinTurns } from "../maths/index.ts";
import { COLUMN, Spring } from "../runtime/index.ts";
import {
  type Appearance,
  type Explanation,
  type Integrator,
  type Physics,
  VELOCITIES,
  type WorldSettings,
} from "../world/index.ts";
import { findBand, findBandStart } from "./shared/bands.ts";
import { meanEnergy } from "./shared/energy.ts";
import { createLinearForceArgs, METHODS, solveExactly } from "./shared/motion.ts";

type Params = { stiffness: number; damping: number };

const MOST_ROWS = 20;
const MEMORY = { ...VELOCITIES, anchorX: COLUMN, anchorY: COLUMN };

export const physics: Physics<Params, typeof MEMORY> = {
  bodies: { default: 40_000, max: 4_000_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4", "exact"],
  params: {
    stiffness: { label: "Stiffness (1/s²)", value: 400, range: [1, 10_000, 1] },
    damping: { label: "Damping (1/s)", value: 0.3, range: [0, 20, 0.01] },
  },
  period: 6,
  memory: () => MEMORY,
  bounds: () => ({ left: -8.4, right: 8.4, bottom: -9, top: 1.6 }),
  size: () => 4,
  exact: () => ({ integrator: "exact" }),

  create({ count, seed, settings, arrays }, bodies) {
    const { x, y, vy, anchorX, anchorY } = arrays;
    const spring = { ...createLinearForceArgs(arrays), anchorX, anchorY };
    const rows = Math.min(MOST_ROWS, count);
    const rowOf = (i: number): number => findBand(i, rows, count);
    /** The frequency falls evenly down the rows, to a fifth. */
    function stiffnessOf(row: number): number {
      const pitch = 1 - (0.8 * row) / MOST_ROWS;
      return settings.params.stiffness * pitch * pitch;
    }
    /** A wave along each row, highest in the middle, where the row's first body is. */
    const height = (i: number): number => 0.5 + 0.5 * cosTurns(anchorX[i] / 16);
    const phase = (i: number): number => anchorX[i] / 5;

    return {
      start() {
        bodies.forEachBody((i) => {
          const row = rowOf(i);
          const leads = i === findBandStart(row, rows, count);
          anchorX[i] = leads ? 0 : 16 * (hashRandom(i, makeSalt(seed), 0) - 0.5);
          anchorY[i] = -0.4 * row + (leads ? 0 : 0.05 * (hashRandom(i, makeSalt(seed), 1) - 0.5));
          const speed = Math.sqrt(stiffnessOf(row)) * height(i) * sinTurns(phase(i));
          bodies.place(i, anchorX[i], anchorY[i] + height(i) * cosTurns(phase(i)), 0, speed);
        });
      },
      /** A pluck. It adds to the motion, so whatever has gone wrong stays wrong. */
      startPeriod() {
        bodies.forEachBody((i) => {
          vy[i] += 0.7 * Math.sqrt(stiffnessOf(rowOf(i))) * height(i) * cosTurns(phase(i));
        });
      },

      step({ dt }) {
        spring.method = METHODS[settings.integrator];
        spring.dt = dt;
        spring.drag = settings.params.damping;
        for (let row = 0; row < rows; row++) {
          spring.stiffness = stiffnessOf(row);
          solveExactly(spring);
          bodies.queue.add(
            Spring,
            spring,
            findBandStart(row, rows, count),
            findBandStart(row + 1, rows, count),
          );
        }
      },

      energy: (ranges) =>
        meanEnergy(
          arrays,
          ranges,
          (i) => (stiffnessOf(rowOf(i)) * ((x[i] - anchorX[i]) ** 2 + (y[i] - anchorY[i]) ** 2)) / 2,
        ),
    };
  },
};

export const appearance: Appearance = { radius: 0.008, glow: 2.2, fastSpeed: 12, tintShift: () => 0 };

/** Whether a step's map of one spring's state grows: whether its matrix has an eigenvalue outside the unit circle. */
function grows(integrator: "verlet" | "rk4", k: number, c: number, dt: number): boolean {
  const pull = (x: number, v: number): number => -k * x - c * v;
  function step(x: number, v: number): number[] {
    const a = pull(x, v);
    if (integrator === "verlet") {
      const moved = x + (v + (a * dt) / 2) * dt;
      return [moved, v + ((a + pull(moved, v + a * dt)) * dt) / 2];
    }
    // For a linear force, RK4 is the exponential's series up to the fourth power.
    return [4, 3, 2, 1].reduce(([px, pv], n) => [x + (pv * dt) / n, v + (pull(px, pv) * dt) / n], [x, v]);
  }
  const [[xx, vx], [xv, vv]] = [step(1, 0), step(0, 1)];
  const determinant = xx * vv - xv * vx;
  return determinant > 1 + 1e-9 || Math.abs(xx + vv) > 1 + determinant + 1e-9;
}

/** The longest step on which the stiffest spring does not grow. */
function stableStep(integrator: Integrator, { stiffness, damping }: Params): number {
  const semiImplicit = (Math.sqrt(damping ** 2 + 4 * stiffness) - damping) / stiffness;
  if (integrator === "exact") return Infinity;
  if (integrator === "semi-implicit") return semiImplicit;
  // An overdamped spring's faster decay is what Euler overshoots first.
  const excess = damping ** 2 - 4 * stiffness;
  if (integrator === "euler") return excess > 0 ? 4 / (damping + Math.sqrt(excess)) : damping / stiffness;
  let step = semiImplicit / 4;
  while (!grows(integrator, stiffness, damping, 1.001 * step)) step *= 1.001;
  return step;
}

function describeStableStep({ integrator, params }: Omit<WorldSettings<Params>, "input">): string {
  const step = stableStep(integrator, params);
  return step === Infinity ? "any" : `about ${Number((1000 * step).toPrecision(3))} ms`;
}

export const explanation: Explanation<Params> = {
  about: "Rows of damped springs, stiffest at the top.",
  hint: (settings) =>
    settings.integrator === "exact"
      ? "The exact step is stable at any length."
      : `With ${settings.integrator}, they explode on steps longer than ${describeStableStep(settings)}.`,
  derived: (_count, settings) => ({ "Longest stable step": describeStableStep(settings) }),
  explainInstability(settings, longestStep) {
    if (longestStep <= stableStep(settings.integrator, settings.params)) return undefined;
    return {
      cause: `With ${settings.integrator}, the stiffest spring gains energy on any step longer than ${describeStableStep(settings)}.`,
    };
  },
};
