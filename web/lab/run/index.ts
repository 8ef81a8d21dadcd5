export type { TracePoint } from "./body-trace.ts";
export { type EngineResult, surveyEngines } from "./engine-survey.ts";
export { explainInstability } from "./instability.ts";
export type { LaneView } from "./lane.ts";
export { Log, roundUpToTick, TICKS_PER_MS } from "./log.ts";
export type { Timing } from "./loop-rule.ts";
export { FRAME_COLUMNS } from "./pacer.ts";
export { Run, type RunOptions, type RunSnapshot, type RunView } from "./run.ts";
