export { instabilityOf } from "./damage.ts";
export { type EngineFindings, surveyEngines } from "./engine-survey.ts";
export type { LaneView } from "./lane.ts";
export { Log, TICKS_A_MS } from "./log.ts";
export { Run, type RunOptions, type RunSnapshot, type RunView } from "./run.ts";
