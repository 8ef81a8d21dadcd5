import { whole } from "../format.ts";
import { InputError, printable } from "../input-error.ts";
import { LIMITS } from "../limits.ts";
import { decodeText } from "./decode.ts";
import { readJson } from "./json.ts";
import { readList } from "./list.ts";
import { readLog } from "./logs.ts";

/** The frames of one application, from a frame-time log. */
export interface Capture {
  format: string;
  process?: string;
  frameMs: number[];
  /** Every choice that was made in reading it. */
  notes: string[];
}

export interface CaptureSummary extends Omit<Capture, "frameMs"> {
  frames: number;
  seconds: number;
  fps: number;
  /** Frame times, by nearest rank. */
  percentilesMs: { p50: number; p95: number; p99: number; p999: number; max: number };
  /** Frames more than twice as long as the median. */
  hitches: number;
  worstHitches: { atSecond: number; ms: number }[];
}

export function checkFileSize(bytes: number, limit: number = LIMITS.fileBytes): void {
  if (bytes > limit)
    throw new InputError(`It is ${whole(bytes / 2 ** 20)} MB, and the limit is ${limit / 2 ** 20} MB.`);
}

/** Reads any format in docs/captures.md. `process` is a name or PID, for a log of several applications. */
export function readCapture(bytes: Uint8Array, process?: string): Capture {
  checkFileSize(bytes.length);
  const text = decodeText(bytes);
  const capture = /^\s*(\{\s*["}]|\[\s*([-\d"{[\]]|null|NaN|Infinity))/.test(text)
    ? readJson(text)
    : (readLog(text, process) ?? readList(text));
  const frames = capture.frameMs.length;
  if (frames === 0) throw new InputError("It holds no frames.");
  if (frames > LIMITS.captureFrames) {
    throw new InputError(`It has ${whole(frames)} frames, and the limit is ${whole(LIMITS.captureFrames)}.`);
  }
  if (capture.frameMs.reduce((sum, ms) => sum + ms, 0) / frames < 1000 / LIMITS.mostRate) {
    throw new InputError(
      `Its frames average more than ${whole(LIMITS.mostRate)} a second, which is the limit. Is the unit right?`,
    );
  }
  if (process !== undefined && capture.process === undefined)
    capture.notes.push("It names no processes, so none was chosen.");
  return {
    ...capture,
    process: capture.process && printable(capture.process),
    notes: capture.notes.map(printable),
  };
}

export function summarise({ frameMs, ...about }: Capture): CaptureSummary {
  const sorted = Float64Array.from(frameMs).sort();
  const rank = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1];
  const percentilesMs = { p50: rank(0.5), p95: rank(0.95), p99: rank(0.99), p999: rank(0.999), max: rank(1) };
  const hitches: CaptureSummary["worstHitches"] = [];
  let elapsedMs = 0;
  for (const ms of frameMs) {
    if (ms > 2 * percentilesMs.p50) hitches.push({ atSecond: Number((elapsedMs / 1000).toFixed(6)), ms });
    elapsedMs += ms;
  }
  const seconds = Number((elapsedMs / 1000).toFixed(9));
  return {
    ...about,
    frames: frameMs.length,
    seconds,
    fps: frameMs.length / seconds,
    percentilesMs,
    hitches: hitches.length,
    worstHitches: hitches.sort((a, b) => b.ms - a.ms).slice(0, 5),
  };
}
