import type { Graph, GraphNode } from "../graph.ts";

/** Something that can be assigned to: a `let`, a parameter or a field of the body. */
export interface Variable {
  /** Its value at the point that the evaluator has reached. */
  current: GraphNode;
}

/** Tracks assignments for if-conversion: a branch becomes one select for each variable that either arm assigns. */
export class Variables {
  readonly #graph: Graph;
  /** The earlier value of each outer variable that the current arm has assigned. */
  #undoLog = new Map<Variable, GraphNode>();
  /** The variables declared in the current arm. They end with it, so they need no select. */
  #locals = new Set<Variable>();

  /** The variables that the top level made, which outlive any one call. It is undefined while that is still running. */
  #shared: ReadonlySet<Variable> | undefined;
  readonly #declared = new Set<Variable>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  declare(value: GraphNode): Variable {
    const variable = { current: value };
    this.#locals.add(variable);
    if (!this.#shared) this.#declared.add(variable);
    return variable;
  }

  endTopLevel(): void {
    this.#shared = this.#declared;
  }

  isShared(variable: Variable): boolean {
    return !!this.#shared?.has(variable);
  }

  assign(variable: Variable, value: GraphNode): void {
    if (!this.#locals.has(variable) && !this.#undoLog.has(variable))
      this.#undoLog.set(variable, variable.current);
    variable.current = value;
  }

  /** Evaluates both arms from the same starting state, merges their assignments, and returns both results. */
  branch<Result>(condition: GraphNode, thenArm: () => Result, elseArm: () => Result): [Result, Result] {
    const ifTrue = this.#evaluateAndUndo(thenArm);
    const ifFalse = this.#evaluateAndUndo(elseArm);
    for (const variable of new Set([...ifTrue.assigned.keys(), ...ifFalse.assigned.keys()])) {
      const trueValue = ifTrue.assigned.get(variable) ?? variable.current;
      const falseValue = ifFalse.assigned.get(variable) ?? variable.current;
      this.assign(variable, this.#graph.selectAny(condition, trueValue, falseValue));
    }
    return [ifTrue.result, ifFalse.result];
  }

  #evaluateAndUndo<Result>(arm: () => Result): { result: Result; assigned: Map<Variable, GraphNode> } {
    const outerUndoLog = this.#undoLog;
    const outerLocals = this.#locals;
    this.#undoLog = new Map();
    this.#locals = new Set();
    const result = arm();
    const assigned = new Map<Variable, GraphNode>();
    for (const [variable, earlier] of this.#undoLog) {
      assigned.set(variable, variable.current);
      variable.current = earlier;
    }
    this.#undoLog = outerUndoLog;
    this.#locals = outerLocals;
    return { result, assigned };
  }
}
