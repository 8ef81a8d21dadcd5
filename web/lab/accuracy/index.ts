// Measures a scene's integrators: the order of their error, and where they turn unstable. The page and `stress --accuracy` both show this.
import {
  finish,
  getScene,
  type Integrator,
  type Params,
  type SceneName,
  simulate,
  type Work,
  type WorkRunner,
} from "../../sim/index.ts";
import { formatDuration, formatNumber, InputError } from "../../util/text/index.ts";
import type { Experiment } from "../experiment/index.ts";
import { type Chart, LANE_COLOURS } from "../report/index.ts";
import { findRoundingError, fitOrder, measureErrors, RUN_RADIANS, STEP_COUNTS } from "./convergence.ts";
import { measureStability, measureStiffness, OMEGA_DTS, type Stability } from "./stability.ts";

/** Each integrator's order under a smooth force. */
const SMOOTH_ORDERS = { euler: 1, "semi-implicit": 1, verlet: 2, rk4: 4 };
const MEASURED_INTEGRATORS = Object.keys(SMOOTH_ORDERS) as Integrator[];
/** Enough for a steady figure, and few enough to step thousands of times at once. */
const BODIES = 64;
/** The length of a run in which nothing swings quickly. */
const MAX_RUN_SECONDS = 2;
/** The damping, in multiples of ω, is rounding below the first of these. The second is the most that the test spring takes. */
const MIN_DAMPING_RATIO = 1e-3;
const MAX_DAMPING_RATIO = 20;
/** A faster growth would flatten the rest of the plot. */
const MAX_PLOTTED_GROWTH = 2;
/** An error this many times the scene's size comes from a blow-up. */
const MAX_PLOTTED_ERROR = 100;

export interface IntegratorAccuracy {
  integrator: Integrator;
  /** For each of the report's `stepSizes`, a typical body's final error as a fraction of the scene's size. It is null after a blow-up. */
  errors: (number | null)[];
  /** The error is proportional to the step size to this power. It is null if the error is too close to rounding to tell. */
  order: number | null;
  /** On a spring with no damping, the ω·dt above which the motion grows. It is 0 if it grows at any step size. */
  stabilityLimit: number;
  /** The same limit in seconds, for the scene's stiffest spring and its damping. It is null if there is no spring. */
  longestStableStep: number | null;
  /** What one step multiplies that spring's amplitude by, for each of the report's `omegaDts`. */
  growth: number[];
}

export interface AccuracyReport {
  scene: SceneName;
  /** The game time at which the errors were measured. */
  seconds: number;
  /** In seconds. */
  stepSizes: number[];
  /** The angular frequency of the scene's stiffest spring in rad/s, or null if its strongest force is no spring. */
  omega: number | null;
  omegaDts: number[];
  integrators: IntegratorAccuracy[];
}

export const NO_INTEGRATOR =
  "This scene has no force to integrate. Try the springs, the orbits, or a scene of your own with a force function.";

/** `runWork` may spread the work over time. */
export async function measureAccuracy(
  experiment: Experiment,
  runWork: WorkRunner = finish,
): Promise<AccuracyReport> {
  const { scene, source, seed, backend } = experiment;
  const { physics } = getScene(experiment);
  if (!physics.integrators) throw new InputError(NO_INTEGRATOR);
  const params = { ...experiment.params, ...(physics.accuracyTest?.params as Params) };
  const world = await simulate({ scene, source, seed, backend, params, bodies: BODIES });
  if (physics.withoutUpdate) world.switchScene({ ...world.scene, physics: physics.withoutUpdate() });
  let [stiffness, damping] = [0, 0];
  let seconds = 0;
  let errors: number[][] = [];
  function* measure(): Work {
    // A floor would be taken for a very stiff spring.
    if (!physics.accuracyTest) ({ stiffness, damping } = yield* measureStiffness(world));
    seconds = Number(
      Math.min(
        RUN_RADIANS / Math.sqrt(Math.abs(stiffness)),
        physics.accuracyTest?.seconds ?? MAX_RUN_SECONDS,
      ).toPrecision(2),
    );
    errors = yield* measureErrors(world, MEASURED_INTEGRATORS, seconds);
  }
  await runWork(measure());

  const omega = stiffness > 0 ? Math.sqrt(stiffness) : undefined;
  const dampingRatio =
    omega && damping > MIN_DAMPING_RATIO * omega ? Math.min(damping / omega, MAX_DAMPING_RATIO) : 0;
  const measureAll = (ratio: number): Promise<Stability[]> =>
    Promise.all(MEASURED_INTEGRATORS.map((integrator) => measureStability(integrator, ratio)));
  const stabilities = await measureAll(0);
  const inScene = dampingRatio > 0 ? await measureAll(dampingRatio) : stabilities;
  const roundingError = findRoundingError(errors);
  const round = (value: number): number => Number(value.toPrecision(4));
  return {
    scene,
    seconds,
    stepSizes: STEP_COUNTS.map((count) => round(seconds / count)),
    omega: omega ? Number(omega.toPrecision(3)) : null,
    omegaDts: OMEGA_DTS,
    integrators: MEASURED_INTEGRATORS.map((integrator, i) => ({
      integrator,
      errors: errors[i].map((error) => (error < MAX_PLOTTED_ERROR ? round(error) : null)),
      order: fitOrder(errors[i], roundingError),
      stabilityLimit: stabilities[i].limit,
      // With a little damping, Euler's limit is the damping ÷ ω², which is too short to find by growth.
      longestStableStep: omega ? round((inScene[i].limit || dampingRatio) / omega) : null,
      growth: stabilities[i].growth.map(round),
    })),
  };
}

function describeOrder({ order, errors }: IntegratorAccuracy): string {
  if (errors[0] === null) return "blows up";
  return order === null ? "only rounding" : (Math.round(10 * order) / 10 + 0).toFixed(1);
}

const describeLimit = ({ stabilityLimit }: IntegratorAccuracy): string =>
  stabilityLimit > 0 ? `ω·dt = ${stabilityLimit.toFixed(2)}` : "any step";

export function buildAccuracyTable({ integrators, omega }: AccuracyReport): string[][] {
  const rows = integrators.map((each) => [
    each.integrator,
    describeOrder(each),
    describeLimit(each),
    ...(omega ? [each.longestStableStep ? formatDuration(each.longestStableStep) : "any step"] : []),
  ]);
  return [["Integrator", "Order", "Unstable from", ...(omega ? ["In this scene"] : [])], ...rows];
}

export function explainAccuracy({ scene, seconds, omega, integrators }: AccuracyReport): string[] {
  const isRough = integrators.some(
    ({ integrator, order }) =>
      order !== null && order < SMOOTH_ORDERS[integrator as keyof typeof SMOOTH_ORDERS] - 0.5,
  );
  const here = omega
    ? `The stiffest spring here has ω = ${formatNumber(omega)} rad/s, and the last column allows for its damping.`
    : "This scene's strongest force is not a spring.";
  return [
    `Order: the error is proportional to dt to this power. It is fitted to a typical body's error after ${formatDuration(seconds)}${scene === "custom" ? ", with force alone and no update" : ""}.`,
    ...(isRough
      ? [
          "A force with a jump or a kink in it, as at the edge of a body's reach, lowers the order of the better integrators.",
        ]
      : []),
    `Unstable from: on longer steps, a spring with no damping swings ever wider. ω is its frequency in radians a second. ${here}`,
  ];
}

export function buildAccuracyCharts({ integrators, stepSizes, omegaDts }: AccuracyReport): Chart[] {
  const errorSeries = integrators.map((each, i) => ({
    label: `${each.integrator} (${each.order === null ? "" : "order "}${describeOrder(each)})`,
    colour: LANE_COLOURS[i],
    values: each.errors.map((error) => error || null),
  }));
  const growthSeries = integrators.map(({ integrator, growth }, i) => ({
    label: integrator,
    colour: LANE_COLOURS[i],
    values: growth.map((value) => (value < MAX_PLOTTED_GROWTH ? value : null)),
    // Its line lies on that of semi-implicit.
    dashed: integrator === "verlet",
  }));
  return [
    {
      title: "Error (fraction of scene size)",
      xLabel: "step size (ms)",
      x: stepSizes.map((seconds) => Number((1000 * seconds).toPrecision(4))),
      series: errorSeries,
      logarithmic: true,
    },
    {
      title: "A spring's growth in one step (over 1 is unstable)",
      xLabel: "ω·dt",
      x: omegaDts,
      series: growthSeries,
    },
  ];
}
