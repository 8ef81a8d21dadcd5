// What every painter needs to know about the layer that it draws.
import type { Layer, Picture } from "./picture.ts";

/** This approximates the sRGB transfer curve. */
export const DISPLAY_GAMMA = 2.2;

export interface DrawParams {
  /** The transform from world to clip space, as scaleX, scaleY, offsetX and offsetY. */
  readonly toClip: readonly number[];
  /** Canvas pixels per CSS pixel. */
  readonly pixelRatio: number;
  /** The interpolation factor, from the previous positions at 0 to the current ones at 1. */
  readonly alpha: number;
  /** The lane's colour in linear RGB, or undefined if the layer is not coloured by lane. */
  readonly colour: readonly number[] | undefined;
  readonly brightness: number;
  /** True if drawing goes straight to the screen, with no post-processing. */
  readonly directToScreen: boolean;
}

/**
 * GLSL that every painter's fragment shader ends with. Drawing straight to the screen skips the tone mapping
 * pass, so each fragment is then tone-mapped on its own, with Reinhard's curve and a gamma of 2.
 */
export const OUTPUT_GLSL = `
uniform bool directToScreen;
vec4 encodeOutput(vec3 light) {
  return vec4(directToScreen ? sqrt(light / (light + 0.8)) : light, 1.0);
}`;

/** Converts `#rrggbb` to linear RGB, in which light can be added. */
function parseLinearColour(hex: string): number[] {
  return [1, 3, 5].map((start) => (Number.parseInt(hex.slice(start, start + 2), 16) / 255) ** DISPLAY_GAMMA);
}

export function createDrawParams(gl: WebGL2RenderingContext, picture: Picture, layer: Layer): DrawParams {
  const { pixelRatio, withoutGlow = false } = picture;
  const { camera, alpha, colouring, brightness } = layer;
  // These are the width and height of one CSS pixel in clip space.
  const pixelWidth = (2 * pixelRatio) / gl.drawingBufferWidth;
  const pixelHeight = (2 * pixelRatio) / gl.drawingBufferHeight;
  const toClip = [
    camera.scale * pixelWidth,
    camera.scale * pixelHeight,
    camera.originX * pixelWidth - 1,
    1 - camera.originY * pixelHeight,
  ];
  const colour = colouring.startsWith("#") ? parseLinearColour(colouring) : undefined;
  return { toClip, pixelRatio, alpha, brightness, colour, directToScreen: withoutGlow };
}
