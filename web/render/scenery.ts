// Draws floors, walls, labels and frame marks on a 2D canvas, which gives sharper lines and text than WebGL.
import type { Guide, WallLines } from "../sim/index.ts";
import type { Camera, Rect } from "./camera.ts";

/** Below this many CSS pixels per world unit, labels and marks shrink so that they do not overlap. */
const COMPACT_SCALE = 30;
/** `fontScale` multiplies the page's font size. The other two sizes are in CSS pixels. */
const NORMAL_SIZES = { fontScale: 0.93, tickLength: 5, dotSize: 2 };
const COMPACT_SIZES = { fontScale: 0.75, tickLength: 3, dotSize: 1 };
/** The first lane's dots are this many times larger, so that they show from under those of other lanes. */
const FIRST_LANE_DOT_SCALE = 2.5;
/** A canvas skips a line of zero length, even with round caps, so each wall is longer by this many pixels. */
const WALL_EXTENSION_PX = 0.01;

const GUIDE_COLOUR = "#8fa0c866";
const LABEL_COLOUR = "#aab4cc";
const WALL_COLOUR = "#66739a";

/** The scenery of one lane. */
export interface LaneScenery {
  readonly camera: Camera;
  readonly clip: Rect;
  readonly guides: readonly Guide[];
  readonly walls: WallLines | undefined;
  /**
   * Each frame's position of the bodies that the scene marks, as x, y pairs in world units. The runners on a race
   * track get a tick below each position, and the jumpers get a dot on it.
   */
  readonly marks: { readonly running: readonly number[]; readonly flying: readonly number[] };
  /** The row for this lane's ticks, from 0. Overlaid lanes each have their own row. */
  readonly markRow: number;
  readonly markColour: string;
}

const toScreenX = (camera: Camera, x: number): number => camera.originX + camera.scale * x;
const toScreenY = (camera: Camera, y: number): number => camera.originY - camera.scale * y;
const chooseSizes = (camera: Camera): typeof NORMAL_SIZES =>
  camera.scale < COMPACT_SCALE ? COMPACT_SIZES : NORMAL_SIZES;

/** Clears the canvas and draws each lane's scenery. `fontSize` is the page's, in CSS pixels. */
export function drawScenery(
  context: CanvasRenderingContext2D,
  pixelRatio: number,
  fontSize: number,
  lanes: readonly LaneScenery[],
): void {
  context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
  context.clearRect(0, 0, context.canvas.width / pixelRatio + 1, context.canvas.height / pixelRatio + 1);
  for (const lane of lanes) {
    const { clip } = lane;
    context.save();
    context.beginPath();
    context.rect(clip.x, clip.y, clip.width, clip.height);
    context.clip();
    drawGuides(context, lane, fontSize);
    drawWalls(context, lane);
    drawMarks(context, lane);
    context.restore();
  }
}

function drawGuides(
  context: CanvasRenderingContext2D,
  { camera, guides, clip }: LaneScenery,
  fontSize: number,
): void {
  const height = chooseSizes(camera).fontScale * fontSize;
  const drawn: { left: number; right: number; bottom: number }[] = [];
  /** In a small cell, a label that would be cut off or lie over another is left out. */
  function drawLabel(label: string, { points: [x, y], alignRight, isBelow }: Guide): void {
    const { width } = context.measureText(label);
    const left = toScreenX(camera, x) - (alignRight ? width : 0);
    const box = { left, right: left + width, bottom: toScreenY(camera, y) + (isBelow ? height : 0) };
    const overlaps = drawn.some(
      (other) =>
        other.left < box.right && box.left < other.right && Math.abs(other.bottom - box.bottom) < height,
    );
    if (overlaps || box.right > clip.x + clip.width + 1 || box.bottom > clip.y + clip.height) return;
    drawn.push(box);
    context.fillText(label, left, box.bottom);
  }
  context.font = `${height}px Inter, system-ui, sans-serif`;
  context.strokeStyle = GUIDE_COLOUR;
  for (const guide of guides) {
    const { points, label, fill } = guide;
    context.fillStyle = fill ?? LABEL_COLOUR;
    if (label) drawLabel(label, guide);
    context.beginPath();
    for (let i = 0; i < points.length; i += 2)
      context.lineTo(toScreenX(camera, points[i]), toScreenY(camera, points[i + 1]));
    if (fill) context.fill();
    context.stroke();
  }
}

function drawWalls(context: CanvasRenderingContext2D, { camera, walls }: LaneScenery): void {
  if (!walls) return;
  const { lines, radius } = walls;
  context.beginPath();
  for (let i = 0; i < lines.length; i += 4) {
    context.moveTo(toScreenX(camera, lines[i]), toScreenY(camera, lines[i + 1]));
    context.lineTo(toScreenX(camera, lines[i + 2]) + WALL_EXTENSION_PX, toScreenY(camera, lines[i + 3]));
  }
  context.lineCap = "round";
  context.lineWidth = 2 * radius * camera.scale;
  context.strokeStyle = WALL_COLOUR;
  context.stroke();
}

function drawMarks(
  context: CanvasRenderingContext2D,
  { camera, marks, markRow, markColour }: LaneScenery,
): void {
  const { running, flying } = marks;
  const { tickLength, dotSize } = chooseSizes(camera);
  context.fillStyle = markColour;

  const tickOffset = 2 * tickLength + (tickLength + 1) * markRow;
  for (let i = 0; i < running.length; i += 2) {
    const x = toScreenX(camera, running[i]);
    const y = toScreenY(camera, running[i + 1]);
    context.fillRect(x - 0.5, y + tickOffset, 1, tickLength);
  }

  const size = markRow === 0 ? dotSize * FIRST_LANE_DOT_SCALE : dotSize;
  for (let i = 0; i < flying.length; i += 2) {
    const x = toScreenX(camera, flying[i]);
    const y = toScreenY(camera, flying[i + 1]);
    context.fillRect(x - size / 2, y - size / 2, size, size);
  }
}
