import {
  type Experiment,
  getLiveSettings,
  type LaneSpec,
  type LiveSettings,
  type RecordedChange,
} from "./experiment.ts";

/** What a change's `capture` counts through. */
export function listCaptures({
  displays,
  recording,
}: Pick<Experiment, "displays" | "recording">): number[][] {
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

/** The most lanes at any moment. */
export function countMaxLanes({ displays, recording }: Pick<Experiment, "displays" | "recording">): number {
  return (recording?.events ?? []).reduce(
    (most, event) => Math.max(most, ("change" in event && event.change.displays?.length) || 0),
    displays.length,
  );
}
