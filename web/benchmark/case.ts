import type { Integrator, SceneName } from "../sim/index.ts";

/** The length of every timed step, in seconds. */
export const DT = 1 / 60;

/** One workload that every contender is timed on. It becomes one row of the result table. */
export interface BenchmarkCase {
  scene: SceneName;
  /** The JavaScript of a `custom` scene. */
  source?: string;
  /** The text of the user's own module, which takes one step of that scene. */
  against?: string;
  bodies: number;
  /** Absent for a scene that has no choice of integrator. */
  integrator?: Integrator;
  /** If true, each step also saves the previous positions, interpolates, and packs every body for drawing. */
  frame?: boolean;
}
