import type { WorldView } from "../sim/index.ts";
import type { Camera, Rect } from "./camera.ts";

/** One world to draw. */
export interface Layer {
  readonly world: WorldView;
  /** What colouring by error measures from. */
  readonly reference?: WorldView;
  /** The exact solution, drawn in white. */
  readonly ghost?: WorldView;
  readonly camera: Camera;
  readonly clip: Rect;
  /** How far from the previous positions to the present ones. */
  readonly alpha: number;
  /** A colour as `#rrggbb`, or what to colour by. */
  readonly colouring: "palette" | "speed" | "error" | `#${string}`;
  /** Layers in one rectangle divide its brightness. */
  readonly brightness: number;
}

export interface Picture {
  readonly layers: readonly Layer[];
  /** The canvas's pixels to a CSS pixel. */
  readonly pixelRatio: number;
  /** Draws one body in this many, which is a power of two. */
  readonly stride: number;
  readonly trailRetention?: number;
  /** Water and cloth are drawn as their bodies. */
  readonly points?: boolean;
  /** Draws straight to the screen, with no glow or trails. */
  readonly withoutGlow?: boolean;
}

/** The error that is drawn hottest, as a fraction of the scene's size. */
export const ERROR_COLOUR_MAX = 0.1;
