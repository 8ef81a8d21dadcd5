// Rows of damped springs, which explode once the step is too long for their stiffness.
import { hashRandom, makeSalt } from "../../util/random.ts";
import { cosTurns, sinTurns } from "../maths/index.ts";
import { COLUMN, Spring } from "../runtime/index.ts";
import {
  type Appearance,
  type Explanation,
  type Physics,
  VELOCITIES,
  type WorldSettings,
} from "../world/index.ts";
import { findBand, findBandStart } from "./shared/bands.ts";
import { meanEnergy } from "./shared/energy.ts";
import { createLinearForceArgs, METHODS, updateExactCoefficients } from "./shared/motion.ts";
import { findLongestStableStep } from "./springs-stability.ts";

type Params = { stiffness: number; damping: number };

const MAX_ROWS = 20;
// These are in metres.
const ROW_WIDTH = 16;
const ROW_SPACING = 0.4;
const WAVELENGTH = 5;

const LAYOUT = { ...VELOCITIES, anchorX: COLUMN, anchorY: COLUMN };

export const physics: Physics<Params, typeof LAYOUT> = {
  bodies: { default: 40_000, max: 4_000_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4", "exact"],
  params: {
    stiffness: {
      label: "Stiffness (1/s²)",
      hint: "How hard the top row's springs pull. Stiffer springs need shorter steps",
      value: 400,
      range: [1, 10_000, 1],
    },
    damping: {
      label: "Damping (1/s)",
      hint: "How quickly the bouncing dies away. At 0 it never does",
      value: 0.3,
      range: [0, 20, 0.01],
    },
  },
  period: 6,
  memory: () => LAYOUT,
  bounds: () => ({ left: -8.4, right: 8.4, bottom: -9, top: 1.6 }),
  size: () => 4,
  exact: () => ({ integrator: "exact" }),

  create({ count, seed, settings, arrays }, bodies) {
    const { x, y, vy, anchorX, anchorY } = arrays;
    const spring = { ...createLinearForceArgs(arrays), anchorX, anchorY };
    const rowCount = Math.min(MAX_ROWS, count);
    const getRow = (i: number): number => findBand(i, rowCount, count);
    const getRowStart = (row: number): number => findBandStart(row, rowCount, count);

    /** The frequency falls linearly down the rows, to about a fifth of the top row's. */
    function getStiffness(row: number): number {
      const relativeFrequency = 1 - (0.8 * row) / MAX_ROWS;
      return settings.params.stiffness * relativeFrequency * relativeFrequency;
    }

    // A wave travels along each row. It is tallest in the middle, and its phase is in turns.
    const getAmplitude = (i: number): number => 0.5 + 0.5 * cosTurns(anchorX[i] / ROW_WIDTH);
    const getPhase = (i: number): number => anchorX[i] / WAVELENGTH;

    function getPotential(i: number): number {
      return (getStiffness(getRow(i)) * ((x[i] - anchorX[i]) ** 2 + (y[i] - anchorY[i]) ** 2)) / 2;
    }

    return {
      *start() {
        const salt = makeSalt(seed);
        yield* bodies.forEachBody((i) => {
          const row = getRow(i);
          // Each row's first body is exactly in the middle, so that a plot of it shows the full amplitude.
          const isFirstInRow = i === getRowStart(row);
          anchorX[i] = isFirstInRow ? 0 : ROW_WIDTH * (hashRandom(i, salt, 0) - 0.5);
          anchorY[i] = -ROW_SPACING * row + (isFirstInRow ? 0 : 0.05 * (hashRandom(i, salt, 1) - 0.5));
          const startVy = Math.sqrt(getStiffness(row)) * getAmplitude(i) * sinTurns(getPhase(i));
          bodies.place(i, anchorX[i], anchorY[i] + getAmplitude(i) * cosTurns(getPhase(i)), 0, startVy);
        });
      },

      /** Plucks the springs. It adds to their motion rather than resetting it, so that errors are not hidden. */
      *startPeriod() {
        yield* bodies.forEachBody((i) => {
          vy[i] += 0.7 * Math.sqrt(getStiffness(getRow(i))) * getAmplitude(i) * cosTurns(getPhase(i));
        });
      },

      step({ dt }) {
        spring.method = METHODS[settings.integrator];
        spring.dt = dt;
        spring.drag = settings.params.damping;
        for (let row = 0; row < rowCount; row++) {
          spring.stiffness = getStiffness(row);
          updateExactCoefficients(spring);
          bodies.queue.add(Spring, spring, getRowStart(row), getRowStart(row + 1));
        }
      },

      energy: (ranges) => meanEnergy(arrays, ranges, getPotential),
    };
  },
};

export const appearance: Appearance = { radius: 0.008, glow: 2.2, fastSpeed: 12, tintShift: () => 0 };

function formatLongestStableStep({ integrator, params }: Omit<WorldSettings<Params>, "input">): string {
  const step = findLongestStableStep(integrator, params.stiffness, params.damping);
  return step === Infinity ? "no limit" : `about ${Number((1000 * step).toPrecision(3))} ms`;
}

export const explanation: Explanation<Params> = {
  about: "Rows of springs bounce, with the stiffest at the top.",
  hint: (settings) =>
    settings.integrator === "exact"
      ? "The exact integrator is stable however long the step is."
      : `With the ${settings.integrator} integrator, the springs explode if a step is longer than ${formatLongestStableStep(settings)}.`,
  derived: (_count, settings) => ({ "Longest stable step": formatLongestStableStep(settings) }),
  explainInstability(settings, longestStep) {
    const { integrator, params } = settings;
    if (longestStep <= findLongestStableStep(integrator, params.stiffness, params.damping)) return undefined;
    return {
      cause: `With ${integrator}, the stiffest spring gains energy on any step longer than ${formatLongestStableStep(settings)}.`,
    };
  },
};
