// An experiment is plain data that describes a run: a scene, a way of updating it, and the displays to run it on.
import type { DisplayChoice } from "../../displays/spec.ts";
import type { EngineName } from "../../engines/index.ts";
import type { InputEvent, Integrator, ResolvedOptions, Smoothing } from "../../sim/index.ts";
import type { Stepping } from "../../time/index.ts";
import { pick } from "../../util/objects.ts";

/** The format version that is written. Version 1 is a subset of it, so that is read without a migration. */
export const VERSION = 2;

export const STEPPINGS = ["per-frame", "variable", "fixed"] as const;
export const LAYOUTS = ["side-by-side", "overlaid"] as const;
export const COLOURINGS = ["lane", "speed", "error"] as const;

/** How a lane turns frames into updates. JSON has no Infinity, so `null` turns a limit off. */
export interface Strategy {
  /** A game engine's loop, in place of `Clock` and its options. `null`, or no value, means `Clock`. */
  engine?: EngineName | null;
  /** `fixed` (the default) uses an accumulator, `variable` passes each frame's dt, and `per-frame` ignores dt. */
  stepping: Stepping;
  /** How the bodies of `swarm` ease toward their targets. */
  smoothing: Smoothing;
  /** How forces move the bodies. */
  integrator: Integrator;
  /** Fixed steps a second. The default is 60. */
  stepRate: number;
  /** The clamp: the longest frame that counts, in seconds. The default is 0.1. */
  maxDelta: number | null;
  /** The step cap: the most steps in one frame. By default there is none. */
  maxSteps: number | null;
  /** Keeps a steady number of steps in each frame despite timer noise. The default is true. */
  snap: boolean;
  /** Draws bodies between their last two fixed steps. It changes only the picture. The default is true. */
  interpolate: boolean;
}

/**
 * A lane is one run of the scene on one display. It may override any of the experiment's strategy.
 *
 * @example
 * const lane: LaneSpec = { display: "60,jitter=2", stepping: "variable" };
 */
export interface LaneSpec extends DisplayChoice, Partial<Strategy> {}

/** How the page draws an experiment. None of it changes the result. */
export interface View {
  layout: (typeof LAYOUTS)[number];
  /** What a body's colour shows. */
  colour: (typeof COLOURINGS)[number];
  /** The half-life of motion trails, in seconds of game time. 0 turns them off. */
  trails: number;
  /** Draws the exact solution in white, in a scene that has one. */
  ghost: boolean;
  /** Draws water and cloth as particles, in place of a surface. */
  points?: boolean;
  /** At 1, the whole scene fits. */
  zoom: number;
  /** The camera's offset, in the scene's units. */
  panX: number;
  panY: number;
  /** The game time, in seconds, to open at, paused. `null` plays from the start. */
  at: number | null;
}

/** A point in a run, precise enough to pause between two steps of one frame. */
export interface RunMoment {
  /** Every lane has done its work up to this wall-clock time. */
  readonly ms: number;
  /** If given, the first lane stopped early, when its frames plus its steps came to this number. */
  readonly progress?: number;
}

export function isAfter(a: RunMoment, b: RunMoment): boolean {
  return a.ms > b.ms || (a.ms === b.ms && (a.progress ?? Infinity) > (b.progress ?? Infinity));
}

/** The settings of `Clock` that an engine's loop replaces. */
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
export const LIVE_SETTING_KEYS = [...STRATEGY_KEYS, "timeScale", "source", "params", "displays"] as const;

/** The settings that affect a run's result and can be changed while it runs. */
export type LiveSettings = Pick<Experiment, (typeof LIVE_SETTING_KEYS)[number]>;

/**
 * A change of live settings, as it is stored. So that a capture's frames are stored only once, a lane has
 * `capture` in place of `frameMs`: an index into `listCaptures`.
 */
export type RecordedChange = Partial<
  Omit<LiveSettings, "displays"> & { displays: (Omit<LaneSpec, "frameMs"> & { capture?: number })[] }
>;

/** What happened during a run in the page, by wall-clock time, so that it can be replayed exactly. */
export interface Recording {
  /** The length of the recording. */
  endMs: number;
  /** The moment to open at, paused, and to report on. `null` plays from the start. */
  at: RunMoment | null;
  /** The lengths of the real screen's frames. */
  screenMs: number[];
  events: (RunMoment & ({ hitchMs: number } | { change: RecordedChange }))[];
  /** The frame times of captures that were added during the run. */
  captures: number[][];
  /** The time scale to watch the replay at, if that differs from the one that it ran at. */
  timeScale: number | null;
}

/** Every key of an experiment. */
export interface ExperimentData extends ResolvedOptions, Strategy {
  /** The format version. Either is read, and 2 is written. */
  version: 1 | 2;
  /** How long `stress` runs, in seconds of game time. The default is 10. */
  seconds: number;
  /** Game seconds for each wall-clock second. The default is 1. */
  timeScale: number;
  /** The largest spread that counts as `close`, as a fraction of the scene's size. The default is 0.01. */
  tolerance: number;
  displays: LaneSpec[];
  /** Pointer events, in order of game time. */
  input: InputEvent[];
  view: View;
  recording?: Recording;
}

/** A validated experiment with every default filled in. It is immutable: a change makes a new one. */
export interface Experiment extends Readonly<Omit<ExperimentData, "displays" | "input" | "view">> {
  readonly displays: readonly Readonly<LaneSpec>[];
  readonly input: readonly InputEvent[];
  readonly view: Readonly<View>;
}

/**
 * An experiment as people write it: every key is optional.
 *
 * @example
 * const experiment = { scene: "springs", stepping: "variable", displays: ["30", "144"], seconds: 2 };
 */
export interface ExperimentInput extends Partial<Omit<ExperimentData, "displays" | "view">> {
  /** One lane for each. A lane may be written as just its display. The default is 30, 60 and 144 fps. */
  displays?: (string | number | LaneSpec)[];
  view?: Partial<View>;
}

/** A lane's own settings override the shared ones. Setting any `Clock` option also takes it off a shared engine. */
export function resolveStrategy(shared: Strategy, lane: Partial<LaneSpec>): Strategy {
  const setsClockOption = CLOCK_KEYS.some((key) => lane[key] !== undefined);
  return pick({ ...shared, ...(setsClockOption && { engine: null }), ...lane }, STRATEGY_KEYS);
}
