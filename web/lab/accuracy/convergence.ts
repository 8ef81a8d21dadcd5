// How each integrator's error shrinks with the step size.
import type { Integrator, Simulation, Work } from "../../sim/index.ts";
import { median, sum } from "../../util/statistics.ts";

/** The numbers of steps to cover the run in, from 512 down to 2. Each is about √2 times the next. */
export const STEP_COUNTS = [512, 362, 256, 181, 128, 91, 64, 45, 32, 23, 16, 11, 8, 6, 4, 3, 2];

/** A run lasts this many radians of the scene's fastest motion, which is about one period. */
export const RUN_RADIANS = 8;
/** With no closed form, RK4 in this many steps stands in for it. With more, rounding would outweigh its error. */
const REFERENCE_STEP_COUNT = 200;
/** An error is fitted only if it is this many times what f32 rounding alone gives. */
const ROUNDING_MARGIN = 16;
/** What rounding gives even in the best case, as a fraction of the scene's size. */
const MIN_ROUNDING_ERROR = 1e-7;
/** A larger error at the shortest steps is not rounding. */
const MAX_ROUNDING_ERROR = 5e-6;
/** An order describes short steps, so it is fitted to this many of the shortest that are clear of rounding. */
const FITTED_POINTS = { min: 3, max: 5 };

/** The geometric mean of the middle half. It leaves out the few bodies with a near miss, which would make every integrator first order. */
function findTypical(errors: Float64Array): number {
  const middle = errors.sort().subarray(errors.length / 4, (3 * errors.length) / 4);
  return Math.exp(middle.reduce((total, error) => total + Math.log(error), 0) / middle.length);
}

/** Returns, for each of `STEP_COUNTS`, a typical body's final error in position and velocity, as a fraction of the scene's size. */
export function* measureErrors(
  world: Simulation,
  integrators: readonly Integrator[],
  seconds: number,
): Work<number[][]> {
  const { physics } = world.scene;
  const { x, y, vx, vy } = world.arrays as Required<Simulation["arrays"]>;
  const start = yield* world.save();

  function* run(integrator: Integrator, stepCount: number): Work {
    yield* world.restore(start);
    world.settings.integrator = integrator;
    yield* world.stepGradually(seconds / stepCount, stepCount);
  }

  const hasClosedForm = physics.exact && physics.integrators?.includes("exact");
  yield* hasClosedForm ? run("exact", 1) : run("rk4", REFERENCE_STEP_COUNT);
  const [endX, endY, endVx, endVy] = [x, y, vx, vy].map((values) => values.slice());
  // Position alone would miss an error in timing at the end of a swing.
  const measureBody = (i: number): number =>
    Math.sqrt(
      (x[i] - endX[i]) ** 2 +
        (y[i] - endY[i]) ** 2 +
        ((vx[i] - endVx[i]) ** 2 + (vy[i] - endVy[i]) ** 2) * (seconds / RUN_RADIANS) ** 2,
    );
  const measure = (): number =>
    findTypical(Float64Array.from(x, (_, i) => measureBody(i))) / physics.size(world.count);
  const errors: number[][] = [];
  for (const integrator of integrators) {
    errors.push([]);
    for (const stepCount of STEP_COUNTS) {
      yield* run(integrator, stepCount);
      errors.at(-1)?.push(measure());
    }
  }
  return errors;
}

/** The error that rounding alone causes: the least that any integrator gets down to with the shortest steps. */
export function findRoundingError(errors: readonly (readonly number[])[]): number {
  const floors = errors.map((each) => median(each.slice(0, FITTED_POINTS.min))).filter(Number.isFinite);
  return Math.min(Math.max(Math.min(...floors), MIN_ROUNDING_ERROR), MAX_ROUNDING_ERROR);
}

/** The least-squares slope of log error against log step size, or null if too few errors are clear of rounding. */
export function fitOrder(errors: readonly number[], roundingError: number): number | null {
  const firstClear = errors.findLastIndex((error) => error < ROUNDING_MARGIN * roundingError) + 1;
  const points = errors
    .map((error, i) => [-Math.log2(STEP_COUNTS[i]), Math.log2(error)])
    .slice(firstClear, firstClear + FITTED_POINTS.max)
    .filter(([, logError]) => Number.isFinite(logError));
  if (points.length < FITTED_POINTS.min) return null;
  const [meanX, meanY] = [0, 1].map((axis) => sum(points.map((point) => point[axis])) / points.length);
  const slope =
    sum(points.map(([x, y]) => (x - meanX) * (y - meanY))) / sum(points.map(([x]) => (x - meanX) ** 2));
  return Number(slope.toFixed(2));
}
