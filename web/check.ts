// The entry point of `timestep-lab/check`.
import { checkSetup } from "./diagnose/function/check.ts";
import type { CheckOptions } from "./diagnose/function/options.ts";
import { createSetup } from "./diagnose/function/runs/create-setup.ts";
import { withFakeGlobals } from "./diagnose/function/runs/fake-globals.ts";
import type { Subject } from "./diagnose/function/subject.ts";
import type { CheckReport } from "./diagnose/report/check-report.ts";

export type { SourceLine } from "./diagnose/core/cause.ts";
export type { Diagnosis } from "./diagnose/report/check-report.ts";
export type { CheckOptions, CheckReport, Subject };

/**
 * Runs an update function at several frame rates, and compares its state throughout the run. If the runs
 * diverge, it finds the cause and suggests a fix. It is synchronous, and gives the same report on any machine.
 *
 * It throws a `RangeError` if an option is invalid, or if the subject's own code throws.
 *
 * @example
 * const report = checkFrameRate({
 *   init: () => ({ x: 0 }),
 *   update(camera, dt) {
 *     camera.x += (100 - camera.x) * 0.1;
 *   },
 * });
 * report.verdict; // "dependent"
 * report.diagnosis.code; // "camera.x = smooth(camera.x, 100, 0.11, dt);"
 */
export function checkFrameRate<State, Event = unknown>(
  subject: Subject<State, Event>,
  options: CheckOptions<Event> = {},
): CheckReport {
  return withFakeGlobals(() => checkSetup(createSetup(subject as Subject, options)));
}
