import type { Box } from "../sim/index.ts";
import { computeFitScale, type Rect } from "./camera.ts";

/** Lanes are easiest to compare side by side, so fewer columns must show the scene this many times larger. */
const MIN_SCALE_GAIN = 1.1;

/** Divides `area` into `count` cells, as one row, two columns or one column: whichever shows `box` largest. */
export function tileArea(area: Rect, count: number, box: Box): Rect[] {
  const countRows = (columns: number): number => Math.ceil(count / columns);
  const computeScale = (columns: number): number =>
    computeFitScale(box, area.width / columns, area.height / countRows(columns));
  const columns = [count, Math.min(2, count), 1].reduce((best, candidate) =>
    computeScale(candidate) > MIN_SCALE_GAIN * computeScale(best) ? candidate : best,
  );
  const width = area.width / columns;
  const height = area.height / countRows(columns);
  return Array.from({ length: count }, (_, i) => ({
    x: area.x + (i % columns) * width,
    y: area.y + Math.floor(i / columns) * height,
    width,
    height,
  }));
}
