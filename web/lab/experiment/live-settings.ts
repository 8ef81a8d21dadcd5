// Extracts and compares the settings that can change in the middle of a run.
import { findRestartingParam, getScene, type ResolvedOptions } from "../../sim/index.ts";
import { listKeys, pick } from "../../util/objects.ts";
import { LIVE_SETTING_KEYS, type LiveSettings } from "./experiment.ts";

export function getLiveSettings(experiment: LiveSettings): LiveSettings {
  // `engine` is always present, so that spreading the result over an experiment can remove its engine.
  return { ...pick(experiment, LIVE_SETTING_KEYS), engine: experiment.engine ?? undefined };
}

/** Compares plain data. A capture's frames are long and never edited, so those are compared by reference. */
function isDeepEqual(a: unknown, b: unknown, key = ""): boolean {
  if (a === b || key === "frameMs" || !(a instanceof Object && b instanceof Object)) return a === b;
  const keys = listKeys<object>({ ...a, ...b });
  return keys.every((child) => isDeepEqual(a[child], b[child], child));
}

/** The settings of `after` that differ from `before`. A removed engine is given as `null`, which JSON can store. */
export function diffLiveSettings(before: LiveSettings, after: LiveSettings): Partial<LiveSettings> {
  const oldSettings = { ...before, engine: before.engine ?? null };
  const newSettings = { ...after, engine: after.engine ?? null };
  const changedKeys = LIVE_SETTING_KEYS.filter((key) => !isDeepEqual(oldSettings[key], newSettings[key]));
  return pick(newSettings, changedKeys);
}

/** If a change within one scene alters its initial conditions, this names what does. The run must then restart. */
export function findRestartCause(before: ResolvedOptions, after: ResolvedOptions): string | undefined {
  const scene = getScene(after);
  if (getScene(before).physics.startKey !== scene.physics.startKey) return "The source's start function";
  const param = findRestartingParam(scene, before.params, after.params);
  return param && `The param "${param}"`;
}
