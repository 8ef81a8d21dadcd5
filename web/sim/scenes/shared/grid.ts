// The host's side of assembly/grid.ts.
import {
  type ArraySpec,
  type Arrays,
  type Floats,
  type Ints,
  ints,
  type Queue,
  SortIntoCells,
} from "../../runtime/index.ts";
import type { Box } from "../../world/index.ts";

type GridLayout = Record<"cells" | "order" | "starts", ArraySpec<Ints>>;

/** The cells that cover a length, and two to spare. */
function cellsOver(length: number, side: number): number {
  return Math.ceil(length / side) + 2;
}

export function gridMemory(count: number, { left, right, bottom, top }: Box, leastSide: number): GridLayout {
  const cells = cellsOver(right - left, leastSide) * cellsOver(top - bottom, leastSide);
  return { cells: ints(count), order: ints(count), starts: ints(cells + 1) };
}

/** The arguments of the sort, and of any kernel that extends `Neighbours`. Bodies outside the box are still found, only more slowly. */
export interface Grid extends SortIntoCells, Pick<Box, "right" | "top"> {
  /** A cell's side: bodies within this of one another are neighbours. No less than `gridMemory` was told. */
  side: number;
}

export function gridOver(
  { x, y, cells, order, starts }: Arrays<GridLayout> & { x: Floats; y: Floats },
  box: Box,
  side: number,
): Grid {
  return { x, y, cells, order, starts, ...box, side, columns: 0, rows: 0, cellsPerUnit: 0 };
}

export function sortIntoCells(queue: Queue, grid: Grid): void {
  grid.columns = cellsOver(grid.right - grid.left, grid.side);
  grid.rows = cellsOver(grid.top - grid.bottom, grid.side);
  grid.cellsPerUnit = 1 / grid.side;
  queue.add(SortIntoCells, grid);
}
