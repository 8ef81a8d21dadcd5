import type { World } from "../web/index.ts";

/** The exact force on one star takes a pass over all the stars, so only this many are checked. */
const SAMPLED_STARS = 400;
/** In seconds. It is a power of two, so dividing a velocity by it adds no rounding error. */
const PROBE_DT = 1 / 256;

/**
 * Measures the error in a `galaxy` world's gravity: the RMS difference from a direct sum in f64, as a fraction of
 * the RMS force. The world must use semi-implicit Euler, and is left unchanged.
 *
 * @param mass The total mass of the stars, which must match the world's param.
 * @param softening The softening length, which must match the world's param.
 */
export function measureForceError(world: World, mass = 16, softening = 0.2): number {
  const snapshot = world.save();
  const { x, y } = world.read();
  const count = x.length;
  // After one step from rest, each star's velocity is its acceleration times dt.
  world.write({ vx: new Float32Array(count), vy: new Float32Array(count) });
  world.step(PROBE_DT);
  const { vx, vy } = world.read();
  world.restore(snapshot);

  let totalErrorSquared = 0;
  let totalForceSquared = 0;
  for (let sample = 0; sample < SAMPLED_STARS; sample++) {
    const i = Math.floor((sample * count) / SAMPLED_STARS);
    let ax = 0;
    let ay = 0;
    for (let j = 0; j < count; j++) {
      const dx = x[j] - x[i];
      const dy = y[j] - y[i];
      const distanceSquared = dx * dx + dy * dy + softening * softening;
      const massOverDistanceCubed = mass / count / (distanceSquared * Math.sqrt(distanceSquared));
      ax += massOverDistanceCubed * dx;
      ay += massOverDistanceCubed * dy;
    }
    totalErrorSquared += (vx[i] / PROBE_DT - ax) ** 2 + (vy[i] / PROBE_DT - ay) ** 2;
    totalForceSquared += ax * ax + ay * ay;
  }
  return Math.sqrt(totalErrorSquared / totalForceSquared);
}
