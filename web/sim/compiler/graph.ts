// A formula as a graph with no loops and no branches. Equal terms are one term, and a term comes after its arguments.
import { EXACT } from "./exact.ts";

/** A truth is the result of a comparison, and bits are a 32-bit integer. */
export type Kind = "number" | "truth" | "bits";

export interface Term {
  readonly id: number;
  /** A leaf (`constant`, `input`, `field`, `index`), an operator, or a function's name. It is always a word of ours. */
  readonly op: string;
  readonly args: readonly Term[];
  /** A constant's value; the number of an input, a field or a random draw; how far a shift goes. */
  readonly value: number;
  readonly kind: Kind;
  /** It differs from body to body. All else is worked out once a step, in f64. */
  readonly varies: boolean;
}

export type Operand = Term | number;

/** What a step is given. The params follow the last. */
export enum Input {
  Dt,
  Time,
  Count,
  PointerX,
  PointerY,
  PointerVx,
  PointerVy,
  PointerDown,
  Salt,
  /** For a sample of the bodies: how far apart their numbers are. */
  Stride,
  Params,
}

const TRUTHS = new Set(["<", "<=", "==", "!=", "and", "or", "not"]);
const BITS = new Set(["index", "toBits", "addBits", "mulBits", "andBits", "xor", "shl", "shr"]);

export function isConstant(term: Term, value?: number): boolean {
  return term.op === "constant" && (value === undefined || term.value === value);
}

export class Graph {
  readonly #terms = new Map<string, Term>();

  get size(): number {
    return this.#terms.size;
  }

  constant(value: number, kind: Kind = "number"): Term {
    return this.#term("constant", [], value, kind);
  }

  input(input: number): Term {
    const bits = input === Input.Salt || input === Input.Stride;
    return this.#term("input", [], input, bits ? "bits" : "number");
  }

  field(field: number): Term {
    return this.#term("field", [], field, "number");
  }

  of(op: string, ...operands: Operand[]): Term {
    return this.with(0, op, ...operands);
  }

  /** A term that has a `value` as well as arguments. */
  with(value: number, op: string, ...operands: Operand[]): Term {
    const kind = TRUTHS.has(op) ? "truth" : BITS.has(op) ? "bits" : "number";
    const args = operands.map((each) =>
      typeof each === "number" ? this.constant(each, kind === "bits" ? kind : "number") : each,
    );
    if (op in EXACT && args.every((each) => isConstant(each)))
      return this.constant(EXACT[op](args[0].value, args[1]?.value ?? value, args[2]?.value), kind);
    return this.#simpler(op, args) ?? this.#term(op, args, value, kind);
  }

  /** As in JavaScript, true counts as 1 and false as 0. */
  number(term: Term): Term {
    return term.kind === "truth" ? this.of("select", term, 1, 0) : term;
  }

  /** As in JavaScript, 0 and NaN count as false. */
  truth(term: Term): Term {
    return term.kind === "truth" ? term : this.of("<", 0, this.of("abs", term));
  }

  /** `condition ? yes : no`, for terms of any kind that a program has. */
  choose(condition: Term, yes: Term, no: Term): Term {
    if (yes === no) return yes;
    if (yes.kind !== "truth" || no.kind !== "truth")
      return this.of("select", condition, this.number(yes), this.number(no));
    if (no === condition) return this.of("and", condition, yes);
    if (yes === condition) return this.of("or", condition, no);
    return this.of("or", this.of("and", condition, yes), this.of("and", this.of("not", condition), no));
  }

  /** Makes terms of another graph in this one. `change` may give another term for any, from its new arguments. */
  copy(roots: readonly Term[], change: (term: Term, args: Term[]) => Term | undefined): Term[] {
    const copies = new Map<Term, Term>();
    for (const term of reach(roots)) {
      const args = term.args.map((arg) => copies.get(arg) as Term);
      const same = (): Term =>
        args.length > 0
          ? this.with(term.value, term.op, ...args)
          : this.#term(term.op, [], term.value, term.kind);
      copies.set(term, change(term, args) ?? same());
    }
    return roots.map((root) => copies.get(root) as Term);
  }

  #simpler(op: string, [a, b, c]: readonly Term[]): Term | undefined {
    if (op === "select") return isConstant(a) ? (a.value ? b : c) : b === c ? b : undefined;
    if (op === "not") return a.op === "not" ? a.args[0] : undefined;
    if (op === "+" || op === "or") return isConstant(a, 0) ? b : isConstant(b, 0) ? a : undefined;
    if (op === "and" && (isConstant(a, 0) || isConstant(b, 0))) return this.constant(0, "truth");
    if (op === "*" || op === "and") return isConstant(a, 1) ? b : isConstant(b, 1) ? a : undefined;
    return undefined;
  }

  #term(op: string, args: readonly Term[], value: number, kind: Kind): Term {
    const key = `${op} ${kind} ${Object.is(value, -0) ? "-0" : value} ${args.map(({ id }) => id)}`;
    const varies = op === "field" || op === "index" || args.some((arg) => arg.varies);
    const term = this.#terms.get(key) ?? { id: this.#terms.size, op, args, value, kind, varies };
    this.#terms.set(key, term);
    return term;
  }
}

/** Some terms and all that they are made of, each after its arguments. A chain may be too long to recurse along. */
export function reach(roots: Iterable<Term>): Term[] {
  const found = new Set(roots);
  for (const { args } of found) for (const arg of args) found.add(arg);
  return [...found].sort((a, b) => a.id - b.id);
}
