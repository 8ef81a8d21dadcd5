// An experiment with some of it replaced, and whatever no longer fits put right.
import { getScene, getSceneName, loadScene, type SceneChoice } from "../../sim/index.ts";
import { pick } from "../../util/objects.ts";
import { validate } from "../../util/schema.ts";
import { formatList } from "../../util/text/index.ts";
import type { Experiment, ExperimentInput, LaneSpec } from "./experiment.ts";
import { parseExperiment, resolveWorldOptions } from "./parse.ts";
import { experimentSchema } from "./schema.ts";

/** Some lanes, less any integrator of their own that a scene does not offer. */
export function fitLanesToScene(choice: SceneChoice, lanes: readonly LaneSpec[]): LaneSpec[] {
  const { integrators = [] } = getScene(choice).physics;
  return lanes.map(({ integrator, ...lane }) =>
    integrator && integrators.includes(integrator) ? { ...lane, integrator } : lane,
  );
}

/** The experiment moved to another scene, with that scene's own defaults. The scene must be loaded. */
export function withScene(
  { source: _old, recording: _played, ...experiment }: Experiment,
  choice: SceneChoice,
): Experiment {
  const { seed, smoothing, backend, threads, displays, view } = experiment;
  const world = resolveWorldOptions({ ...choice, seed, smoothing, backend, threads });
  return {
    ...experiment,
    ...world,
    displays: fitLanesToScene(world, displays),
    input: [],
    view: { ...view, zoom: 1, panX: 0, panY: 0, at: null },
  };
}

/** The changes that an edit makes. A slider stays where it was put, unless its usual value was edited or it no longer reaches there. */
export function withSource(
  experiment: Experiment,
  source: string,
): Pick<Experiment, "source" | "params" | "integrator" | "displays"> {
  const usual = resolveWorldOptions({ source });
  const [before, { params, integrators }] = [getScene(experiment).physics, getScene(usual).physics];
  const kept = Object.entries(params).flatMap(([name, { value, range: [least, most] = [0, 0] }]) => {
    const chosen = experiment.params[name] as number;
    return before.params[name]?.value === value && chosen >= least && chosen <= most ? [[name, chosen]] : [];
  });
  return {
    source,
    params: { ...usual.params, ...Object.fromEntries(kept) },
    integrator:
      integrators?.includes(experiment.integrator) === false ? usual.integrator : experiment.integrator,
    displays: fitLanesToScene(usual, experiment.displays),
  };
}

/** Lays some keys over an experiment, and checks the result. `params` and `view` are merged, and the rest replaced. */
export async function withChanges(experiment: Experiment, given: ExperimentInput): Promise<Experiment> {
  validate(experimentSchema, given, "The change");
  const changes: ExperimentInput = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  const { scene, source } = changes;
  const choice = scene === undefined && source === undefined ? experiment : { scene, source };
  await loadScene(choice);
  const base =
    getSceneName(choice) === experiment.scene
      ? { ...experiment, ...(source !== undefined && withSource(experiment, source)) }
      : withScene(experiment, choice);
  // By themselves first, so that params that are no object are named as such.
  resolveWorldOptions({ ...base, params: changes.params });
  return parseExperiment({
    ...base,
    version: undefined,
    ...changes,
    params: { ...base.params, ...changes.params },
    view: { ...base.view, ...changes.view },
  });
}

function differing<Whole extends object>(before: Whole, after: Whole): Partial<Whole> {
  return pick(
    after,
    (Object.keys(after) as (keyof Whole)[]).filter(
      (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
    ),
  );
}

/** What `withChanges` must lay over one experiment to make another. */
export function diffExperiments(before: Experiment, after: Experiment): ExperimentInput {
  const sameScene = before.scene === after.scene;
  const {
    version: _follows,
    params,
    ...changes
  } = {
    ...(sameScene ? differing(before, after) : after),
    ...(before.engine && !after.engine && { engine: null }),
  };
  // Another source or scene brings params of its own, so then all of them are named.
  if (!sameScene || changes.source) return { ...changes, params: after.params } as ExperimentInput;
  return { ...changes, ...(params && { params: differing(before.params, params) }) } as ExperimentInput;
}

/** What some changes do to an experiment, in a sentence. */
export function describeChanges(before: Experiment, { params, ...changes }: ExperimentInput): string {
  const parts = Object.entries({ ...changes, ...differing(before.params, params ?? {}) }).flatMap(
    ([key, value]) =>
      value === undefined
        ? []
        : [value instanceof Object || key === "source" ? `the ${key}` : `${key} to ${value ?? "off"}`],
  );
  return parts.length > 0 ? `It changes ${formatList(parts)}.` : "It changes nothing.";
}
