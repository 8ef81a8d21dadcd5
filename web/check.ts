export type { Diagnosis } from "./lab/check/advice/index.ts";
export { type CheckReport, checkFrameRate } from "./lab/check/check.ts";
export type { CheckOptions } from "./lab/check/runs/setup.ts";
export type { Subject } from "./lab/check/subject.ts";
