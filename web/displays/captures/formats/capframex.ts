import { LIMITS } from "../../../util/limits.ts";
import type { Capture } from "../capture.ts";
import { tooManyFrames } from "../column.ts";
import { numberIn, toFrameMs } from "../frames.ts";

/** Gathers `Runs[].CaptureData.MsBetweenPresents[]`, in any letter case. */
export class CapFrameXRuns {
  static readonly PATHS = ["$.*.*.*.*.*", "$.Info.*", "$.info.*"];
  readonly #frameMs: number[] = [];
  /** The runs that have frames. */
  readonly #runs = new Set<number>();
  #process: string | undefined;

  add(value: unknown, path: readonly (string | number | undefined)[]): void {
    const [top, run, part, list, frame] = path;
    if (typeof value === "string" && /^processname$/i.test(String(run))) this.#process = value;
    if (!/^msbetweenpresents$/i.test(String(list)) || !/^runs capturedata$/i.test(`${top} ${part}`)) return;
    const place = `Run ${Number(run) + 1}, frame ${Number(frame) + 1}`;
    this.#runs.add(Number(run));
    if (this.#frameMs.push(...toFrameMs([numberIn(value, place)], 1, () => place)) > LIMITS.captureFrames)
      throw tooManyFrames();
  }

  capture(): Capture | undefined {
    const runs = [...this.#runs];
    if (runs.length === 0) return undefined;
    const notes = Array.from({ length: Math.min(runs[runs.length - 1], 100) }, (_, run) => run)
      .filter((run) => !runs.includes(run))
      .map((run) => `Run ${run + 1} has no MsBetweenPresents and was skipped.`);
    if (runs.length > 1) notes.push(`Its ${runs.length} runs were joined end to end.`);
    return { format: "capframex", process: this.#process, frameMs: this.#frameMs, notes };
  }
}
