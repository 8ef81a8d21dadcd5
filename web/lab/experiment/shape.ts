// The shape of a stored experiment. How its parts must agree is for parse.ts.
import * as v from "valibot";
import { ENGINE_NAMES } from "../../engines/index.ts";
import { ALL_TOOLS, type WorldOptions } from "../../sim/index.ts";
import { LIMITS } from "../limits.ts";
import { between, keyed, listOf, oneOf } from "../schema.ts";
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
  stepRate: between(LIMITS.leastRate, LIMITS.mostRate),
  maxDelta: limit(between(0.001, 600)),
  maxSteps: limit(v.pipe(between(1, 1_000_000), v.integer("a whole number"))),
  snap: flag,
  interpolate: flag,
};

const name = v.pipe(v.string("text"), v.maxLength(1000, "at most 1,000 characters"));
const frames = listOf(between(0, LIMITS.longestFrameMs), LIMITS.captureFrames, "frame times");
const lanesOf = <T extends v.GenericSchema>(lane: T) =>
  v.pipe(listOf(lane, LIMITS.lanes, "displays"), v.minLength(1, "a list of at least one"));

const lane = v.pipe(
  v.unknown(),
  v.transform((value) =>
    typeof value === "string" || typeof value === "number" ? { display: String(value) } : value,
  ),
  keyed({ display: name, frameMs: frames, ...strategy }),
);

const timeScale = between(0, 100);
const wallMs = between(0, 1000 * LIMITS.seconds);
const count = v.pipe(between(0, Number.MAX_SAFE_INTEGER), v.integer("a whole number"));
const moment = { ms: wallMs, progress: count };
const change = keyed({
  ...strategy,
  timeScale,
  source: worldOption<"source">(),
  params: worldOption<"params">(),
  displays: lanesOf(keyed({ display: name, capture: count, ...strategy })),
});
const recording = keyed({
  endMs: wallMs,
  at: v.nullable(keyed(moment)),
  screenMs: listOf(between(0.1, 1000 * LIMITS.seconds), LIMITS.captureFrames, "frame times"),
  events: listOf(
    keyed({ ...moment, hitchMs: between(0, LIMITS.longestFrameMs), change }),
    LIMITS.inputEvents,
    "events",
  ),
  captures: listOf(frames, 1000, "captures"),
  timeScale: v.nullable(timeScale),
});

const place = between(-1e6, 1e6);
const event = v.strictTuple(
  [between(0, 1e9), oneOf([...ALL_TOOLS, "none"]), place, place, place, place],
  "[time, tool, x, y, vx, vy]",
);

export const experimentShape = keyed({
  version: v.picklist([1, VERSION], `1 or ${VERSION}`),
  scene: worldOption<"scene">(),
  source: worldOption<"source">(),
  bodies: worldOption<"bodies">(),
  seed: worldOption<"seed">(),
  backend: worldOption<"backend">(),
  threads: worldOption<"threads">(),
  params: worldOption<"params">(),
  ...strategy,
  seconds: between(0.001, LIMITS.seconds),
  timeScale,
  tolerance: between(0, 100),
  displays: lanesOf(lane),
  input: listOf(event, LIMITS.inputEvents, "events"),
  recording,
  view: keyed({
    layout: oneOf(LAYOUTS),
    colour: oneOf(COLOURINGS),
    trails: between(0, 10),
    ghost: flag,
    points: flag,
    zoom: between(0.01, 1000),
    panX: place,
    panY: place,
    at: v.nullable(between(0, LIMITS.seconds)),
  }),
});
