import { Ease, Shape } from "../../sim/index.ts";
import { type Baseline, type Host, type Precision, packed } from "./baseline.ts";

function shapesIn({ count, replace, original }: Host, Column: Precision) {
  const shapeX = new Column(count);
  const shapeY = new Column(count);
  const shapeZ = new Column(count);
  replace(Shape, (shape, from, to) => {
    original(Shape, shape, from, to);
    shapeX.set(shape.shapeX.subarray(from, to), from);
    shapeY.set(shape.shapeY.subarray(from, to), from);
    shapeZ.set(shape.shapeZ.subarray(from, to), from);
  });
  return { shapeX, shapeY, shapeZ };
}

export const swarm: Baseline = {
  objects({ count, arrays, replace, original }) {
    const followers = Array.from({ length: count }, (_, i) => ({
      x: arrays.x[i],
      y: arrays.y[i],
      sx: 0.5,
      sy: 0.5,
      sz: 0.5,
    }));
    replace(Shape, (shape, from, to) => {
      original(Shape, shape, from, to);
      for (let i = from; i < to; i++) {
        followers[i].sx = shape.shapeX[i];
        followers[i].sy = shape.shapeY[i];
        followers[i].sz = shape.shapeZ[i];
      }
    });
    replace(Ease, (m, from, to) => {
      for (let i = from; i < to; i++) {
        const p = followers[i];
        p.x = m.keep * p.x + m.xx * p.sx + m.xy * p.sy + m.centreX;
        p.y = m.keep * p.y + m.yx * p.sx + m.yy * p.sy + m.yz * p.sz + m.centreY;
      }
    });
    return (i) => [followers[i].x, followers[i].y];
  },

  tuned(host, Column) {
    const { arrays, replace } = host;
    const xs = new Column(arrays.x);
    const ys = new Column(arrays.y);
    const { shapeX, shapeY, shapeZ } = shapesIn(host, Column);
    replace(Ease, (ease, from, to) => {
      const keep = Math.fround(ease.keep);
      const xx = Math.fround(ease.xx);
      const xy = Math.fround(ease.xy);
      const centreX = Math.fround(ease.centreX);
      const yx = Math.fround(ease.yx);
      const yy = Math.fround(ease.yy);
      const yz = Math.fround(ease.yz);
      const centreY = Math.fround(ease.centreY);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const sx = shapeX[i];
        const sy = shapeY[i];
        xs[i] = keep * xs[i] + (xx * sx + xy * sy + centreX);
        ys[i] = keep * ys[i] + (yx * sx + yy * sy + (yz * shapeZ[i] + centreY));
      }
    });
    return (i) => [xs[i], ys[i]];
  },

  frame(host, Column, { scale, offset, places }) {
    const xs = new Column(host.arrays.x);
    const ys = new Column(host.arrays.y);
    const previousXs = new Column(host.count);
    const previousYs = new Column(host.count);
    const { shapeX, shapeY, shapeZ } = shapesIn(host, Column);
    const half = scale / 2;
    const shift = offset + 0.5;
    host.replace(Ease, (ease, from, to) => {
      const keep = Math.fround(ease.keep);
      const xx = Math.fround(ease.xx);
      const xy = Math.fround(ease.xy);
      const centreX = Math.fround(ease.centreX);
      const yx = Math.fround(ease.yx);
      const yy = Math.fround(ease.yy);
      const yz = Math.fround(ease.yz);
      const centreY = Math.fround(ease.centreY);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const sx = shapeX[i];
        const sy = shapeY[i];
        const oldX = xs[i];
        const oldY = ys[i];
        const x = keep * oldX + (xx * sx + xy * sy + centreX);
        const y = keep * oldY + (yx * sx + yy * sy + (yz * shapeZ[i] + centreY));
        previousXs[i] = oldX;
        previousYs[i] = oldY;
        xs[i] = x;
        ys[i] = y;
        places[i] = packed((oldX + x) * half + shift, (oldY + y) * half + shift);
      }
    });
    return (i) => [xs[i], ys[i]];
  },
};
