// Where each integrator turns unstable. That is measured on the standard test, a spring with no damping, and depends only on ω·dt.
import { finish, type Integrator, type Simulation, simulate, type Work } from "../../sim/index.ts";
import { hashRandom } from "../../util/random.ts";

/** The plot runs from 0 to this ω·dt, which is past every limit. */
const MAX_OMEGA_DT = 3.2;
const PLOT_POINTS = 160;
/** A growth this close to 1 may be f32 rounding. */
const GROWTH_TOLERANCE = 1e-5;
/** An integrator that already gains energy at this ω·dt gains it at any. */
const MIN_OMEGA_DT = 0.02;
const BISECTIONS = 16;

export const OMEGA_DTS = Array.from({ length: PLOT_POINTS }, (_, i) =>
  Number((((i + 1) * MAX_OMEGA_DT) / PLOT_POINTS).toFixed(2)),
);

export interface Stability {
  /** What one step multiplies the amplitude by, for each of `OMEGA_DTS`. */
  readonly growth: number[];
  /** The ω·dt above which that is over 1. It is 0 if the amplitude grows at any step size. */
  readonly limit: number;
}

/** `damping` is in multiples of ω. */
export async function measureStability(integrator: Integrator, damping = 0): Promise<Stability> {
  // Its one body hangs at the origin with ω = 1.
  const world = await simulate({
    scene: "springs",
    bodies: 1,
    integrator,
    params: { stiffness: 1, damping },
  });
  const { x, y, vx, vy } = world.arrays as Required<Simulation["arrays"]>;
  const start = finish(world.save());

  /** A step multiplies (position, velocity) by a matrix. The two axes give its two columns, and the growth is its largest eigenvalue. */
  function measureGrowth(omegaDt: number): number {
    finish(world.restore(start));
    [x[0], vx[0], y[0], vy[0]] = [1, 0, 0, 1];
    world.step(omegaDt);
    const halfTrace = Math.abs(x[0] + vy[0]) / 2;
    const determinant = x[0] * vy[0] - y[0] * vx[0];
    return halfTrace ** 2 > determinant
      ? halfTrace + Math.sqrt(halfTrace ** 2 - determinant)
      : Math.sqrt(determinant);
  }

  const isUnstable = (omegaDt: number): boolean => measureGrowth(omegaDt) > 1 + GROWTH_TOLERANCE;
  let [stable, unstable] = isUnstable(MIN_OMEGA_DT) ? [0, 0] : [MIN_OMEGA_DT, MAX_OMEGA_DT];
  for (let i = 0; i < BISECTIONS && unstable > 0; i++) {
    const middle = (stable + unstable) / 2;
    if (isUnstable(middle)) unstable = middle;
    else stable = middle;
  }
  return { growth: OMEGA_DTS.map(measureGrowth), limit: Number(unstable.toPrecision(3)) };
}

/** Bodies are nudged by this fraction of the scene's size: far more than rounding, and little enough to feel only the force's slope. */
const NUDGE = 1e-3;
const PROBE_SECONDS = 1e-3;
const POWER_ITERATIONS = 60;
/** In 1/s². A softer force than this sets no limit that a game could reach. */
const MIN_STIFFNESS = 0.01;

/**
 * Finds the direction in which the force changes fastest with position, by power iteration. It returns that slope, which
 * is ω² if the force pulls back, and negative if it pushes further away. It is 0 if the force does not depend on position.
 * The damping is how the force changes with velocity in that direction.
 */
export function* measureStiffness(world: Simulation): Work<{ stiffness: number; damping: number }> {
  const { x, y, vx, vy } = world.arrays as Required<Simulation["arrays"]>;
  const { count } = world;
  const size = NUDGE * world.scene.physics.size(count);
  const start = yield* world.save();
  world.settings.integrator = "semi-implicit";

  function* measureAcceleration(nudge: Float64Array, nudgesVelocity = false): Work<Float64Array> {
    yield* world.restore(start);
    for (const velocity of [vx, vy]) velocity.fill(0);
    for (const [axis, values] of (nudgesVelocity ? [vx, vy] : [x, y]).entries())
      for (let i = 0; i < count; i++) values[i] += size * nudge[axis * count + i];
    const before = [...vx, ...vy];
    yield* world.stepGradually(PROBE_SECONDS);
    return Float64Array.from([...vx, ...vy], (velocity, i) => (velocity - before[i]) / PROBE_SECONDS);
  }

  let direction: Float64Array = Float64Array.from({ length: 2 * count }, (_, i) => hashRandom(i, 0, 0) - 0.5);
  const unmoved = yield* measureAcceleration(new Float64Array(2 * count));
  let stiffness = 0;
  let unit = direction;
  for (let iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
    const length = Math.sqrt(direction.reduce((sum, value) => sum + value * value, 0));
    if (!(length > MIN_STIFFNESS)) break;
    unit = direction.map((value) => value / length);
    direction = (yield* measureAcceleration(unit)).map((value, i) => (unmoved[i] - value) / size);
    stiffness = direction.reduce((sum, value, i) => sum + value * unit[i], 0);
  }
  const damped = yield* measureAcceleration(unit, true);
  const damping = damped.reduce((sum, value, i) => sum + ((unmoved[i] - value) / size) * unit[i], 0);
  yield* world.restore(start);
  return { stiffness: Math.abs(stiffness) > MIN_STIFFNESS ? stiffness : 0, damping };
}
