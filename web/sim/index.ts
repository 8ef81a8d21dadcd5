export { type BodyState, createWorld, simulate, type World } from "./create-world.ts";
export { countWhile, noise, saltOf } from "./maths/index.ts";
export { MOST_THREADS, resolveOptions, sceneOf, WORLD_KEYS, type WorldOptions } from "./options.ts";
export {
  Attract,
  BACKENDS,
  type Backend,
  browserThread,
  Ease,
  Emit,
  Flight,
  Flush,
  type Kernel,
  parentPort,
  type Range,
  Shape,
  Staged,
  SumPulls,
  startThread,
  type Thread,
} from "./runtime/index.ts";
export { DEFAULT_SCENE, SCENE_NAMES, SCENES, type SceneName } from "./scenes/index.ts";
export {
  type Box,
  eventAt,
  type Guide,
  INTEGRATORS,
  type InputEvent,
  type Integrator,
  type Params,
  type ParamValue,
  type Positions,
  SAME_TIME,
  type Scene,
  type Settings,
  Simulation,
  SMOOTHINGS,
  type Smoothing,
  type Snapshot,
  snapshotBytes,
  TOOLS,
  type Tool,
  type WorldView,
} from "./world/index.ts";
