// The host's side of a source's `neighbours`. It runs the sort in assembly/neighbours, and then the compiled loop over pairs.
import { buildReach, type Neighbours, type Program, Schedule } from "../../compiler/index.ts";
import {
  CollectSums,
  CountRows,
  FillRows,
  FindRowStarts,
  Floats,
  Formula,
  GRID_PARTS,
  GROUP_SIZE,
  GridWord,
  Ints,
  type Kernel,
  LayOutGrid,
  PlanGroups,
  SortRows,
  type Work,
} from "../../runtime/index.ts";
import type { Bodies } from "../../world/index.ts";
import { measureGrid } from "./grid-size.ts";

/** RK4 keeps the accelerations of four stages. */
const ACCELERATION_COLUMNS = 8;
/** Sizes are rounded up to a multiple of this, so that most edits fit the memory that a running world has. */
const WIDTH_STEP = 8;
/** A SIMD load may run this far past the end of a column. It also keeps columns from evicting one another from the cache. */
const COLUMN_GAP = 80;

/** A body searches about this many cells. */
const CELLS_SEARCHED = 27;
/** What a backend does in a millisecond or two, as one operation on one pair. A thread can be paused only between such chunks. */
const OPERATIONS_PER_CHUNK = { simd: 2 ** 25, wasm: 2 ** 23, js: 2 ** 20 };
/** Finding a pair costs about this many operations. */
const SEARCH_OPERATIONS = 16;
/** Up to 2⁹ bodies at a time, which divides the work evenly among threads. */
const PAIR_KERNELS = Array.from(
  { length: 10 },
  (_, log2): Kernel<Formula> => ({ ...Formula, isBarrier: true, grain: 2 ** log2 }),
);

/** The most inputs or sums that there is room for. */
export function getWorkspaceWidth({ inputs, sums }: Neighbours): number {
  return WIDTH_STEP * Math.ceil(Math.max(inputs.length + 1, sums.length) / WIDTH_STEP);
}

const padColumn = (count: number): number => GROUP_SIZE * Math.ceil(count / GROUP_SIZE) + COLUMN_GAP;

/** The workspace holds the step's temporary columns, and then the grid. */
export function countWorkspaceWords(neighbours: Neighbours, count: number): number {
  const width = getWorkspaceWidth(neighbours);
  const { fixedWords, wordsPerBody } = measureGrid(width);
  return (width + ACCELERATION_COLUMNS) * padColumn(count) + fixedWords + wordsPerBody * count;
}

export class NeighbourSearch {
  /** The scene's fields, and then the temporary columns. */
  readonly columns: readonly Floats[];
  readonly grid: Ints;
  readonly #gridFloats: Float32Array;
  readonly #neighbours: Neighbours;
  readonly #reach: Schedule;
  readonly #bodies: Bodies;

  constructor(program: Program, fieldColumns: readonly Floats[], { buffer, address }: Ints, bodies: Bodies) {
    const neighbours = program.neighbours as Neighbours;
    const temporaryCount = getWorkspaceWidth(neighbours) + ACCELERATION_COLUMNS;
    const getAddress = (column: number): number => address + 4 * column * padColumn(bodies.count);
    const temporaries = Array.from(
      { length: temporaryCount },
      (_, column) => new Floats(buffer, getAddress(column), bodies.count),
    );
    this.columns = [...fieldColumns, ...temporaries];
    this.grid = new Ints(buffer, getAddress(temporaryCount), GridWord.End);
    this.#gridFloats = new Float32Array(buffer, this.grid.address, GridWord.End);
    this.#neighbours = neighbours;
    this.#reach = new Schedule(buildReach(program));
    this.#bodies = bodies;
  }

  /** Works out the sums. `queuePairs` must queue the loop over pairs, for the slots up to `to`. */
  *sum(
    inputs: Float64Array,
    inputColumns: readonly number[],
    operationsPerPair: number,
    queuePairs: (kernel: Kernel<Formula>, to: number) => void,
  ): Work {
    const { grid, columns } = this;
    const { queue, count } = this.#bodies;
    const { sums } = this.#neighbours;
    yield queue;
    grid.set([count, inputColumns.length, sums.length], GridWord.BodyCount);
    this.#gridFloats.set(this.#reach.evaluate(inputs), GridWord.Reach);
    for (const [input, column] of inputColumns.entries())
      grid[GridWord.InputColumns + input] = columns[column].address;
    for (const [sum, { field }] of sums.entries()) grid[GridWord.SumColumns + sum] = columns[field].address;
    queue.add(LayOutGrid, this, 0, 1);
    queue.add(CountRows, this, 0, GRID_PARTS);
    queue.add(FindRowStarts, this, 0, 1);
    queue.add(FillRows, this, 0, GRID_PARTS);
    yield queue;
    queue.add(SortRows, this, 0, grid[GridWord.Rows]);
    queue.add(PlanGroups, this, 0, grid[GridWord.Rows]);
    yield queue;
    queuePairs(this.#choosePairKernel(operationsPerPair), grid[GridWord.SlotCount]);
    queue.add(CollectSums, this);
  }

  /** The denser the worst crowd, the fewer bodies are taken at a time, so that it cannot hold up the page. */
  #choosePairKernel(operationsPerPair: number): Kernel<Formula> {
    const { backend, count } = this.#bodies;
    let crowd = 1;
    for (let row = 0; row < this.grid[GridWord.Rows]; row++)
      crowd = Math.max(crowd, this.grid[GridWord.RowCrowds + row]);
    const operationsPerBody =
      Math.min(CELLS_SEARCHED * crowd, count) * (operationsPerPair + SEARCH_OPERATIONS);
    const grain = Math.max(
      OPERATIONS_PER_CHUNK[backend] / operationsPerBody,
      backend === "simd" ? GROUP_SIZE : 1,
    );
    return PAIR_KERNELS.findLast((kernel) => kernel.grain <= grain) as Kernel<Formula>;
  }
}
