// Draws numbered axes on a 2D canvas, over the picture and in the plots of one body.
import type { Rect } from "../../render/index.ts";
import type { Box } from "../../sim/index.ts";

/** In CSS pixels. */
const MIN_TICK_SPACING = { x: 70, y: 34 };
const TICK_LENGTH = 4;
const LABEL_COLOUR = "#9aa5c0";
const GRID_COLOUR = "#ffffff14";

/** Round numbers from `min` to `max`: at most `maxCount`, and 1, 2 or 5 times a power of ten apart. */
function listTicks(min: number, max: number, maxCount: number): number[] {
  const least = (max - min) / Math.max(maxCount, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(min / step);
  const count = Math.min(Math.floor(max / step) - first + 1, maxCount + 1) || 0;
  return Array.from({ length: count }, (_, i) => Number(((first + i) * step).toPrecision(7)));
}

/** Returns a function from values to CSS pixels, for a rectangle that shows `range`. */
export function createProjection(
  { x, y, width, height }: Rect,
  { left, right, bottom, top }: Box,
): (x: number, y: number) => [number, number] {
  return (valueX, valueY) => [
    x + (width * (valueX - left)) / (right - left),
    y + (height * (top - valueY)) / (top - bottom),
  ];
}

/** The numbers go to the left of `rect` and below it. Each is followed by `unit`. */
export function drawAxes(context: CanvasRenderingContext2D, rect: Rect, range: Box, unit = ""): void {
  const project = createProjection(rect, range);
  const bottom = rect.y + rect.height;
  Object.assign(context, {
    fillStyle: LABEL_COLOUR,
    strokeStyle: GRID_COLOUR,
    lineWidth: 1,
    font: "11px Inter, system-ui, sans-serif",
  });
  context.beginPath();
  Object.assign(context, { textAlign: "center", textBaseline: "top" });
  for (const value of listTicks(range.left, range.right, Math.floor(rect.width / MIN_TICK_SPACING.x))) {
    const [x] = project(value, 0);
    context.moveTo(x, rect.y);
    context.lineTo(x, bottom + TICK_LENGTH);
    context.fillText(value + unit, x, bottom + TICK_LENGTH);
  }
  Object.assign(context, { textAlign: "right", textBaseline: "middle" });
  for (const value of listTicks(range.bottom, range.top, Math.floor(rect.height / MIN_TICK_SPACING.y))) {
    const [, y] = project(0, value);
    context.moveTo(rect.x - TICK_LENGTH, y);
    context.lineTo(rect.x + rect.width, y);
    context.fillText(value + unit, rect.x - TICK_LENGTH - 2, y);
  }
  context.stroke();
}

/** The room that the numbers need, in CSS pixels. */
export const AXIS_MARGINS = { left: 46, bottom: 18 };
