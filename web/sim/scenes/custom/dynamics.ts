// Runs a user's compiled scene in one world.
import { makeSalt } from "../../../util/random.ts";
import { getColumnName, Input, type Program, Schedule, SOURCE_LIMITS } from "../../compiler/index.ts";
import {
  type Backend,
  COLUMN,
  type Floats,
  FORMULA_SCRATCH_BYTES,
  Formula,
  floats,
  type Ints,
  ints,
  type Kernel,
  type Layout,
  LongFormula,
  loadFormula,
  MAX_THREADS,
  type Range,
  saved,
  type Work,
} from "../../runtime/index.ts";
import {
  type Bodies,
  type Dynamics,
  type Params,
  STEPS_BETWEEN_FLUSHES,
  type WorldState,
} from "../../world/index.ts";
import { canReuseSums } from "./analysis.ts";
import type { CodeCache, GeneratedCode, Variant } from "./code-cache.ts";
import { createEnergyMeter } from "./energy.ts";
import { clearPointer, createInputs, writePointer, writeSliders } from "./inputs.ts";
import { countWorkspaceWords, NeighbourSearch } from "./neighbour-search.ts";
import { getSampleStride } from "./sample.ts";

/** The most graph nodes in one step. RK4 inlines `force` four times, and adds a few nodes of its own. */
const MAX_STEP_NODES = 5 * SOURCE_LIMITS.operations;
/** The 32-bit words to reserve for each node's code. A bytecode instruction takes five. */
const CODE_WORDS_PER_NODE = 6;

/** Interpreting this many operations for one block of bodies takes about 5 ms. */
const MIN_LONG_FORMULA_OPERATIONS = 400;

/** Besides the columns, the world's memory holds the generated code and a table of uniforms, where threads can read them. */
export function createLayout({ fields, neighbours, energy }: Program, count: number): Layout {
  const columns = Object.fromEntries(fields.map((field) => [getColumnName(field), saved(COLUMN)]));
  return {
    ...columns,
    tint: COLUMN,
    ...(energy && { energy: COLUMN }),
    code: ints(CODE_WORDS_PER_NODE * MAX_STEP_NODES),
    table: floats(MAX_STEP_NODES),
    scratch: ints((MAX_THREADS * FORMULA_SCRATCH_BYTES) / Int32Array.BYTES_PER_ELEMENT),
    ...(neighbours && { workspace: ints(countWorkspaceWords(neighbours, count)) }),
  };
}

/** Enough bodies for a mean that is good to about 1%. */
const MEAN_SAMPLE_SIZE = 10_000;

function measureMeanSpeed(vx: Float32Array, vy: Float32Array): number {
  const stride = getSampleStride(vx.length, MEAN_SAMPLE_SIZE);
  let sum = 0;
  for (let i = 0; i < vx.length; i += stride) sum += Math.sqrt(vx[i] * vx[i] + vy[i] * vy[i]);
  return sum / Math.ceil(vx.length / stride);
}

export function createDynamics(
  program: Program,
  codeCache: CodeCache,
  { count, seed, settings, arrays }: WorldState,
  bodies: Bodies,
): Dynamics {
  const { queue } = bodies;
  const fieldColumns = program.fields.map((field) => arrays[getColumnName(field)] as Floats);
  const search =
    program.neighbours && new NeighbourSearch(program, fieldColumns, arrays.workspace as Ints, bodies);
  const edges = program.wrap && new Schedule(new Map(program.wrap.entries()));
  const reusesSums = canReuseSums(program);
  const table = arrays.table as Floats;
  const tableAsInts = new Int32Array(table.buffer, table.address, table.length);
  const inputs = createInputs(program, count);
  const kernelArgs: Formula = {
    code: arrays.code as Ints,
    scratch: arrays.scratch as Ints,
    table: 0,
    loop: 0,
    grid: search?.grid.address ?? 0,
  };
  let loaded: (GeneratedCode & { variant: Variant; backend: Backend }) | undefined;
  let tableUsed = 0;
  const energyMeter =
    program.energy && createEnergyMeter(program.energy, fieldColumns, arrays.energy as Floats, table);
  let meanEnergy = NaN;
  /** If the sums in the fields are those of the present positions, this has the params that they were worked out with. */
  let paramsOfSums: Params | undefined;

  function* runQueue(): Work {
    yield queue;
  }

  function load(variant: Variant): GeneratedCode {
    if (loaded?.variant === variant && loaded.backend === bodies.backend) return loaded;
    const columns =
      variant === "start" ? [...fieldColumns, arrays.tint as Floats] : (search?.columns ?? fieldColumns);
    const generated = codeCache.get(variant, bodies.backend, columns);
    // Passes that are already queued need the code that is about to be replaced.
    queue.run();
    loadFormula(kernelArgs.code, generated.code);
    loaded = { ...generated, variant, backend: bodies.backend };
    return loaded;
  }

  /** Returns true if the loop is long. */
  function queueLoop({ loops }: GeneratedCode, loop: number, kernel?: Kernel<Formula>, to?: number): boolean {
    const { schedule } = loops[loop];
    // Each queued pass keeps its uniforms in its own part of the table.
    if (tableUsed + schedule.tableEntries.length > table.length) queue.run();
    if (queue.empty) tableUsed = 0;
    schedule.writeUniforms(inputs, table, tableAsInts, tableUsed);
    kernelArgs.table = table.address + Float32Array.BYTES_PER_ELEMENT * tableUsed;
    kernelArgs.loop = loop;
    tableUsed += schedule.tableEntries.length;
    const isLong = schedule.instructions.length >= MIN_LONG_FORMULA_OPERATIONS;
    queue.add(kernel ?? (isLong ? LongFormula : Formula), kernelArgs, 0, to);
    return isLong;
  }

  function* runPass(neighbours: NeighbourSearch, code: GeneratedCode, loop: number): Work {
    const { passes, loops } = code;
    const { assignments, pairInputs } = passes[loop];
    if (assignments.size > 0) queueLoop(code, loop);
    if (!pairInputs) return;
    const operations = loops[passes.length].schedule.instructions.length;
    yield* neighbours.sum(inputs, pairInputs, operations, (kernel, to) =>
      queueLoop(code, passes.length, kernel, to),
    );
  }

  function* measureEnergy(ranges: readonly Range[], time: number): Work {
    if (!energyMeter) return;
    inputs[Input.Time] = time;
    writeSliders(program, settings.params, inputs);
    yield queue;
    // The sums date from before the move, and a potential needs those of the present positions. The run must not see the difference.
    const sumColumns = program.neighbours?.sums.map(({ field }) => fieldColumns[field]) ?? [];
    const savedSums = sumColumns.map((column) => column.slice());
    if (search) yield* runPass(search, load(settings.integrator), 0);
    yield queue;
    // Neighbours trade energy, so only the whole world's is constant.
    meanEnergy = yield* energyMeter(inputs, search ? [[0, count]] : ranges);
    for (const [i, column] of sumColumns.entries()) column.set(savedSums[i]);
  }

  function* stepWithNeighbours(neighbours: NeighbourSearch, step: number): Work {
    const code = load(settings.integrator);
    const isVerlet = reusesSums && settings.integrator === "verlet";
    // A flush may have changed the positions.
    const hasSums = isVerlet && paramsOfSums === settings.params && step % STEPS_BETWEEN_FLUSHES !== 0;
    paramsOfSums = undefined;
    for (let loop = hasSums ? 1 : 0; loop < code.passes.length; loop++)
      yield* runPass(neighbours, code, loop);
    yield queue;
    if (isVerlet) paramsOfSums = settings.params;
  }

  return {
    *start() {
      inputs[Input.Dt] = 0;
      inputs[Input.Time] = 0;
      inputs[Input.Salt] = makeSalt(seed);
      clearPointer(inputs);
      writeSliders(program, settings.params, inputs);
      queueLoop(load("start"), 0);
      yield queue;
    },
    step(slice) {
      inputs[Input.Dt] = slice.dt;
      inputs[Input.Time] = slice.time;
      inputs[Input.Salt] = makeSalt(seed, slice.step + 1);
      if (settings.input.length > 0) writePointer(settings.input, slice, inputs);
      else clearPointer(inputs);
      writeSliders(program, settings.params, inputs);
      if (search) return stepWithNeighbours(search, slice.step);
      return queueLoop(load(settings.integrator), 0) ? runQueue() : undefined;
    },
    measurePeriods() {
      if (!edges) return [Infinity, Infinity];
      writeSliders(program, settings.params, inputs);
      const [left, right, bottom, top] = edges.evaluate(inputs);
      return [right - left, top - bottom].map((period) => (period > 0 ? period : Infinity));
    },
    ...(energyMeter && { prepareEnergy: measureEnergy, energy: () => meanEnergy }),
    measureAggregate: search && (() => measureMeanSpeed(fieldColumns[2], fieldColumns[3])),
    moved() {
      paramsOfSums = undefined;
    },
  };
}
