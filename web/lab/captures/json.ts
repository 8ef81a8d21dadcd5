import { InputError, parseJson, quoted } from "../text/index.ts";
import type { Capture } from "./capture.ts";
import { framesFrom } from "./list.ts";
import { checkFrameTimes } from "./numbers.ts";

function field(value: unknown, name: string): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  return Object.entries(value).find(([key]) => key.toLowerCase() === name)?.[1];
}

function numbersIn(items: unknown[], placeOf: (index: number) => string): number[] {
  const index = items.findIndex((item) => typeof item !== "number");
  if (index >= 0)
    throw new InputError(`${placeOf(index)}: ${quoted(JSON.stringify(items[index]))} is not a number.`);
  return items as number[];
}

/** A bare array of frame times, or a CapFrameX session. */
export function readJson(text: string): Capture {
  const data = parseJson(text);
  if (Array.isArray(data)) {
    const placeOf = (index: number): string => `Item ${index + 1}`;
    return framesFrom(numbersIn(data, placeOf), "", placeOf);
  }
  const runs = field(data, "runs");
  if (!Array.isArray(runs))
    throw new InputError(
      "It is JSON, but neither an array of frame times nor a CapFrameX capture with Runs.",
    );

  const notes: string[] = [];
  const lists = runs.flatMap((run, number) => {
    const items = field(field(run, "capturedata"), "msbetweenpresents");
    const placeOf = (index: number): string => `Run ${number + 1}, frame ${index + 1}`;
    if (Array.isArray(items)) return [checkFrameTimes(numbersIn(items, placeOf), placeOf)];
    notes.push(`Run ${number + 1} has no MsBetweenPresents and was skipped.`);
    return [];
  });
  if (lists.length > 1) notes.push(`Its ${lists.length} runs were joined end to end.`);
  const process = field(field(data, "info"), "processname");
  return {
    format: "capframex",
    process: typeof process === "string" ? process : undefined,
    frameMs: lists.flat(),
    notes,
  };
}
