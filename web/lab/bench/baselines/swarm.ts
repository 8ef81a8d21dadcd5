import { Ease, Shape } from "../../../sim/index.ts";
import type { Baseline } from "./baseline.ts";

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

  tuned({ count, arrays, replace, original }, Column) {
    const xs = new Column(arrays.x);
    const ys = new Column(arrays.y);
    const shapeX = new Column(count);
    const shapeY = new Column(count);
    const shapeZ = new Column(count);
    replace(Shape, (shape, from, to) => {
      original(Shape, shape, from, to);
      shapeX.set(shape.shapeX.subarray(from, to), from);
      shapeY.set(shape.shapeY.subarray(from, to), from);
      shapeZ.set(shape.shapeZ.subarray(from, to), from);
    });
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
};
