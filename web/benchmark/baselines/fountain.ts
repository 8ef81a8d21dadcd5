import { Emit, Flight } from "../../sim/index.ts";
import { hashRandom } from "../../util/random.ts";
import { type Baseline, type BaselineHost, copyToColumns, copyToParticles, packPoint } from "./baseline.ts";

// #region shared
/** The kernels' parabolic approximation of sin(2π × turns). */
function approxSin(turns: number): number {
  const phase = turns - Math.floor(turns + 0.5);
  const parabola = phase * (8 - 16 * Math.abs(phase));
  return parabola * (0.775 + 0.225 * Math.abs(parabola));
}

/**
 * Writes the x, y, vx and vy of a newly spawned drop to `spawned`. This is the `Emit` kernel in f64, and
 * the kernel explains the formulas.
 */
function spawnDrop(emit: Emit, i: number, spawned: Float64Array): void {
  const { salt, drag, spread } = emit;
  const age = emit.newestAge + (emit.newest - i) * emit.spacing;
  const nozzle = Math.floor(hashRandom(i, salt, 0) * 7) - 3;
  const sway = approxSin(emit.sway - age * emit.swayRate);
  const angle =
    spread * (nozzle * (0.015 + 0.005 * sway) + 0.004 * (hashRandom(i, salt, 1) - hashRandom(i, salt, 2)));
  const speed = emit.speed * (1 - spread * (0.06 * Math.abs(nozzle) + 0.05 * hashRandom(i, salt, 3)));
  const vx = speed * approxSin(angle);
  const vy = speed * approxSin(angle + 0.25);
  const padeFactor = 0.5 + (drag * age) / 12;
  const velocityPerAcceleration = age / (1 + drag * age * padeFactor);
  const ay = -emit.gravity - drag * vy;
  spawned[0] = vx * age * (1 - drag * velocityPerAcceleration * padeFactor);
  spawned[1] = Math.max(age * (vy + ay * velocityPerAcceleration * padeFactor), 0);
  spawned[2] = vx * (1 - drag * velocityPerAcceleration);
  spawned[3] = vy + ay * velocityPerAcceleration;
}

function replaceEmitter(
  { replaceKernel }: BaselineHost,
  { xs, ys, vxs, vys }: ReturnType<typeof copyToColumns>,
): void {
  const spawned = new Float64Array(4);
  replaceKernel(Emit, (emit, from, to) => {
    for (let i = from; i < to; i++) {
      spawnDrop(emit, i, spawned);
      xs[i] = spawned[0];
      ys[i] = spawned[1];
      vxs[i] = spawned[2];
      vys[i] = spawned[3];
    }
  });
}
// #endregion

export const fountain: Baseline = {
  objects(host) {
    const drops = copyToParticles(host);
    const spawned = new Float64Array(4);
    host.replaceKernel(Emit, (emit, from, to) => {
      for (let i = from; i < to; i++) {
        spawnDrop(emit, i, spawned);
        drops[i].x = spawned[0];
        drops[i].y = spawned[1];
        drops[i].vx = spawned[2];
        drops[i].vy = spawned[3];
      }
    });
    host.replaceKernel(Flight, (flight, from, to) => {
      const dt = Math.fround(flight.dt);
      const drag = Math.fround(flight.drag);
      const gravity = Math.fround(flight.gravity);
      const rebound = Math.fround(flight.rebound);
      for (let i = from; i < to; i++) {
        const drop = drops[i];
        drop.vx -= drag * drop.vx * dt;
        drop.vy += (-gravity - drag * drop.vy) * dt;
        drop.x += drop.vx * dt;
        drop.y += drop.vy * dt;
        if (drop.y < 0) {
          drop.y *= rebound;
          drop.vy *= rebound;
        }
      }
    });
    return (i) => [drops[i].x, drops[i].y];
  },

  arrays(host) {
    const { xs, ys, vxs, vys } = copyToColumns(host, Float32Array);
    replaceEmitter(host, { xs, ys, vxs, vys });
    host.replaceKernel(Flight, ({ dt, drag, gravity, rebound }, from, to) => {
      for (let i = from; i < to; i++) {
        vxs[i] -= drag * vxs[i] * dt;
        vys[i] += (-gravity - drag * vys[i]) * dt;
        xs[i] += vxs[i] * dt;
        ys[i] += vys[i] * dt;
        if (ys[i] < 0) {
          ys[i] *= rebound;
          vys[i] *= rebound;
        }
      }
    });
    return (i) => [xs[i], ys[i]];
  },

  tuned(host, Column) {
    // #region tuned
    const { replaceKernel } = host;
    const { xs, ys, vxs, vys } = copyToColumns(host, Column);
    replaceEmitter(host, { xs, ys, vxs, vys });
    replaceKernel(Flight, (flight, from, to) => {
      const dt = Math.fround(flight.dt);
      const dragFactor = Math.fround(flight.keep);
      const gravityStep = Math.fround(flight.fall);
      const rebound = Math.fround(flight.rebound);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const vx = vxs[i] * dragFactor;
        let vy = vys[i] * dragFactor - gravityStep;
        let y = ys[i] + vy * dt;
        if (y < 0) {
          y *= rebound;
          vy *= rebound;
        }
        xs[i] += vx * dt;
        ys[i] = y;
        vxs[i] = vx;
        vys[i] = vy;
      }
    });
    // #endregion
    return (i) => [xs[i], ys[i]];
  },

  tunedFrame(host, Column, { scale, offset, points }) {
    // #region tuned frame
    const { count, replaceKernel } = host;
    const { xs, ys, vxs, vys } = copyToColumns(host, Column);
    const previousXs = new Column(count);
    const previousYs = new Column(count);
    const spawned = new Float64Array(4);
    // The midpoint's division by 2 and the 0.5 for rounding are folded into these.
    const halfScale = scale / 2;
    const roundedOffset = offset + 0.5;
    replaceKernel(Emit, (emit, from, to) => {
      for (let i = from; i < to; i++) {
        spawnDrop(emit, i, spawned);
        xs[i] = spawned[0];
        ys[i] = spawned[1];
        vxs[i] = spawned[2];
        vys[i] = spawned[3];
        previousXs[i] = spawned[0] - spawned[2] * emit.dt;
        previousYs[i] = Math.max(spawned[1] - spawned[3] * emit.dt, 0);
        points[i] = packPoint(
          (previousXs[i] + spawned[0]) * halfScale + roundedOffset,
          (previousYs[i] + spawned[1]) * halfScale + roundedOffset,
        );
      }
    });
    replaceKernel(Flight, (flight, from, to) => {
      const dt = Math.fround(flight.dt);
      const dragFactor = Math.fround(flight.keep);
      const gravityStep = Math.fround(flight.fall);
      const rebound = Math.fround(flight.rebound);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const previousX = xs[i];
        const previousY = ys[i];
        const vx = vxs[i] * dragFactor;
        let vy = vys[i] * dragFactor - gravityStep;
        const x = previousX + vx * dt;
        let y = previousY + vy * dt;
        if (y < 0) {
          y *= rebound;
          vy *= rebound;
        }
        previousXs[i] = previousX;
        previousYs[i] = previousY;
        xs[i] = x;
        ys[i] = y;
        vxs[i] = vx;
        vys[i] = vy;
        points[i] = packPoint(
          (previousX + x) * halfScale + roundedOffset,
          (previousY + y) * halfScale + roundedOffset,
        );
      }
    });
    // #endregion
    return (i) => [xs[i], ys[i]];
  },
};
