import { type Change, type Course, courseOf, type Experiment, type LaneSpec } from "./experiment.ts";

/** What a change's `capture` counts through. */
export function capturesOf({ displays, recording }: Pick<Experiment, "displays" | "recording">): number[][] {
  return [...displays.flatMap(({ frameMs }) => (frameMs ? [frameMs] : [])), ...(recording?.captures ?? [])];
}

export function changedCourse(
  before: Course,
  { displays, ...rest }: Change,
  captures: readonly number[][],
): Course {
  const lanes = displays?.map(
    ({ capture, ...lane }): LaneSpec =>
      capture === undefined ? lane : { ...lane, frameMs: captures[capture] ?? [] },
  );
  return courseOf({ ...before, ...rest, displays: lanes ?? before.displays });
}

/** The most lanes at any moment. */
export function mostLanes({ displays, recording }: Pick<Experiment, "displays" | "recording">): number {
  return (recording?.events ?? []).reduce(
    (most, event) => Math.max(most, ("change" in event && event.change.displays?.length) || 0),
    displays.length,
  );
}
