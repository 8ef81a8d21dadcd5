export type { Verdict } from "./lab/comparison.ts";
export type { ExperimentInput as Experiment, LaneSpec } from "./lab/experiment.ts";
export { type LaneReport, type StressOptions, type StressReport, stress } from "./lab/stress.ts";
export type { Backend, WorldOptions } from "./sim/options.ts";
export type { Integrator, Params, Smoothing } from "./sim/scene.ts";
export type { SceneName } from "./sim/scenes/index.ts";
export { type BodyState, createWorld, type World } from "./sim/world.ts";
