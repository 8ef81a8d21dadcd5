import type { World } from "../web/index.ts";

const SAMPLED = 400;

/** Takes one semi-implicit step from rest, and gives the RMS error of its forces against the direct sum in f64, as a share of their RMS. The world is left as it was. */
export function forceError(world: World, mass = 16, softening = 0.2): number {
  const before = world.save();
  const { x, y } = world.read();
  world.write({ vx: new Float32Array(x.length), vy: new Float32Array(x.length) });
  world.step(1 / 256);
  const { vx, vy } = world.read();
  world.restore(before);
  let [errors, forces] = [0, 0];
  for (let k = 0; k < SAMPLED; k++) {
    const i = Math.floor((k * x.length) / SAMPLED);
    let [ax, ay] = [0, 0];
    for (let j = 0; j < x.length; j++) {
      const [dx, dy] = [x[j] - x[i], y[j] - y[i]];
      const squared = dx * dx + dy * dy + softening * softening;
      const pull = mass / x.length / (squared * Math.sqrt(squared));
      ax += pull * dx;
      ay += pull * dy;
    }
    errors += (256 * vx[i] - ax) ** 2 + (256 * vy[i] - ay) ** 2;
    forces += ax * ax + ay * ay;
  }
  return Math.sqrt(errors / forces);
}
