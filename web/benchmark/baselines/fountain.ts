import { Emit, Flight } from "../../sim/index.ts";
import { hashRandom } from "../../util/random.ts";
import { type Baseline, columnsOf, packed, particlesOf } from "./baseline.ts";

function wave(turns: number): number {
  const phase = turns - Math.floor(turns + 0.5);
  const arch = phase * (8 - 16 * Math.abs(phase));
  return arch * (0.775 + 0.225 * Math.abs(arch));
}

/** The fountain's emitter, with no f32 rounding and no previous positions. It leaves body i's state in `born`. */
function launch(emit: Emit, i: number, born: Float64Array): void {
  const { salt, drag, spread } = emit;
  const age = emit.newestAge + (emit.newest - i) * emit.spacing;
  const nozzle = Math.floor(hashRandom(i, salt, 0) * 7) - 3;
  const sway = wave(emit.sway - age * emit.swayRate);
  const angle =
    spread * (nozzle * (0.015 + 0.005 * sway) + 0.004 * (hashRandom(i, salt, 1) - hashRandom(i, salt, 2)));
  const speed = emit.speed * (1 - spread * (0.06 * Math.abs(nozzle) + 0.05 * hashRandom(i, salt, 3)));
  const vx = speed * wave(angle);
  const vy = speed * wave(angle + 0.25);
  const bend = 0.5 + (drag * age) / 12;
  const vFromA = age / (1 + drag * age * bend);
  const ay = -emit.gravity - drag * vy;
  born[0] = vx * age * (1 - drag * vFromA * bend);
  born[1] = Math.max(age * (vy + ay * vFromA * bend), 0);
  born[2] = vx * (1 - drag * vFromA);
  born[3] = vy + ay * vFromA;
}

export const fountain: Baseline = {
  objects(host) {
    const drops = particlesOf(host);
    const born = new Float64Array(4);
    host.replace(Emit, (emit, from, to) => {
      for (let i = from; i < to; i++) {
        launch(emit, i, born);
        drops[i].x = born[0];
        drops[i].y = born[1];
        drops[i].vx = born[2];
        drops[i].vy = born[3];
      }
    });
    host.replace(Flight, (flight, from, to) => {
      const dt = Math.fround(flight.dt);
      const drag = Math.fround(flight.drag);
      const gravity = Math.fround(flight.gravity);
      const rebound = Math.fround(flight.rebound);
      for (let i = from; i < to; i++) {
        const p = drops[i];
        p.vx -= drag * p.vx * dt;
        p.vy += (-gravity - drag * p.vy) * dt;
        p.x += p.vx * dt;
        p.y += p.vy * dt;
        if (p.y < 0) {
          p.y *= rebound;
          p.vy *= rebound;
        }
      }
    });
    return (i) => [drops[i].x, drops[i].y];
  },

  tuned(host, Column) {
    const { replace } = host;
    const { xs, ys, vxs, vys } = columnsOf(host, Column);
    const born = new Float64Array(4);
    replace(Emit, (emit, from, to) => {
      for (let i = from; i < to; i++) {
        launch(emit, i, born);
        xs[i] = born[0];
        ys[i] = born[1];
        vxs[i] = born[2];
        vys[i] = born[3];
      }
    });
    replace(Flight, (flight, from, to) => {
      const dt = Math.fround(flight.dt);
      const keep = Math.fround(flight.keep);
      const fall = Math.fround(flight.fall);
      const rebound = Math.fround(flight.rebound);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const vx = vxs[i] * keep;
        let vy = vys[i] * keep - fall;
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
    return (i) => [xs[i], ys[i]];
  },

  frame(host, Column, { scale, offset, places }) {
    const { count, replace } = host;
    const { xs, ys, vxs, vys } = columnsOf(host, Column);
    const previousXs = new Column(count);
    const previousYs = new Column(count);
    const born = new Float64Array(4);
    const half = scale / 2;
    const shift = offset + 0.5;
    replace(Emit, (emit, from, to) => {
      for (let i = from; i < to; i++) {
        launch(emit, i, born);
        xs[i] = born[0];
        ys[i] = born[1];
        vxs[i] = born[2];
        vys[i] = born[3];
        previousXs[i] = born[0] - born[2] * emit.dt;
        previousYs[i] = Math.max(born[1] - born[3] * emit.dt, 0);
        places[i] = packed(
          (previousXs[i] + born[0]) * half + shift,
          (previousYs[i] + born[1]) * half + shift,
        );
      }
    });
    replace(Flight, (flight, from, to) => {
      const dt = Math.fround(flight.dt);
      const keep = Math.fround(flight.keep);
      const fall = Math.fround(flight.fall);
      const rebound = Math.fround(flight.rebound);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const oldX = xs[i];
        const oldY = ys[i];
        const vx = vxs[i] * keep;
        let vy = vys[i] * keep - fall;
        const x = oldX + vx * dt;
        let y = oldY + vy * dt;
        if (y < 0) {
          y *= rebound;
          vy *= rebound;
        }
        previousXs[i] = oldX;
        previousYs[i] = oldY;
        xs[i] = x;
        ys[i] = y;
        vxs[i] = vx;
        vys[i] = vy;
        places[i] = packed((oldX + x) * half + shift, (oldY + y) * half + shift);
      }
    });
    return (i) => [xs[i], ys[i]];
  },
};
