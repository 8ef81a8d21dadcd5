// The package's main entry point: worlds of bodies to step yourself, and the stress test.
export type { Verdict } from "./lab/comparison/index.ts";
export type { ExperimentInput as Experiment, LaneSpec } from "./lab/experiment/index.ts";
export type { Dependency } from "./lab/report/index.ts";
export { type LaneReport, type StressOptions, type StressReport, stress } from "./lab/stress/index.ts";
export {
  type Backend,
  type BodyState,
  type BodyView,
  createWorld,
  type Integrator,
  type Params,
  type SceneName,
  type Smoothing,
  type Tool,
  type World,
  type WorldOptions,
} from "./sim/index.ts";
