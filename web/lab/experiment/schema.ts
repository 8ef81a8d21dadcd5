// The shape of a stored experiment. How its parts must agree is for parse.ts.
import * as v from "valibot";
import { ENGINE_NAMES } from "../../engines/index.ts";
import { ALL_TOOLS, type WorldOptions } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { listOf, numberBetween, objectWith, oneOf } from "../../util/schema.ts";
import { COLOURINGS, LAYOUTS, STEPPINGS, VERSION } from "./experiment.ts";

const flag = v.boolean("true or false");
const limit = <T extends v.GenericSchema<number>>(schema: T) =>
  v.pipe(
    v.unknown(),
    v.transform((value) => (value === Infinity ? null : value)),
    v.nullable(schema),
  );

/** `resolveOptions` is the one judge of these. */
const worldOption = <Key extends keyof WorldOptions>() => v.custom<Required<WorldOptions>[Key]>(() => true);

const strategy = {
  engine: v.nullable(oneOf(ENGINE_NAMES)),
  stepping: oneOf(STEPPINGS),
  smoothing: worldOption<"smoothing">(),
  integrator: worldOption<"integrator">(),
  stepRate: numberBetween(LIMITS.minRate, LIMITS.maxRate),
  maxDelta: limit(numberBetween(0.001, 600)),
  maxSteps: limit(v.pipe(numberBetween(1, 1_000_000), v.integer("a whole number"))),
  snap: flag,
  interpolate: flag,
};

const name = v.pipe(v.string("text"), v.maxLength(1000, "at most 1,000 characters"));
const frames = listOf(numberBetween(0, LIMITS.maxFrameMs), LIMITS.captureFrames, "frame times");
const lanesOf = <T extends v.GenericSchema>(lane: T) =>
  v.pipe(listOf(lane, LIMITS.lanes, "displays"), v.minLength(1, "a list of at least one"));

const lane = v.pipe(
  v.unknown(),
  v.transform((value) =>
    typeof value === "string" || typeof value === "number" ? { display: String(value) } : value,
  ),
  objectWith({ display: name, frameMs: frames, ...strategy }),
);

const timeScale = numberBetween(0, 100);
const wallMs = numberBetween(0, 1000 * LIMITS.seconds);
const count = v.pipe(numberBetween(0, Number.MAX_SAFE_INTEGER), v.integer("a whole number"));
const moment = { ms: wallMs, progress: count };
const change = objectWith({
  ...strategy,
  timeScale,
  source: worldOption<"source">(),
  params: worldOption<"params">(),
  displays: lanesOf(objectWith({ display: name, capture: count, ...strategy })),
});
const recording = objectWith({
  endMs: wallMs,
  at: v.nullable(objectWith(moment)),
  screenMs: listOf(numberBetween(0.1, 1000 * LIMITS.seconds), LIMITS.captureFrames, "frame times"),
  events: listOf(
    objectWith({ ...moment, hitchMs: numberBetween(0, LIMITS.maxFrameMs), change }),
    LIMITS.inputEvents,
    "events",
  ),
  captures: listOf(frames, 1000, "captures"),
  timeScale: v.nullable(timeScale),
});

const place = numberBetween(-1e6, 1e6);
const event = v.strictTuple(
  [numberBetween(0, 1e9), oneOf([...ALL_TOOLS, "none"]), place, place, place, place],
  "[time, tool, x, y, vx, vy]",
);

export const experimentSchema = objectWith({
  version: v.picklist([1, VERSION], `1 or ${VERSION}`),
  scene: worldOption<"scene">(),
  source: worldOption<"source">(),
  bodies: worldOption<"bodies">(),
  seed: worldOption<"seed">(),
  backend: worldOption<"backend">(),
  threads: worldOption<"threads">(),
  params: worldOption<"params">(),
  ...strategy,
  seconds: numberBetween(0.001, LIMITS.seconds),
  timeScale,
  tolerance: numberBetween(0, 100),
  displays: lanesOf(lane),
  input: listOf(event, LIMITS.inputEvents, "events"),
  recording,
  view: objectWith({
    layout: oneOf(LAYOUTS),
    colour: oneOf(COLOURINGS),
    trails: numberBetween(0, 10),
    ghost: flag,
    points: flag,
    zoom: numberBetween(0.01, 1000),
    panX: place,
    panY: place,
    at: v.nullable(numberBetween(0, LIMITS.seconds)),
  }),
});
