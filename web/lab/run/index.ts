export type { LaneView } from "./lane.ts";
export { isAfter, Log, type Moment } from "./log.ts";
export { Run, type RunSnapshot, type RunView } from "./run.ts";
