// Turns untrusted data into a valid experiment.
import { resolveDisplay } from "../../displays/index.ts";
import {
  getScene,
  type InputEvent,
  listTools,
  loadScene,
  type ResolvedOptions,
  resolveOptions,
  WORLD_KEYS,
  type WorldOptions,
} from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { dropUndefined, pick } from "../../util/objects.ts";
import { formatInteger, getMessage, InputError, toPrintable } from "../../util/text/index.ts";
import {
  type Experiment,
  isAfter,
  type LaneSpec,
  type LiveSettings,
  type RecordedChange,
  type Recording,
  type RunMoment,
  type Strategy,
  VERSION,
  type View,
} from "./experiment.ts";
import { findRestartCause, getLiveSettings } from "./live-settings.ts";
import { applyRecordedChange, listCaptures } from "./recording.ts";
import { validateExperiment } from "./schema.ts";

/** Stored experiments may rely on these defaults, so they must never change. */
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
const DEFAULT_DISPLAYS = [{ display: "30" }, { display: "60" }, { display: "144" }];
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

/** Validates the options of a lane's world, and fills in their defaults. */
export function resolveWorldOptions(experiment: WorldOptions, lane: Partial<Strategy> = {}): ResolvedOptions {
  try {
    return resolveOptions(pick({ ...experiment, ...lane }, WORLD_KEYS));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(toPrintable(getMessage(error)).replace(/\.?$/, "."));
  }
}

function resolveLanes(lanes: readonly Partial<LaneSpec>[], world: ResolvedOptions): LaneSpec[] {
  const totalBodies = world.bodies * lanes.length;
  if (totalBodies > LIMITS.bodies) {
    throw new InputError(
      `These lanes have ${formatInteger(totalBodies)} bodies in all. The limit is ${formatInteger(LIMITS.bodies)}.`,
    );
  }
  return lanes.map((lane) => {
    const display = resolveDisplay(lane);
    resolveWorldOptions(world, lane);
    return { ...dropUndefined(lane), ...display };
  });
}

function assertValidInput(input: readonly InputEvent[], world: ResolvedOptions): void {
  const tools = [...listTools(getScene(world).physics), "none"];
  for (const [index, [time, tool]] of input.entries()) {
    if (index > 0 && time < input[index - 1][0])
      throw new InputError(
        `Input event ${index + 1} is earlier than event ${index}. Input must be in order of time.`,
      );
    if (!tools.includes(tool))
      throw new InputError(
        `Input event ${index + 1} uses the tool "${tool}". The ${world.scene} scene's tools are ${tools.join(", ")}.`,
      );
  }
}

/** The settings after a change must be ones that the experiment could have started with. */
function resolveRecordedChange(
  change: RecordedChange,
  before: LiveSettings,
  start: Experiment,
  captures: readonly number[][],
): { change: RecordedChange; after: LiveSettings } {
  const after = applyRecordedChange(before, change, captures);
  const world = resolveWorldOptions({ ...start, ...after });
  const restartCause = findRestartCause({ ...start, ...before }, world);
  if (restartCause) throw new InputError(`${restartCause} cannot change in the middle of a run.`);
  const lanes = resolveLanes(after.displays, world);
  const resolved = { ...change };
  if (change.displays)
    resolved.displays = change.displays.map((lane, i) => ({ ...lane, display: lanes[i].display }));
  if (change.params || change.source) resolved.params = world.params;
  return { change: resolved, after: { ...after, params: world.params } };
}

function resolveRecording(given: Partial<Recording>, start: Experiment): Recording {
  const { events = [], screenMs = [], captures = [], at = null, timeScale = null, endMs } = given;
  if (endMs === undefined) throw new InputError('A recording needs an "endMs".');
  if (at && !(at.ms <= endMs))
    throw new InputError('The recording\'s "at" needs an "ms" that is not past "endMs".');
  const recording = { endMs, at, screenMs, events: [...events], captures, timeScale };
  const allCaptures = listCaptures({ ...start, recording });
  let settings = getLiveSettings(start);
  let previous: RunMoment = { ms: 0, progress: 0 };
  for (const [index, event] of events.entries()) {
    const name = `Event ${index + 1} of the recording`;
    if (!(event.ms <= endMs) || isAfter(previous, event))
      throw new InputError(`${name} needs an "ms" that is in order and not past "endMs".`);
    const isChange = "change" in event;
    const isHitch = "hitchMs" in event;
    if (isChange === isHitch) throw new InputError(`${name} needs either a "change" or a "hitchMs".`);
    previous = event;
    if (!isChange) continue;
    try {
      const { change, after } = resolveRecordedChange(event.change, settings, start, allCaptures);
      recording.events[index] = { ...event, change };
      settings = after;
    } catch (error) {
      throw new InputError(`${name}: ${getMessage(error)}`);
    }
  }
  return recording;
}

/** Validates an experiment from any source and fills in its defaults. It throws an `InputError` that names the cause. */
export function parseExperiment(data: unknown): Experiment {
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > VERSION) {
    throw new InputError(
      `This experiment is version ${version}, from a newer Timestep Lab. This one reads up to version ${VERSION}.`,
    );
  }
  const {
    version: _read,
    recording,
    engine,
    ...given
  } = dropUndefined(validateExperiment(data, "The experiment"));
  const world = resolveWorldOptions(given);
  const displays = resolveLanes(given.displays ?? DEFAULT_DISPLAYS, world);
  const input = given.input ?? [];
  assertValidInput(input, world);
  const experiment: Experiment = {
    version: VERSION,
    ...world,
    ...DEFAULTS,
    ...given,
    ...(engine && { engine }),
    params: world.params,
    displays,
    input,
    view: { ...DEFAULT_VIEW, ...dropUndefined(given.view ?? {}) },
  };
  if (!recording) return experiment;
  return { ...experiment, recording: resolveRecording(recording as Partial<Recording>, experiment) };
}

/** The same as `parseExperiment`, but it first loads the compiler if the scene is a custom one. */
export async function loadExperiment(data: unknown): Promise<Experiment> {
  await loadScene(data);
  return parseExperiment(data);
}
