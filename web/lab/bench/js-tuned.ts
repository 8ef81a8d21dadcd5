// The fastest JavaScript that we could write. The columns are constants of a closure that exists
// once per thread, so the engine compiles their addresses and lengths in. Whatever is the same for
// every body is folded beforehand.
import { Ease, Gravity, Motion, Shape, Staged } from "../../../assembly/slots.ts";
import type { Bodies } from "../../sim/bodies.ts";
import { launch, type PlainJsMaker } from "./plain-js.ts";

/** f64 spares a conversion at every load and store, and f32 halves the memory. The harness times both. */
export type Precision = Float64ArrayConstructor | Float32ArrayConstructor;

function copyOf(bodies: Bodies, column: number, Column: Precision): Float64Array | Float32Array {
  return new Column(bodies.view(column));
}

const swarm =
  (Column: Precision): PlainJsMaker =>
  (bodies, original) => {
    const { floats, ints, count } = bodies;
    const xs = copyOf(bodies, bodies.x, Column);
    const ys = copyOf(bodies, bodies.y, Column);
    const shapeX = new Column(count);
    const shapeY = new Column(count);
    const shapeZ = new Column(count);
    return {
      position: (i) => [xs[i], ys[i]],
      loops: {
        shape(pass, from, to) {
          original("shape")(pass, from, to);
          for (const [axis, column] of [shapeX, shapeY, shapeZ].entries()) {
            const source = ints[pass + Shape.X + axis];
            column.set(floats.subarray(source + from, source + to), from);
          }
        },
        ease(pass, from, to) {
          const keep = floats[pass + Ease.Keep];

          const m = pass + Ease.Matrix;
          const xx = floats[m];
          const xy = floats[m + 1];
          const centreX = floats[m + 3];
          const yx = floats[m + 4];
          const yy = floats[m + 5];
          const yz = floats[m + 6];
          const centreY = floats[m + 7];
          for (let i = from | 0, end = to | 0; i < end; i++) {
            const sx = shapeX[i];
            const sy = shapeY[i];
            xs[i] = keep * xs[i] + (xx * sx + xy * sy + centreX);
            ys[i] = keep * ys[i] + (yx * sx + yy * sy + (yz * shapeZ[i] + centreY));
          }
        },
      },
    };
  };

const fountain =
  (Column: Precision): PlainJsMaker =>
  (bodies) => {
    const { floats, ints } = bodies;
    const xs = copyOf(bodies, bodies.x, Column);
    const ys = copyOf(bodies, bodies.y, Column);
    const vxs = copyOf(bodies, bodies.vx, Column);
    const vys = copyOf(bodies, bodies.vy, Column);
    const born = new Float64Array(4);
    return {
      position: (i) => [xs[i], ys[i]],
      loops: {
        emit(pass, from, to) {
          for (let i = from; i < to; i++) {
            launch(floats, ints, pass, i, born);
            xs[i] = born[0];
            ys[i] = born[1];
            vxs[i] = born[2];
            vys[i] = born[3];
          }
        },
        fly(pass, from, to) {
          const dt = floats[pass + Motion.Dt];
          const keep = floats[pass + Motion.Keep];
          const fall = floats[pass + Motion.Fall];
          const rebound = floats[pass + Motion.Rebound];
          for (let i = from | 0, end = to | 0; i < end; i++) {
            const vx = vxs[i] * keep;
            let vy = vys[i] * keep + fall;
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
        },
      },
    };
  };

const galaxy =
  (Column: Precision): PlainJsMaker =>
  (bodies) => {
    const { floats, ints, count } = bodies;
    const xs = copyOf(bodies, bodies.x, Column);
    const ys = copyOf(bodies, bodies.y, Column);
    const vxs = copyOf(bodies, bodies.vx, Column);
    const vys = copyOf(bodies, bodies.vy, Column);
    const pullsX = new Column(count);
    const pullsY = new Column(count);
    const asked = { mass: 0 };
    return {
      position: (i) => [xs[i], ys[i]],
      loops: {
        /** Each pair once, as the kernel does. */
        attract(pass) {
          const softening = floats[pass + Gravity.SofteningSquared];
          asked.mass = floats[pass + Gravity.Mass];
          pullsX.fill(0);
          pullsY.fill(0);
          for (let i = 0; i < count; i++) {
            const x = xs[i];
            const y = ys[i];
            let sumX = pullsX[i];
            let sumY = pullsY[i];
            for (let j = i + 1; j < count; j++) {
              const dx = xs[j] - x;
              const dy = ys[j] - y;
              const squared = dx * dx + dy * dy + softening;
              const pull = 1 / (squared * Math.sqrt(squared));
              sumX += dx * pull;
              sumY += dy * pull;
              pullsX[j] -= dx * pull;
              pullsY[j] -= dy * pull;
            }
            pullsX[i] = sumX;
            pullsY[i] = sumY;
          }
        },
        total() {},
        interact(pass, from, to) {
          if (ints[pass + Staged.Wanted] >= 0) return;
          const dt = floats[pass + Motion.Dt];
          for (let i = from; i < to; i++) {
            vxs[i] += pullsX[i] * asked.mass * dt;
            vys[i] += pullsY[i] * asked.mass * dt;
            xs[i] += vxs[i] * dt;
            ys[i] += vys[i] * dt;
          }
        },
      },
    };
  };

export const JS_TUNED: Record<string, (precision: Precision) => PlainJsMaker> = { swarm, fountain, galaxy };
