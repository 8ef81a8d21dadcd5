import type { Reduction } from "../runtime/index.ts";
import type { Assignments, GraphNode } from "./graph.ts";
import type { Diagnostic } from "./language/diagnostics.ts";

/** A control that the source declares with `const name = param(default, min, max)`. */
export interface Slider {
  readonly name: string;
  readonly defaultValue: number;
  readonly min: number;
  readonly max: number;
}

/** What `neighbours(…)` declares. */
export interface Neighbours {
  readonly reach: GraphNode;
  /** The values of a body that its pairs read, in terms of its fields. The first two are x and y. */
  readonly inputs: readonly GraphNode[];
  /**
   * In a contribution, with n inputs, field k is the body's own input k, field n + k is the other body's, and
   * fields 2n and 2n + 1 are dx and dy.
   */
  readonly sums: readonly {
    readonly field: number;
    readonly reduction: Reduction;
    readonly contribution: GraphNode;
  }[];
}

/** A checked scene, as expression graphs. Only the names of fields and sliders remain of the user's text. */
export interface Program {
  /** x, y, vx and vy, and then the other fields in order of first use. A graph refers to a field by its index here. */
  readonly fields: readonly string[];
  readonly sliders: readonly Slider[];
  /** The left, right, bottom and top edges, if the source calls `view`. */
  readonly view: readonly GraphNode[] | undefined;
  /** The same, if it calls `wrap`. */
  readonly wrap: readonly GraphNode[] | undefined;
  readonly neighbours: Neighbours | undefined;
  readonly start: Assignments;
  /** The x and y acceleration, if the source has a `force` function. */
  readonly force: readonly GraphNode[] | undefined;
  readonly update: Assignments;
  /** One body's energy, if the source has an `energy` function. */
  readonly energy?: GraphNode;
  readonly warnings: readonly Diagnostic[];
}

export const MOTION_FIELDS = ["x", "y", "vx", "vy"];
/** What `paint`, `setAlpha` and `hide` set. No source can spell these names, so an older one's `b.alpha` is still its own. */
export const PAINT_FIELDS = { rgb: "#rgb", transparency: "#transparency", hidden: "#hidden" } as const;
/** The fields that have a meaning to the world or the renderer. */
export const BUILT_IN_FIELDS = [...MOTION_FIELDS, "radius", "colour", ...Object.values(PAINT_FIELDS)];

/** The name of a field's array in the world. The prefix keeps a user's field from clashing with any other array. */
export function getColumnName(field: string): string {
  return BUILT_IN_FIELDS.includes(field) ? field.replace("#", "") : `b.${field}`;
}

/** A name for generated code. Any but a plain one is replaced by a number, so that a scene from a link cannot put code there. */
export function toPlainName(name: string | undefined, index: number): string {
  return name !== undefined && /^[A-Za-z]\w*$/.test(name) ? name : String(index);
}
