import { PRIMITIVES } from "../../runtime/index.ts";
import { EXACT } from "../exact.ts";
import { reach, type Term } from "../graph.ts";
import { lower } from "./lower.ts";

/** The new value of each field that changes, by the field's number. */
export type Assignments = ReadonlyMap<number, Term>;

/** A formula, split into what is worked out once a step and what for each body. */
export class Schedule {
  /** What the bodies' part reads of the rest. It finds them in a table, and keeps them in the first registers. */
  readonly uniforms: readonly Term[];
  readonly instructions: readonly Term[];
  readonly stores: Assignments;
  readonly registerOf = new Map<Term, number>();
  readonly registers: number;
  readonly size: number;
  readonly #shared: readonly Term[];
  readonly #values: Float64Array;

  constructor(assignments: Assignments) {
    const results = lower([...assignments.values()]);
    const terms = reach(results);
    this.size = terms.length;
    this.stores = new Map([...assignments.keys()].map((field, i) => [field, results[i]]));
    this.instructions = terms.filter(({ varies }) => varies);
    const read = [...this.instructions.flatMap(({ args }) => args), ...results];
    this.uniforms = [...new Set(read.filter(({ varies }) => !varies))];
    this.registers = this.#allocate(results);
    this.#shared = terms.filter(({ varies, op }) => !varies && op !== "constant");
    this.#values = new Float64Array((terms.at(-1)?.id ?? 0) + 1);
    for (const { id, value } of terms) this.#values[id] = value;
  }

  /** Works out a step's uniforms, and writes them from a word on. */
  writeTable(inputs: Float64Array, floats: Float32Array, ints: Int32Array, at: number): void {
    const values = this.#values;
    for (const { id, op, args, value } of this.#shared) {
      const last = args.length - 1;
      values[id] =
        op === "input"
          ? inputs[value]
          : EXACT[op](values[args[0].id], values[args[Math.min(1, last)].id], values[args[last].id]);
    }
    for (let i = 0; i < this.uniforms.length; i++) {
      const { id, kind } = this.uniforms[i];
      if (kind === "number") floats[at + i] = values[id];
      else ints[at + i] = kind === "truth" ? -values[id] : values[id];
    }
  }

  /** The form that the `js` backend runs: see runtime/interpreter.ts. */
  toWords(addresses: readonly number[]): Int32Array {
    const register = (term: Term | undefined): number | undefined => term && this.registerOf.get(term);
    const words = [this.uniforms.length, this.registers];
    for (const term of this.instructions) {
      const { op, args, value } = term;
      const [a = op === "field" ? addresses[value] : 0, b = value, c = 0] = args.map(register);
      words.push(PRIMITIVES.indexOf(op as never), register(term) as number, a, b, c);
    }
    for (const [field, term] of this.stores)
      words.push(PRIMITIVES.indexOf("store"), register(term) as number, addresses[field], 0, 0);
    return Int32Array.from(words);
  }

  /** A register is used again once its term has been read for the last time. */
  #allocate(results: readonly Term[]): number {
    const { registerOf } = this;
    const lastReader = new Map(this.instructions.flatMap((term) => term.args.map((arg) => [arg, term])));
    for (const term of [...results, ...this.uniforms]) lastReader.delete(term);
    for (const term of this.uniforms) registerOf.set(term, registerOf.size);
    const free: number[] = [];
    let count = registerOf.size;
    for (const term of this.instructions) {
      for (const arg of new Set(term.args))
        if (lastReader.get(arg) === term) free.push(registerOf.get(arg) as number);
      registerOf.set(term, free.pop() ?? count++);
    }
    return count;
  }
}
