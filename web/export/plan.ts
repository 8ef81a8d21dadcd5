// What an exported scene runs, and where it keeps its data. The WebAssembly and the AssemblyScript are both written from this.
import {
  type Assignments,
  buildReach,
  buildStart,
  Graph,
  Input,
  type Pass,
  type Program,
  planStep,
  SOURCE_LIMITS,
} from "../sim/compiler/index.ts";
import { FLUSH_THRESHOLD, GridWord, type Integrator } from "../sim/index.ts";

/** The functions that the module exports. Each takes the address of its memory and the number of bodies. */
export type Entry = "start" | "step" | "flush";

export interface ExportPlan {
  readonly program: Program;
  readonly entries: Readonly<Record<Entry, readonly Pass[]>>;
  /** The reach and the edges to wrap at. */
  readonly reach: Assignments;
  readonly columnCount: number;
}

/** The memory starts with the inputs, in f64. The table of uniforms, the scratch memory, the columns and the grid follow. */
export const INPUT_BYTES = 16 * Math.ceil((Input.FirstSlider + SOURCE_LIMITS.params) / 2);
/** A SIMD load may run past the end of a column. The gap also keeps columns from evicting one another from the cache. */
export const COLUMN_GAP_BYTES = 320;

/** The same as the `Flush` kernel, which a world runs on every field. */
function buildFlush({ fields }: Program): Assignments {
  const g = new Graph();
  const values = fields.map((_, field) =>
    g.select(g.less(g.abs(g.field(field)), FLUSH_THRESHOLD), 0, g.field(field)),
  );
  return new Map(values.entries());
}

export function planExport(program: Program, integrator: Integrator | undefined): ExportPlan {
  const { passes, columnCount } = planStep(program, integrator);
  const entries = {
    start: [{ assignments: buildStart(program) }],
    step: passes,
    flush: [{ assignments: buildFlush(program) }],
  };
  return { program, entries, reach: buildReach(program), columnCount };
}

/** The words of the grid's header that hold a constant, and those that hold a column's address. */
export function listGridWords(
  { neighbours }: Program,
  pairInputs: readonly number[],
): Record<"constants" | "columns", [word: number, value: number][]> {
  const sums = neighbours?.sums ?? [];
  return {
    constants: [
      [GridWord.InputCount, pairInputs.length],
      [GridWord.SumCount, sums.length],
    ],
    columns: [
      ...pairInputs.map((column, input): [number, number] => [GridWord.InputColumns + input, column]),
      ...sums.map(({ field }, sum): [number, number] => [GridWord.SumColumns + sum, field]),
    ],
  };
}
