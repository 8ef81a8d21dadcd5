import type { Box } from "../sim/index.ts";

/** In CSS pixels from the canvas's top left. */
export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Maps the world to CSS pixels: (originX + scale·x, originY - scale·y). */
export interface Camera {
  readonly originX: number;
  readonly originY: number;
  readonly scale: number;
  /** Where the middle of the view is, and the scale before zooming. */
  readonly centreX: number;
  readonly centreY: number;
  readonly fit: number;
}

/** Fits a box of the world into a rectangle, then zooms and pans (in world units). */
export function fitCamera(box: Box, rect: Rect, view: { zoom: number; panX: number; panY: number }): Camera {
  const fit = Math.max(
    Math.min(rect.width / (box.right - box.left), rect.height / (box.top - box.bottom)),
    1e-6,
  );
  const scale = fit * view.zoom;
  const centreX = rect.x + rect.width / 2;
  const centreY = rect.y + rect.height / 2;
  const originX = centreX - scale * ((box.left + box.right) / 2 + view.panX);
  const originY = centreY + scale * ((box.bottom + box.top) / 2 + view.panY);
  return { originX, originY, scale, centreX, centreY, fit };
}

export function toWorld(camera: Camera, x: number, y: number): [number, number] {
  return [(x - camera.originX) / camera.scale, (camera.originY - y) / camera.scale];
}

/** Cuts an area into the grid of cells in which the box comes out largest. */
export function tileArea(area: Rect, count: number, box: Box): Rect[] {
  const rowsFor = (columns: number): number => Math.ceil(count / columns);
  const fit = (columns: number): number =>
    Math.min(
      area.width / columns / (box.right - box.left),
      area.height / rowsFor(columns) / (box.top - box.bottom),
    );
  const columns = [count, Math.min(2, count), 1].reduce((best, next) =>
    fit(next) > 1.1 * fit(best) ? next : best,
  );
  const width = area.width / columns;
  const height = area.height / rowsFor(columns);
  return Array.from({ length: count }, (_, i) => ({
    x: area.x + (i % columns) * width,
    y: area.y + Math.floor(i / columns) * height,
    width,
    height,
  }));
}
