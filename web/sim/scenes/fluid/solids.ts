// Converts the walls' signed distance field (SDF) into what the pressure projection needs: the open fraction of
// each face, and the rest density of each cell, which is lower beside a wall.
import type { Work } from "../../runtime/index.ts";
import { countSdfNodes } from "../shared/walls.ts";
import type { LevelLayout } from "./pressure.ts";
import type { Tank } from "./tank.ts";

/** A face that is less open than this is closed, because flow through a sliver would need a huge pressure. */
const MIN_OPEN_FRACTION = 0.15;
/** The open fraction that marks the tank's own sides and floor. */
const TANK_BOUNDARY = -1;
/** The four faces of a cell in open water cover 4. The minimum keeps a cell inside a wall from dividing by zero. */
const MIN_CELL_COVERAGE = 0.2;

type SolidArrays = Record<"sdf" | "uOpenFraction" | "vOpenFraction" | "inverseRestDensity", Float32Array>;

/** Returns the fraction of a face that is outside the walls, given the signed distances at its two ends. */
function computeOpenFraction(distanceA: number, distanceB: number): number {
  const fraction =
    (Math.max(distanceA, 0) + Math.max(distanceB, 0)) / (Math.abs(distanceA) + Math.abs(distanceB));
  return fraction > MIN_OPEN_FRACTION ? fraction : 0;
}

/**
 * A face gathers weight from the particles within one cell of it, by a tent function. Returns the fraction
 * of that tent that is outside the walls, given the signed distances at the face's two ends.
 */
function computeCoverage(distanceA: number, distanceB: number, cellSize: number): number {
  const proximity = Math.max(1 - Math.abs(distanceA + distanceB) / (2 * cellSize), 0);
  const beyondSurface = (proximity * proximity) / 2;
  return distanceA + distanceB > 0 ? 1 - beyondSurface : beyondSurface;
}

/** A face on the edge of the tank has particles on only one side. */
function halveOnEdge(coverage: number, isOnEdge: boolean): number {
  return isOnEdge ? coverage * 0.5 : coverage;
}

/** Fills the open fractions and rest densities from the SDF. Call it whenever the walls change. */
export function* rasteriseWalls(
  { sdf, uOpenFraction, vOpenFraction, inverseRestDensity }: SolidArrays,
  { columns, rows, cellSize, particleSpacing, walls }: Tank,
  { origin, stride }: LevelLayout,
): Work {
  const sdfColumns = countSdfNodes(walls).columns;
  const particlesPerCell = (cellSize * cellSize) / (particleSpacing * particleSpacing);
  // The extra row and column hold the top and right faces of the last cells.
  for (let row = 0; row <= rows; row++) {
    yield;
    for (let column = 0; column <= columns; column++) {
      const cell = origin + row * stride + column;
      const node = row * sdfColumns + column;
      const bottomLeft = sdf[node];
      const bottomRight = sdf[node + 1];
      const topLeft = sdf[node + sdfColumns];
      const topRight = sdf[node + sdfColumns + 1];

      if (column === 0 || column === columns) uOpenFraction[cell] = TANK_BOUNDARY;
      else uOpenFraction[cell] = row < rows ? computeOpenFraction(bottomLeft, topLeft) : 0;
      if (row === 0) vOpenFraction[cell] = TANK_BOUNDARY;
      else vOpenFraction[cell] = column < columns ? computeOpenFraction(bottomLeft, bottomRight) : 0;
      if (column === columns || row === rows) continue;

      const left = halveOnEdge(computeCoverage(bottomLeft, topLeft, cellSize), column === 0);
      const right = halveOnEdge(computeCoverage(bottomRight, topRight, cellSize), column === columns - 1);
      const bottom = halveOnEdge(computeCoverage(bottomLeft, bottomRight, cellSize), row === 0);
      const top = halveOnEdge(computeCoverage(topLeft, topRight, cellSize), row === rows - 1);
      const coverage = Math.max(left + right + (bottom + top), MIN_CELL_COVERAGE);
      inverseRestDensity[cell] = 1 / (particlesPerCell * coverage);
    }
  }
}
