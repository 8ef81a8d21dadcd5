import { JSONParser } from "@streamparser/json";
import { LIMITS } from "../../../util/limits.ts";
import { getMessage, InputError, toPrintable } from "../../../util/text/index.ts";
import type { Capture } from "../capture.ts";
import { tooManyFrames } from "../column.ts";
import { framesFrom, numberIn } from "../frames.ts";
import type { Source } from "../source.ts";
import { CapFrameXRuns } from "./capframex.ts";
import { ChromeTrace } from "./chrome.ts";

type Visit = (value: unknown, path: readonly (string | number | undefined)[]) => void;

/** Visits the values at some paths, and keeps none: a trace can be hundreds of megabytes. */
async function eachValue(source: Source, paths: string[], visit: Visit): Promise<void> {
  const parser = new JSONParser({ paths, keepStack: false });
  parser.onValue = ({ value, key, stack }) =>
    visit(value, [...stack.slice(1).map((outer) => outer.key), key]);
  try {
    for await (const piece of source.pieces()) parser.write(piece);
    if (!parser.isEnded) parser.end();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `It is not valid JSON, and may be cut short: ${toPrintable(getMessage(error)).slice(0, 160)}`,
    );
  }
}

async function readArray(source: Source): Promise<Capture> {
  const values: number[] = [];
  const placeOf = (index: number): string => `Item ${index + 1}`;
  await eachValue(source, ["$.*"], (value) => {
    if (values.push(numberIn(value, placeOf(values.length))) > LIMITS.captureFrames + 1)
      throw tooManyFrames();
  });
  return framesFrom(values, "", placeOf);
}

/** A bare array of frame times, a Chrome trace or a CapFrameX session. */
export async function readJson(source: Source, process: string | undefined): Promise<Capture> {
  if (/^\s*\[\s*[^\s{]/.test(source.head)) return readArray(source);
  const [trace, session] = [new ChromeTrace(), new CapFrameXRuns()];
  const paths = /^\s*\[/.test(source.head) ? ["$.*"] : ["$.traceEvents.*", ...CapFrameXRuns.PATHS];
  await eachValue(source, paths, (value, path) => {
    if (path.length === 1 || (path.length === 2 && path[0] === "traceEvents")) trace.add(value);
    else session.add(value, path);
  });
  const capture = trace.capture(process) ?? session.capture();
  if (capture) return capture;
  throw new InputError(
    "It is JSON, but not an array of frame times, a Chrome trace or a CapFrameX capture with Runs.",
  );
}
