// From a log's numbers to frame times. These work in place, since a list can be millions long.

import { LIMITS } from "../../util/limits.ts";
import { median } from "../../util/statistics.ts";
import { formatNumber, InputError, quote } from "../../util/text/index.ts";
import type { Capture } from "./capture.ts";
import { unitIn } from "./units.ts";

export type PlaceOf = (index: number) => string;

/** Guesses and checks look at this many rows. */
export const SAMPLE = 2000;

export function toFrameMs(values: number[], unit: number, placeOf: PlaceOf): number[] {
  for (let index = 0; index < values.length; index++) {
    values[index] *= unit;
    if (!(values[index] >= 0 && values[index] <= LIMITS.maxFrameMs))
      throw new InputError(
        `${placeOf(index)}: a frame of ${values[index]} ms is not between 0 and ${LIMITS.maxFrameMs / 1000} s.`,
      );
  }
  return values;
}

export function toDifferences(times: number[]): number[] {
  for (let index = 1; index < times.length; index++)
    times[index - 1] = Number((times[index] - times[index - 1]).toPrecision(12));
  times.pop();
  return times;
}

export function timestampsToFrameMs(times: number[], unit: number, placeOf: PlaceOf): number[] {
  return toFrameMs(toDifferences(times), unit, (index) => placeOf(index + 1));
}

/** A row for each frame adds up to the time that passed. Rows written on a timer add up to less, or to more. */
export function refuseSamples(coveredMs: number, spanMs: number, advice: string): never {
  throw new InputError(
    `It is a sampled log: its frame times add up to ${formatNumber(coveredMs / 1000)} s, where ${formatNumber(spanMs / 1000)} s passed, so its rows are samples and not frames. ${advice}`,
  );
}

/** The heading decides where it can. Otherwise timestamps are what climbs, give or take a slip. */
function areTimestamps(values: readonly number[], heading: string): boolean {
  if (/stamp|elapsed/i.test(heading)) return true;
  if (/frame|delta|duration|\bdt/i.test(heading)) return false;
  const steps = toDifferences(values.slice(0, SAMPLE));
  const [ups, downs] = [steps.filter((step) => step > 0).length, steps.filter((step) => step < 0).length];
  return ups >= (/time/i.test(heading) ? 2 : 7) && downs <= ups / 20;
}

/** Frames from bare numbers. What the heading does not say is worked out from the numbers, and noted. */
export function framesFrom(values: number[], heading: string, placeOf: PlaceOf): Capture {
  const notes: string[] = [];
  const cumulative = areTimestamps(values, heading);
  if (cumulative) notes.push("The numbers were read as timestamps, not frame times.");
  const lengths = cumulative ? toDifferences(values) : values;

  let unit = unitIn(heading);
  if (unit === undefined) {
    const typical = median(lengths.slice(0, 100 * SAMPLE));
    const tooFast = typical > 0 && typical < 1000 / LIMITS.maxRate;
    const [guess, name] = tooFast
      ? [1000, "seconds"]
      : typical > 1e6
        ? [1e-6, "nanoseconds"]
        : typical > 2000
          ? [1e-3, "microseconds"]
          : [1, "milliseconds"];
    unit = guess;
    notes.push(`No heading names a unit, so the numbers were read as ${name}.`);
  }
  return {
    format: "list",
    frameMs: toFrameMs(lengths, unit, (index) => placeOf(cumulative ? index + 1 : index)),
    notes,
  };
}

export function numberIn(value: unknown, place: string): number {
  if (typeof value === "number") return value;
  throw new InputError(`${place}: ${quote(JSON.stringify(value))} is not a number.`);
}
