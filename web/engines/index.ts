// `timestep-lab/engines`: models of how game engines turn frame timestamps into updates.
export { ENGINE_NAMES, ENGINES, type Engine, type EngineName } from "./catalogue.ts";
export { type EngineLoop, engineLoop } from "./engine-loop.ts";
