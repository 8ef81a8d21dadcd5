// The JavaScript for a source's `neighbours`: the grid of assembly/neighbours/grid.ts, and a loop over pairs.
import { type Assignments, Graph, type GraphNode, type Neighbours } from "../../sim/compiler/index.ts";
import { REDUCTIONS } from "../../sim/index.ts";
import { indent } from "../../util/text/index.ts";
import { type Names, writeStatements } from "./statements.ts";

export const GRID_CODE = `// Sorts the bodies into rows one reach high, and cells a quarter of a reach wide. The grid repeats across the plane.
function createGrid(count) {
  const cells = new Int32Array(count), order = new Int32Array(count), sortedCells = new Int32Array(count);
  const starts = new Int32Array(2 * count + 2), runs = new Int32Array(12), shape = new Int32Array(2);

  function measureAxis(values, cellSize, low, high) {
    if (high - low > 0 && high - low < Infinity) return { low, period: high - low, cellSize, cells: Math.floor((high - low) / cellSize) || 1 };
    const sample = Array.from({ length: 64 }, (_, k) => values[Math.floor((k * count) / 64)]).filter(Number.isFinite);
    const min = Math.min(...sample), span = Math.max(...sample) - min;
    return { low: span < 1e9 ? min : 0, period: Infinity, cellSize, cells: Math.max(Math.ceil(span / cellSize) + 9, 1) || 1 };
  }
  const getScale = ({ period, cellSize }, cells) => period < Infinity ? (cells * (Math.floor(period / cellSize / cells) || 1)) / period : 1 / cellSize;
  const repeat = (position, cells) => position >= 0 && position < cells ? position | 0 : Math.min(position - cells * Math.floor(position / cells), cells - 1) | 0;

  function sort(xs, ys, reach, left, right, bottom, top) {
    const across = measureAxis(xs, reach / 4, left, right), up = measureAxis(ys, reach, bottom, top);
    const wantedRows = Math.floor(Math.min(up.cells, 4096, Math.max(Math.sqrt(count / 2), (2 * count) / across.cells)));
    const rows = (shape[1] = wantedRows < 3 ? 1 : wantedRows) | 0;
    const columns = (shape[0] = Math.min(across.cells, 32768, (2 * count) / rows)) | 0;
    const scaleX = getScale(across, columns), scaleY = getScale(up, rows), lowX = across.low * 1, lowY = up.low * 1;
    starts.fill(0, 0, rows * columns + 1);
    for (let i = 0; i < count; i++) {
      const row = repeat((ys[i] - lowY) * scaleY, rows), column = repeat((xs[i] - lowX) * scaleX, columns);
      cells[i] = (row << 16) | column;
      starts[row * columns + column]++;
    }
    for (let cell = 1; cell <= rows * columns; cell++) starts[cell] += starts[cell - 1];
    for (let i = count - 1; i >= 0; i--) {
      const cell = cells[i], slot = --starts[(cell >> 16) * columns + (cell & 0xffff)];
      order[slot] = i;
      sortedCells[slot] = cell;
    }
    return [across.period, up.period];
  }

  // Writes the start and the end of each run of slots to search, and returns how many numbers that is.
  function findRuns(slot) {
    const columns = shape[0], rows = shape[1], row = sortedCells[slot] >> 16, column = sortedCells[slot] & 0xffff;
    const from = columns > 9 ? column - 4 : 0, to = columns > 9 ? column + 5 : columns;
    let length = 0;
    for (let next = rows > 1 ? row - 1 : 0, last = rows > 1 ? row + 1 : 0; next <= last; next++) {
      const first = (next < 0 ? rows - 1 : next < rows ? next : 0) * columns;
      runs[length++] = starts[first + (from < 0 ? 0 : from)];
      runs[length++] = starts[first + (to < columns ? to : columns)];
      if (from >= 0 && to <= columns) continue;
      runs[length++] = starts[first + (from < 0 ? from + columns : 0)];
      runs[length++] = starts[first + (from < 0 ? columns : to - columns)];
    }
    return length;
  }
  return { order, runs, sort, findRuns };
}`;

/** The same contributions from the other body's side. Signs move outward, so that the two sides share what is symmetric. */
function mirror(g: Graph, roots: readonly GraphNode[], inputCount: number): GraphNode[] {
  const isNegated = ({ op }: GraphNode): boolean => op === "neg";
  const dropSign = (node: GraphNode): GraphNode => (isNegated(node) ? node.args[0] : node);
  return g.copy(roots, ({ op, value }, args) => {
    if (op === "field")
      return value < 2 * inputCount
        ? g.field((value + inputCount) % (2 * inputCount))
        : g.neg(g.field(value));
    if (op === "abs") return g.abs(dropSign(args[0]));
    if (op !== "*" && op !== "/") return undefined;
    const size = g.apply(op, ...args.map(dropSign));
    return isNegated(args[0]) === isNegated(args[1]) ? size : g.neg(size);
  });
}

/** The results are numbered by sum. If each pair is visited once, the other body's follow. */
export function listContributions({ inputs, sums }: Neighbours, visitsOnce: boolean): Assignments {
  const g = new Graph();
  const roots = sums.map(({ contribution }) => contribution);
  return new Map([...g.copy(roots), ...(visitsOnce ? mirror(g, roots, inputs.length) : [])].entries());
}

/** Returns the statements to run once, and the loop over the slots from `from` to `to`. */
function writePairStatements(
  { inputs, sums }: Neighbours,
  contributions: Assignments,
  wraps: boolean,
  getInput: Names["getInput"],
): string[] {
  const visitsOnce = contributions.size > sums.length;
  const { hoisted, body } = writeStatements(contributions, {
    getInput,
    getOldValue: (field) => `value_${field}`,
    getField(field) {
      if (field >= 2 * inputs.length) return field % 2 ? "dy" : "dx";
      return field < inputs.length ? `own_${field}` : `sorted_${field - inputs.length}[j]`;
    },
    writeResult(index, value) {
      const sum = index % sums.length;
      const target = index < sums.length ? `sum_${sum}` : `totals_${sum}[j]`;
      const { reduction } = sums[sum];
      return reduction === "+"
        ? `${target} += ${value};`
        : `${target} = Math.${reduction}(${target}, ${value});`;
    },
  });
  const findOffset = [
    "let dx = sorted_0[j] - own_0, dy = sorted_1[j] - own_1;",
    ...(wraps
      ? [
          "if (isNearSeam) {",
          "  if (dx > periodX / 2) dx -= periodX; else if (dx < -periodX / 2) dx += periodX;",
          "  if (dy > periodY / 2) dy -= periodY; else if (dy < -periodY / 2) dy += periodY;",
          "}",
        ]
      : []),
  ];
  const isNear = "dx * dx + dy * dy < reachSquared";
  const search = (first: string, statements: string[]): string[] => [
    "for (let run = 0, length = findRuns(i); run < length; run += 2) {",
    `  for (let j = ${first}, runEnd = runs[run + 1]; j < runEnd; j++) {`,
    ...indent(indent([...findOffset, ...statements])),
    "  }",
    "}",
  ];
  const visit = visitsOnce
    ? [
        "// Each pair is visited once. Listing the neighbours first needs no branch that could be mispredicted.",
        "let listed = 0;",
        ...search("Math.max(runs[run], i + 1)", ["list[listed] = j;", `listed += +(${isNear});`]),
        "for (let k = 0; k < listed; k++) {",
        ...indent(["const j = list[k];", ...findOffset, ...body]),
        "}",
      ]
    : search("runs[run]", [`if (!(${isNear}) || j === i) continue;`, ...body]);
  return [
    "const reach = geometry[0], reachSquared = reach > 0 ? reach * reach : 0;",
    ...(wraps
      ? [
          "const left = geometry[1], right = geometry[2], bottom = geometry[3], top = geometry[4], periodX = geometry[5], periodY = geometry[6];",
        ]
      : []),
    ...hoisted,
    "for (let i = from | 0, end = to | 0; i < end; i++) {",
    ...indent([
      `const ${inputs.map((_, input) => `own_${input} = sorted_${input}[i]`).join(", ")};`,
      ...(wraps
        ? [
            "const isNearSeam = own_0 < left + reach || own_0 > right - reach || own_1 < bottom + reach || own_1 > top - reach;",
          ]
        : []),
      `let ${sums.map((_, sum) => `sum_${sum} = totals_${sum}[i]`).join(", ")};`,
      ...visit,
      ...sums.map((_, sum) => `totals_${sum}[i] = sum_${sum};`),
    ]),
    "}",
  ];
}

/** `getColumn` names a field's array. The set-up declares `sortBodies`, which takes the reach, the edges and the inputs' arrays, and `storeSums`. */
export function writePairCode(
  neighbours: Neighbours,
  contributions: Assignments,
  wraps: boolean,
  getInput: Names["getInput"],
  getColumn: (field: number) => string,
): { setUp: string[]; loop: string[] } {
  const { inputs, sums } = neighbours;
  const declareArrays = (name: string, list: readonly unknown[]): string =>
    `const ${list.map((_, index) => `${name}_${index} = new all_x.constructor(count)`).join(", ")};`;
  const setUp = [
    "const { order, runs, sort, findRuns } = createGrid(count);",
    "const geometry = new Float64Array(7), list = new Int32Array(count + 1);",
    declareArrays("sorted", inputs),
    declareArrays("totals", sums),
    `function sortBodies(reachAndEdges, ${inputs.map((_, input) => `input_${input}`).join(", ")}) {`,
    ...indent([
      "geometry.set([...reachAndEdges, ...sort(input_0, input_1, ...reachAndEdges)]);",
      `for (let slot = 0; slot < count; slot++) { const i = order[slot]; ${inputs.map((_, input) => `sorted_${input}[slot] = input_${input}[i];`).join(" ")} }`,
      ...sums.map(({ reduction }, sum) => `totals_${sum}.fill(${REDUCTIONS[reduction]});`),
    ]),
    "}",
    "function storeSums() {",
    `  for (let slot = 0; slot < count; slot++) { const i = order[slot]; ${sums.map(({ field }, sum) => `${getColumn(field)}[i] = totals_${sum}[slot];`).join(" ")} }`,
    "}",
  ];
  return { setUp, loop: writePairStatements(neighbours, contributions, wraps, getInput) };
}
