// The tank, and the resolution of its grid for a given particle count.
import type { Box } from "../../world/index.ts";
import type { WallConfig } from "../shared/walls.ts";

/** In metres. */
export const TANK_BOUNDS: Box = { left: 0, right: 20, bottom: 0, top: 12.5 };
/** In m². With too few particles to fill this much of the coarsest grid, there is less water. */
const WATER_AREA = 50;
const MIN_COLUMNS = 32;
/** The tank is 8 : 5, so a multiple of 8 columns gives a whole number of rows. */
const COLUMN_MULTIPLE = 8;
/** A cell is about this many particles wide. */
const PARTICLES_PER_CELL_SIDE = 2;
/** In cells. A wall must be two cells thick, or water on one side would push on water on the other. */
const MIN_WALL_RADIUS_IN_CELLS = 1.1;
/** In metres. It keeps walls visible on a fine grid. */
const MIN_WALL_RADIUS = 0.18;

export interface Tank {
  readonly columns: number;
  readonly rows: number;
  /** In metres. */
  readonly cellSize: number;
  /** The distance between particles at the rest density, in metres. */
  readonly particleSpacing: number;
  readonly walls: WallConfig;
}

export function createTank(count: number): Tank {
  const { right: width, top: height } = TANK_BOUNDS;
  const particleSpacing = Math.min(
    Math.sqrt(WATER_AREA / count),
    width / MIN_COLUMNS / PARTICLES_PER_CELL_SIDE,
  );
  const idealColumns = width / (PARTICLES_PER_CELL_SIDE * particleSpacing);
  const columns = COLUMN_MULTIPLE * Math.round(idealColumns / COLUMN_MULTIPLE);
  const cellSize = width / columns;
  const radius = Math.max(MIN_WALL_RADIUS, MIN_WALL_RADIUS_IN_CELLS * cellSize);
  return {
    columns,
    rows: (columns * height) / width,
    cellSize,
    particleSpacing,
    // The walls share the cell size, so the nodes of their distance field are the corners of the cells.
    walls: { width, height, radius, cellSize, maxDistance: 3 * cellSize },
  };
}
