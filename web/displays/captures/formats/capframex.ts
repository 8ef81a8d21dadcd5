import { LIMITS } from "../../../util/limits.ts";
import { formatCount } from "../../../util/text/index.ts";
import type { Capture } from "../capture.ts";
import { createTooManyFramesError } from "../errors.ts";
import { requireJsonNumber, toFrameMs } from "../frame-times.ts";
import { MILLISECONDS } from "../units.ts";
import type { JsonPath } from "./json-values.ts";

/** Only this many first runs get a note if they are empty, so that a file cannot produce endless notes. */
const MAX_NOTED_RUNS = 100;

/** Collects `Runs[].CaptureData.MsBetweenPresents[]` and `Info.ProcessName` from CapFrameX's JSON. */
export class CapFrameXSession {
  /** The case of the keys varies, and JSONPath is case-sensitive, so `add` checks the names. */
  static readonly PATHS = ["$.*.*.*.*.*", "$.Info.*", "$.info.*"];
  readonly #frameMs: number[] = [];
  readonly #runsWithFrames = new Set<number>();
  #generatedFrames = 0;
  #process: string | undefined;

  add(value: unknown, path: JsonPath): void {
    if (typeof value === "string" && /^processname$/i.test(String(path[1]))) this.#process = value;
    const [runsKey, run, dataKey, seriesKey, frame] = path;
    const isFrameTime =
      /^msbetweenpresents$/i.test(String(seriesKey)) && /^runs capturedata$/i.test(`${runsKey} ${dataKey}`);
    if (!isFrameTime) return;
    const location = `Run ${Number(run) + 1}, frame ${Number(frame) + 1}`;
    const [ms] = toFrameMs([requireJsonNumber(value, location)], MILLISECONDS, () => location);
    this.#runsWithFrames.add(Number(run));
    // PresentMon, which CapFrameX runs, gives a generated frame no duration.
    if (ms === 0 && Number(frame) > 0) this.#generatedFrames++;
    else this.#frameMs.push(ms);
    if (this.#frameMs.length > LIMITS.captureFrames) throw createTooManyFramesError();
  }

  /** Returns undefined if the file was not from CapFrameX. */
  toCapture(): Capture | undefined {
    const runs = [...this.#runsWithFrames];
    if (runs.length === 0) return undefined;
    const notes: string[] = [];
    for (let run = 0; run < Math.min(runs[runs.length - 1], MAX_NOTED_RUNS); run++)
      if (!this.#runsWithFrames.has(run))
        notes.push(`Run ${run + 1} has no MsBetweenPresents, and was skipped.`);
    if (this.#generatedFrames > 0)
      notes.push(
        `Frame generation was on: ${formatCount(this.#generatedFrames, "generated frame")} had no duration, and did not count.`,
      );
    if (runs.length > 1) notes.push(`The capture's ${runs.length} runs were joined end to end.`);
    return { format: "capframex", process: this.#process, frameMs: this.#frameMs, notes };
  }
}
