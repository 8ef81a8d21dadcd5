export { type EngineResult, surveyEngines } from "./engine-survey.ts";
export { explainInstability } from "./instability.ts";
export type { LaneView } from "./lane.ts";
export { Log, roundUpToTick, TICKS_PER_MS } from "./log.ts";
export { FRAME_COLUMNS } from "./pacer.ts";
export { Run, type RunOptions, type RunSnapshot, type RunView } from "./run.ts";
