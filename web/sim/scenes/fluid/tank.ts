// The tank, its grid, and the water that each start puts in it.
import type { Box } from "../../world/index.ts";
import { distanceTo, type Line } from "../shared/strokes.ts";
import { nodesOf, type WallPlan } from "../shared/walls.ts";

export const TANK: Box = { left: 0, right: 20, bottom: 0, top: 12.5 };
/** In m². Fewer particles than the coarsest grid needs are less water. */
const WATER = 50;
const FEWEST_COLUMNS = 32;
/** A face that is less open than this is shut, since a sliver would need a huge pressure. */
const LEAST_OPEN = 0.15;

export interface Tank {
  readonly columns: number;
  readonly rows: number;
  /** A cell's side, which is about two particles. */
  readonly cell: number;
  readonly spacing: number;
  readonly walls: WallPlan;
}

export function tankFor(count: number): Tank {
  const spacing = Math.min(Math.sqrt(WATER / count), TANK.right / FEWEST_COLUMNS / 2);
  const columns = 8 * Math.round(TANK.right / (2 * spacing) / 8);
  const cell = TANK.right / columns;
  // A wall must be two cells thick to keep the water on one side from feeling the other.
  const walls = {
    width: TANK.right,
    height: TANK.top,
    radius: Math.max(0.18, 1.1 * cell),
    cell,
    far: 3 * cell,
  };
  return { columns, rows: (columns * TANK.top) / TANK.right, cell, spacing, walls };
}

interface Start {
  /** For walls of a radius. */
  walls(radius: number): readonly Line[];
  /** The water fills this width from the left, upward from a floor. */
  readonly width: number;
  floorAt(x: number): number;
}

export const STARTS = {
  dam: { walls: () => [], width: 5, floorAt: () => 0 },
  waves: { walls: () => [[9, 0, 20, 4.4]], width: 20, floorAt: (x) => 0.4 * (x - 9) },
  pour: {
    walls: (radius) => [
      // The spout is as wide between walls of any thickness.
      [0, 8, 11.36 - 2 * radius, 6.9],
      [12.5, 6.9, 12.5, 12.5],
      [10.4, 5.2, 14.5, 3.9],
      [14.5, 3.9, 15.6, 4.1],
    ],
    width: 12.5,
    floorAt: (x) => Math.max(8 - 0.1 * x, 6.9),
  },
} as const satisfies Record<string, Start>;
export type StartName = keyof typeof STARTS;

/** Places for the particles, row by row. */
export function* placesIn(name: StartName, count: number, tank: Tank): Generator<[number, number], never> {
  const { width, floorAt }: Start = STARTS[name];
  const walls = STARTS[name].walls(tank.walls.radius);
  // Less water makes a smaller dam of the same shape.
  const wide = name === "dam" ? Math.min(width, Math.sqrt(count / 2) * tank.spacing) : width;
  const across = Math.max(1, Math.round(wide / tank.spacing));
  const [dx, dy] = [wide / across, (tank.spacing * tank.spacing * across) / wide];
  for (let y = dy / 2; ; y += dy) {
    for (let x = dx / 2; x < wide; x += dx)
      if (y > floorAt(x) && walls.every((wall) => distanceTo(wall, x, y) > tank.walls.radius)) yield [x, y];
  }
}

type Openings = Record<"distances" | "sideOpen" | "bottomOpen" | "inverseRoom", Float32Array>;

/** Works out from the walls' distances how open each face is, and how much water each cell has room for. */
export function findOpenings(
  { distances, sideOpen, bottomOpen, inverseRoom }: Openings,
  { columns, rows, cell, spacing, walls }: Tank,
  { origin, stride }: { origin: number; stride: number },
): void {
  const { across } = nodesOf(walls);
  const perCell = (cell * cell) / (spacing * spacing);
  function open(a: number, b: number): number {
    const share = (Math.max(a, 0) + Math.max(b, 0)) / (Math.abs(a) + Math.abs(b));
    return share > LEAST_OPEN ? share : 0;
  }
  // A face weighs the particles within a cell of it, the nearest most.
  function room(a: number, b: number): number {
    const inside = Math.max(1 - Math.abs(a + b) / (2 * cell), 0);
    return a + b > 0 ? 1 - (inside * inside) / 2 : (inside * inside) / 2;
  }
  for (let j = 0; j <= rows; j++) {
    for (let i = 0; i <= columns; i++) {
      const [at, node] = [origin + j * stride + i, j * across + i];
      const a = distances[node];
      const b = distances[node + 1];
      const c = distances[node + across];
      const d = distances[node + across + 1];
      sideOpen[at] = i === 0 || i === columns ? -1 : j < rows ? open(a, c) : 0;
      bottomOpen[at] = j === 0 ? -1 : i < columns ? open(a, b) : 0;
      if (i === columns || j === rows) continue;
      const sides = room(a, c) * (i === 0 ? 0.5 : 1) + room(b, d) * (i === columns - 1 ? 0.5 : 1);
      const ends = room(a, b) * (j === 0 ? 0.5 : 1) + room(c, d) * (j === rows - 1 ? 0.5 : 1);
      inverseRoom[at] = 1 / (perCell * Math.max(sides + ends, 0.2));
    }
  }
}
