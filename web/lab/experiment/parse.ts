import * as v from "valibot";
import { resolveOptions, TOOLS, WORLD_KEYS, type WorldOptions } from "../../sim/index.ts";
import { parseDisplay } from "../displays/index.ts";
import { LIMITS } from "../limits.ts";
import { sum } from "../statistics.ts";
import { InputError, messageOf, printable, whole } from "../text/index.ts";
import {
  COLOURINGS,
  type Experiment,
  LAYOUTS,
  type LaneSpec,
  pick,
  STEPPINGS,
  type Strategy,
  VERSION,
  type View,
} from "./experiment.ts";
import { between, check, keyed, oneOf } from "./schema.ts";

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
  stepping: oneOf(STEPPINGS),
  smoothing: worldOption<"smoothing">(),
  integrator: worldOption<"integrator">(),
  stepRate: between(LIMITS.leastRate, LIMITS.mostRate),
  maxDelta: limit(between(0.001, 600)),
  maxSteps: limit(v.pipe(between(1, 1_000_000), v.integer("a whole number"))),
  snap: flag,
  interpolate: flag,
};

const lane = v.pipe(
  v.unknown(),
  v.transform((value) =>
    typeof value === "string" || typeof value === "number" ? { display: String(value) } : value,
  ),
  keyed({
    display: v.pipe(v.string("text"), v.maxLength(1000, "at most 1,000 characters")),
    frameMs: v.pipe(
      v.array(between(0, LIMITS.longestFrameMs), "a list of frame times"),
      v.maxLength(LIMITS.captureFrames, `at most ${whole(LIMITS.captureFrames)} frames`),
    ),
    ...strategy,
  }),
);

const place = between(-1e6, 1e6);
const event = v.strictTuple(
  [between(0, 1e9), oneOf([...TOOLS, "none"]), place, place, place, place],
  "[time, tool, x, y, vx, vy]",
);

const schema = keyed({
  version: v.literal(VERSION, `${VERSION}`),
  scene: worldOption<"scene">(),
  bodies: worldOption<"bodies">(),
  seed: worldOption<"seed">(),
  backend: worldOption<"backend">(),
  threads: worldOption<"threads">(),
  params: worldOption<"params">(),
  ...strategy,
  seconds: between(0.001, LIMITS.seconds),
  timeScale: between(0, 100),
  tolerance: between(0, 100),
  displays: v.pipe(
    v.array(lane, "a list of displays"),
    v.minLength(1, "a list of at least one"),
    v.maxLength(LIMITS.lanes, `a list of at most ${LIMITS.lanes}`),
  ),
  input: v.pipe(
    v.array(event, "a list of events"),
    v.maxLength(LIMITS.inputEvents, `at most ${whole(LIMITS.inputEvents)} events`),
  ),
  view: keyed({
    layout: oneOf(LAYOUTS),
    colour: oneOf(COLOURINGS),
    trails: between(0, 10),
    ghost: flag,
    zoom: between(0.01, 1000),
    panX: place,
    panY: place,
    at: v.nullable(between(0, LIMITS.seconds)),
  }),
});

/** Stored experiments may lean on these, so they are fixed for as long as the version is 1. */
const DEFAULTS = {
  stepping: "fixed",
  stepRate: 60,
  maxDelta: 0.1,
  maxSteps: null,
  snap: true,
  interpolate: true,
  seconds: 10,
  timeScale: 1,
  tolerance: 0.01,
} as const;
const DEFAULT_VIEW: View = {
  layout: "side-by-side",
  colour: "lane",
  trails: 0,
  ghost: true,
  zoom: 1,
  panX: 0,
  panY: 0,
  at: null,
};

/** The options of a lane's world, checked. */
export function worldOptionsOf(
  experiment: WorldOptions,
  own: Partial<Strategy> = {},
): Required<WorldOptions> {
  try {
    return resolveOptions(pick({ ...experiment, ...own }, WORLD_KEYS));
  } catch (error) {
    throw new InputError(`${printable(messageOf(error))}.`);
  }
}

function withoutUndefined<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter((entry) => entry[1] !== undefined)) as T;
}

function checkedLane(given: Partial<LaneSpec>, world: WorldOptions): LaneSpec {
  const { display, frameMs } = given;
  if (display === undefined) throw new InputError('Each of displays needs a "display".');
  if (!frameMs) parseDisplay(display);
  else if (!(sum(frameMs) / frameMs.length >= 1000 / LIMITS.mostRate)) {
    throw new InputError(
      `A capture needs frames, and may average at most ${whole(LIMITS.mostRate)} a second.`,
    );
  }
  const spec = { ...withoutUndefined(given), display: printable(display) };
  worldOptionsOf(world, spec);
  return spec;
}

/** Checks an experiment from anywhere and fills in its defaults. Throws an `InputError` that names the cause. */
export function parseExperiment(data: unknown): Experiment {
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > VERSION) {
    throw new InputError(
      `This experiment is version ${version}, from a newer Timestep Lab. This one reads version ${VERSION}.`,
    );
  }
  const given = withoutUndefined(check(schema, data, "The experiment"));
  const world = worldOptionsOf(given);
  const displays = (given.displays ?? ["30", "60", "144"].map((display) => ({ display }))).map((spec) =>
    checkedLane(spec, world),
  );
  if (world.bodies * displays.length > LIMITS.bodies) {
    throw new InputError(
      `The lanes may hold ${whole(LIMITS.bodies)} bodies in all, not ${whole(world.bodies * displays.length)}.`,
    );
  }
  const input = given.input ?? [];
  const early = input.findIndex(([time], i) => i > 0 && time < input[i - 1][0]);
  if (early >= 0)
    throw new InputError(
      `input.${early} comes before the event ahead of it; input must be in order of time.`,
    );
  const view = { ...DEFAULT_VIEW, ...withoutUndefined(given.view ?? {}) };
  return { version: VERSION, ...world, ...DEFAULTS, ...given, params: world.params, displays, input, view };
}
