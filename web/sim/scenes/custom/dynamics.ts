import { makeSalt } from "../../../util/random.ts";
import {
  type Assignments,
  columnOf,
  Graph,
  Input,
  type Program,
  Schedule,
  SOURCE_LIMITS,
  stepOf,
  toWasm,
} from "../../compiler/index.ts";
import {
  type Backend,
  COLUMN,
  type Floats,
  Formula,
  floats,
  type Ints,
  ints,
  type Layout,
  loadFormula,
  saved,
} from "../../runtime/index.ts";
import {
  type Bodies,
  type Dynamics,
  findEventIndex,
  forEachPress,
  type InputEvent,
  type Integrator,
  type StepSlice,
  type WorldState,
} from "../../world/index.ts";
import { type Survey, writeParams } from "./survey.ts";

/** rk4 asks for the force four times, and adds a little of its own. */
const MOST_TERMS = 5 * SOURCE_LIMITS.operations;

export function memoryOf({ fields }: Program): Layout {
  const columns = Object.fromEntries(fields.map((field) => [columnOf(field), saved(COLUMN)]));
  return { ...columns, tint: COLUMN, code: ints(6 * MOST_TERMS), table: floats(MOST_TERMS) };
}

/** Every field, and after them a tint that runs across the starting state, so that the picture shows how it mixes. */
function startOf(
  { fields, start }: Program,
  { left, right, bottom, top, spot }: Survey["extent"],
): Assignments {
  const g = new Graph();
  const given = g.copy([...start.values()], () => undefined);
  const values = fields.map((_, field) => given[[...start.keys()].indexOf(field)] ?? g.constant(0));
  const across = g.of("*", g.of("-", values[0], left), 0.7 / (right - left));
  const up = g.of("*", g.of("-", values[1], bottom), 0.3 / (top - bottom));
  const tint = spot ? g.of("/", g.of("count", g.of("index")), g.input(Input.Count)) : g.of("+", across, up);
  return new Map([...values, tint].entries());
}

type Job = "start" | Integrator;

/** A program's code, made when it is first wanted and shared by every lane. */
export class Builds {
  readonly program: Program;
  readonly #extent: (count: number) => Survey["extent"];
  readonly #made = new Map<string, { schedule: Schedule; code: Uint8Array | Int32Array }>();

  constructor(program: Program, extent: (count: number) => Survey["extent"]) {
    this.program = program;
    this.#extent = extent;
  }

  for(
    job: Job,
    backend: Backend,
    columns: readonly Floats[],
  ): { schedule: Schedule; code: Uint8Array | Int32Array } {
    const [{ length: count, buffer }] = columns;
    const addresses = columns.map(({ address }) => address);
    const shared = !(buffer instanceof ArrayBuffer);
    const key = `${job} ${backend} ${shared} ${count} ${addresses}`;
    let build = this.#made.get(key);
    if (!build) {
      const schedule = new Schedule(
        job === "start" ? startOf(this.program, this.#extent(count)) : stepOf(this.program, job),
      );
      const code =
        backend === "js"
          ? schedule.toWords(addresses)
          : toWasm(schedule, addresses, backend === "simd", shared);
      build = { schedule, code };
      if (this.#made.size === 32) this.#made.clear();
      this.#made.set(key, build);
    }
    return build;
  }
}

/** The pointer is down for any step that a press touches, so a long step does not miss a short tap. */
function writePointer(
  events: readonly InputEvent[],
  { inputFrom, inputTo }: StepSlice,
  inputs: Float64Array,
): void {
  let event: InputEvent | undefined = events[findEventIndex(events, inputFrom)];
  forEachPress(events, inputFrom, inputTo, (press) => {
    event = press;
  });
  const [, tool = "none", x = 0, y = 0, vx = 0, vy = 0] = event ?? [];
  inputs.set([x, y, vx, vy, Number(tool !== "none")], Input.PointerX);
}

export function dynamicsOf(
  builds: Builds,
  { count, seed, settings, arrays }: WorldState,
  bodies: Bodies,
): Dynamics {
  const { program } = builds;
  const { queue } = bodies;
  const columns = [...program.fields.map(columnOf), "tint"].map((name) => arrays[name] as Floats);
  const table = arrays.table as Floats;
  const tableBits = new Int32Array(table.buffer, table.address, table.length);
  const inputs = new Float64Array(Input.Params + program.params.length);
  const formula: Formula = { code: arrays.code as Ints, table: 0, inputs };
  let loaded: { job: Job; backend: Backend; schedule: Schedule } | undefined;
  let used = 0;
  inputs[Input.Count] = count;

  function run(job: Job): void {
    if (loaded?.job !== job || loaded.backend !== bodies.backend) {
      const { schedule, code } = builds.for(job, bodies.backend, columns);
      queue.run();
      loadFormula(formula.code, code);
      loaded = { job, backend: bodies.backend, schedule };
    }
    // Each queued step has a stretch of the table to itself.
    const { length } = loaded.schedule.uniforms;
    if (used + length > table.length) queue.run();
    if (queue.empty) used = 0;
    writeParams(program, settings.params, inputs);
    loaded.schedule.writeTable(inputs, table, tableBits, used);
    formula.table = table.address + 4 * used;
    used += length;
    queue.add(Formula, formula);
  }

  return {
    start() {
      inputs.fill(0, 0, Input.Count).fill(0, Input.PointerX);
      inputs[Input.Salt] = makeSalt(seed);
      run("start");
    },
    step(span) {
      inputs[Input.Dt] = span.dt;
      inputs[Input.Time] = span.time;
      inputs[Input.Salt] = makeSalt(seed, span.step + 1);
      if (settings.input.length > 0) writePointer(settings.input, span, inputs);
      else inputs.fill(0, Input.PointerX, Input.Salt);
      run(settings.integrator);
    },
  };
}
