import type { EngineName } from "../../engines/index.ts";
import {
  findRestartingParam,
  getScene,
  type InputEvent,
  type Integrator,
  type ResolvedOptions,
  type Smoothing,
} from "../../sim/index.ts";
import type { Stepping } from "../../time/index.ts";
import { pick } from "../../util/objects.ts";

/** The newest that is read. Only an experiment with a recording, a source or an engine needs it, so any other is written as version 1. */
export const VERSION = 2;

export function versionOf({
  source,
  recording,
  engine,
  displays,
}: Pick<Experiment, "source" | "recording" | "engine" | "displays">): 1 | 2 {
  const engines = engine || displays.some((lane) => lane.engine !== undefined);
  return source !== undefined || recording || engines ? VERSION : 1;
}

export const STEPPINGS = ["per-frame", "variable", "fixed"] as const;
export const LAYOUTS = ["side-by-side", "overlaid"] as const;
export const COLOURINGS = ["lane", "speed", "error"] as const;

/** How a lane turns frames into updates. JSON has no Infinity, so `null` turns a limit off. */
export interface Strategy {
  /** Another engine's loop, in place of our clock and its options. `null`, or none, is our clock. */
  engine?: EngineName | null;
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
  /** Water and cloth are drawn as their bodies. */
  points?: boolean;
  zoom: number;
  panX: number;
  panY: number;
  /** The game time to open at, paused; `null` to play from the start. */
  at: number | null;
}

/** A place in a run: every lane has worked up to a wall time, though the first may be held at some `progress` (its frames plus its steps) within that. */
export interface RunMoment {
  readonly ms: number;
  readonly progress?: number;
}

export function isAfter(a: RunMoment, b: RunMoment): boolean {
  return a.ms > b.ms || (a.ms === b.ms && (a.progress ?? Infinity) > (b.progress ?? Infinity));
}

/** New settings. A lane names its frames by `capture`, which counts through the experiment's own captures and then the recording's. */
export type RecordedChange = Partial<
  Omit<LiveSettings, "displays"> & { displays: (Omit<LaneSpec, "frameMs"> & { capture?: number })[] }
>;

/** What happened in a live run, by wall time. */
export interface Recording {
  endMs: number;
  /** The moment to open at, paused, and to report on; `null` to play from the start. */
  at: RunMoment | null;
  /** The lengths of the real screen's frames. */
  screenMs: number[];
  events: (RunMoment & ({ hitchMs: number } | { change: RecordedChange }))[];
  captures: number[][];
  /** The time scale to watch it at, where that is not the one that it ran at. */
  timeScale: number | null;
}

/** Every key of an experiment. */
export interface ExperimentData extends ResolvedOptions, Strategy {
  version: 1 | 2;
  seconds: number;
  timeScale: number;
  tolerance: number;
  displays: LaneSpec[];
  input: InputEvent[];
  view: View;
  recording?: Recording;
}

/** An experiment with nothing left to defaults. It is never changed, only replaced. */
export interface Experiment extends Readonly<Omit<ExperimentData, "displays" | "input" | "view">> {
  readonly displays: readonly Readonly<LaneSpec>[];
  readonly input: readonly InputEvent[];
  readonly view: Readonly<View>;
}

/** An experiment as people write it: every key is optional, and a display may be just its text. */
export interface ExperimentInput extends Partial<Omit<ExperimentData, "displays" | "view">> {
  displays?: (string | number | LaneSpec)[];
  view?: Partial<View>;
}

/** What an engine stands in for. */
export const CLOCK_KEYS = ["stepping", "stepRate", "maxDelta", "maxSteps", "snap"] as const;
export const STRATEGY_KEYS = [
  "engine",
  "stepping",
  "smoothing",
  "integrator",
  "stepRate",
  "maxDelta",
  "maxSteps",
  "snap",
  "interpolate",
] as const;
const LIVE_SETTING_KEYS = [...STRATEGY_KEYS, "timeScale", "source", "params", "displays"] as const;

/** The settings that shape a run and can change while it goes on. */
export type LiveSettings = Pick<Experiment, (typeof LIVE_SETTING_KEYS)[number]>;

/** What a lane sets wins, so one that sets any of the clock's options leaves a shared engine for our clock. */
export function resolveStrategy(shared: Strategy, own: Partial<LaneSpec>): Strategy {
  const onClock = CLOCK_KEYS.some((key) => own[key] !== undefined);
  return pick({ ...shared, ...(onClock && { engine: null }), ...own }, STRATEGY_KEYS);
}

export function getLiveSettings(experiment: LiveSettings): LiveSettings {
  // Always there, so that a course laid over an experiment takes its engine away too.
  return { ...pick(experiment, LIVE_SETTING_KEYS), engine: experiment.engine ?? undefined };
}

/** Compares plain data. A capture's frames are long and never edited, so they go by identity. */
function same(a: unknown, b: unknown, key = ""): boolean {
  if (a === b || key === "frameMs" || !(a instanceof Object && b instanceof Object)) return a === b;
  const keys = Object.keys({ ...a, ...b }) as (keyof object)[];
  return keys.every((each) => same(a[each], b[each], each));
}

/** What differs in the second course. */
export function diffLiveSettings(before: LiveSettings, after: LiveSettings): Partial<LiveSettings> {
  const [was, is] = [before, after].map(
    (course): LiveSettings => ({ ...course, engine: course.engine ?? null }),
  );
  return pick(
    is,
    LIVE_SETTING_KEYS.filter((key) => !same(was[key], is[key])),
  );
}

/** What differs between two settings of one scene that shapes its initial conditions, if anything does. */
export function findRestartCause(before: ResolvedOptions, after: ResolvedOptions): string | undefined {
  const scene = getScene(after);
  if (getScene(before).physics.startKey !== scene.physics.startKey) return "The source's start";
  return findRestartingParam(scene, before.params, after.params);
}
