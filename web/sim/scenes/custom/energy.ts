// Evaluates a source's `energy` function. That is needed only ten times a second, so the interpreter does it.
import { type GraphNode, Schedule } from "../../compiler/index.ts";
import { type Floats, interpret, type Range, type Work } from "../../runtime/index.ts";

/** Interpreting this many bodies takes about a millisecond. */
const BODIES_BETWEEN_PAUSES = 8192;

/** Returns work that finds the mean energy of some bodies. It overwrites `result` and the start of `table`. */
export function createEnergyMeter(
  energy: GraphNode,
  columns: readonly Floats[],
  result: Floats,
  table: Floats,
): (inputs: Float64Array, ranges: readonly Range[]) => Work<number> {
  const schedule = new Schedule(new Map([[0, energy]]));
  const ints = new Int32Array(table.buffer);
  const run = interpret(
    schedule.toBytecode(
      columns.map(({ address }) => address),
      [result.address],
    ),
    { ints },
  );
  return function* (inputs, ranges) {
    let sum = 0;
    let count = 0;
    for (const [from, to] of ranges)
      for (let start = from; start < to; start += BODIES_BETWEEN_PAUSES) {
        const end = Math.min(start + BODIES_BETWEEN_PAUSES, to);
        schedule.writeUniforms(inputs, table, ints.subarray(table.address / 4), 0);
        run(table.address, start, end);
        for (let i = start; i < end; i++) sum += result[i];
        count += end - start;
        yield;
      }
    return sum / count;
  };
}
