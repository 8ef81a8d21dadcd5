// A run's frames, as the times in seconds at which they end.
import type { Display } from "../../../displays/display.ts";

export type Frames = readonly number[];

/** Times that are closer than this, in seconds, differ only by rounding. */
export const SAME_TIME = 1e-9;

/** Up to the first frame that ends at or after a time. */
export function listFrames(display: Display, until: number): Frames {
  const ends: number[] = [];
  for (; (ends.at(-1) ?? 0) < until - SAME_TIME; display.advance(1))
    ends.push(display.readTimer(display.dueMs) / 1000);
  return ends;
}

/** The last is cut short to end at `until`. At each of `restarts` a frame ends, and the count begins again. */
export function listSteadyFrames(rate: number, until: number, restarts: readonly number[] = []): Frames {
  const ends: number[] = [];
  let from = 0;
  for (const to of [...restarts.filter((time) => time > 0 && time < until), until]) {
    for (let i = 1; from + i / rate < to - SAME_TIME; i++) ends.push(from + i / rate);
    if (to > from) ends.push(to);
    from = to;
  }
  return ends;
}

/** Splits frames so that one ends at each of `times`, and drops those after the last. */
export function cutFramesAt(frames: Frames, times: readonly number[]): Frames {
  const ends: number[] = [];
  let next = 0;
  for (const time of times) {
    for (; frames[next] < time + SAME_TIME; next++)
      if (frames[next] < time - SAME_TIME) ends.push(frames[next]);
    if (time > (ends.at(-1) ?? 0)) ends.push(time);
  }
  return ends;
}

export function getFrameLengths(frames: Frames): number[] {
  return frames.map((end, i) => end - (frames[i - 1] ?? 0));
}
