// The type and range of each key of a stored experiment. parse.ts checks that the keys agree with one another.
import * as v from "valibot";
import { displayNameSchema, frameTimesSchema, listOfDisplays } from "../../displays/schemas.ts";
import { ENGINE_NAMES } from "../../engines/index.ts";
import { ALL_TOOLS, type WorldOptions } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import {
  describePath,
  integerBetween,
  listOf,
  numberBetween,
  objectWith,
  oneOf,
  validate,
} from "../../util/schema.ts";
import { COLOURINGS, LAYOUTS, STEPPINGS, VERSION } from "./experiment.ts";

export const MAX_COORDINATE = 1e6;
/** The shortest run, in seconds. */
export const MIN_SECONDS = 0.001;

const flag = v.boolean("true or false");

/** A limit that `null` turns off. Code may pass Infinity, as it would to `Clock`. */
const optionalLimit = <Schema extends v.GenericSchema<number>>(schema: Schema) =>
  v.pipe(
    v.unknown(),
    v.transform((value) => (value === Infinity ? null : value)),
    v.nullable(schema),
  );

/** Accepts anything, since `resolveOptions` validates a world's options against the scene. */
const worldOption = <Key extends keyof WorldOptions>() => v.custom<Required<WorldOptions>[Key]>(() => true);

const strategy = {
  engine: v.nullable(oneOf(ENGINE_NAMES)),
  stepping: oneOf(STEPPINGS),
  smoothing: worldOption<"smoothing">(),
  integrator: worldOption<"integrator">(),
  stepRate: numberBetween(LIMITS.minRate, LIMITS.maxRate),
  maxDelta: optionalLimit(numberBetween(0.001, LIMITS.maxFrameMs / 1000)),
  maxSteps: optionalLimit(integerBetween(1, 1_000_000)),
  snap: flag,
  interpolate: flag,
};

const timeScale = numberBetween(0, 100);
const wallClockMs = numberBetween(0, 1000 * LIMITS.seconds);
const count = integerBetween(0, Number.MAX_SAFE_INTEGER);
const moment = { ms: wallClockMs, progress: count };
const recordedChange = objectWith({
  ...strategy,
  timeScale,
  source: worldOption<"source">(),
  params: worldOption<"params">(),
  displays: listOfDisplays(objectWith({ display: displayNameSchema, capture: count, ...strategy })),
});
const recording = objectWith({
  endMs: wallClockMs,
  at: v.nullable(objectWith(moment)),
  screenMs: listOf(numberBetween(0.1, 1000 * LIMITS.seconds), LIMITS.captureFrames, "frame times"),
  events: listOf(
    objectWith({ ...moment, hitchMs: numberBetween(0, LIMITS.maxFrameMs), change: recordedChange }),
    LIMITS.inputEvents,
    "events",
  ),
  captures: listOf(frameTimesSchema, 1000, "captures"),
  timeScale: v.nullable(timeScale),
});

const coordinate = numberBetween(-MAX_COORDINATE, MAX_COORDINATE);
const inputEvent = v.strictTuple(
  [numberBetween(0, 1e9), oneOf([...ALL_TOOLS, "none"]), coordinate, coordinate, coordinate, coordinate],
  "[time, tool, x, y, vx, vy]",
);

const experimentSchema = objectWith({
  version: v.picklist([1, VERSION], `1 or ${VERSION}`),
  scene: worldOption<"scene">(),
  source: worldOption<"source">(),
  bodies: worldOption<"bodies">(),
  seed: worldOption<"seed">(),
  backend: worldOption<"backend">(),
  threads: worldOption<"threads">(),
  params: worldOption<"params">(),
  ...strategy,
  seconds: numberBetween(MIN_SECONDS, LIMITS.seconds),
  timeScale,
  tolerance: numberBetween(0, 100),
  displays: listOfDisplays(
    objectWith({ display: displayNameSchema, frameMs: frameTimesSchema, ...strategy }),
  ),
  input: listOf(inputEvent, LIMITS.inputEvents, "input events"),
  recording,
  view: objectWith({
    layout: oneOf(LAYOUTS),
    colour: oneOf(COLOURINGS),
    trails: numberBetween(0, 10),
    ghost: flag,
    points: flag,
    zoom: numberBetween(0.01, 1000),
    panX: coordinate,
    panY: coordinate,
    at: v.nullable(numberBetween(0, LIMITS.seconds)),
  }),
});

/** What an error calls one item of each list. */
const ITEM_NAMES = {
  displays: "lane",
  input: "input event",
  events: "event",
  frameMs: "frame",
  screenMs: "frame",
};

/** Checks each key by itself. `name` is what an error calls the data as a whole. */
export function validateExperiment(data: unknown, name: string): v.InferOutput<typeof experimentSchema> {
  return validate(experimentSchema, data, name, (path) => describePath(path, ITEM_NAMES));
}
