// Schedules the loops of a step, for any backend.
import { createPairProgram, type PairShape, packPrograms } from "../../runtime/index.ts";
import type { Program } from "../program.ts";
import { Schedule } from "./schedule.ts";
import type { Pass } from "./step.ts";

/** A loop over bodies or, if it has a `pairShape`, over pairs of neighbours. */
export interface Loop {
  readonly schedule: Schedule;
  readonly pairShape?: PairShape;
}

/** One loop for each pass, and then the loop over pairs if any pass needs it. */
export function scheduleLoops({ neighbours, wrap }: Program, passes: readonly Pass[]): Loop[] {
  const loops = passes.map(({ assignments }): Loop => ({ schedule: new Schedule(assignments) }));
  if (!neighbours || !passes[0].pairInputs) return loops;
  const { inputs, sums } = neighbours;
  const schedule = new Schedule(new Map(sums.map(({ contribution }) => contribution).entries()));
  const pairShape = {
    inputCount: inputs.length,
    reductions: sums.map(({ reduction }) => reduction),
    wraps: !!wrap,
  };
  return [...loops, { schedule, pairShape }];
}

/** Code for the `js` backend. `addresses` are those of the columns. */
export function generateBytecode(loops: readonly Loop[], addresses: readonly number[]): Int32Array {
  return packPrograms(
    loops.map(({ schedule, pairShape }) =>
      pairShape
        ? createPairProgram(pairShape, schedule.tableEntries.length, (sources, results) =>
            schedule.toBytecode(sources, results),
          )
        : schedule.toBytecode(addresses),
    ),
  );
}
