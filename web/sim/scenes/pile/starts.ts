// The pile's box, and the walls and discs that each start puts in it.
import type { Box } from "../../world/index.ts";
import { distanceTo, type Line } from "../shared/strokes.ts";
import type { WallPlan } from "../shared/walls.ts";

export const STARTS = ["slab", "hourglass", "galton board"] as const;
export const RADIUS = 0.25;
const PITCH = 0.55;

/** In widths of the box: a hopper's neck and rim, its half opening, and the top of the picture. */
const HOPPERS: Record<string, { neck: number; rim: number; opening: number; top: number } | undefined> = {
  hourglass: { neck: 0.42, rim: 0.76, opening: 0.03, top: 0.9 },
  "galton board": { neck: 0.68, rim: 0.9, opening: 0.028, top: 1.08 },
};
const BIN_HEIGHT = 0.34;

/** The box that the slab starts in, and how many discs stand in a row. */
export function lattice(count: number): Box & { across: number } {
  const across = Math.round(Math.sqrt(4 * count));
  return { across, left: 0, right: PITCH * across + 1, bottom: 0, top: PITCH * Math.ceil(count / across) };
}

export function frameOf(count: number, start: string): Box {
  const { right: width, top } = lattice(count);
  const hopper = HOPPERS[start];
  const height = hopper ? hopper.top * width : 1.6 * top;
  return { left: -0.02 * width, right: 1.02 * width, bottom: -0.02 * width, top: height + 1 };
}

/** Walls thicken with a large box, so that they can be seen and their field stays small. */
export function wallPlan(count: number): WallPlan {
  const { right: width } = lattice(count);
  const radius = Math.max(0.3, width / 300);
  return { width, height: 1.2 * width, radius, cell: 0.7 * radius, far: 1 + 2 * radius };
}

/** A line and its mirror image in the middle of the box. */
function mirrored(width: number, [x0, y0, x1, y1]: Line): Line[] {
  return [
    [x0, y0, x1, y1],
    [width - x0, y0, width - x1, y1],
  ];
}

/** Rows of pegs down from a height, and bins below them. */
function board(width: number, below: number): Line[] {
  const bins = Math.max(Math.min(2 * Math.floor(width / 4.8) - 1, 21), 1);
  const apart = width / bins;
  // Pegs that stand further apart leave diagonal lanes, and then the bins fill in two horns, not a bell.
  const pegs = 0.65 * apart;
  const lines = Array.from(
    { length: bins - 1 },
    (_, i): Line => [(i + 1) * apart, 0, (i + 1) * apart, BIN_HEIGHT * width],
  );
  for (let row = 0, y = below - 0.7 * apart; y > BIN_HEIGHT * width + apart / 2; row++, y -= 0.87 * pegs)
    for (let x = ((width / 2) % pegs) + (row % 2 ? 0.5 : 1) * pegs; x < width - 0.5 * pegs; x += pegs)
      lines.push([x, y, x, y]);
  return lines;
}

export function wallsOf(count: number, start: string): Line[] {
  const hopper = HOPPERS[start];
  if (!hopper) return [];
  const { width, radius } = wallPlan(count);
  const [neck, rim] = [hopper.neck * width, hopper.rim * width];
  const lip = Math.max(width / 2 - radius - Math.max(hopper.opening * width, 3 * RADIUS), 0);
  const below = start === "hourglass" ? mirrored(width, [lip, neck, 0, 2 * neck - rim]) : board(width, neck);
  return [...mirrored(width, [0, rim, lip, neck]), ...below];
}

/** Places for the discs, row by row: on the floor, or in the hopper. */
export function* placesIn(count: number, start: string): Generator<[number, number], never> {
  const { across, right: width } = lattice(count);
  const slopes = wallsOf(count, start).slice(0, 2);
  const [, rim, lip, neck] = slopes[0] ?? [0, 0, 1, 0];
  const clearance = wallPlan(count).radius + RADIUS + 0.05;
  for (let row = 0; ; row++) {
    for (let column = 0; column < across; column++) {
      const [x, y] = [0.5 + PITCH * (column + 0.5), neck + 0.5 + PITCH * row];
      const floor = rim + ((neck - rim) * Math.min(x, width - x)) / lip;
      if (y > floor && slopes.every((slope) => distanceTo(slope, x, y) > clearance)) yield [x, y];
    }
  }
}
