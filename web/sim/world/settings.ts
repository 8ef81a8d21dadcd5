import type { InputEvent } from "./input.ts";

export const SMOOTHINGS = ["lerp", "lerp-dt", "decay"] as const;

/**
 * How a body eases toward its target. `lerp` closes a fixed fraction of the gap on each step, and `lerp-dt` scales
 * that fraction by dt. `decay` is exponential decay, the only one that is independent of the frame rate.
 *
 * @example
 * const world = await createWorld({ scene: "swarm", smoothing: "lerp" });
 */
export type Smoothing = (typeof SMOOTHINGS)[number];

export const INTEGRATORS = ["euler", "semi-implicit", "verlet", "rk4", "exact"] as const;

/**
 * How forces advance positions and velocities: explicit Euler, semi-implicit Euler, velocity Verlet, fourth-order
 * Runge-Kutta, or the closed-form solution in scenes that have one.
 *
 * @example
 * const world = await createWorld({ scene: "orbits", integrator: "rk4" });
 */
export type Integrator = (typeof INTEGRATORS)[number];

export type ParamValue = number | boolean | string;

/**
 * The values of a scene's own settings, by name.
 *
 * @example
 * const world = await createWorld({ scene: "fountain", params: { gravity: 1.6, drag: 0 } });
 */
export type Params = Record<string, ParamValue>;

/** Declares one of a scene's own settings: a slider if it has a `range`, a menu if it has `choices`, or a checkbox. */
export interface Param<Value extends ParamValue = ParamValue> {
  readonly label: string;
  /** One line that explains the control to a beginner. The panel shows it. */
  readonly hint?: string;
  /** The default. */
  readonly value: Value;
  readonly range?: readonly [min: number, max: number, step: number];
  readonly choices?: readonly string[];
  /** If present, the param has an effect only with these smoothings. */
  readonly smoothings?: readonly Smoothing[];
  /** Whether it affects the initial conditions, so that changing it restarts the scene. */
  readonly restarts?: boolean;
}

/** The settings that can change while a world runs. */
export interface WorldSettings<P = Params> {
  smoothing: Smoothing;
  integrator: Integrator;
  params: Readonly<P>;
  /** The pointer's events, in order of time. */
  input: readonly InputEvent[];
}
