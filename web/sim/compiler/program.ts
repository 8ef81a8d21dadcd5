import type { Assignments, GraphNode } from "./graph.ts";
import type { Diagnostic } from "./language/diagnostics.ts";

/** A control that the source declares with `const name = param(default, min, max)`. */
export interface Slider {
  readonly name: string;
  readonly defaultValue: number;
  readonly min: number;
  readonly max: number;
}

/** A checked scene, as expression graphs. Only the names of fields and sliders remain of the user's text. */
export interface Program {
  /** x, y, vx and vy, and then the other fields in order of first use. A graph refers to a field by its index here. */
  readonly fields: readonly string[];
  readonly sliders: readonly Slider[];
  /** The left, right, bottom and top edges, if the source calls `view`. */
  readonly view: readonly GraphNode[] | undefined;
  readonly start: Assignments;
  /** The x and y acceleration, if the source has a `force` function. */
  readonly force: readonly GraphNode[] | undefined;
  readonly update: Assignments;
  readonly warnings: readonly Diagnostic[];
}

export const MOTION_FIELDS = ["x", "y", "vx", "vy"];
/** The fields that have a meaning to the world or the renderer. */
export const BUILT_IN_FIELDS = [...MOTION_FIELDS, "radius", "colour"];

/** The name of a field's array in the world. The prefix keeps a user's field from clashing with any other array. */
export function getColumnName(field: string): string {
  return BUILT_IN_FIELDS.includes(field) ? field : `b.${field}`;
}
