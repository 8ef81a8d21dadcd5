import { createWorld } from "../../web/index.ts";

/** The bodies after `seconds` in steps of 1/`fps`. */
export async function after(options, seconds, fps) {
  const world = await createWorld(options);
  world.step(1 / fps, Math.round(seconds * fps));
  const state = world.read();
  world.dispose();
  return state;
}

/** The RMS distance between the same bodies in two states. */
export function distance(a, b) {
  return Math.sqrt(
    a.x.reduce((sum, x, i) => sum + (x - b.x[i]) ** 2 + (a.y[i] - b.y[i]) ** 2, 0) / a.x.length,
  );
}

export const rms = (values) =>
  Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Draws one stroke through some points, over a step. */
export function stroke(world, tool, ...points) {
  for (const [x, y] of points) {
    world.point(tool, x, y);
    world.step(1e-4);
  }
  world.point("none");
}
