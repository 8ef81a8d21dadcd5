// The exported AssemblyScript. Compiled, it can take the place of the exported WebAssembly, and gives the same bits.
import gridSource from "../../assembly/neighbours/grid.ts?raw";
import {
  collectNodes,
  expandRandom,
  Graph,
  type GraphNode,
  Input,
  lower,
  type Neighbours,
  type Pass,
  type Program,
  toPlainName,
} from "../sim/compiler/index.ts";
import { FORMULA_SCRATCH_BYTES, GridWord, REDUCTIONS } from "../sim/index.ts";
import mathsSource from "../sim/maths/portable.ts?raw";
import { indent } from "../util/text/index.ts";
import { type LeafNamer, type Statements, writeStatements } from "./assemblyscript-statements.ts";
import { COLUMN_GAP_BYTES, type Entry, type ExportPlan, INPUT_BYTES, listGridWords } from "./plan.ts";

/** These stay as calls, which reads better than their polynomials written out at each use. */
const FUNCTION_NAMES = ["sin", "cos", "exp2", "log2", "random"];

const ENTRY_COMMENTS: Record<Entry, string> = {
  start: "Gives every body its starting state.",
  step: "Advances every body by one step: the integrator with force, and then update.",
  flush: "Zeroes tiny values before they become subnormal, which would make arithmetic on them slow.",
};

const writeBlock = (header: string, lines: readonly string[]): string[] => [
  `${header} {`,
  ...indent(lines),
  "}",
];

function nameInput({ sliders }: Program, { value, kind }: GraphNode): ReturnType<LeafNamer> {
  const slider = value - Input.FirstSlider;
  const name =
    slider < 0
      ? Input[value].replace(/^./, (first) => first.toLowerCase())
      : `param_${toPlainName(sliders[slider].name, slider)}`;
  return [
    name.replace("count", "bodyCount"),
    kind === "int" ? `i32(getInput(${value}))` : `getInput(${value})`,
  ];
}

function writeFunction(name: string): string[] {
  const g = new Graph();
  const isRandom = name === "random";
  const root = isRandom ? expandRandom(g, g.bodyIndex(), g.input(Input.Salt), 0) : g.apply(name, g.field(0));
  const { once, perBody, results } = writeStatements(lower([root]), ({ op }) => [
    { index: "i", input: "salt" }[op] ?? "x",
  ]);
  const header = isRandom ? "function random(i: i32, salt: i32): f32" : `function ${name}32(x: f32): f32`;
  return [...writeBlock(header, [...once, ...perBody, `return ${results[0]};`]), ""];
}

function writePairLoop({ inputs, sums }: Neighbours, { once, perBody, results }: Statements): string[] {
  const each = (write: (sum: number) => string): string[] => sums.map((_, sum) => write(sum));
  const pair = [
    "const dx = foldOffset(load<f32>(other) - load<f32>(own), periodX);",
    "const dy = foldOffset(load<f32>(other, 4) - load<f32>(own, 4), periodY);",
    "if (other === own || !(dx * dx + dy * dy < reachSquared)) continue;",
    ...perBody,
    ...each((sum) =>
      sums[sum].reduction === "+"
        ? `sum${sum} += ${results[sum]};`
        : `sum${sum} = Mathf.${sums[sum].reduction}(sum${sum}, ${results[sum]});`,
    ),
  ];
  const body = [
    "const own = getWord(grid, GridWord.Records) + slot * recordBytes;",
    ...each((sum) => `let sum${sum}: f32 = ${REDUCTIONS[sums[sum].reduction]};`),
    ...writeBlock(
      "for (let run = getGroup(grid, slot & -GROUP_SIZE); load<i32>(run) !== 0; run += 8)",
      writeBlock("for (let other = load<i32>(run); other < load<i32>(run, 4); other += recordBytes)", pair),
    ),
    `const sums = getWord(grid, GridWord.Buckets) + ${4 * sums.length} * load<i32>(own, ${4 * inputs.length});`,
    ...each((sum) => `store<f32>(sums, sum${sum}, ${4 * sum});`),
  ];
  return [
    "/** Across a seam, the shortest way is a period less. */",
    ...writeBlock("function foldOffset(offset: f32, period: f32): f32", [
      "if (offset > period / 2) return offset - period;",
      "return offset < -period / 2 ? offset + period : offset;",
    ]),
    "",
    "/** Runs the function given to neighbours on every pair. `own` and `other` are the addresses of the two bodies' inputs. */",
    ...writeBlock("function sumPairs(grid: i32): void", [
      ...once,
      "const recordBytes = getRecordBytes(grid);",
      ...Object.entries({ reachSquared: "ReachSquared", periodX: "Periods", periodY: "Periods + 1" }).map(
        ([name, word]) => `const ${name} = f32(getFloat(grid, GridWord.${word}));`,
      ),
      ...writeBlock("for (let slot = 0; slot < getWord(grid, GridWord.SlotCount); slot++)", body),
    ]),
    "",
  ];
}

/** `columnsOffset` is where the columns start in the scene's memory. */
export function exportAssemblyScript(
  { program, entries, reach, columnCount }: ExportPlan,
  source: string,
  columnsOffset: number,
): string {
  const { fields, neighbours } = program;
  const nameColumn = (column: number): string => toPlainName(fields[column], column);
  const calledFunctions = new Set<string>();
  let callsMaths = false;

  function write(roots: Iterable<GraphNode>, nameField: LeafNamer): Statements {
    const lowered = lower([...roots], true);
    for (const { op, varies } of collectNodes(lowered).filter((node) => FUNCTION_NAMES.includes(node.op))) {
      if (varies) calledFunctions.add(op);
      else callsMaths = true;
    }
    return writeStatements(lowered, (node) => {
      if (node.op === "index") return ["i"];
      return node.op === "input" ? nameInput(program, node) : nameField(node);
    });
  }

  function writeBodyLoop({ assignments }: Pass): string[] {
    const { once, perBody, results } = write(assignments.values(), ({ value }) => [
      `b_${nameColumn(value)}`,
      `load<f32>(column_${nameColumn(value)} + 4 * i)`,
    ]);
    const stores = [...assignments.keys()].map(
      (column, i) => `store<f32>(column_${nameColumn(column)} + 4 * i, ${results[i]});`,
    );
    const read = collectNodes(assignments.values()).flatMap(({ op, value }) =>
      op === "field" ? [value] : [],
    );
    const columns = [...new Set([...read, ...assignments.keys()])].sort((a, b) => a - b);
    return [
      ...columns.map((column) => `const column_${nameColumn(column)} = getColumn(${column});`),
      ...once,
      ...writeBlock("for (let i = 0; i < count; i++)", [...perBody, ...stores]),
    ];
  }

  function writeSearch(pairInputs: readonly number[]): string[] {
    const { constants, columns } = listGridWords(program, pairInputs);
    const { once, results } = write(reach.values(), () => [""]);
    const nameWord = (word: number): string => {
      const first = [GridWord.SumColumns, GridWord.InputColumns].find((start) => word >= start);
      return first ? `GridWord.${GridWord[first]} + ${word - first}` : `GridWord.${GridWord[word]}`;
    };
    return [
      `const grid = getColumn(${columnCount});`,
      "setWord(grid, GridWord.BodyCount, count);",
      ...constants.map(([word, value]) => `setWord(grid, ${nameWord(word)}, ${value});`),
      ...columns.map(([word, column]) => `setWord(grid, ${nameWord(word)}, getColumn(${column}));`),
      ...once,
      ...results.map((result, index) => `store<f32>(grid + 4 * (GridWord.Reach + ${index}), ${result});`),
      "sortBodies(grid);",
      "sumPairs(grid);",
      "collectSums(grid, 0, count);",
    ];
  }

  function writeEntry(entry: Entry): string[] {
    const parts = entries[entry].flatMap((pass) => [
      ...(pass.assignments.size > 0 ? [writeBodyLoop(pass)] : []),
      ...(pass.pairInputs ? [writeSearch(pass.pairInputs)] : []),
    ]);
    const body = parts.length > 1 ? parts.flatMap((lines) => ["{", ...indent(lines), "}"]) : parts.flat();
    return [
      `/** ${ENTRY_COMMENTS[entry]} */`,
      ...writeBlock(`export function ${entry}(address: i32, count: i32): void`, [
        "useMemory(address, count);",
        ...body,
      ]),
      "",
    ];
  }

  function namePairField({ value }: GraphNode): ReturnType<LeafNamer> {
    const { inputs } = neighbours as Neighbours;
    if (value >= 2 * inputs.length) return [value % 2 ? "dy" : "dx"];
    const input = value % inputs.length;
    const body = value < inputs.length ? "own" : "other";
    return [
      `${body}_${inputs[input].op === "field" ? nameColumn(inputs[input].value) : `input${input}`}`,
      `load<f32>(${body}, ${4 * input})`,
    ];
  }

  const code = [
    ...(["start", "step", "flush"] as const).flatMap(writeEntry),
    ...(neighbours
      ? writePairLoop(
          neighbours,
          write(
            neighbours.sums.map(({ contribution }) => contribution),
            namePairField,
          ),
        )
      : []),
  ];
  const included = [...(callsMaths ? [mathsSource] : []), ...(neighbours ? [gridSource] : [])];
  return [
    "// Generated by Timestep Lab from the source below. It updates one body at a time, to be read and changed. The exported",
    "// .wasm file does the same with SIMD, and gives the same bits. To use this instead, compile it over that file:",
    "//   asc THIS_FILE -O3 -o THE_WASM_FILE",
    "//",
    ...source
      .trimEnd()
      .split(/\r\n|[\n\r\u2028\u2029]/)
      .map((line) => `//   ${line}`.trimEnd()),
    `
// The scene's memory holds its inputs in f64, a table for arrays, and then one column of f32 for each field.
let inputs = 0;
let table = 0;
let columns = 0;
let columnBytes = 0;

function useMemory(address: i32, count: i32): void {
  inputs = address;
  table = address + ${INPUT_BYTES + FORMULA_SCRATCH_BYTES};
  columns = address + ${columnsOffset};
  columnBytes = ((4 * count) & -16) + ${COLUMN_GAP_BYTES};
}

function getInput(index: i32): f64 {
  return load<f64>(inputs + 8 * index);
}

function getColumn(index: i32): i32 {
  return columns + index * columnBytes;
}
`,
    ...code,
    ...(calledFunctions.size > 0
      ? ["// These use only arithmetic and bit operations, so every machine gives the same bits.", ""]
      : []),
    ...[...calledFunctions].flatMap(writeFunction),
    ...included.map((text) => text.replace(/^export /gm, "")),
  ].join("\n");
}
