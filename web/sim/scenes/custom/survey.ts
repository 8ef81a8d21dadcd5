// What can be learnt of a user's scene by trying it on a few of its bodies.

import { hashRandom, makeSalt } from "../../../util/random.ts";
import { type Assignments, Graph, Input, type Program, Schedule, stepOf } from "../../compiler/index.ts";
import { interpret } from "../../runtime/index.ts";
import type { Box, Params } from "../../world/index.ts";

const SAMPLE = 1024;

export function writeParams({ params: sliders }: Program, params: Params, inputs: Float64Array): void {
  for (let i = 0; i < sliders.length; i++)
    inputs[Input.Params + i] = (params[sliders[i].name] as number) ?? sliders[i].value;
}

/** Some of the bodies, from all through their range, as `start` leaves them. */
export class Survey {
  readonly #program: Program;
  readonly #inputs: Float64Array;
  readonly #bodies: number;
  readonly #columns: Float32Array;

  constructor(program: Program, count: number, params: Params) {
    // Odd, so as not to pick one column of a grid.
    const stride = Math.ceil(count / SAMPLE) | 1;
    this.#program = program;
    this.#bodies = Math.ceil(count / stride);
    this.#columns = new Float32Array(SAMPLE * program.fields.length);
    this.#inputs = new Float64Array(Input.Params + program.params.length);
    Object.assign(this.#inputs, { [Input.Count]: count, [Input.Stride]: stride, [Input.Salt]: makeSalt(1) });
    writeParams(program, params, this.#inputs);
    this.#apply(program.start);
  }

  /** The view that the source asks for, if it is a sound one. */
  get view(): Box | undefined {
    const { view } = this.#program;
    if (!view) return undefined;
    const [left, right, bottom, top] = view.map((side) => this.#trial(new Map([[0, side]]))[0]);
    const sound = left < right && bottom < top && Number.isFinite(right - left + top - bottom);
    return sound ? { left, right, bottom, top } : undefined;
  }

  /** A box round the bodies. Those that start at one spot get room to move: a second's worth, if they have a speed. */
  get extent(): Box & { readonly spot: boolean } {
    const [[left, right], [bottom, top]] = [this.#range("x"), this.#range("y")];
    const half = Math.max(right - left, top - bottom) / 2;
    const spot = half <= Math.max(this.speed / 25, 1e-6);
    const least = spot ? this.speed || 2 : half / 2;
    const [across, up] = [right - left, top - bottom].map((side) => 1.15 * Math.max(side / 2, least));
    const [x, y] = [(left + right) / 2, (bottom + top) / 2];
    return { left: x - across, right: x + across, bottom: y - up, top: y + up, spot };
  }

  get speed(): number {
    return Math.max(...["vx", "vy"].flatMap((name) => this.#range(name).map(Math.abs)));
  }

  /** The middle of a field's range; 0 where there is no such field. */
  typical(name: string): number {
    const [least, most] = this.#range(name);
    return (least + most) / 2;
  }

  /** The fields that `update` goes on changing, step after step, when no time passes. */
  get changedPerStep(): string[] {
    const update = stepOf(this.#program);
    // A state at rest would hide a fault such as friction.
    const restless = this.#columns.map((value, i) => value + 0.1 * hashRandom(i, 0, 0));
    const changed = [0, 1].flatMap((down) => {
      this.#inputs[Input.PointerDown] = down;
      // One field may take a few steps to catch up with another.
      const settled = Array.from({ length: 4 }).reduce<Float32Array>(
        (state) => this.#trial(update, state),
        restless,
      );
      const next = this.#trial(update, settled);
      const moves = (value: number, i: number): boolean =>
        Math.abs(value - settled[i]) > 1e-4 * Math.abs(value) + 1e-6;
      return this.#program.fields.filter((_, field) =>
        next
          .subarray(field * SAMPLE, field * SAMPLE + this.#bodies)
          .some((value, i) => moves(value, field * SAMPLE + i)),
      );
    });
    return [...new Set(changed)];
  }

  /** Leaves out a few strays at each end, and whatever is not finite. */
  #range(name: string): [least: number, most: number] {
    const field = this.#program.fields.indexOf(name);
    const values =
      field < 0
        ? []
        : this.#columns
            .slice(field * SAMPLE, field * SAMPLE + this.#bodies)
            .filter(Number.isFinite)
            .sort();
    const strays = Math.floor(values.length / 200);
    return [values[strays] ?? 0, values[values.length - 1 - strays] ?? 0];
  }

  #apply(assignments: Assignments): void {
    this.#columns.set(this.#trial(assignments));
  }

  /** The columns after some assignments. */
  #trial(assignments: Assignments, columns = this.#columns): Float32Array {
    const g = new Graph();
    const spread = g.of("mulBits", g.of("index"), g.input(Input.Stride));
    const terms = g.copy([...assignments.values()], ({ op }) => (op === "index" ? spread : undefined));
    const schedule = new Schedule(new Map([...assignments.keys()].map((field, i) => [field, terms[i]])));
    const floats = new Float32Array(columns.length + schedule.uniforms.length);
    const ints = new Int32Array(floats.buffer);
    floats.set(columns);
    schedule.writeTable(this.#inputs, floats, ints, columns.length);
    const addresses = this.#program.fields.map((_, field) => 4 * SAMPLE * field);
    interpret(schedule.toWords(addresses), { ints })(4 * columns.length, 0, this.#bodies);
    return floats.subarray(0, columns.length);
  }
}
