// The renderer's input: a description of one frame.
import type { WorldView } from "../sim/index.ts";
import type { Camera, Rect } from "./camera.ts";

/** One world to draw, with its place on the canvas and its colours. */
export interface Layer {
  readonly world: WorldView;
  /** When colouring by error, each body's error is its distance from the same body in this world. */
  readonly reference?: WorldView;
  /** The exact solution, which is drawn in white over the world. */
  readonly ghost?: WorldView;
  readonly camera: Camera;
  /** Nothing is drawn outside this rectangle. */
  readonly clip: Rect;
  /** The interpolation factor, from the previous positions at 0 to the current ones at 1. */
  readonly alpha: number;
  /** What to colour the bodies by, or one colour for all of them as `#rrggbb`. */
  readonly colouring: "palette" | "speed" | "error" | `#${string}`;
  /** A multiplier on the layer's light. Overlaid layers use less than 1, because their light adds up. */
  readonly brightness: number;
}

/** Everything to draw in one frame. */
export interface Picture {
  readonly layers: readonly Layer[];
  /** Canvas pixels per CSS pixel. */
  readonly pixelRatio: number;
  /** Only one body in this many is drawn. It must be a power of two. */
  readonly stride: number;
  /** The fraction of the trails' brightness that remains after this frame. Undefined turns trails off. */
  readonly trailRetention?: number;
  /** A picture that is drawn on the side, and leaves the trails as they are for the next one. */
  readonly isSnapshot?: boolean;
  /** Draws water and cloth as separate bodies instead of as a surface. */
  readonly drawAsPoints?: boolean;
  /** Skips post-processing, which is faster but has no glow or trails. */
  readonly withoutGlow?: boolean;
}

/** The error at the top of the colour scale, as a fraction of the scene's size. */
export const ERROR_COLOUR_MAX = 0.1;
