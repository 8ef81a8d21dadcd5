import type { GraphNode } from "../graph.ts";
import type { Value } from "./values.ts";

/** The value of a `break` or a `continue`. Like a `return`, either skips the statements that follow. */
export const JUMP = Symbol("jump");

/** How some statements end. It is empty if they always run to their end. */
export interface Completion {
  /** The condition under which they have left early. */
  readonly exitsIf?: GraphNode;
  readonly value?: Value | typeof JUMP;
  /** True if every path leaves early, whatever the conditions evaluate to. */
  readonly alwaysExits?: boolean;
}
