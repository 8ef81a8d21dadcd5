// The schemas of a stored display. They are not in index.ts, so that the package's types never refer to valibot.
import * as v from "valibot";
import { LIMITS } from "../util/limits.ts";
import { listOf, numberBetween, textUpTo } from "../util/schema.ts";

const MAX_NAME_LENGTH = 1000;

export const displayNameSchema = textUpTo(MAX_NAME_LENGTH);
export const frameTimesSchema = listOf(
  numberBetween(0, LIMITS.maxFrameMs),
  LIMITS.captureFrames,
  "frame times",
);

/** A list of displays. Each may be written as just its text or its rate, in place of an object. */
export function listOfDisplays<Item extends v.GenericSchema>(
  item: Item,
): v.GenericSchema<unknown, v.InferOutput<Item>[]> {
  const expanded = v.pipe(
    v.unknown(),
    v.transform((value) =>
      typeof value === "string" || typeof value === "number" ? { display: String(value) } : value,
    ),
    item,
  );
  return v.pipe(
    listOf(expanded, LIMITS.lanes, "displays"),
    v.check((displays) => displays.length > 0, "must have at least one display"),
  );
}
