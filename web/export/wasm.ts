// The exported WebAssembly. Its loops are the playground's. It also works out their uniforms, which the playground does in JavaScript.
import runtime from "virtual:kernels/export";
import assemble from "watr/compile";
import {
  fillTemplate,
  type GraphNode,
  type Loop,
  OPERATIONS,
  type Pass,
  Schedule,
  scheduleLoops,
  writeLoops,
} from "../sim/compiler/index.ts";
import { FORMULA_SCRATCH_BYTES, GridWord } from "../sim/index.ts";
import { COLUMN_GAP_BYTES, type ExportPlan, INPUT_BYTES, listGridWords } from "./plan.ts";

/** The operations on uniforms that are functions of the runtime. */
const RUNTIME_CALLS: Record<string, string> = {
  sin: "sin",
  cos: "cos",
  exp2: "exp2",
  log2: "log2",
  "%": "remainder",
};

function writeOperand({ op, kind, value, id }: GraphNode): string {
  if (op !== "constant") return `local.get $n${id}`;
  if (kind !== "number") return `i32.const ${value | 0}`;
  return `f64.const ${Object.is(value, -0) ? "-0" : String(value).replace("Infinity", "inf").replace("NaN", "nan")}`;
}

function writeUniform({ op, kind, value, args }: GraphNode): string {
  if (op === "input")
    return `global.get $memory f64.load offset=${8 * value} ${kind === "int" ? "i32.trunc_sat_f64_s" : ""}`;
  if (op in RUNTIME_CALLS) return `${args.map(writeOperand).join(" ")} call $runtime/${RUNTIME_CALLS[op]}`;
  const template = OPERATIONS[op as keyof typeof OPERATIONS].scalar.replaceAll("f32", "f64");
  return fillTemplate(template, (index) => writeOperand(args[index]), value);
}

/** A function that writes `entries` to the table at the address that it is given. */
function writeTableFunction(name: string, { hoisted }: Schedule, entries: readonly GraphNode[]): string {
  // In a loop, true is a mask with every bit set, which is -1.
  const stores = {
    number: "f32.demote_f64 f32.store",
    int: "i32.store",
    bool: "i32.const -1 i32.mul i32.store",
  };
  return `(func ${name} (param $table i32)
    ${hoisted.map(({ id, kind }) => `(local $n${id} ${kind === "number" ? "f64" : "i32"})`).join(" ")}
    ${hoisted.map((node) => `${writeUniform(node)} local.set $n${node.id}`).join("\n")}
    ${entries.map((node, index) => `local.get $table ${writeOperand(node)} ${stores[node.kind]} offset=${4 * index}`).join("\n")})`;
}

/** `columnsOffset` is where the columns start in the scene's memory. */
export function exportWasm({ program, entries, reach, columnCount }: ExportPlan): {
  bytes: Uint8Array;
  columnsOffset: number;
} {
  const loops: Loop[] = [];
  const at = (offset: number): string => `(i32.add (global.get $memory) (i32.const ${offset}))`;
  const grid = `(call $getColumn (i32.const ${columnCount}))`;
  const runLoop = (index: number, end: string): string => `(call $table${index} (global.get $table))
    (call $loop${index} (global.get $table) (i32.const 0) ${end} ${at(INPUT_BYTES)} ${grid})`;

  function sumOverNeighbours(pairInputs: readonly number[], pairLoop: number): string {
    const { constants, columns } = listGridWords(program, pairInputs);
    const setWord = (word: number, value: string): string =>
      `(i32.store offset=${4 * word} ${grid} ${value})`;
    return `${setWord(GridWord.BodyCount, "(local.get $count)")}
      ${constants.map(([word, value]) => setWord(word, `(i32.const ${value})`)).join(" ")}
      ${columns.map(([word, column]) => setWord(word, `(call $getColumn (i32.const ${column}))`)).join(" ")}
      (call $reach (i32.add ${grid} (i32.const ${4 * GridWord.Reach})))
      (call $runtime/sortBodies ${grid})
      ${runLoop(pairLoop, `(i32.load offset=${4 * GridWord.SlotCount} ${grid})`)}
      (call $runtime/collectSums ${grid} (i32.const 0) (local.get $count))`;
  }

  function writeCalls(passes: readonly Pass[]): string {
    const first = loops.length;
    loops.push(...scheduleLoops(program, passes));
    const calls = passes.map(
      (
        { assignments, pairInputs },
        index,
      ) => `${assignments.size > 0 ? runLoop(first + index, "(local.get $count)") : ""}
        ${pairInputs ? sumOverNeighbours(pairInputs, first + passes.length) : ""}`,
    );
    return calls.join("\n");
  }

  const tableOffset = INPUT_BYTES + FORMULA_SCRATCH_BYTES;
  const entryFunctions = Object.entries(entries).map(
    ([name, passes]) => `(func (export "${name}") (param $memory i32) (param $count i32)
      (global.set $memory (local.get $memory))
      (global.set $table ${at(tableOffset)})
      (global.set $columnBytes (i32.add (i32.const ${COLUMN_GAP_BYTES}) (i32.and (i32.shl (local.get $count) (i32.const 2)) (i32.const -16))))
      ${writeCalls(passes)})`,
  );
  const reachSchedule = new Schedule(reach);
  const tables = [
    ...loops.map(({ schedule }, index) =>
      writeTableFunction(`$table${index}`, schedule, schedule.tableEntries),
    ),
    program.neighbours ? writeTableFunction("$reach", reachSchedule, [...reachSchedule.stores.values()]) : "",
  ].join("\n");
  const columnsOffset =
    tableOffset + 16 * Math.ceil(Math.max(...loops.map(({ schedule }) => schedule.tableEntries.length)) / 4);
  const bytes = assemble(`(module
    (memory (export "memory") 1)
    (global $memory (mut i32) (i32.const 0)) (global $table (mut i32) (i32.const 0)) (global $columnBytes (mut i32) (i32.const 0))
    (func $getColumn (param $column i32) (result i32)
      (i32.add ${at(columnsOffset)} (i32.mul (local.get $column) (global.get $columnBytes))))
    ${writeLoops(loops, undefined, true)}
    ${tables}
    ${entryFunctions.join("\n")}
    ${tables.includes("$runtime/") ? runtime.maths : ""}
    ${program.neighbours ? runtime.grid : ""})`);
  return { bytes, columnsOffset };
}
