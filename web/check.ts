export { type CheckOptions, type CheckReport, checkFrameRate } from "./lab/check/check.ts";
export type { Diagnosis } from "./lab/check/diagnose.ts";
export type { Subject } from "./lab/check/subject.ts";
