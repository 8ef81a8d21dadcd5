import type { Identifier } from "acorn";
import { CompileError } from "./diagnostics.ts";
import { createUndefinedNameError } from "./subset.ts";
import type { Value, Variable } from "./values.ts";

/** What a name refers to: a value that cannot change, or a variable that can. */
export type Binding = { value: Value } | { variable: Variable };

/** The names of one block or function. */
export class Scope {
  /** A name is "uninitialised" from the start of its block to its declaration: JavaScript's temporal dead zone. */
  readonly #bindings = new Map<string, Binding | "uninitialised">();
  readonly #parent: Scope | undefined;

  constructor(parent?: Scope) {
    this.#parent = parent;
  }

  reserve(name: string): void {
    this.#bindings.set(name, "uninitialised");
  }

  bind(name: string, binding: Binding): void {
    this.#bindings.set(name, binding);
  }

  lookUp(identifier: Identifier): Binding {
    const { name } = identifier;
    for (let scope: Scope | undefined = this; scope; scope = scope.#parent) {
      const binding = scope.#bindings.get(name);
      if (binding === "uninitialised")
        throw new CompileError(identifier, `${name} is used before it has a value. Move its declaration up.`);
      if (binding) return binding;
    }
    throw createUndefinedNameError(identifier);
  }

  /** The value of a name that this scope itself declares, if there is one. */
  getOwnValue(name: string): Value {
    const binding = this.#bindings.get(name);
    if (typeof binding !== "object") return undefined;
    return "value" in binding ? binding.value : binding.variable.current;
  }
}
