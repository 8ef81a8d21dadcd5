import { createSeededChoices } from "../sim/compiler/programs.ts";

/** The timestamps of a display with no jitter, in milliseconds. The first one starts the loop. */
export function steadyTrace(hz, frames, startMs = 1000) {
  return Array.from({ length: frames + 1 }, (_, i) => startMs + (i * 1000) / hz);
}

/** The index of the long frame in a `hitchTrace`. */
export const HITCH_FRAME = 121;

/** 120 frames at 60 Hz, one long frame, and then 120 frames at 144 Hz. */
export function hitchTrace(hitchMs = 500) {
  return [...steadyTrace(60, 120), ...steadyTrace(144, 120, 3000 + hitchMs)];
}

/** Jitter, stalls, changes of frame rate, and timestamps that repeat or run backward. */
export function roughTrace(seed, frames = 3000) {
  const { random, pick } = createSeededChoices(seed);
  const timestamps = [1000 + 1000 * random()];
  let hz = 60;
  let jitterMs = 0;
  while (timestamps.length <= frames) {
    const roll = random();
    if (roll < 0.005) {
      hz = pick([12, 24, 30, 60, 75, 144, 240, 500]);
      jitterMs = pick([0, 0.2, 2]);
    }
    const isGlitch = roll > 0.97;
    const deltaMs = isGlitch
      ? pick([0, 0, -3, -40, 70, 150, 230, 520, 5000]) * (0.9 + 0.2 * random())
      : 1000 / hz + jitterMs * (2 * random() - 1);
    timestamps.push(timestamps.at(-1) + deltaMs);
  }
  return timestamps;
}
