import type { Experiment, LaneSpec, LiveSettings, RecordedChange } from "./experiment.ts";
import { getLiveSettings } from "./live-settings.ts";

type RecordedExperiment = Pick<Experiment, "displays" | "recording">;

/** The captures of the starting lanes, and then those of the recording. A recorded change indexes this list. */
export function listCaptures({ displays, recording }: RecordedExperiment): number[][] {
  return [...displays.flatMap(({ frameMs }) => (frameMs ? [frameMs] : [])), ...(recording?.captures ?? [])];
}

export function applyRecordedChange(
  before: LiveSettings,
  { displays, ...rest }: RecordedChange,
  captures: readonly number[][],
): LiveSettings {
  const lanes = displays?.map(
    ({ capture, ...lane }): LaneSpec =>
      capture === undefined ? lane : { ...lane, frameMs: captures[capture] ?? [] },
  );
  return getLiveSettings({ ...before, ...rest, displays: lanes ?? before.displays });
}

/** The highest number of lanes at any moment of an experiment, its recording included. */
export function countMaxLanes({ displays, recording }: RecordedExperiment): number {
  let max = displays.length;
  for (const event of recording?.events ?? [])
    if ("change" in event) max = Math.max(max, event.change.displays?.length ?? 0);
  return max;
}
