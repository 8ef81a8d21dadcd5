// The `b` that each entry point receives, and the fields that the source uses on it.
import type { Graph, GraphNode } from "../graph.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import { BUILT_IN_FIELDS, MOTION_FIELDS } from "../program.ts";
import { CompileError, type Span } from "./diagnostics.ts";
import { type EntryPoint, SIGNATURES } from "./entry-points.ts";
import type { ObjectValue, Variable } from "./values.ts";

/** The results of `force`. They look like fields, but are not stored. */
export const ACCELERATION = ["ax", "ay"];

/** The fields of the whole program. A field needs no declaration: its first use adds it. */
export class FieldTable {
  readonly names = [...MOTION_FIELDS];
  /** Where each added field is first used. */
  readonly firstUses = new Map<string, Span>();
  readonly assigned = new Set<string>();

  /** Returns a field's index, and adds the field if it is new. */
  resolve(name: string, span: Span): number {
    if (this.names.includes(name)) return this.names.indexOf(name);
    const ownFields = [...this.names, name].filter((field) => !BUILT_IN_FIELDS.includes(field));
    if (ownFields.length > SOURCE_LIMITS.ownFields)
      throw new CompileError(
        span,
        `A body can have at most ${SOURCE_LIMITS.ownFields} fields of your own. Use a const for any value that need not last from one step to the next.`,
      );
    this.firstUses.set(name, span);
    return this.names.push(name) - 1;
  }
}

export function normaliseSpelling(name: string): string {
  return name === "color" ? "colour" : name;
}

/** The body as one entry point sees it. */
export class BodyObject implements ObjectValue {
  readonly example = "b.x";
  readonly #graph: Graph;
  readonly #fields: FieldTable;
  readonly #entry: EntryPoint;
  readonly #variables = new Map<string, Variable & { readonly initial: GraphNode }>();

  constructor(graph: Graph, fields: FieldTable, entry: EntryPoint) {
    this.#graph = graph;
    this.#fields = fields;
    this.#entry = entry;
  }

  getProperty(name: string, span: Span): GraphNode {
    if (name === "index") return this.#graph.intToFloat(this.#graph.bodyIndex());
    return this.#getVariable(normaliseSpelling(name), span).current as GraphNode;
  }

  getAssignable(name: string, span: Span): Variable {
    if (name === "index")
      throw new CompileError(span, "b.index is read-only. Copy it to a field of your own, and change that.");
    if (this.#entry === "force" && !ACCELERATION.includes(name)) {
      const isForceComponent = name === "fx" || name === "fy";
      const change = name.startsWith("#") ? "Do this" : `Change b.${name}`;
      const fix = isForceComponent ? `Write b.a${name[1]}.` : `${change} in ${SIGNATURES.update}.`;
      throw new CompileError(
        span,
        `force can set only b.ax and b.ay, because the integrator may call it several times in one step. ${fix}`,
      );
    }
    const field = normaliseSpelling(name);
    this.#fields.assigned.add(field);
    return this.#getVariable(field, span);
  }

  /** The current value of each field that has changed, by name. */
  collectChanges(): Map<string, GraphNode> {
    const changed = [...this.#variables].filter(([, { current, initial }]) => current !== initial);
    return new Map(changed.map(([name, { current }]) => [name, this.#graph.toNumber(current as GraphNode)]));
  }

  #getVariable(name: string, span: Span): Variable {
    let variable = this.#variables.get(name);
    if (!variable) {
      const initial = this.#getInitialValue(name, span);
      variable = { current: initial, initial };
      this.#variables.set(name, variable);
    }
    return variable;
  }

  #getInitialValue(name: string, span: Span): GraphNode {
    if (ACCELERATION.includes(name)) {
      if (this.#entry === "force") return this.#graph.constant(0);
      throw new CompileError(
        span,
        `b.${name} exists only in force. Set it in ${SIGNATURES.force}, or change b.v${name[1]} here.`,
      );
    }
    const index = this.#fields.resolve(name, span);
    return this.#entry === "start" ? this.#graph.constant(0) : this.#graph.field(index);
  }
}
