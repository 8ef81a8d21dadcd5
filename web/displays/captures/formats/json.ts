// The JSON formats: a list of frame times, a Chrome trace and a CapFrameX session.
import { LIMITS } from "../../../util/limits.ts";
import { InputError } from "../../../util/text/index.ts";
import type { Capture } from "../capture.ts";
import { findDurationKeys, toKey } from "../column-names.ts";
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

/** @param name The key that the numbers have, which may name their unit. */
async function readNumbers(file: TextStream, patterns: string[], name = ""): Promise<Capture> {
  const values: number[] = [];
  const locate = (index: number): string => `Item ${index + 1}`;
  await forEachJsonValue(file, patterns, (value) => {
    values.push(requireJsonNumber(value, locate(values.length)));
    // This allows one value more than the limit, since n + 1 timestamps give n frames.
    if (values.length > LIMITS.captureFrames + 1) throw createTooManyFramesError();
  });
  return inferCapture(values, name, locate);
}

/** In a home-made file: the key of a list of frame times, or of one in each of a list of objects. */
function findOwnKey(head: string): { name: string; patterns: string[] } | undefined {
  if (/"(Runs|traceEvents|ph)"\s*:/.test(head)) return undefined;
  const listNames = Array.from(head.matchAll(/"([\w ]+)"\s*:\s*\[\s*[-\d]/g), ([, name]) => name);
  const itemNames = Array.from(
    (/\[\s*\{[^{}]*/.exec(head)?.[0] ?? "").matchAll(/"([\w ]+)"\s*:\s*[-\d]/g),
    ([, name]) => name,
  );
  for (const names of [listNames, itemNames]) {
    const [key] = findDurationKeys(names.map(toKey));
    const name = names.find((each) => toKey(each) === key);
    const path = names === listNames ? `${name}.*` : `*.${name}`;
    if (name) return { name, patterns: [`$.${path}`, `$.*.${path}`] };
  }
  return undefined;
}

export async function readJson(file: TextStream, process: string | undefined): Promise<Capture> {
  const isArray = /^\s*\[/.test(file.head);
  const isArrayOfNumbers = /^\s*\[\s*[^\s{]/.test(file.head);
  if (isArrayOfNumbers) return readNumbers(file, ["$.*"]);
  const own = findOwnKey(file.head);
  if (own) return readNumbers(file, own.patterns, own.name);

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
    "This JSON file has no frame times. Use an array of numbers, alone or under a key such as frameTimes, a Chrome trace, or a CapFrameX capture with Runs.",
  );
}
