import { parseDisplay } from "../../displays/index.ts";
import {
  getScene,
  listTools,
  loadScene,
  type ResolvedOptions,
  resolveOptions,
  WORLD_KEYS,
  type WorldOptions,
} from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { pick } from "../../util/objects.ts";
import { validate } from "../../util/schema.ts";
import { sum } from "../../util/statistics.ts";
import { formatInteger, getMessage, InputError, toPrintable } from "../../util/text/index.ts";
import {
  type Experiment,
  findRestartCause,
  getLiveSettings,
  isAfter,
  type LaneSpec,
  type LiveSettings,
  type Recording,
  type RunMoment,
  type Strategy,
  VERSION,
  type View,
  versionOf,
} from "./experiment.ts";
import { applyRecordedChange, listCaptures } from "./recording.ts";
import { experimentSchema } from "./schema.ts";

/** Stored experiments may lean on these, so they never change. */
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
export function resolveWorldOptions(experiment: WorldOptions, own: Partial<Strategy> = {}): ResolvedOptions {
  try {
    return resolveOptions(pick({ ...experiment, ...own }, WORLD_KEYS));
  } catch (error) {
    throw new InputError(toPrintable(getMessage(error)).replace(/\.?$/, "."));
  }
}

function withoutUndefined<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter((entry) => entry[1] !== undefined)) as T;
}

/** Captures whose frames have been added up, which a long recording would otherwise do at every change. */
const soundCaptures = new WeakSet<readonly number[]>();

function checkedLanes(
  given: readonly Partial<LaneSpec>[],
  world: WorldOptions & { bodies: number },
): LaneSpec[] {
  if (world.bodies * given.length > LIMITS.bodies) {
    throw new InputError(
      `The lanes may hold ${formatInteger(LIMITS.bodies)} bodies in all, not ${formatInteger(world.bodies * given.length)}.`,
    );
  }
  return given.map((lane) => {
    const { display, frameMs } = lane;
    if (display === undefined) throw new InputError('Each of displays needs a "display".');
    if (!frameMs) parseDisplay(display);
    else if (soundCaptures.has(frameMs) || sum(frameMs) / frameMs.length >= 1000 / LIMITS.maxRate)
      soundCaptures.add(frameMs);
    else
      throw new InputError(
        `A capture needs frames, and may average at most ${formatInteger(LIMITS.maxRate)} a second.`,
      );
    resolveWorldOptions(world, lane);
    return { ...withoutUndefined(lane), display: toPrintable(display) };
  });
}

/** Every course that a recording passes through must be one that the experiment could have started on. */
function checkedRecording(given: Partial<Recording>, start: Experiment): Recording {
  const { events = [], screenMs = [], captures = [], at = null, timeScale = null, endMs } = given;
  if (endMs === undefined) throw new InputError('A recording needs an "endMs".');
  const recording = { endMs, at, screenMs, events: [...events], captures, timeScale };
  const all = listCaptures({ ...start, recording });
  let course: LiveSettings = getLiveSettings(start);
  let last: RunMoment = { ms: 0, progress: 0 };
  if (at && !(at.ms <= endMs)) throw new InputError('recording.at needs an "ms" that is not past endMs.');
  for (const [index, event] of events.entries()) {
    try {
      if (!(event.ms <= endMs) || isAfter(last, event))
        throw new InputError('It needs an "ms", in order and not past endMs.');
      if ("change" in event === "hitchMs" in event)
        throw new InputError('It needs either a "change" or a "hitchMs".');
      last = event;
      if (!("change" in event)) continue;
      const next = applyRecordedChange(course, event.change, all);
      const world = resolveWorldOptions({ ...start, ...next });
      const restarting = findRestartCause({ ...start, ...course }, world);
      if (restarting) throw new InputError(`${restarting} cannot change while a run goes on.`);
      const lanes = checkedLanes(next.displays, world);
      const displays = event.change.displays?.map((lane, i) => ({ ...lane, display: lanes[i].display }));
      const change = {
        ...event.change,
        ...(displays && { displays }),
        ...((event.change.params || event.change.source) && { params: world.params }),
      };
      recording.events[index] = { ...event, change };
      course = { ...next, params: world.params };
    } catch (error) {
      throw new InputError(`recording.events.${index}: ${getMessage(error)}`);
    }
  }
  return recording;
}

/** Checks an experiment from anywhere and fills in its defaults. Throws an `InputError` that names the cause. */
export function parseExperiment(data: unknown): Experiment {
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > VERSION) {
    throw new InputError(
      `This experiment is version ${version}, from a newer Timestep Lab. This one reads up to version ${VERSION}.`,
    );
  }
  const { recording, engine, ...given } = withoutUndefined(
    validate(experimentSchema, data, "The experiment"),
  );
  const world = resolveWorldOptions(given);
  const displays = checkedLanes(given.displays ?? ["30", "60", "144"].map((display) => ({ display })), world);
  const input = given.input ?? [];
  const early = input.findIndex(([time], i) => i > 0 && time < input[i - 1][0]);
  if (early >= 0)
    throw new InputError(
      `input.${early} comes before the event ahead of it; input must be in order of time.`,
    );
  const tools = [...listTools(getScene(world).physics), "none"];
  const foreign = input.findIndex(([, tool]) => !tools.includes(tool));
  if (foreign >= 0)
    throw new InputError(
      `input.${foreign} uses "${input[foreign][1]}", and the tools of ${world.scene} are ${tools.join(", ")}.`,
    );
  const view = { ...DEFAULT_VIEW, ...withoutUndefined(given.view ?? {}) };
  const experiment = {
    version: versionOf({ ...world, engine, displays }),
    ...world,
    ...DEFAULTS,
    ...given,
    ...(engine && { engine }),
    params: world.params,
    displays,
    input,
    view,
  };
  if (!recording) return versionOf(experiment) === 1 ? experiment : { ...experiment, version: VERSION };
  return {
    ...experiment,
    version: VERSION,
    recording: checkedRecording(recording as Partial<Recording>, experiment),
  };
}

/** `parseExperiment` for one whose scene may not be loaded yet. */
export async function loadExperiment(data: unknown): Promise<Experiment> {
  await loadScene(data);
  return parseExperiment(data);
}
