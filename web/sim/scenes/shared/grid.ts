// The host's side of the uniform grid for neighbour searches in assembly/grid.ts.
import {
  type ArraySpec,
  type Arrays,
  CountCells,
  FillCells,
  FindCellStarts,
  FindCells,
  type Floats,
  type Ints,
  ints,
  type Queue,
} from "../../runtime/index.ts";
import type { Box } from "../../world/index.ts";

type GridLayout = Record<"cells" | "order" | "starts" | "partCounts", ArraySpec<Ints>>;

/** The sort is divided into this many parts for the threads, if there are that many bodies to a cell. Otherwise the extra counts cost more than they save. */
const SORT_PARTS = 4;

/** The arguments of the sort, and of any kernel that extends `NeighbourGrid`. */
export interface Grid extends FindCells, FillCells, Pick<Box, "right" | "top"> {
  /**
   * In metres. A search finds every body within this distance. It may change between sorts, but must not
   * drop below the `minCellSize` that the arrays were declared for.
   */
  cellSize: number;
}

/** Counts the cells that cover a length, plus a border cell at each end. */
function countCells(length: number, cellSize: number): number {
  return Math.ceil(length / cellSize) + 2;
}

/** Declares the arrays of a grid that covers `box` and holds `count` bodies. */
export function declareGridArrays(count: number, box: Box, minCellSize: number): GridLayout {
  const columns = countCells(box.right - box.left, minCellSize);
  const rows = countCells(box.top - box.bottom, minCellSize);
  return {
    cells: ints(count),
    order: ints(count),
    starts: ints(columns * rows + 1),
    partCounts: ints(Math.max(columns * rows, count)),
  };
}

/** Creates a grid that covers `box`. Bodies outside the box are still found, only more slowly. */
export function createGrid(
  { x, y, cells, order, starts, partCounts }: Arrays<GridLayout> & { x: Floats; y: Floats },
  box: Box,
  cellSize: number,
): Grid {
  return {
    x,
    y,
    cells,
    order,
    starts,
    partCounts,
    count: x.length,
    partCount: 1,
    ...box,
    cellSize,
    columns: 0,
    rows: 0,
    inverseCellSize: 0,
  };
}

/** Fits the grid's columns and rows to its current `cellSize`, and sorts the bodies into it. */
export function sortIntoCells(queue: Queue, grid: Grid): void {
  grid.columns = countCells(grid.right - grid.left, grid.cellSize);
  grid.rows = countCells(grid.top - grid.bottom, grid.cellSize);
  grid.inverseCellSize = 1 / grid.cellSize;
  grid.partCount = SORT_PARTS * grid.columns * grid.rows <= grid.count ? SORT_PARTS : 1;
  queue.add(FindCells, grid);
  for (const kernel of [CountCells, FindCellStarts, FillCells]) queue.add(kernel, grid, 0, grid.partCount);
}
