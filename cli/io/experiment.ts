// Builds the experiment that `stress` runs: an optional file, with the flags overriding it.
import type { EngineName } from "../../web/engines/index.ts";
import {
  CLOCK_KEYS,
  type Experiment,
  type ExperimentInput,
  loadExperiment,
  parseExperiment,
  readJson,
  resolveStrategy,
  withSource,
} from "../../web/lab/experiment/index.ts";
import { isLesson } from "../../web/lessons/custom-lesson.ts";
import { getScene, getSceneName, loadScene, type ParamValue } from "../../web/sim/index.ts";
import { LIMITS } from "../../web/util/limits.ts";
import { omit, pick } from "../../web/util/objects.ts";
import { InputError } from "../../web/util/text/index.ts";
import { type DisplayFlags, readDisplays } from "./displays.ts";
import { readFileUpTo, readSource, withFileErrors } from "./files.ts";

/** Flags that set the experiment's key of the same name, and that make the run differ from a recording. */
const RUN_KEYS = [
  "scene",
  "bodies",
  "seconds",
  "seed",
  "stepping",
  "smoothing",
  "integrator",
  "stepRate",
  "maxDelta",
  "maxSteps",
] as const;
/** Flags that also set the key of the same name, but under which a recording still replays exactly. */
const REPLAY_SAFE_KEYS = ["backend", "threads", "tolerance"] as const;
/** Keys that only make sense in the scene that they were written for. */
const SCENE_KEYS = ["params", "integrator", "input", "source"] as const;

type DirectKey = (typeof RUN_KEYS)[number] | (typeof REPLAY_SAFE_KEYS)[number];

export interface ExperimentFlags extends Pick<ExperimentInput, DirectKey>, DisplayFlags {
  /** The path of a custom scene. */
  source?: string;
  engine?: EngineName[];
  param?: [name: string, value: ParamValue][];
  matrix?: boolean;
}

/** The file is validated, but returned as it was written. Defaults depend on the scene, which a flag may change. */
async function readExperimentFile(path: string): Promise<ExperimentInput> {
  if (/\.m?[jt]s$/i.test(path))
    throw new InputError(
      `${path} is not a JSON experiment. To run it as a custom scene, use --source ${path}.`,
    );
  const data = readFileUpTo(path, LIMITS.experimentBytes, readJson);
  if (isLesson(data))
    throw new InputError(`${path} is a lesson, not an experiment. Drop it on the playground to play it.`);
  await loadScene(data);
  withFileErrors(path, () => parseExperiment(data));
  return data as ExperimentInput;
}

async function readOverrides(flags: ExperimentFlags): Promise<ExperimentInput> {
  const overrides = pick(flags, [...RUN_KEYS, ...REPLAY_SAFE_KEYS]);
  if (flags.source === undefined) return overrides;
  return { scene: "custom", ...overrides, source: await readSource(flags.source) };
}

function changesRun(flags: ExperimentFlags): boolean {
  const keys = [...RUN_KEYS, "source", "display", "engine", "param", "matrix"] as const;
  return keys.some((key) => flags[key] !== undefined);
}

/** Drops whatever in the file would be an error in the scene, or under the source, that the flags ask for. */
function adaptToScene(file: ExperimentInput, { scene, source }: ExperimentInput): ExperimentInput {
  if (scene !== undefined && scene !== getSceneName(file)) return omit(file, SCENE_KEYS);
  if (source === undefined) return file;
  return { ...file, ...(withSource(parseExperiment(file), source) as ExperimentInput) };
}

/** One engine runs on every display. With several, each engine gets a lane on each display. */
function applyEngines(experiment: Experiment, engines: EngineName[]): Experiment {
  const lanes = experiment.displays.map((lane) => omit(lane, ["engine", ...CLOCK_KEYS]));
  if (engines.length === 1) return parseExperiment({ ...experiment, engine: engines[0], displays: lanes });
  // A file that already compares engines lists the same display once for each of them.
  const hasOneDisplay = lanes.every(({ display }) => display === lanes[0].display);
  const distinctLanes = hasOneDisplay ? [lanes[0]] : lanes;
  const displays = distinctLanes.flatMap((lane) => engines.map((engine) => ({ ...lane, engine })));
  if (displays.length > LIMITS.lanes)
    throw new InputError(
      `One lane for each --engine on each display makes ${displays.length}, and the limit is ${LIMITS.lanes}. To try every engine on a frame-time log, use "timestep-lab capture --engines".`,
    );
  return parseExperiment({ ...experiment, engine: null, displays });
}

/** Notes on flags that were accepted but change nothing. */
function describeUnusedFlags(experiment: Experiment, flags: ExperimentFlags): string[] {
  const notes: string[] = [];
  const { smoothings, integrators } = getScene(experiment).physics;
  if (flags.smoothing && !smoothings)
    notes.push("This scene uses no smoothing, so --smoothing has no effect.");
  if (flags.integrator && !integrators)
    notes.push("This scene has no choice of integrator, so --integrator has no effect.");
  const usesEngine = experiment.displays.map((lane) => Boolean(resolveStrategy(experiment, lane).engine));
  if (flags.matrix && usesEngine.includes(true))
    notes.push("--matrix uses Timestep Lab's own game loop, so it ignores the file's engines.");
  else if (usesEngine.every(Boolean) && CLOCK_KEYS.some((key) => key in flags))
    notes.push(
      "An engine has its own game loop, so --stepping, --step-rate, --max-delta and --max-steps have no effect.",
    );
  return notes;
}

/** `notes` tells the user what was ignored or assumed. */
export async function buildExperiment(
  path: string | undefined,
  flags: ExperimentFlags,
): Promise<{ experiment: Experiment; notes: string[] }> {
  const notes: string[] = [];
  const overrides = await readOverrides(flags);
  let file = path === undefined ? {} : await readExperimentFile(path);
  if (file.recording && changesRun(flags)) {
    file = omit(file, ["recording"]);
    notes.push(
      "The flags change the run, so the file's recording (its frames, hitches and setting changes) is not replayed. The run uses the settings that the file starts with.",
    );
  }
  const base = adaptToScene(file, overrides);
  const params = { ...base.params, ...Object.fromEntries(flags.param ?? []) };
  // Under the default fixed step, no mistake in a source could ever show.
  const testsSource =
    path === undefined &&
    flags.source !== undefined &&
    flags.stepRate === undefined &&
    flags.maxSteps === undefined;
  const merged = { ...(testsSource && ({ stepping: "variable" } as const)), ...base, ...overrides, params };
  // A capture can take seconds to read, so a mistake in any other flag is reported first.
  await loadExperiment({ ...merged, displays: ["60"], recording: undefined });

  const typed = await readDisplays(flags);
  const comparesEngines = flags.engine !== undefined && flags.engine.length > 1;
  const displays = typed.displays ?? base.displays ?? (comparesEngines ? ["60"] : undefined);
  const parsed = parseExperiment({ ...merged, displays });
  const experiment = flags.engine ? applyEngines(parsed, flags.engine) : parsed;
  return { experiment, notes: [...notes, ...typed.notes, ...describeUnusedFlags(experiment, flags)] };
}
