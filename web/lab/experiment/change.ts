// Makes a new experiment from an old one, and resets whatever no longer fits.
import { getScene, getSceneName, loadScene, type SceneChoice } from "../../sim/index.ts";
import { dropUndefined, listKeys, omit, pick } from "../../util/objects.ts";
import { formatList } from "../../util/text/index.ts";
import type { Experiment, ExperimentInput, LaneSpec } from "./experiment.ts";
import { findSettingLabel } from "./labels.ts";
import { parseExperiment, resolveWorldOptions } from "./parse.ts";
import { validateExperiment } from "./schema.ts";

/** Removes from each lane an integrator that the scene does not offer. */
export function fitLanesToScene(choice: SceneChoice, lanes: readonly LaneSpec[]): LaneSpec[] {
  const { integrators = [] } = getScene(choice).physics;
  return lanes.map(({ integrator, ...lane }) =>
    integrator && integrators.includes(integrator) ? { ...lane, integrator } : lane,
  );
}

/** Switches an experiment to another scene, with that scene's defaults. The scene must be loaded. */
export function withScene(experiment: Experiment, choice: SceneChoice): Experiment {
  const { seed, smoothing, backend, threads, displays, view } = experiment;
  const world = resolveWorldOptions({ ...choice, seed, smoothing, backend, threads });
  return {
    ...omit(experiment, ["source", "recording"]),
    ...world,
    displays: fitLanesToScene(world, displays),
    input: [],
    view: { ...view, zoom: 1, panX: 0, panY: 0, at: null },
  };
}

/**
 * A scene as the page opens it, with the settings that show its bug. Only the lanes, the view and the
 * backend carry over, so that one scene's fix cannot hide the next one's bug.
 */
export function withFreshScene(experiment: Experiment, choice: SceneChoice): Experiment {
  const { bodies, integrator, params } = getScene(choice).physics.pageDefaults ?? {};
  const carried = pick(withScene(experiment, choice), [
    "scene",
    "source",
    "seed",
    "backend",
    "threads",
    "timeScale",
    "displays",
    "view",
  ]);
  // A scene of one's own has no bug to show, unless it says so.
  const hasBug = carried.source === undefined || getScene(carried).explanation.hasSuggestedFix;
  const stepping = hasBug ? "variable" : "fixed";
  return parseExperiment(
    dropUndefined({ ...carried, stepping, smoothing: "lerp", bodies, integrator, params }),
  );
}

/**
 * The settings that change when a scene's source is edited. A slider keeps its value, unless the edit
 * changed its default or put that value out of range.
 */
export function withSource(
  experiment: Experiment,
  source: string,
): Pick<Experiment, "source" | "params" | "integrator" | "displays"> {
  const defaults = resolveWorldOptions({ source });
  const oldParams = getScene(experiment).physics.params;
  const { params: newParams, integrators } = getScene(defaults).physics;
  const params = { ...defaults.params };
  for (const [name, param] of Object.entries(newParams)) {
    const [min, max] = param.range ?? [0, 0];
    const value = experiment.params[name] as number;
    if (oldParams[name]?.value === param.value && value >= min && value <= max) params[name] = value;
  }
  const integratorFits = !integrators || integrators.includes(experiment.integrator);
  return {
    source,
    params,
    integrator: integratorFits ? experiment.integrator : defaults.integrator,
    displays: fitLanesToScene(defaults, experiment.displays),
  };
}

/** Applies some changes and validates the result. `params` and `view` are merged, and other keys are replaced. */
export async function withChanges(experiment: Experiment, given: ExperimentInput): Promise<Experiment> {
  validateExperiment(given, "The change");
  const changes = dropUndefined(given);
  const { scene, source } = changes;
  const choice = scene === undefined && source === undefined ? experiment : { scene, source };
  await loadScene(choice);
  let base = experiment;
  if (getSceneName(choice) !== experiment.scene) base = withScene(experiment, choice);
  else if (source !== undefined) base = { ...experiment, ...withSource(experiment, source) };
  // The params are validated before they are merged, since merging would hide that they are not an object.
  resolveWorldOptions({ ...base, params: changes.params });
  return parseExperiment({
    ...base,
    ...changes,
    params: { ...base.params, ...changes.params },
    view: { ...base.view, ...changes.view },
  });
}

function pickChanged<Data extends object>(before: Data, after: Data): Partial<Data> {
  const changedKeys = listKeys(after).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  return pick(after, changedKeys);
}

/** The changes that `withChanges` needs in order to turn one experiment into another. */
export function diffExperiments(before: Experiment, after: Experiment): ExperimentInput {
  const sameScene = before.scene === after.scene;
  const differences: Partial<Experiment> = sameScene ? pickChanged(before, after) : after;
  const changes = omit(differences, ["version", "params", "recording"]) as ExperimentInput;
  if (before.engine && !after.engine) changes.engine = null;
  // A new scene or source brings its own params, so in that case all of them are listed.
  if (!sameScene || changes.source) return { ...changes, params: after.params };
  if (!differences.params) return changes;
  return { ...changes, params: pickChanged(before.params, after.params) } as ExperimentInput;
}

function describeChange(label: string, value: unknown): string {
  if (value === true) return `${label} to on`;
  if (value === false || value === null) return `${label} to off`;
  return value instanceof Object ? label : `${label} to ${value}`;
}

/** Says in a sentence what some changes do to an experiment, by the labels of the panel's controls. */
export function describeChanges(before: Experiment, { params = {}, ...settings }: ExperimentInput): string {
  const changedSettings = Object.entries(dropUndefined(settings)).map(([key, value]) => {
    const label = findSettingLabel([key], before) ?? key;
    return key === "source" ? "the scene's code" : describeChange(label, value);
  });
  const changedParams = Object.entries(pickChanged(before.params, params)).map(([name, value]) =>
    describeChange(findSettingLabel(["params", name], before) ?? name, value),
  );
  const all = [...changedSettings, ...changedParams];
  return all.length > 0 ? `It changes ${formatList(all)}.` : "It changes nothing.";
}
