import { LIMITS } from "../limits.ts";
import { checkFileSize, decodeText, InputError, printable, whole } from "../text/index.ts";
import type { Capture } from "./capture.ts";
import { readJson } from "./json.ts";
import { readList } from "./list.ts";
import { readLog } from "./logs.ts";

/** Reads any format in docs/captures.md. `process` is a name or PID, for a log of several applications. */
export function readCapture(bytes: Uint8Array, process?: string): Capture {
  checkFileSize(bytes.length, LIMITS.fileBytes);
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
