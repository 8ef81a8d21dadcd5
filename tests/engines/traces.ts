import { randomFrom } from "../sim/compiler/programs.ts";

/** From 1000 ms: 120 frames at 60 Hz, one long one, and 120 at 144 Hz. */
export function hitchTrace(hitchMs = 500) {
  const segment = (start, rate) => Array.from({ length: 121 }, (_, i) => start + (i * 1000) / rate);
  return [...segment(1000, 60), ...segment(3000 + hitchMs, 144)];
}

export const steadyTrace = (rate, frames) =>
  Array.from({ length: frames + 1 }, (_, i) => 1000 + (i * 1000) / rate);

/** Jitter, stalls, repeats, steps backward and changes of rate. */
export function roughTrace(seed, frames = 3000) {
  const { random, pick } = randomFrom(seed);
  const stamps = [1000 + 1000 * random()];
  let [rate, jitter] = [60, 0];
  while (stamps.length <= frames) {
    const draw = random();
    if (draw < 0.005) [rate, jitter] = [pick([12, 24, 30, 60, 75, 144, 240, 500]), pick([0, 0.2, 2])];
    const odd =
      draw > 0.97 ? pick([0, 0, -3, -40, 70, 150, 230, 520, 5000]) * (0.9 + 0.2 * random()) : undefined;
    stamps.push(stamps.at(-1) + (odd ?? 1000 / rate + jitter * (2 * random() - 1)));
  }
  return stamps;
}
