// A run's hitches, in a form that can be played under any settings.
import { SCREEN } from "../../displays/index.ts";
import type { Experiment, Recording } from "../experiment/index.ts";
import type { Log } from "../run/index.ts";

/** A lane on the real screen needs frames up to the last hitch. Steady ones at 60 Hz take almost no room in a link. */
const STEADY_FRAME_MS = 16.7;

/** A recording that holds only the hitches, or undefined if there were none. */
export function recordHitches({ events }: Log, { displays }: Experiment): Recording | undefined {
  const hitches = events.flatMap((event) =>
    "hitchMs" in event ? { ms: event.ms, hitchMs: event.hitchMs } : [],
  );
  if (hitches.length === 0) return undefined;
  const endMs = hitches[hitches.length - 1].ms;
  const frames = displays.some(({ display }) => display === SCREEN) ? Math.floor(endMs / STEADY_FRAME_MS) : 0;
  return {
    endMs,
    at: null,
    screenMs: new Array<number>(frames).fill(STEADY_FRAME_MS),
    events: hitches,
    captures: [],
    timeScale: null,
  };
}
