import type { ProgramInfo } from "twgl.js";
import {
  type Framing,
  getBodyIndex,
  MAX_PACKED_COORDINATE,
  type Points,
  Shade,
  type WorldView,
} from "../sim/index.ts";
import { Attribute, BODY_FRAGMENT, BODY_VERTEX, ColourMode } from "./body-shaders.ts";
import { chooseBodyStyle, RING_MARGIN_PX } from "./body-style.ts";
import { BufferCache } from "./buffer-cache.ts";
import type { DrawParams } from "./draw-params.ts";
import { activateProgram, compileProgram } from "./gl.ts";
import { ERROR_COLOUR_MAX, type Layer } from "./picture.ts";

/**
 * Larger bodies are drawn as quads, whatever the driver's limit. Some drivers discard a point as soon as its
 * centre leaves the screen, which is obvious on a large one.
 */
const MAX_POINT_SIZE_PX = 64;
/** A move of over this fraction of the scene's size in one step is a teleport, and is not interpolated. */
const TELEPORT_FRACTION = 0.25;
/** The packing grid extends at least this many radii past the canvas, since a body there can still be seen. */
const GRID_MARGIN_RADII = 1.1;

/** The columns that a scene may have, and that go to the shader as they are. A missing one reads as 0. */
const COLUMN_ATTRIBUTES = [
  ["radius", Attribute.Radius],
  ["rgb", Attribute.Rgb],
  ["transparency", Attribute.Transparency],
  ["hidden", Attribute.Hidden],
] as const;

const WHITE = [1, 1, 1];
const BLACK = [0, 0, 0];

/** Draws bodies as spots of light or as discs. */
export class BodyPainter {
  readonly #gl: WebGL2RenderingContext;
  readonly #buffers: BufferCache;
  readonly #pointProgram: ProgramInfo;
  readonly #quadProgram: ProgramInfo;
  readonly #vertexArray: WebGLVertexArrayObject;
  readonly #maxPointSize: number;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#buffers = new BufferCache(gl);
    this.#pointProgram = compileProgram(gl, BODY_VERTEX, BODY_FRAGMENT);
    this.#quadProgram = compileProgram(gl, BODY_VERTEX, BODY_FRAGMENT, "#define QUADS");
    this.#vertexArray = gl.createVertexArray();
    this.#maxPointSize = Math.min(gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)?.[1] ?? 1, MAX_POINT_SIZE_PX);
  }

  /**
   * Packs the bodies of `world`, which is the layer's own world or its ghost, uploads whatever has changed, and
   * sets up the vertex attributes. Returns the settings with which the bodies were packed.
   */
  upload(layer: Layer, world: WorldView, stride: number, params: DrawParams): Framing {
    const gl = this.#gl;
    const { scene, arrays, bodies } = world;
    const colourMode = chooseColourMode(layer, world);
    const framing: Framing = {
      ...fitPackingGrid(world, params),
      stride,
      shade: choosePackedShade(layer, colourMode),
      fastSpeed: scene.appearance.fastSpeed,
      leap: scene.appearance.teleports ? scene.physics.size(world.count) * TELEPORT_FRACTION : Infinity,
    };
    const points = world.points(framing, params.alpha);
    const sliceActive = (
      array: Uint8Array | Uint16Array | Float32Array,
      itemsPerBody: number,
    ): ArrayBufferView[] =>
      bodies.ranges.map(([from, to]) =>
        array.subarray(itemsPerBody * from, itemsPerBody * Math.floor(to / stride)),
      );
    const version = [points, points.revision, colourMode];

    gl.bindVertexArray(this.#vertexArray);
    this.#buffers.bind(world, "positions", version, () => sliceActive(points.places, 2));
    gl.enableVertexAttribArray(Attribute.Position);
    gl.vertexAttribPointer(Attribute.Position, 2, gl.UNSIGNED_SHORT, true, 0, 0);
    const { previousPlaces } = points;
    // Points that are already interpolated are their own previous positions, so their buffer stays bound.
    if (previousPlaces) this.#buffers.bind(world, "previous", version, () => sliceActive(previousPlaces, 2));
    gl.enableVertexAttribArray(Attribute.PreviousPosition);
    gl.vertexAttribPointer(Attribute.PreviousPosition, 2, gl.UNSIGNED_SHORT, true, 0, 0);
    gl.disableVertexAttribArray(Attribute.Shade);
    if (colourMode === ColourMode.HeatMap || colourMode === ColourMode.PaletteByShade) {
      this.#buffers.bind(world, "shades", version, () => {
        if (framing.shade === Shade.None) writeErrorShades(points, world, layer.reference ?? world, stride);
        return sliceActive(points.shades, 1);
      });
      gl.enableVertexAttribArray(Attribute.Shade);
      gl.vertexAttribPointer(Attribute.Shade, 1, gl.UNSIGNED_BYTE, true, 0, 0);
    }
    for (const [name, location] of COLUMN_ATTRIBUTES) {
      const column = arrays[name];
      gl.disableVertexAttribArray(location);
      if (!column) continue;
      // A column is uploaded only once, unless steps can change it.
      const columnVersion = [
        points,
        stride,
        scene.appearance.changingColumns?.includes(name) && world.revision,
      ];
      this.#buffers.bind(world, name, columnVersion, () => sliceActive(points.pick(column, stride), 1));
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 1, gl.FLOAT, false, 0, 0);
    }
    return framing;
  }

  /** Draws the layer's own world or its ghost. `minBrightness` is the least that the render target can hold. */
  draw(
    layer: Layer,
    world: WorldView,
    pictureStride: number,
    params: DrawParams,
    minBrightness: number,
  ): void {
    const gl = this.#gl;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    const { appearance } = world.scene;
    const { toClip, pixelRatio } = params;
    const isGhost = world !== layer.world;
    const stride = isGhost ? 1 : pictureStride;
    const framing = this.upload(layer, world, stride, params);
    const drawnCount = Math.floor(world.bodies.activeCount / stride);
    const style = chooseBodyStyle(layer, world, params, {
      stride: pictureStride,
      drawnCount,
      canvasArea: width * height,
      minBrightness,
    });

    // Bodies with their own radii are assumed to be at most twice the default size.
    const hasOwnRadii = !!world.arrays.radius;
    const largestDiameter = style.diameter * (hasOwnRadii ? 2 : 1) + RING_MARGIN_PX * pixelRatio;
    const needsQuads = largestDiameter > this.#maxPointSize;
    // These are the width and height of one cell of the packing grid, in clip space.
    const cellWidth = toClip[0] / framing.scale;
    const cellHeight = toClip[1] / framing.scale;

    activateProgram(gl, needsQuads ? this.#quadProgram : this.#pointProgram, {
      toClip: [
        MAX_PACKED_COORDINATE * cellWidth,
        MAX_PACKED_COORDINATE * cellHeight,
        toClip[2] - framing.offsetX * cellWidth,
        toClip[3] - framing.offsetY * cellHeight,
      ],
      alpha: params.alpha,
      pixelSize: [2 / width, 2 / height],
      diameterPerRadius: 2 * layer.camera.scale * pixelRatio,
      sharedRadius: hasOwnRadii ? 0 : appearance.radius,
      minDiameter: style.minDiameter,
      maxDiameter: style.maxDiameter,
      strideLog2: Math.log2(stride),
      tintPerBody: appearance.tintShift ? 1 / world.count : 0,
      tintShift: appearance.tintShift?.(world) ?? 0,
      colourMode: chooseColourMode(layer, world),
      colour: isGhost ? WHITE : (params.colour ?? BLACK),
      brightness: style.brightness,
      shape: style.shape,
      directToScreen: params.directToScreen,
    });
    for (let location = 0; location < Attribute.Count; location++)
      gl.vertexAttribDivisor(location, needsQuads ? 1 : 0);
    if (needsQuads) gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, drawnCount);
    else gl.drawArrays(gl.POINTS, 0, drawnCount);
  }

  /** Frees the buffers that were not used in this frame. Call it once, after the frame's last draw. */
  freeUnusedBuffers(): void {
    this.#buffers.freeUnused();
  }
}

function chooseColourMode(layer: Layer, world: WorldView): ColourMode {
  const isGhost = world !== layer.world;
  if (isGhost || layer.colouring.startsWith("#")) return ColourMode.Single;
  if (layer.colouring !== "palette") return ColourMode.HeatMap;
  return world.arrays.tint ? ColourMode.PaletteByShade : ColourMode.PaletteByIndex;
}

/** Chooses what the packing kernel writes to each body's shade. Errors come from `writeErrorShades` instead. */
function choosePackedShade(layer: Layer, colourMode: ColourMode): Shade {
  if (colourMode === ColourMode.HeatMap && layer.colouring === "speed") return Shade.Speed;
  return colourMode === ColourMode.PaletteByShade ? Shade.Tint : Shade.None;
}

/**
 * Positions are uploaded as 16-bit coordinates on a grid. The grid follows the camera, covering the canvas and a
 * margin, so that a cell is a small fraction of a pixel at any zoom.
 */
function fitPackingGrid(
  { scene }: WorldView,
  { toClip }: DrawParams,
): Pick<Framing, "scale" | "offsetX" | "offsetY"> {
  // Both of these are in world units.
  const halfCanvas = 1 / Math.min(toClip[0], toClip[1]);
  const margin = Math.max(halfCanvas, GRID_MARGIN_RADII * scene.appearance.radius);
  const gridCentre = MAX_PACKED_COORDINATE / 2;
  const scale = gridCentre / (halfCanvas + margin);
  return {
    scale,
    offsetX: Math.round(gridCentre + (scale * toClip[2]) / toClip[0]),
    offsetY: Math.round(gridCentre + (scale * toClip[3]) / toClip[1]),
  };
}

/**
 * Sets each body's shade from its distance to the same body in `reference`. No kernel can do this, because the
 * two worlds are in different WebAssembly memories.
 */
function writeErrorShades({ shades }: Points, world: WorldView, reference: WorldView, stride: number): void {
  const { x, y } = world.arrays;
  const { x: referenceX, y: referenceY } = reference.arrays;
  const errorScale = 1 / (ERROR_COLOUR_MAX * world.scene.physics.size(world.count));
  const pointCount = Math.floor(world.count / stride);
  for (let point = 0; point < pointCount; point++) {
    const body = stride === 1 ? point : getBodyIndex(point, stride);
    const dx = x[body] - referenceX[body];
    const dy = y[body] - referenceY[body];
    const error = errorScale * Math.sqrt(dx * dx + dy * dy);
    // The square root gives small errors more of the colour scale. An error of NaN gets the hottest colour.
    shades[point] = error < 1 ? 255 * Math.sqrt(error) : 255;
  }
}
