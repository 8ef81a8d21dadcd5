// Sorts bodies so that each one's neighbours lie in a few short runs of memory. Rows are one reach high, and cells a
// quarter of a reach wide. The grid repeats across the plane, so a body can be anywhere: two far bodies may share a cell,
// which costs one failed test of their distance. This file imports nothing, because an export includes it.
//
// Everything is in one block of memory, whose address is `grid`. The functions run in the order in which they stand.

/** The word offsets of the block's header. */
export enum GridWord {
  // The caller sets these.
  BodyCount,
  InputCount,
  SumCount,
  Reach,
  /** The left, right, bottom and top edges to wrap at. */
  Edges,
  // layOutGrid sets these, as f32.
  ReachSquared = 8,
  /** For x and then y. It is infinite along an axis that does not wrap. */
  Periods,
  /** The edges of the region from which no seam is within reach. */
  InnerEdges = 11,
  // These two are counts.
  Columns = 15,
  Rows,
  /** The bodies, with each row padded to whole groups. */
  SlotCount,
  // These are addresses.
  /** For each body, its cell at first, and then its place in `Buckets`. */
  Places,
  /** For each row, the address of each cell's first record, and then of the row's end. */
  CellStarts,
  /** Each body's inputs and column, by row. The sums replace them. */
  Buckets,
  /** Each body's inputs and place in `Buckets`, by cell. */
  Records,
  /** For each group, the start and end addresses of each run of records to search, and then 0. */
  Groups,
  /** In f64, for x and then y: the cells in one unit of length, and the number of the first cell. */
  Axes = 24,
  /** The caller sets these two lists of columns' addresses. */
  InputColumns = 32,
  SumColumns = 80,
  /** For each row, the most bodies in one of its cells. */
  RowCrowds = 128,
  RowStarts = 4224,
  RowEnds = 8320,
  /** For each part and row, a count of bodies, and then the next free place. */
  PartCounts = 12416,
  End = 45184,
}

/** The lists in the header have room for this many. */
export const MAX_GRID_ROWS = 4096;
/** A cell's column takes the low 16 bits of its number. */
const MAX_GRID_COLUMNS = 32768;
/** The first sort is divided into this many runs of bodies, for threads. The result does not depend on it. */
export const GRID_PARTS = 8;
/** This many consecutive bodies of a row, a SIMD vector's worth, search the same runs. */
export const GROUP_SIZE = 4;
/** Each of three rows gives a group at most two runs. */
export const GROUP_WORDS = 13;
/** More cells would cost more to clear than they save. */
export const MAX_CELLS_PER_BODY = 2;
const CELLS_PER_REACH = 4;
/** Cells are larger than they need be by this factor, so that rounding never hides a neighbour. */
const REACH_MARGIN: f64 = 1.0078125;
/** The extent of the bodies is estimated from this many. A wrong estimate only costs time. */
const EXTENT_SAMPLES = 64;
/** Beyond this, f64 would no longer number cells exactly. */
const MAX_CELL_NUMBER: f64 = 1e9;
/** Fields are copied one at a time for this many bodies, whose records stay in the first-level cache meanwhile. */
const COPY_BLOCK_SIZE = 128;
const SMALLEST_F32: f32 = 1e-45;
/** The cell of a body that can have no neighbours, such as one whose position is not finite. */
const NO_CELL = -1;

function getWord(grid: i32, word: i32): i32 {
  return load<i32>(grid + 4 * word);
}

function setWord(grid: i32, word: i32, value: i32): void {
  store<i32>(grid + 4 * word, value);
}

function getFloat(grid: i32, word: i32): f64 {
  return <f64>load<f32>(grid + 4 * word);
}

function setFloat(grid: i32, word: i32, value: f64): void {
  store<f32>(grid + 4 * word, <f32>value);
}

function getRecordBytes(grid: i32): i32 {
  return 4 * (getWord(grid, GridWord.InputCount) + 1);
}

/** `slot` is that of the group's first body. */
function getGroup(grid: i32, slot: i32): i32 {
  return getWord(grid, GridWord.Groups) + slot * ((4 * GROUP_WORDS) / GROUP_SIZE);
}

function copyWords(destination: i32, source: i32, bytes: i32): void {
  for (let offset = 0; offset < bytes; offset += 4)
    store<i32>(destination + offset, load<i32>(source + offset));
}

/** The least (`sign` 1) or greatest (`sign` -1) coordinate in a sample of the bodies. */
function findExtreme(grid: i32, axis: i32, sign: f64): f64 {
  const coordinates = getWord(grid, GridWord.InputColumns + axis);
  const count = getWord(grid, GridWord.BodyCount);
  // An odd stride does not pick a single column of a lattice.
  const stride = (count / EXTENT_SAMPLES) | 1;
  let extreme: f64 = Infinity;
  for (let body = 0; body < count; body += stride) {
    const value = sign * getFloat(coordinates, body);
    if (value < extreme && isFinite(value)) extreme = value;
  }
  return isFinite(extreme) ? sign * extreme : 0;
}

function getMinCellSize(grid: i32, axis: i32): f64 {
  return (getFloat(grid, GridWord.Reach) * REACH_MARGIN) / (axis === 0 ? CELLS_PER_REACH : 1);
}

/** Sets an axis's period, and returns the cells that would cover it. */
function measureAxis(grid: i32, axis: i32): f64 {
  const reach = getFloat(grid, GridWord.Reach) * REACH_MARGIN;
  const low = getFloat(grid, GridWord.Edges + 2 * axis);
  const high = getFloat(grid, GridWord.Edges + 2 * axis + 1);
  setFloat(grid, GridWord.Periods + axis, low < high ? high - low : Infinity);
  const period = getFloat(grid, GridWord.Periods + axis);
  const wraps = isFinite(period);
  setFloat(grid, GridWord.InnerEdges + 2 * axis, wraps ? low + reach : -Infinity);
  setFloat(grid, GridWord.InnerEdges + 2 * axis + 1, wraps ? high - reach : Infinity);
  const length = wraps ? period : findExtreme(grid, axis, -1) - findExtreme(grid, axis, 1) + 3 * reach;
  const cells = floor(length / getMinCellSize(grid, axis));
  return isNaN(cells) ? 1 : max(cells, 1);
}

function placeAxis(grid: i32, axis: i32, cells: f64): void {
  const period = getFloat(grid, GridWord.Periods + axis);
  let scale = 1 / getMinCellSize(grid, axis);
  let low = findExtreme(grid, axis, 1) - getFloat(grid, GridWord.Reach);
  if (isFinite(period)) {
    // The grid must repeat a whole number of times in a period.
    scale = (cells * max(floor(min(period * scale, MAX_CELL_NUMBER) / cells), 1)) / period;
    low = getFloat(grid, GridWord.Edges + 2 * axis);
  }
  const firstCell = floor(low * scale);
  store<f64>(grid + 4 * GridWord.Axes + 16 * axis, scale);
  store<f64>(grid + 4 * GridWord.Axes + 16 * axis + 8, abs(firstCell) < MAX_CELL_NUMBER ? firstCell : 0);
}

/** Fits the grid to the bodies, and divides the block among its arrays. */
export function layOutGrid(grid: i32): void {
  const count = getWord(grid, GridWord.BodyCount);
  const reach = load<f32>(grid + 4 * GridWord.Reach);
  store<f32>(grid + 4 * GridWord.ReachSquared, reach > 0 ? max(reach * reach, SMALLEST_F32) : 0);

  // If that would be too many cells, the longer side is shortened first.
  const maxCells = <f64>(MAX_CELLS_PER_BODY * count);
  const wantedColumns = min(measureAxis(grid, 0), MAX_GRID_COLUMNS);
  const wantedRows = min(measureAxis(grid, 1), MAX_GRID_ROWS);
  let rows = floor(min(wantedRows, max(sqrt(maxCells / CELLS_PER_REACH), maxCells / wantedColumns)));
  // With two rows, the one above would also be the one below.
  if (rows < 3) rows = 1;
  const columns = floor(min(wantedColumns, maxCells / rows));
  placeAxis(grid, 0, columns);
  placeAxis(grid, 1, rows);
  setWord(grid, GridWord.Columns, <i32>columns);
  setWord(grid, GridWord.Rows, <i32>rows);

  const maxSlots = count + GROUP_SIZE * (<i32>rows + 1);
  const bucketBytes = max(getRecordBytes(grid), 4 * getWord(grid, GridWord.SumCount));
  setWord(grid, GridWord.Places, grid + 4 * GridWord.End);
  setWord(grid, GridWord.CellStarts, getWord(grid, GridWord.Places) + 4 * count);
  setWord(grid, GridWord.Buckets, getWord(grid, GridWord.CellStarts) + 4 * <i32>(rows * (columns + 1)));
  setWord(grid, GridWord.Records, getWord(grid, GridWord.Buckets) + maxSlots * bucketBytes);
  setWord(grid, GridWord.Groups, getWord(grid, GridWord.Records) + maxSlots * getRecordBytes(grid));
}

/** Rounds down a position that is measured in cells, and repeats it into [0, cells). */
function repeatCell(position: f64, cells: f64): i32 {
  const cell = floor(position);
  return <i32>min(max(cell - cells * floor(cell / cells), 0), cells - 1);
}

function getFirstBody(grid: i32, part: i32): i32 {
  return (part * getWord(grid, GridWord.BodyCount)) / GRID_PARTS;
}

function getPartCounts(grid: i32, part: i32): i32 {
  return grid + 4 * (GridWord.PartCounts + part * MAX_GRID_ROWS);
}

/** Finds the cell of each body in one part, and counts those in each row. */
export function countRows(grid: i32, part: i32): void {
  const xs = getWord(grid, GridWord.InputColumns);
  const ys = getWord(grid, GridWord.InputColumns + 1);
  const places = getWord(grid, GridWord.Places);
  const counts = getPartCounts(grid, part);
  const columns = <f64>getWord(grid, GridWord.Columns);
  const rows = <f64>getWord(grid, GridWord.Rows);
  const axes = grid + 4 * GridWord.Axes;
  const scaleX = getFloat(grid, GridWord.Reach) > 0 ? load<f64>(axes) : NaN;
  const firstColumn = load<f64>(axes, 8);
  const scaleY = load<f64>(axes, 16);
  const firstRow = load<f64>(axes, 24);
  for (let row = 0; row < <i32>rows; row++) setWord(counts, row, 0);
  for (let body = getFirstBody(grid, part), end = getFirstBody(grid, part + 1); body < end; body++) {
    const x = getFloat(xs, body) * scaleX - firstColumn;
    const y = getFloat(ys, body) * scaleY - firstRow;
    let cell = NO_CELL;
    if (x >= 0 && x < columns && y >= 0 && y < rows) cell = ((<i32>y) << 16) | <i32>x;
    else if (isFinite(x + y)) cell = (repeatCell(y, rows) << 16) | repeatCell(x, columns);
    setWord(places, body, cell);
    if (cell !== NO_CELL) setWord(counts, cell >> 16, getWord(counts, cell >> 16) + 1);
  }
}

/** Fills the rest of a group with records that are near nothing. Returns the slot after them. */
function padGroup(grid: i32, firstSlot: i32, end: i32): i32 {
  const recordBytes = getRecordBytes(grid);
  for (let slot = firstSlot; slot < end; slot++) {
    const record = getWord(grid, GridWord.Records) + slot * recordBytes;
    store<f32>(record, NaN);
    store<i32>(record + recordBytes - 4, slot);
  }
  return end;
}

/** A prefix sum, which turns each count into the place of that part's first body in that row. */
export function findRowStarts(grid: i32): void {
  let slot = 0;
  for (let row = 0; row < getWord(grid, GridWord.Rows); row++) {
    setWord(grid, GridWord.RowStarts + row, slot);
    for (let part = 0; part < GRID_PARTS; part++) {
      const count = getWord(getPartCounts(grid, part), row);
      setWord(getPartCounts(grid, part), row, slot);
      slot += count;
    }
    setWord(grid, GridWord.RowEnds + row, slot);
    slot = padGroup(grid, slot, (slot + GROUP_SIZE - 1) & -GROUP_SIZE);
  }
  // One more group searches nothing. Bodies with no cell take their sums from it.
  setWord(getGroup(grid, slot), 0, 0);
  setWord(grid, GridWord.SlotCount, padGroup(grid, slot, slot + GROUP_SIZE));
}

/** Copies the inputs of one part's bodies into their rows. Going by way of rows keeps every later access in the cache. */
export function fillRows(grid: i32, part: i32): void {
  const places = getWord(grid, GridWord.Places);
  const buckets = getWord(grid, GridWord.Buckets);
  const nextPlaces = getPartCounts(grid, part);
  const inputBytes = getRecordBytes(grid) - 4;
  const emptyPlace = getWord(grid, GridWord.SlotCount) - 1;
  for (let body = getFirstBody(grid, part), end = getFirstBody(grid, part + 1); body < end; body++) {
    const cell = getWord(places, body);
    if (cell === NO_CELL) {
      setWord(places, body, emptyPlace);
      continue;
    }
    const place = getWord(nextPlaces, cell >> 16);
    setWord(nextPlaces, cell >> 16, place + 1);
    setWord(places, body, place);
    const bucket = buckets + place * (inputBytes + 4);
    for (let offset = 0; offset < inputBytes; offset += 4)
      store<i32>(bucket + offset, getWord(load<i32>(grid + offset, 4 * GridWord.InputColumns), body));
    store<i32>(bucket + inputBytes, cell & 0xffff);
  }
}

function getCellStarts(grid: i32, row: i32): i32 {
  return getWord(grid, GridWord.CellStarts) + 4 * row * (getWord(grid, GridWord.Columns) + 1);
}

/** A counting sort of one row by column. */
export function sortRow(grid: i32, row: i32): void {
  const columns = getWord(grid, GridWord.Columns);
  const starts = getCellStarts(grid, row);
  const buckets = getWord(grid, GridWord.Buckets);
  const recordBytes = getRecordBytes(grid);
  const lastWord = recordBytes - 4;
  const first = getWord(grid, GridWord.RowStarts + row);
  const end = getWord(grid, GridWord.RowEnds + row);
  for (let column = 0; column <= columns; column++) setWord(starts, column, 0);
  let crowd = 0;
  for (let place = first; place < end; place++) {
    const column = load<i32>(buckets + place * recordBytes + lastWord);
    const bytes = getWord(starts, column) + recordBytes;
    setWord(starts, column, bytes);
    crowd = max(crowd, bytes);
  }
  setWord(grid, GridWord.RowCrowds + row, crowd / recordBytes);
  let cellEnd = getWord(grid, GridWord.Records) + first * recordBytes;
  for (let column = 0; column <= columns; column++) {
    cellEnd += getWord(starts, column);
    setWord(starts, column, cellEnd);
  }
  // Filling each cell from its end leaves its start behind.
  for (let place = end - 1; place >= first; place--) {
    const bucket = buckets + place * recordBytes;
    const column = load<i32>(bucket + lastWord);
    const record = getWord(starts, column) - recordBytes;
    setWord(starts, column, record);
    copyWords(record, bucket, lastWord);
    store<i32>(record + lastWord, place);
  }
  // While the row is in the cache, each group notes its first and last column for planGroups.
  const places = getWord(grid, GridWord.Records) + lastWord;
  for (let slot = first; slot < end; slot += GROUP_SIZE) {
    const lastSlot = min(slot + GROUP_SIZE, end) - 1;
    const group = getGroup(grid, slot);
    setWord(group, 0, load<i32>(buckets + lastWord + load<i32>(places + slot * recordBytes) * recordBytes));
    setWord(
      group,
      1,
      load<i32>(buckets + lastWord + load<i32>(places + lastSlot * recordBytes) * recordBytes),
    );
  }
}

/** Writes the run of a row's cells from `from` up to `to`, and returns where the next run goes. An empty run is left out. */
function addRun(runs: i32, starts: i32, from: i32, to: i32): i32 {
  const start = getWord(starts, from);
  const end = getWord(starts, to);
  store<i32>(runs, start);
  store<i32>(runs, end, 4);
  return runs + ((<i32>(start < end)) << 3);
}

/** `from` and `to` may be past the row's ends, where it repeats. */
function addRepeatingRun(runs: i32, starts: i32, from: i32, to: i32, columns: i32): i32 {
  if (to - from >= columns) return addRun(runs, starts, 0, columns);
  if (from < 0) return addRun(addRun(runs, starts, from + columns, columns), starts, 0, to);
  if (to > columns) return addRun(addRun(runs, starts, from, columns), starts, 0, to - columns);
  return addRun(runs, starts, from, to);
}

/** Lists the runs that each group of a row must search. */
export function planGroups(grid: i32, row: i32): void {
  const columns = getWord(grid, GridWord.Columns);
  const rows = getWord(grid, GridWord.Rows);
  const below = getCellStarts(grid, (row + rows - 1) % rows);
  const own = getCellStarts(grid, row);
  const above = getCellStarts(grid, (row + 1) % rows);
  const end = getWord(grid, GridWord.RowEnds + row);
  for (let slot = getWord(grid, GridWord.RowStarts + row); slot < end; slot += GROUP_SIZE) {
    let runs = getGroup(grid, slot);
    const from = getWord(runs, 0) - CELLS_PER_REACH;
    const to = getWord(runs, 1) + CELLS_PER_REACH + 1;
    if (rows > 1) runs = addRepeatingRun(runs, below, from, to, columns);
    runs = addRepeatingRun(runs, own, from, to, columns);
    if (rows > 1) runs = addRepeatingRun(runs, above, from, to, columns);
    store<i32>(runs, 0);
  }
}

/** All of the above, on one thread. */
export function sortBodies(grid: i32): void {
  layOutGrid(grid);
  for (let part = 0; part < GRID_PARTS; part++) countRows(grid, part);
  findRowStarts(grid);
  for (let part = 0; part < GRID_PARTS; part++) fillRows(grid, part);
  const rows = getWord(grid, GridWord.Rows);
  for (let row = 0; row < rows; row++) sortRow(grid, row);
  for (let row = 0; row < rows; row++) planGroups(grid, row);
}

/** Once the pairs have been summed, this copies the sums of the bodies in [from, to) to their fields. */
export function collectSums(grid: i32, from: i32, to: i32): void {
  const places = getWord(grid, GridWord.Places);
  const sumCount = getWord(grid, GridWord.SumCount);
  const sumBytes = 4 * sumCount;
  const sums = getWord(grid, GridWord.Buckets);
  for (let first = from; first < to; first += COPY_BLOCK_SIZE) {
    const end = min(first + COPY_BLOCK_SIZE, to);
    for (let sum = 0; sum < sumCount; sum++) {
      const column = getWord(grid, GridWord.SumColumns + sum);
      const values = sums + 4 * sum;
      for (let body = first; body < end; body++)
        setWord(column, body, load<i32>(values + getWord(places, body) * sumBytes));
    }
  }
}
