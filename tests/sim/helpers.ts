import { createWorld } from "../../web/index.ts";

/** Returns the bodies of a new world after `seconds`, in steps of 1 / `fps`. */
export async function after(options, seconds, fps) {
  const world = await createWorld(options);
  world.step(1 / fps, Math.round(seconds * fps));
  const state = world.read();
  world.dispose();
  return state;
}

/** Returns the RMS distance between the same bodies in two states. */
export function distance(a, b) {
  const sumOfSquares = a.x.reduce((sum, x, i) => sum + (x - b.x[i]) ** 2 + (a.y[i] - b.y[i]) ** 2, 0);
  return Math.sqrt(sumOfSquares / a.x.length);
}

export const rms = (values) =>
  Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Drags a tool through the points and releases it. The steps between them are too short for much else to move. */
export function stroke(world, tool, ...points) {
  for (const [x, y] of points) {
    world.point(tool, x, y);
    world.step(1e-4);
  }
  world.point("none");
}
