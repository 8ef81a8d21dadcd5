// The entry point of `timestep-lab/check`.
export type { Diagnosis } from "./diagnose/function/advice/index.ts";
export { type CheckReport, checkFrameRate } from "./diagnose/function/check.ts";
export type { CheckOptions } from "./diagnose/function/runs/setup.ts";
export type { Subject } from "./diagnose/function/subject.ts";
