// Unrolls a loop whose number of turns is known as the source is compiled.
import type * as Syntax from "acorn";
import { type Graph, type GraphNode, isConstant } from "../graph.ts";
import { type Completion, JUMP } from "./completion.ts";
import type { Chooser } from "./data.ts";
import { CompileError } from "./diagnostics.ts";
import type { Value, Variable } from "./values.ts";
import type { Variables } from "./variables.ts";

/** Both are booleans, which may differ from body to body. */
interface LoopState {
  readonly isRunning: Variable;
  readonly hasReturned: Variable;
}

export function requireConstantTest(test: GraphNode, syntax: Syntax.AnyNode): boolean {
  if (isConstant(test)) return test.value !== 0;
  throw new CompileError(
    syntax,
    "A loop's bounds must be constants, as in for (let i = 0; i < 8; i++). To stop sooner, loop up to the most that you need and use break.",
  );
}

export class Loops {
  readonly #graph: Graph;
  readonly #variables: Variables;
  readonly #chooser: Chooser;
  /** The loops that are running in the current function, outermost first. */
  #states: LoopState[] = [];

  constructor(graph: Graph, variables: Variables, chooser: Chooser) {
    this.#graph = graph;
    this.#variables = variables;
    this.#chooser = chooser;
  }

  /** Runs a function's body, in which `return` leaves none of the caller's loops. */
  runFunction<Result>(run: () => Result): Result {
    const outer = this.#states;
    this.#states = [];
    const result = run();
    this.#states = outer;
    return result;
  }

  noteBreak(): void {
    this.#variables.assign((this.#states.at(-1) as LoopState).isRunning, this.#graph.boolean(false));
  }

  noteReturn(): void {
    for (const { isRunning, hasReturned } of this.#states) {
      this.#variables.assign(isRunning, this.#graph.boolean(false));
      this.#variables.assign(hasReturned, this.#graph.boolean(true));
    }
  }

  /** Each turn runs only for the bodies that have not left the loop. */
  run(turns: Iterable<() => Completion>): Completion {
    const variables = this.#variables;
    const isRunning = variables.declare(this.#graph.boolean(true));
    const hasReturned = variables.declare(this.#graph.boolean(false));
    let returned: { value: Value } | undefined;
    this.#states.push({ isRunning, hasReturned });
    for (const runTurn of turns) {
      const returnedEarlier = hasReturned.current as GraphNode;
      const [{ exitsIf, value }] = variables.branch<Completion>(
        isRunning.current as GraphNode,
        runTurn,
        () => ({}),
      );
      if (exitsIf && value !== JUMP)
        returned = { value: returned ? this.#chooser.select(returnedEarlier, returned.value, value) : value };
      if (isConstant(isRunning.current as GraphNode, 0)) break;
    }
    this.#states.pop();
    const exitsIf = hasReturned.current as GraphNode;
    return returned ? { exitsIf, value: returned.value, alwaysExits: isConstant(exitsIf, 1) } : {};
  }
}
