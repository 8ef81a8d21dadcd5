// The three JSON formats: an array of numbers, a Chrome trace and a CapFrameX session.
import { LIMITS } from "../../../util/limits.ts";
import { InputError } from "../../../util/text/index.ts";
import type { Capture } from "../capture.ts";
import { createTooManyFramesError } from "../errors.ts";
import { inferCapture, requireJsonNumber } from "../frame-times.ts";
import type { TextStream } from "../text-stream.ts";
import { CapFrameXSession } from "./capframex.ts";
import { ChromeTrace } from "./chrome.ts";
import { forEachJsonValue } from "./json-values.ts";

/** It looks past the opening bracket, since a text log may start with a title such as "[Benchmark]". */
export function looksLikeJson(head: string): boolean {
  return /^\s*(\{\s*["}]|\[\s*([-\d"{[\]]|null|NaN|Infinity))/.test(head);
}

async function readNumberArray(file: TextStream): Promise<Capture> {
  const values: number[] = [];
  const locate = (index: number): string => `Item ${index + 1}`;
  await forEachJsonValue(file, ["$.*"], (value) => {
    values.push(requireJsonNumber(value, locate(values.length)));
    // This allows one value more than the limit, since n + 1 timestamps give n frames.
    if (values.length > LIMITS.captureFrames + 1) throw createTooManyFramesError();
  });
  return inferCapture(values, "", locate);
}

export async function readJson(file: TextStream, process: string | undefined): Promise<Capture> {
  const isArray = /^\s*\[/.test(file.head);
  const isArrayOfNumbers = /^\s*\[\s*[^\s{]/.test(file.head);
  if (isArrayOfNumbers) return readNumberArray(file);

  // The file can be read only once, so both readers collect what they recognise.
  const trace = new ChromeTrace();
  const session = new CapFrameXSession();
  const patterns = isArray ? ["$.*"] : ["$.traceEvents.*", ...CapFrameXSession.PATHS];
  await forEachJsonValue(file, patterns, (value, path) => {
    const isTraceEvent = path.length === 1 || (path.length === 2 && path[0] === "traceEvents");
    if (isTraceEvent) trace.add(value);
    else session.add(value, path);
  });
  const capture = trace.toCapture(process) ?? session.toCapture();
  if (capture) return capture;
  throw new InputError(
    "This JSON file has no frame times. Use an array of numbers, a Chrome trace, or a CapFrameX capture with Runs.",
  );
}
