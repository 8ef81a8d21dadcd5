import * as v from "valibot";
import { type InputEvent, TOOLS } from "../sim/input.ts";
import { BACKENDS, resolveOptions, type WorldOptions } from "../sim/options.ts";
import { INTEGRATORS, type Integrator, SMOOTHINGS, type Smoothing } from "../sim/scene.ts";
import { SCENE_NAMES } from "../sim/scenes/index.ts";
import type { Stepping } from "../time/index.ts";
import { describeDisplay, parseDisplay } from "./display-spec.ts";
import { listed, whole } from "./format.ts";
import { InputError, messageOf, printable } from "./input-error.ts";
import { LIMITS } from "./limits.ts";
import { between, check, keyed, oneOf } from "./schema.ts";

export const VERSION = 1;
export const STEPPINGS = ["per-frame", "variable", "fixed"] as const;
export const LAYOUTS = ["side-by-side", "overlaid"] as const;
export const COLOURINGS = ["lane", "speed", "error"] as const;

/** How a lane turns frames into updates. JSON has no Infinity, so `null` turns a limit off. */
export interface Strategy {
  stepping: Stepping;
  smoothing: Smoothing;
  integrator: Integrator;
  stepRate: number;
  maxDelta: number | null;
  maxSteps: number | null;
  snap: boolean;
  interpolate: boolean;
}

/** A lane: its display, and whatever of the strategy is its own. */
export interface LaneSpec extends Partial<Strategy> {
  /** A simulated display, `screen`, or the name of the capture in `frameMs`. */
  display: string;
  frameMs?: number[];
}

export interface View {
  layout: (typeof LAYOUTS)[number];
  colour: (typeof COLOURINGS)[number];
  /** The half-life of trails in seconds; 0 for none. */
  trails: number;
  ghost: boolean;
  zoom: number;
  panX: number;
  panY: number;
  /** The game time to open at, paused; `null` to play from the start. */
  at: number | null;
}

/** An experiment with nothing left to defaults. */
export interface Experiment extends Required<WorldOptions>, Strategy {
  version: typeof VERSION;
  seconds: number;
  timeScale: number;
  tolerance: number;
  displays: LaneSpec[];
  input: InputEvent[];
  view: View;
}

/** An experiment as people write it: every key is optional, and a display may be just its text. */
export interface ExperimentInput extends Partial<Omit<Experiment, "displays" | "view">> {
  displays?: (string | number | LaneSpec)[];
  view?: Partial<View>;
}

const flag = v.boolean("true or false");
const limit = <T extends v.GenericSchema<number>>(schema: T) =>
  v.pipe(
    v.unknown(),
    v.transform((value) => (value === Infinity ? null : value)),
    v.nullable(schema),
  );

const strategy = {
  stepping: oneOf(STEPPINGS),
  smoothing: oneOf(SMOOTHINGS),
  integrator: oneOf(INTEGRATORS),
  stepRate: between(LIMITS.leastRate, LIMITS.mostRate),
  maxDelta: limit(between(0.001, 600)),
  maxSteps: limit(v.pipe(between(1, 1_000_000), v.integer("a whole number"))),
  snap: flag,
  interpolate: flag,
};
export const STRATEGY_KEYS = Object.keys(strategy) as (keyof Strategy)[];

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
  scene: oneOf(SCENE_NAMES),
  bodies: v.number("a number"),
  seed: v.number("a number"),
  backend: oneOf(BACKENDS),
  threads: v.number("a number"),
  params: v.pipe(
    v.custom((value) => !Array.isArray(value), "an object"),
    v.record(
      v.string(),
      v.union([v.number(), v.boolean(), v.string()], "a number, text, true or false"),
      "an object",
    ),
  ),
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

export function worldOptionsOf(
  experiment: WorldOptions,
  own: Partial<Strategy> = {},
): Required<WorldOptions> {
  const { scene, bodies, seed, smoothing, integrator, backend, threads, params } = { ...experiment, ...own };
  try {
    return resolveOptions({ scene, bodies, seed, smoothing, integrator, backend, threads, params });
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
  else if (!(frameMs.reduce((sum, ms) => sum + ms, 0) / frameMs.length >= 1000 / LIMITS.mostRate)) {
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

export function strategyOf(experiment: Experiment, spec: Partial<LaneSpec>): Strategy {
  const merged = { ...experiment, ...spec };
  return Object.fromEntries(STRATEGY_KEYS.map((key) => [key, merged[key]])) as unknown as Strategy;
}

const OWN_WORDS: { [Key in keyof Strategy]: (value: Strategy[Key]) => string } = {
  stepping: String,
  smoothing: String,
  integrator: String,
  stepRate: (rate) => `${rate} steps/s`,
  maxDelta: (limit) => (limit === null ? "no clamp" : `clamp ${limit} s`),
  maxSteps: (limit) => (limit === null ? "no step cap" : `step cap ${limit}`),
  snap: (on) => (on ? "snap" : "no snap"),
  interpolate: (on) => (on ? "interpolated" : "not interpolated"),
};

function ownWords<Key extends keyof Strategy>(key: Key, value: Strategy[Key] | undefined): string[] {
  return value === undefined ? [] : [OWN_WORDS[key](value)];
}

/** A lane's name: its display, and what sets its strategy apart. */
export function describeLane(spec: LaneSpec): string {
  const own = STRATEGY_KEYS.flatMap((key) => ownWords(key, spec[key]));
  const display = spec.frameMs ? spec.display : describeDisplay(spec.display);
  return own.length > 0 ? `${display} (${listed(own)})` : display;
}
