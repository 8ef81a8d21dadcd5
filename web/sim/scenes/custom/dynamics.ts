// Runs a user's compiled scene in one world.
import { makeSalt } from "../../../util/random.ts";
import { getColumnName, Input, type Program, type Schedule, SOURCE_LIMITS } from "../../compiler/index.ts";
import {
  type Backend,
  COLUMN,
  type Floats,
  FORMULA_SCRATCH_BYTES,
  Formula,
  floats,
  type Ints,
  ints,
  type Layout,
  LongFormula,
  loadFormula,
  MAX_THREADS,
  saved,
  type Work,
} from "../../runtime/index.ts";
import type { Bodies, Dynamics, WorldState } from "../../world/index.ts";
import type { CodeCache, Variant } from "./code-cache.ts";
import { clearPointer, createInputs, writePointer, writeSliders } from "./inputs.ts";

/** The most graph nodes in one step. RK4 inlines `force` four times, and adds a few nodes of its own. */
const MAX_STEP_NODES = 5 * SOURCE_LIMITS.operations;
/** The 32-bit words to reserve for each node's code. A bytecode instruction takes five. */
const CODE_WORDS_PER_NODE = 6;

/** Interpreting this many operations for one block of bodies takes about 5 ms. */
const MIN_LONG_FORMULA_OPERATIONS = 400;

/** Besides the columns, the world's memory holds the generated code and a table of uniforms, where threads can read them. */
export function createLayout({ fields }: Program): Layout {
  const columns = Object.fromEntries(fields.map((field) => [getColumnName(field), saved(COLUMN)]));
  return {
    ...columns,
    tint: COLUMN,
    code: ints(CODE_WORDS_PER_NODE * MAX_STEP_NODES),
    table: floats(MAX_STEP_NODES),
    scratch: ints((MAX_THREADS * FORMULA_SCRATCH_BYTES) / Int32Array.BYTES_PER_ELEMENT),
  };
}

export function createDynamics(
  program: Program,
  codeCache: CodeCache,
  { count, seed, settings, arrays }: WorldState,
  bodies: Bodies,
): Dynamics {
  const { queue } = bodies;
  const columns = [...program.fields.map(getColumnName), "tint"].map((name) => arrays[name] as Floats);
  const table = arrays.table as Floats;
  const tableAsInts = new Int32Array(table.buffer, table.address, table.length);
  const inputs = createInputs(program, count);
  const kernelArgs: Formula = {
    code: arrays.code as Ints,
    scratch: arrays.scratch as Ints,
    table: 0,
  };
  let loaded: { variant: Variant; backend: Backend; schedule: Schedule } | undefined;
  let tableUsed = 0;

  function* runQueue(): Work {
    yield queue;
  }

  function queuePass(variant: Variant): Work | undefined {
    if (loaded?.variant !== variant || loaded.backend !== bodies.backend) {
      const { schedule, code } = codeCache.get(variant, bodies.backend, columns);
      // Passes that are already queued need the code that is about to be replaced.
      queue.run();
      loadFormula(kernelArgs.code, code);
      loaded = { variant, backend: bodies.backend, schedule };
    }
    // Each queued pass keeps its uniforms in its own part of the table.
    const uniformCount = loaded.schedule.uniforms.length;
    if (tableUsed + uniformCount > table.length) queue.run();
    if (queue.empty) tableUsed = 0;
    writeSliders(program, settings.params, inputs);
    loaded.schedule.writeUniforms(inputs, table, tableAsInts, tableUsed);
    kernelArgs.table = table.address + Float32Array.BYTES_PER_ELEMENT * tableUsed;
    tableUsed += uniformCount;
    const isLong = loaded.schedule.instructions.length >= MIN_LONG_FORMULA_OPERATIONS;
    queue.add(isLong ? LongFormula : Formula, kernelArgs);
    return isLong ? runQueue() : undefined;
  }

  return {
    *start() {
      inputs[Input.Dt] = 0;
      inputs[Input.Time] = 0;
      inputs[Input.Salt] = makeSalt(seed);
      clearPointer(inputs);
      queuePass("start");
      yield queue;
    },
    step(slice) {
      inputs[Input.Dt] = slice.dt;
      inputs[Input.Time] = slice.time;
      inputs[Input.Salt] = makeSalt(seed, slice.step + 1);
      if (settings.input.length > 0) writePointer(settings.input, slice, inputs);
      else clearPointer(inputs);
      return queuePass(settings.integrator);
    },
  };
}
