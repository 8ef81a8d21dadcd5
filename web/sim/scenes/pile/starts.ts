// The geometry of the pile: its box, and the walls and disc positions for each value of the `start` param.
import type { Box } from "../../world/index.ts";
import { distanceToSegment, type Segment } from "../shared/segments.ts";
import type { WallConfig } from "../shared/walls.ts";

export const STARTS = ["slab", "hourglass", "galton board"] as const;
/** The radius of a full-size disc, in metres. */
export const DISC_RADIUS = 0.25;
/** The distance between the centres of neighbouring discs at the start, in metres. */
const LATTICE_SPACING = 0.55;
/** The gap between the lattice and the box's sides and floor, in metres. */
const LATTICE_MARGIN = 0.5;

/** A V-shaped funnel that the discs start in. All lengths are fractions of the box's width. */
interface Hopper {
  /** The height of the opening at the bottom. */
  readonly neckY: number;
  /** The height at which the slopes meet the box's sides. */
  readonly rimY: number;
  readonly halfOpening: number;
  /** The height that the camera frames. */
  readonly viewHeight: number;
}

const HOPPERS: Record<string, Hopper | undefined> = {
  hourglass: { neckY: 0.42, rimY: 0.76, halfOpening: 0.03, viewHeight: 0.9 },
  "galton board": { neckY: 0.68, rimY: 0.9, halfOpening: 0.028, viewHeight: 1.08 },
};
/** The height of the Galton board's bins, as a fraction of the box's width. */
const BIN_HEIGHT = 0.34;
const MAX_BINS = 21;
/** In bin widths. Wider spacing leaves diagonal channels, and the bins then fill in two peaks instead of a bell curve. */
const PEG_SPACING = 0.65;

/** The slab of discs is about four times as wide as it is tall. */
function countLatticeColumns(count: number): number {
  return Math.round(Math.sqrt(4 * count));
}

/** Returns the region that the `slab` start fills. Its width is the width of the box for every start. */
export function computeSlabBounds(count: number): Box {
  const columns = countLatticeColumns(count);
  return {
    left: 0,
    right: LATTICE_SPACING * columns + 2 * LATTICE_MARGIN,
    bottom: 0,
    top: LATTICE_SPACING * Math.ceil(count / columns),
  };
}

/** Returns the region that the camera frames. */
export function computeViewBounds(count: number, start: string): Box {
  const { right: width, top: slabHeight } = computeSlabBounds(count);
  const hopper = HOPPERS[start];
  const height = hopper ? hopper.viewHeight * width : 1.6 * slabHeight;
  return { left: -0.02 * width, right: 1.02 * width, bottom: -0.02 * width, top: height + 1 };
}

/** Walls are thicker in a large box, so that they stay visible and their distance field stays small. */
export function createWallConfig(count: number): WallConfig {
  const width = computeSlabBounds(count).right;
  const radius = Math.max(0.3, width / 300);
  return { width, height: 1.2 * width, radius, cellSize: 0.7 * radius, maxDistance: 1 + 2 * radius };
}

/** Returns a segment and its reflection in the box's vertical centre line. */
function createMirroredPair(width: number, [x0, y0, x1, y1]: Segment): Segment[] {
  return [
    [x0, y0, x1, y1],
    [width - x0, y0, width - x1, y1],
  ];
}

/** Returns the dividers between the bins, and staggered rows of pegs from the bins up to `topY`. */
function createGaltonBoard(width: number, topY: number): Segment[] {
  // An odd count puts one bin directly under the hopper.
  const oddBinCount = 2 * Math.floor(width / 4.8) - 1;
  const binCount = Math.max(Math.min(oddBinCount, MAX_BINS), 1);
  const binWidth = width / binCount;
  const binTop = BIN_HEIGHT * width;
  const walls: Segment[] = [];
  for (let bin = 1; bin < binCount; bin++) walls.push([bin * binWidth, 0, bin * binWidth, binTop]);

  const pegSpacing = PEG_SPACING * binWidth;
  // 0.87 is about sin 60°, so the pegs form equilateral triangles.
  const rowSpacing = 0.87 * pegSpacing;
  for (let row = 0, y = topY - 0.7 * binWidth; y > binTop + binWidth / 2; row++, y -= rowSpacing) {
    const stagger = row % 2 === 1 ? 0.5 : 1;
    const firstX = ((width / 2) % pegSpacing) + stagger * pegSpacing;
    // A peg is a wall of zero length.
    for (let x = firstX; x < width - 0.5 * pegSpacing; x += pegSpacing) walls.push([x, y, x, y]);
  }
  return walls;
}

/** Returns the hopper's left slope, which runs down from the rim to the neck. The `slab` start has no hopper. */
function createLeftSlope(count: number, start: string): Segment | undefined {
  const hopper = HOPPERS[start];
  if (!hopper) return undefined;
  const { width, radius } = createWallConfig(count);
  // The opening is at least three discs wide, however small the box is.
  const halfOpening = Math.max(hopper.halfOpening * width, 3 * DISC_RADIUS);
  const neckX = Math.max(width / 2 - radius - halfOpening, 0);
  return [0, hopper.rimY * width, neckX, hopper.neckY * width];
}

export function createStartWalls(count: number, start: string): Segment[] {
  const slope = createLeftSlope(count, start);
  if (!slope) return [];
  const [, rimY, neckX, neckY] = slope;
  const width = computeSlabBounds(count).right;
  const belowNeck =
    start === "hourglass"
      ? createMirroredPair(width, [neckX, neckY, 0, 2 * neckY - rimY])
      : createGaltonBoard(width, neckY);
  return [...createMirroredPair(width, slope), ...belowNeck];
}

/** Yields lattice positions without end, row by row upwards from the floor or from the hopper's neck. */
export function* generateStartPositions(
  count: number,
  start: string,
): Generator<[x: number, y: number], never> {
  const columns = countLatticeColumns(count);
  const { width, radius: wallRadius } = createWallConfig(count);
  const leftSlope = createLeftSlope(count, start);
  const slopes = leftSlope ? createMirroredPair(width, leftSlope) : [];
  // Without a hopper, the floor acts as a level slope at y = 0.
  const [, rimY, neckX, neckY] = leftSlope ?? [0, 0, 1, 0];
  const clearance = wallRadius + DISC_RADIUS + 0.05;
  for (let row = 0; ; row++) {
    const y = neckY + LATTICE_MARGIN + LATTICE_SPACING * row;
    for (let column = 0; column < columns; column++) {
      const x = LATTICE_MARGIN + LATTICE_SPACING * (column + 0.5);
      const slopeY = rimY + ((neckY - rimY) * Math.min(x, width - x)) / neckX;
      if (y > slopeY && slopes.every((slope) => distanceToSegment(slope, x, y) > clearance)) yield [x, y];
    }
  }
}
