// Chooses the bodies' size and brightness, so that a scene is well exposed with ten bodies or with a million.
import type { WorldView } from "../sim/index.ts";
import { BodyShape } from "./body-shaders.ts";
import type { DrawParams } from "./draw-params.ts";
import type { Layer } from "./picture.ts";

/** A world with no more than this many bodies draws them as discs, since each can be followed by eye. */
const MAX_FEW_BODIES = 64;
/** Anything smaller than this many pixels flickers as it moves. */
const MIN_DIAMETER_PX = 1.5;
/** The minimum diameters in CSS pixels when `REFERENCE_BODY_COUNT` bodies are drawn. */
const BASE_DISC_DIAMETER_PX = 2;
const BASE_GLOW_DIAMETER_PX = 1.7;
const REFERENCE_BODY_COUNT = 100_000;
/** Fewer bodies are drawn larger, so that they stay visible: a 32nd as many are twice as wide. */
const SPARSENESS_EXPONENT = 0.2;
/** A ghost's ring is this many CSS pixels wider than the body that it surrounds. */
export const RING_MARGIN_PX = 8;

/** Radii from a user's script could stall the GPU, so the bodies may cover the canvas only this many times. */
const MAX_OVERDRAW = 30;
/** This stands for no limit on the diameter. It is close to the largest 32-bit float. */
const UNLIMITED_DIAMETER_PX = 3e38;

// Brightness is a multiplier on a body's colour, in linear light.
const DISC_BRIGHTNESS = 0.8;
const MAX_GLOW_BRIGHTNESS = 1.5;
const GHOST_RING_BRIGHTNESS = 0.4;
const GHOST_GLOW_BRIGHTNESS = 0.22;
/** Points that are tone-mapped one by one add up to more than their tone-mapped sum, so they are dimmed. */
const DIRECT_EXPOSURE = 0.55;

/** Diameters are in canvas pixels. */
export interface BodyStyle {
  readonly shape: BodyShape;
  /** The diameter of a body with the scene's default radius. */
  readonly diameter: number;
  readonly minDiameter: number;
  readonly maxDiameter: number;
  readonly brightness: number;
}

export interface BodyStyleOptions {
  /** The picture's stride. A ghost is drawn in full, but is sized by this too so that it matches its world. */
  readonly stride: number;
  readonly drawnCount: number;
  /** The canvas's area, in pixels. */
  readonly canvasArea: number;
  /** The least brightness that the render target can hold. */
  readonly minBrightness: number;
}

/** The smallest diameter at which a world's bodies are drawn, in CSS pixels. */
function chooseMinDiameter({ scene, count }: WorldView, stride: number, isDisc: boolean): number {
  // Many solid bodies keep their true size, because enlarged they would seem to overlap.
  if (scene.appearance.solid && count > MAX_FEW_BODIES) return MIN_DIAMETER_PX;
  const sparseness = (REFERENCE_BODY_COUNT / Math.ceil(count / stride)) ** SPARSENESS_EXPONENT;
  const baseDiameter = isDisc ? BASE_DISC_DIAMETER_PX : BASE_GLOW_DIAMETER_PX;
  return Math.max(MIN_DIAMETER_PX, baseDiameter * sparseness);
}

/** Styles `world`, which is either the layer's own world or its ghost. */
export function chooseBodyStyle(
  layer: Layer,
  world: WorldView,
  params: DrawParams,
  { stride, drawnCount, canvasArea, minBrightness }: BodyStyleOptions,
): BodyStyle {
  const { appearance, physics } = world.scene;
  const { pixelRatio } = params;
  const pixelsPerUnit = layer.camera.scale * pixelRatio;
  const isDisc = appearance.solid || world.count <= MAX_FEW_BODIES;
  const isGhost = world !== layer.world;

  const minDiameter = Math.max(pixelRatio * chooseMinDiameter(world, stride, isDisc), MIN_DIAMETER_PX);
  const hasScriptedRadii = world.arrays.radius && !appearance.solid;
  const maxDiameter = hasScriptedRadii
    ? Math.sqrt((MAX_OVERDRAW * canvasArea) / drawnCount)
    : UNLIMITED_DIAMETER_PX;
  const diameter = Math.max(Math.min(2 * appearance.radius * pixelsPerUnit, maxDiameter), minDiameter);
  const sizes = { diameter, minDiameter, maxDiameter };

  if (isGhost && isDisc) {
    const ringDiameter = diameter + RING_MARGIN_PX * pixelRatio;
    return { ...sizes, minDiameter: ringDiameter, shape: BodyShape.Ring, brightness: GHOST_RING_BRIGHTNESS };
  }
  if (isGhost) return { ...sizes, shape: BodyShape.Glow, brightness: GHOST_GLOW_BRIGHTNESS };
  if (isDisc) return { ...sizes, shape: BodyShape.Disc, brightness: DISC_BRIGHTNESS * params.brightness };

  // The scene has a fixed amount of light for its area on screen, which its bodies share equally.
  const totalLight = appearance.glow * (physics.size(world.count) * pixelsPerUnit) ** 2;
  const equalShare = totalLight / (drawnCount * diameter * diameter);
  const glowBrightness = Math.min(Math.max(equalShare, minBrightness), MAX_GLOW_BRIGHTNESS);
  const exposure = params.directToScreen ? DIRECT_EXPOSURE : 1;
  return { ...sizes, shape: BodyShape.Glow, brightness: glowBrightness * exposure * params.brightness };
}
