import type { GraphNode } from "../graph.ts";
import type { Value, Variable } from "./values.ts";

type Defined = NonNullable<Value>;

/** Returns the value that a variable has after a branch. */
type Merge = (condition: GraphNode, ifTrue: Defined, ifFalse: Defined) => Defined;

/** Tracks assignments for if-conversion: a branch becomes one select for each variable that either arm assigns. */
export class Variables {
  readonly #merge: Merge;
  /** The earlier value of each outer variable that the current arm has assigned. */
  #undoLog = new Map<Variable, Defined>();
  /** The variables declared in the current arm. They end with it, so they need no select. */
  #locals = new Set<Variable>();

  /** The variables that the top level made, which outlive any one call. It is undefined while that is still running. */
  #shared: ReadonlySet<Variable> | undefined;
  readonly #declared = new Set<Variable>();

  constructor(merge: Merge) {
    this.#merge = merge;
  }

  declare(value: Defined): Variable {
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

  assign(variable: Variable, value: Defined): void {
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
      this.assign(variable, this.#merge(condition, trueValue, falseValue));
    }
    return [ifTrue.result, ifFalse.result];
  }

  #evaluateAndUndo<Result>(arm: () => Result): { result: Result; assigned: Map<Variable, Defined> } {
    const outerUndoLog = this.#undoLog;
    const outerLocals = this.#locals;
    this.#undoLog = new Map();
    this.#locals = new Set();
    const result = arm();
    const assigned = new Map<Variable, Defined>();
    for (const [variable, earlier] of this.#undoLog) {
      assigned.set(variable, variable.current);
      variable.current = earlier;
    }
    this.#undoLog = outerUndoLog;
    this.#locals = outerLocals;
    return { result, assigned };
  }
}
