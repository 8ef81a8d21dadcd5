import type { Box } from "../sim/index.ts";

/** The smallest scale, in CSS pixels per world unit. It keeps the camera invertible in a collapsed view. */
const MIN_SCALE = 1e-6;

/** A rectangle in CSS pixels, measured from the canvas's top left. */
export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Maps the world point (x, y) to the CSS pixel (originX + scale·x, originY - scale·y). */
export interface Camera {
  readonly originX: number;
  readonly originY: number;
  /** CSS pixels per world unit. */
  readonly scale: number;
  /** The centre of the view, in CSS pixels. */
  readonly centreX: number;
  readonly centreY: number;
  /** The scale at a zoom of 1. */
  readonly unzoomedScale: number;
}

/** Returns a camera that fits the world's `box` into `rect`, and then zooms and pans. Pan is in world units. */
export function fitCamera(box: Box, rect: Rect, view: { zoom: number; panX: number; panY: number }): Camera {
  const unzoomedScale = Math.max(computeFitScale(box, rect.width, rect.height), MIN_SCALE);
  const scale = unzoomedScale * view.zoom;
  const centreX = rect.x + rect.width / 2;
  const centreY = rect.y + rect.height / 2;
  const originX = centreX - scale * ((box.left + box.right) / 2 + view.panX);
  const originY = centreY + scale * ((box.bottom + box.top) / 2 + view.panY);
  return { originX, originY, scale, centreX, centreY, unzoomedScale: unzoomedScale };
}

/** The largest scale at which `box` fits into a rectangle of the given size. */
export function computeFitScale(box: Box, width: number, height: number): number {
  return Math.min(width / (box.right - box.left), height / (box.top - box.bottom));
}

/** Converts a point in CSS pixels to world coordinates. */
export function screenToWorld(camera: Camera, x: number, y: number): [number, number] {
  return [(x - camera.originX) / camera.scale, (camera.originY - y) / camera.scale];
}
