// The part of a scene that says how it is drawn. Lengths are in world units.
import type { Layout } from "../runtime/index.ts";
import type { Box, WorldState } from "./physics.ts";
import type { Params } from "./settings.ts";

/** A piece of static scenery: a polyline or, if it has a `label`, text at its first point. */
export interface Guide {
  /** x₀, y₀, x₁, y₁, … */
  readonly points: readonly number[];
  readonly label?: string;
  /** Whether the label ends at the point, rather than starting there. */
  readonly alignRight?: boolean;
  /** Whether the label hangs below the point, rather than standing on it. */
  readonly isBelow?: boolean;
  /** A CSS colour to fill the polygon with. */
  readonly fill?: string;
}

/** The walls of a scene, as capsules. */
export interface WallLines {
  /** x₀, y₀, x₁, y₁ for each wall. */
  readonly lines: Float32Array;
  readonly radius: number;
  /** Whether the limit on walls has been reached. */
  readonly full: boolean;
}

export const NO_ROOM_FOR_WALLS = "There is no room for more walls. Erase some first.";

/** Bodies that are drawn as one liquid. */
export interface Water {
  readonly tank: Box;
  /** The distance between neighbouring bodies at rest. */
  readonly spacing: number;
  /** From 0 to 1 for each body. */
  readonly foam: Float32Array;
}

/** Bodies that are drawn as one piece of cloth. They are stored in vertical strands of `rows` bodies. */
export interface Fabric {
  readonly rows: number;
  /** Each body's depth. Positive is toward the viewer. */
  readonly z: Float32Array;
  /** 1 where a body is linked to the one below it, and otherwise 0. */
  readonly down: Float32Array;
  /** The same, for the body beside it in the next strand. */
  readonly across: Float32Array;
}

/** How a scene is drawn. In its methods, `count` is the number of bodies. */
export interface Appearance<P = Params, L extends Layout = Layout> {
  /** The radius of every body, unless the scene has a `radius` column. */
  readonly radius: number;
  /** The total brightness, which is shared among the bodies so that it does not depend on their number. */
  readonly glow: number;
  /** The speed that gets the hottest colour when bodies are coloured by speed. */
  readonly fastSpeed: number;
  /** Whether bodies are opaque discs at their true size, rather than points of light. */
  readonly solid?: boolean;
  /** Whether the bodies touch, so that drawing only a subset would leave holes. */
  readonly packed?: boolean;
  /** Whether a body can jump elsewhere in one step. Such a jump is not interpolated. */
  readonly teleports?: boolean;
  /** The columns that are drawn, such as `radius`, and that steps can change. */
  readonly changingColumns?: readonly string[];
  /** Returns a region to frame instead of the bounds, if these params call for one. */
  closeUp?(count: number, params: P): Box | undefined;
  guides?(count: number, params: P): Guide[];
  /** Returns the walls, including those that the pointer draws between two input times. */
  walls?(state: WorldState<P, L>, inputFrom: number, inputTo: number): WallLines;
  water?(state: WorldState<P, L>): Water;
  fabric?(state: WorldState<P, L>): Fabric;
  /** Returns the bodies that leave a mark on every frame: along their path if they fly, or else under their track. */
  markedBodies?(count: number, params: P): { body: number; flies: boolean }[];
  /**
   * If present, the palette runs through the bodies in index order, and this returns its offset at the first body,
   * from 0 to 1. Otherwise body i gets the colour at `goldenSequence(i)`.
   */
  tintShift?(state: WorldState<P, L>): number;
}
