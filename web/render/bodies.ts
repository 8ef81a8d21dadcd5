import type { ProgramInfo } from "twgl.js";
import {
  type Framing,
  getBodyIndex,
  MAX_PACKED_COORDINATE,
  type Points,
  Shade,
  type WorldView,
} from "../sim/index.ts";
import { BODY_FRAGMENT, BODY_VERTEX } from "./body-shaders.ts";
import { ERROR_COLOUR_MAX, type Layer } from "./picture.ts";
import { compile, type Paint, use } from "./program.ts";
import { Uploads } from "./uploads.ts";

const MOST_OVERDRAW = 30;
/** Points that are each tone-mapped alone add up to more than they would together. */
const PLAIN_EXPOSURE = 0.55;
const NO_LIMIT = 3e38;
enum Colouring {
  Palette,
  OwnTint,
  Plain,
  Heat,
}
enum Style {
  Light,
  Solid,
  Ring,
}

/** Fills in the shades for colouring by error. The reference is in another memory, where no kernel can reach it. */
function shadeByError(
  { shades }: Points,
  world: WorldView,
  { arrays: exact }: WorldView,
  stride: number,
): void {
  const { x, y } = world.arrays;
  const heat = 1 / (ERROR_COLOUR_MAX * world.scene.physics.size(world.count));
  for (let point = 0, count = Math.floor(world.count / stride); point < count; point++) {
    const i = stride === 1 ? point : getBodyIndex(point, stride);
    const dx = x[i] - exact.x[i];
    const dy = y[i] - exact.y[i];
    const error = heat * Math.sqrt(dx * dx + dy * dy);
    shades[point] = error < 1 ? 255 * Math.sqrt(error) : 255;
  }
}

/** Draws bodies as points of light, or as discs. */
export class BodyPainter {
  readonly uploads: Uploads;
  readonly #gl: WebGL2RenderingContext;
  readonly #sprites: ProgramInfo;
  readonly #quads: ProgramInfo;
  readonly #vertices: WebGLVertexArrayObject;
  readonly #largestPoint: number;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.uploads = new Uploads(gl);
    this.#sprites = compile(gl, BODY_VERTEX, BODY_FRAGMENT);
    this.#quads = compile(gl, BODY_VERTEX, BODY_FRAGMENT, "#define QUADS");
    this.#vertices = gl.createVertexArray();
    this.#largestPoint = Math.min(gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)?.[1] ?? 1, 64);
  }

  /** Packs a layer's world or its ghost, sends what has changed, and points the shader's inputs at it. */
  send(layer: Layer, world: WorldView, stride: number, paint: Paint): Framing {
    const gl = this.#gl;
    const { scene, arrays, bodies } = world;
    const colouring = this.#colouring(layer, world);
    const bySpeed = colouring === Colouring.Heat && layer.colouring === "speed";
    const framing: Framing = {
      ...this.#grid(world, paint),
      stride,
      shade: bySpeed ? Shade.Speed : colouring === Colouring.OwnTint ? Shade.Tint : Shade.None,
      fastSpeed: scene.appearance.fastSpeed,
      leap: scene.appearance.teleports ? scene.physics.size(world.count) / 4 : Infinity,
    };
    const points = world.points(framing, paint.alpha);
    const drawn = (array: Uint8Array | Uint16Array | Float32Array, each: number): ArrayBufferView[] =>
      bodies.ranges.map(([from, to]) => array.subarray(each * from, each * Math.floor(to / stride)));
    const version = [points, points.revision, colouring];

    gl.bindVertexArray(this.#vertices);
    this.uploads.bind(world, "places", version, () => drawn(points.places, 2));
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.UNSIGNED_SHORT, true, 0, 0);
    gl.disableVertexAttribArray(1);
    gl.disableVertexAttribArray(2);
    if (colouring === Colouring.Heat || colouring === Colouring.OwnTint) {
      this.uploads.bind(world, "shades", version, () => {
        if (framing.shade === Shade.None) shadeByError(points, world, layer.reference ?? world, stride);
        return drawn(points.shades, 1);
      });
      gl.enableVertexAttribArray(1);
      gl.vertexAttribPointer(1, 1, gl.UNSIGNED_BYTE, true, 0, 0);
    }
    if (arrays.radius) {
      const radii = [points, stride, scene.appearance.resizes && world.revision];
      this.uploads.bind(world, "radii", radii, () => drawn(points.radii(stride), 1));
      gl.enableVertexAttribArray(2);
      gl.vertexAttribPointer(2, 1, gl.FLOAT, false, 0, 0);
    }
    return framing;
  }

  /** `faintest` is the least light that the target can hold. */
  draw(layer: Layer, world: WorldView, thinning: number, paint: Paint, faintest: number): void {
    const gl = this.#gl;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    const { scene, bodies, arrays } = world;
    const { toClip, pixelRatio } = paint;
    const isGhost = world !== layer.world;
    const stride = isGhost ? 1 : thinning;
    const grid = this.send(layer, world, stride, paint);
    const count = Math.floor(bodies.activeCount / stride);

    // Fewer bodies are drawn larger, and the light is divided so that any count is well exposed.
    const scale = layer.camera.scale * pixelRatio;
    const solid = scene.appearance.solid || world.count <= 64;
    const sparseness = (100_000 / Math.ceil(world.count / thinning)) ** 0.2;
    const smallest = Math.max(
      pixelRatio *
        (scene.appearance.solid && world.count > 64 ? 1.5 : Math.max(1.5, (solid ? 2 : 1.7) * sparseness)),
      1.5,
    );
    // Radii that a user gives could cover the screen so many times over that a frame never ended.
    const largest =
      arrays.radius && !scene.appearance.solid
        ? Math.sqrt((MOST_OVERDRAW * width * height) / count)
        : NO_LIMIT;
    const size = Math.max(Math.min(2 * scene.appearance.radius * scale, largest), smallest);
    const fair =
      (scene.appearance.glow * (scene.physics.size(world.count) * scale) ** 2) / (count * size * size);
    const exposure = solid
      ? 0.8
      : Math.min(Math.max(fair, faintest), 1.5) * (paint.plain ? PLAIN_EXPOSURE : 1);
    const ringed = isGhost && solid;
    const quads = size * (arrays.radius ? 2 : 1) + 8 * pixelRatio > this.#largestPoint;
    const [perX, perY] = [toClip[0] / grid.scale, toClip[1] / grid.scale];

    use(gl, quads ? this.#quads : this.#sprites, {
      toClip: [
        MAX_PACKED_COORDINATE * perX,
        MAX_PACKED_COORDINATE * perY,
        toClip[2] - grid.offsetX * perX,
        toClip[3] - grid.offsetY * perY,
      ],
      pixel: [2 / width, 2 / height],
      diameter: 2 * scale,
      radius: arrays.radius ? 0 : scene.appearance.radius,
      smallest: ringed ? size + 8 * pixelRatio : smallest,
      largest,
      thinning: Math.log2(stride),
      tintOrder: scene.appearance.tintShift ? [1 / world.count, scene.appearance.tintShift(world)] : [0, 0],
      colouring: this.#colouring(layer, world),
      colour: isGhost ? [1, 1, 1] : (paint.colour ?? [0, 0, 0]),
      brightness: isGhost ? (ringed ? 0.4 : 0.22) : exposure * paint.brightness,
      style: ringed ? Style.Ring : solid ? Style.Solid : Style.Light,
      plain: paint.plain,
    });
    for (const location of [0, 1, 2]) gl.vertexAttribDivisor(location, Number(quads));
    if (quads) gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    else gl.drawArrays(gl.POINTS, 0, count);
  }

  #colouring({ world: own, colouring }: Layer, world: WorldView): Colouring {
    if (world !== own || colouring.startsWith("#")) return Colouring.Plain;
    if (colouring !== "palette") return Colouring.Heat;
    return world.arrays.tint ? Colouring.OwnTint : Colouring.Palette;
  }

  /** The grid of places covers the canvas, and a margin from which a large body can still reach into it. */
  #grid({ scene }: WorldView, { toClip }: Paint): Pick<Framing, "scale" | "offsetX" | "offsetY"> {
    const half = 1 / Math.min(toClip[0], toClip[1]);
    const scale = MAX_PACKED_COORDINATE / 2 / (half + Math.max(half, 1.1 * scene.appearance.radius));
    const offset = (axis: number): number =>
      Math.round(MAX_PACKED_COORDINATE / 2 + (scale * toClip[2 + axis]) / toClip[axis]);
    return { scale, offsetX: offset(0), offsetY: offset(1) };
  }
}
