// Each follower eases towards its own point on a 3D shape: position = keep × position + matrix × target + centre.
// The matrix (`xx` to `yz`) projects the shape onto the plane, and already includes the factor 1 - keep.
import { Ease, Shape } from "../../sim/index.ts";
import { type Baseline, type BaselineHost, type ColumnConstructor, packPoint } from "./baseline.ts";

/** Returns columns that receive a copy of the targets each time that the real `Shape` kernel lays them out. */
function mirrorTargets({ count, replaceKernel, runKernel }: BaselineHost, Column: ColumnConstructor) {
  const shapeX = new Column(count);
  const shapeY = new Column(count);
  const shapeZ = new Column(count);
  replaceKernel(Shape, (shape, from, to) => {
    runKernel(Shape, shape, from, to);
    shapeX.set(shape.shapeX.subarray(from, to), from);
    shapeY.set(shape.shapeY.subarray(from, to), from);
    shapeZ.set(shape.shapeZ.subarray(from, to), from);
  });
  return { shapeX, shapeY, shapeZ };
}

export const swarm: Baseline = {
  objects({ count, arrays, replaceKernel, runKernel }) {
    const followers = Array.from({ length: count }, (_, i) => ({
      x: arrays.x[i],
      y: arrays.y[i],
      // A fractional placeholder makes V8 store these fields as doubles from the start.
      targetX: 0.5,
      targetY: 0.5,
      targetZ: 0.5,
    }));
    replaceKernel(Shape, (shape, from, to) => {
      runKernel(Shape, shape, from, to);
      for (let i = from; i < to; i++) {
        followers[i].targetX = shape.shapeX[i];
        followers[i].targetY = shape.shapeY[i];
        followers[i].targetZ = shape.shapeZ[i];
      }
    });
    replaceKernel(Ease, (ease, from, to) => {
      for (let i = from; i < to; i++) {
        const follower = followers[i];
        follower.x =
          ease.keep * follower.x + ease.xx * follower.targetX + ease.xy * follower.targetY + ease.centreX;
        follower.y =
          ease.keep * follower.y +
          ease.yx * follower.targetX +
          ease.yy * follower.targetY +
          ease.yz * follower.targetZ +
          ease.centreY;
      }
    });
    return (i) => [followers[i].x, followers[i].y];
  },

  arrays(host) {
    const xs = new Float32Array(host.arrays.x);
    const ys = new Float32Array(host.arrays.y);
    const { shapeX, shapeY, shapeZ } = mirrorTargets(host, Float32Array);
    host.replaceKernel(Ease, (ease, from, to) => {
      for (let i = from; i < to; i++) {
        xs[i] = ease.keep * xs[i] + ease.xx * shapeX[i] + ease.xy * shapeY[i] + ease.centreX;
        ys[i] =
          ease.keep * ys[i] + ease.yx * shapeX[i] + ease.yy * shapeY[i] + ease.yz * shapeZ[i] + ease.centreY;
      }
    });
    return (i) => [xs[i], ys[i]];
  },

  tuned(host, Column) {
    // #region tuned
    const { arrays, replaceKernel } = host;
    const xs = new Column(arrays.x);
    const ys = new Column(arrays.y);
    const { shapeX, shapeY, shapeZ } = mirrorTargets(host, Column);
    replaceKernel(Ease, (ease, from, to) => {
      const keep = Math.fround(ease.keep);
      const xx = Math.fround(ease.xx);
      const xy = Math.fround(ease.xy);
      const centreX = Math.fround(ease.centreX);
      const yx = Math.fround(ease.yx);
      const yy = Math.fround(ease.yy);
      const yz = Math.fround(ease.yz);
      const centreY = Math.fround(ease.centreY);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const targetX = shapeX[i];
        const targetY = shapeY[i];
        xs[i] = keep * xs[i] + (xx * targetX + xy * targetY + centreX);
        ys[i] = keep * ys[i] + (yx * targetX + yy * targetY + (yz * shapeZ[i] + centreY));
      }
    });
    // #endregion
    return (i) => [xs[i], ys[i]];
  },

  tunedFrame(host, Column, { scale, offset, points }) {
    // #region tuned frame
    const xs = new Column(host.arrays.x);
    const ys = new Column(host.arrays.y);
    const previousXs = new Column(host.count);
    const previousYs = new Column(host.count);
    const { shapeX, shapeY, shapeZ } = mirrorTargets(host, Column);
    // The midpoint's division by 2 and the 0.5 for rounding are folded into these.
    const halfScale = scale / 2;
    const roundedOffset = offset + 0.5;
    host.replaceKernel(Ease, (ease, from, to) => {
      const keep = Math.fround(ease.keep);
      const xx = Math.fround(ease.xx);
      const xy = Math.fround(ease.xy);
      const centreX = Math.fround(ease.centreX);
      const yx = Math.fround(ease.yx);
      const yy = Math.fround(ease.yy);
      const yz = Math.fround(ease.yz);
      const centreY = Math.fround(ease.centreY);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const targetX = shapeX[i];
        const targetY = shapeY[i];
        const previousX = xs[i];
        const previousY = ys[i];
        const x = keep * previousX + (xx * targetX + xy * targetY + centreX);
        const y = keep * previousY + (yx * targetX + yy * targetY + (yz * shapeZ[i] + centreY));
        previousXs[i] = previousX;
        previousYs[i] = previousY;
        xs[i] = x;
        ys[i] = y;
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
