// Applies a suggested fix to an experiment, and remembers enough to undo it.
import { diffLiveSettings, type Experiment } from "../../lab/experiment/index.ts";
import type { SuggestedChange } from "../../lab/report/index.ts";
import { listKeys, omit, pick } from "../../util/objects.ts";

type Changes = SuggestedChange["changes"];

export interface AppliedFix {
  readonly changes: Changes;
  /** The experiment that had the bug. */
  readonly before: Experiment;
  /** The lanes as the fix left them. If they are still the same, the user has not edited them since. */
  readonly displays: Experiment["displays"];
}

function hasLanes(experiment: Experiment, displays: Experiment["displays"]): boolean {
  return !diffLiveSettings(experiment, { ...experiment, displays }).displays;
}

/** The update that applies some changes to every lane, in place of any lane's own values. */
export function buildFixUpdate(
  before: Experiment,
  { params, ...strategy }: Changes,
): Partial<Experiment> & Pick<Experiment, "displays"> {
  const displays = before.displays.map((lane) => omit(lane, listKeys(omit(strategy, ["source"]))));
  return { ...strategy, displays, params: { ...before.params, ...params } };
}

/** Fixes that were applied in a row are undone together, since only that brings the bug back. */
export function combineFixes(first: AppliedFix, second: AppliedFix): AppliedFix {
  const params = { ...first.changes.params, ...second.changes.params };
  const lanesWereEdited = !hasLanes(second.before, first.displays);
  return {
    changes: { ...first.changes, ...second.changes, params },
    before: first.before,
    displays: lanesWereEdited ? first.displays : second.displays,
  };
}

export function isStillApplied({ changes }: AppliedFix, current: Experiment): boolean {
  const { params = {}, ...strategy } = changes;
  return (
    listKeys(strategy).every((key) => (current[key] ?? null) === strategy[key]) &&
    listKeys(params).every((name) => current.params[name] === params[name])
  );
}

/** The update that undoes a fix. Lanes that the user has edited since stay as they are. */
export function buildUndoUpdate(
  { changes, before, displays }: AppliedFix,
  current: Experiment,
): Partial<Experiment> {
  const { params = {}, ...strategy } = changes;
  return {
    ...Object.fromEntries(listKeys(strategy).map((key) => [key, before[key]])),
    params: { ...current.params, ...pick(before.params, listKeys(params)) },
    displays: hasLanes(current, displays) ? before.displays : current.displays,
  };
}
