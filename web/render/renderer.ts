import type { ProgramInfo } from "twgl.js";
import type { WorldView } from "../sim/index.ts";
import type { Camera, Rect } from "./camera.ts";
import { FabricPainter } from "./fabric.ts";
import { PostProcess } from "./post-process.ts";
import { compile, type Paint, use } from "./program.ts";
import { BODY_FRAGMENT, BODY_VERTEX } from "./shaders.ts";
import { Uploads } from "./uploads.ts";
import { WaterPainter } from "./water.ts";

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
  /** The last step's length, which turns a move into a speed. */
  readonly dt: number;
  /** A colour as `#rrggbb`, or what to colour by. */
  readonly colouring: "palette" | "speed" | "error" | `#${string}`;
  /** Layers in one rectangle divide its brightness. */
  readonly brightness: number;
}

export interface Picture {
  readonly layers: readonly Layer[];
  /** Device pixels to a CSS pixel. */
  readonly pixelRatio: number;
  /** Draws one body in this many. */
  readonly stride: number;
  readonly trailKept?: number;
  /** Water and cloth are drawn as their bodies. */
  readonly points?: boolean;
}

/** A vertex attribute's stride is at most 255 bytes. */
export const LARGEST_STRIDE = 63;

/** The error that is drawn hottest, as a fraction of the scene's size. */
export const HOTTEST_ERROR = 0.1;

const GHOSTS = 3000;
const MOST_OVERDRAW = 30;
const NO_LIMIT = 3e38;
const COLOURINGS = { palette: 0, speed: 2, error: 3 };
enum Style {
  Light,
  Solid,
  Ring,
}

function linear(hex: string): number[] {
  return [1, 3, 5].map((at) => (Number.parseInt(hex.slice(at, at + 2), 16) / 255) ** 2.2);
}

/** Draws worlds straight from their memory. A lost context needs a new renderer. */
export class Renderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #post: PostProcess;
  readonly #uploads: Uploads;
  readonly #points: ProgramInfo;
  readonly #quads: ProgramInfo;
  readonly #vertices: WebGLVertexArrayObject;
  readonly #largestPoint: number;
  #water: WaterPainter | undefined;
  #fabric: FabricPainter | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#post = new PostProcess(gl);
    this.#uploads = new Uploads(gl);
    this.#points = compile(gl, BODY_VERTEX, BODY_FRAGMENT);
    this.#quads = compile(gl, BODY_VERTEX, BODY_FRAGMENT, "#define QUADS");
    this.#vertices = gl.createVertexArray();
    this.#largestPoint = Math.min(gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)?.[1] ?? 1, 64);
  }

  /** Sends what has changed. `draw` does so too; this is for timing the two apart. */
  upload({ layers }: Picture): void {
    for (const layer of layers) {
      for (const [world, column] of this.#attributes(layer, layer.world)) this.#uploads.bind(world, column);
    }
  }

  draw(picture: Picture): void {
    const gl = this.#gl;
    const { layers, pixelRatio } = picture;
    this.#post.begin();
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE);
    gl.enable(gl.SCISSOR_TEST);
    for (const layer of layers) {
      const { x, y, width, height } = layer.clip;
      const [left, bottom, wide, high] = [
        x,
        gl.drawingBufferHeight / pixelRatio - y - height,
        width,
        height,
      ].map((v) => Math.round(v * pixelRatio));
      gl.scissor(left, bottom, Math.max(wide, 0), Math.max(high, 0));
      if (picture.points || !this.#drawWhole(picture, layer)) this.#drawBodies(picture, layer, layer.world);
      if (layer.ghost) this.#drawBodies(picture, layer, layer.ghost);
    }
    gl.bindVertexArray(null);
    gl.disable(gl.SCISSOR_TEST);
    this.#uploads.sweep();
    this.#post.finish(picture.trailKept, layers[0]?.world.scene.look.packed ? 0.04 : 0.22);
  }

  #paint(pixelRatio: number, { camera, alpha, colouring, brightness }: Layer): Paint {
    const [x, y] = [this.#gl.drawingBufferWidth, this.#gl.drawingBufferHeight].map(
      (size) => (2 * pixelRatio) / size,
    );
    const toClip = [camera.scale * x, camera.scale * y, camera.originX * x - 1, 1 - camera.originY * y];
    return {
      toClip,
      pixelRatio,
      alpha,
      brightness,
      colour: colouring.startsWith("#") ? linear(colouring) : undefined,
    };
  }

  /** Draws water or fabric, and says whether the scene is either. */
  #drawWhole({ pixelRatio }: Picture, layer: Layer): boolean {
    const { world } = layer;
    const { water, fabric } = world.scene.look;
    this.#gl.bindVertexArray(null);
    if (water) {
      this.#water ??= new WaterPainter(this.#gl);
      this.#water.draw(world, water(world), this.#paint(pixelRatio, layer));
    } else if (fabric) {
      this.#fabric ??= new FabricPainter(this.#gl);
      this.#fabric.draw(world, fabric(world), this.#paint(pixelRatio, layer));
    }
    return !!(water ?? fabric);
  }

  /** The column for each of the shader's inputs. One that is not needed repeats another, and so costs no upload. */
  #attributes({ reference, ghost, alpha, colouring }: Layer, world: WorldView): [WorldView, Float32Array][] {
    const { x, y, previousX, previousY } = world.arrays;
    const moves = alpha < 1 || colouring === "speed";
    const exact = colouring === "error" && reference && world !== ghost ? reference : world;
    return [
      [world, x],
      [world, y],
      [world, moves ? previousX : x],
      [world, moves ? previousY : y],
      [exact, exact.arrays.x],
      [exact, exact.arrays.y],
      [world, world.arrays.radius ?? x],
      [world, (colouring === "palette" && (world.arrays.colour ?? world.arrays.tint)) || x],
    ];
  }

  #drawBodies({ pixelRatio, stride: thinning }: Picture, layer: Layer, world: WorldView): void {
    const gl = this.#gl;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    const { toClip, colour } = this.#paint(pixelRatio, layer);
    gl.bindVertexArray(this.#vertices);
    const { scene, bodies, arrays } = world;
    const { camera, colouring } = layer;
    const isGhost = world !== layer.world;
    const stride = isGhost ? Math.min(Math.ceil(bodies.activeCount / GHOSTS / 2), LARGEST_STRIDE) : thinning;
    const count = Math.ceil(bodies.activeCount / stride);

    // Fewer bodies are drawn larger, and the light is divided so that any count is well exposed.
    const scale = camera.scale * pixelRatio;
    const sceneSize = scene.physics.size(world.count);
    const solid = scene.look.solid || world.count <= 64;
    const sparseness = (100_000 / Math.ceil(world.count / thinning)) ** 0.2;
    const smallest =
      pixelRatio *
      (scene.look.solid && world.count > 64 ? 1.5 : Math.max(1.5, (solid ? 2 : 1.7) * sparseness));
    // Radii that a user gives could cover the screen so many times over that a frame never ended.
    const largest =
      arrays.radius && !scene.look.solid ? Math.sqrt((MOST_OVERDRAW * width * height) / count) : NO_LIMIT;
    const size = Math.max(Math.min(2 * scene.look.radius * scale, largest), smallest);
    const fair = (scene.look.glow * (sceneSize * scale) ** 2) / (count * size * size);
    const exposure = solid ? 0.8 : Math.min(Math.max(fair, this.#post.faintest), 1.5);
    const ringed = isGhost && solid;
    const quads = size * (arrays.radius ? 2 : 1) + 8 * pixelRatio > this.#largestPoint;

    const plain = isGhost || colouring.startsWith("#");
    use(gl, quads ? this.#quads : this.#points, {
      toClip,
      pixel: [2 / width, 2 / height],
      alpha: layer.alpha,
      diameter: 2 * scale,
      radius: arrays.radius ? 0 : scene.look.radius,
      smallest: ringed ? size + 8 * pixelRatio : smallest,
      largest,
      leap: scene.look.leaps ? sceneSize / 4 : NO_LIMIT,
      stride,
      tintOrder: scene.look.tintShift
        ? [1 / world.count, scene.look.tintShift(world)]
        : [arrays.tint && colouring === "palette" ? -1 : 0, 0],
      colouring: plain ? 1 : COLOURINGS[colouring as keyof typeof COLOURINGS],
      colour: isGhost ? [1, 1, 1] : (colour ?? [0, 0, 0]),
      heatScale:
        colouring === "speed" ? 1 / (scene.look.briskSpeed * layer.dt || 1) : 1 / (HOTTEST_ERROR * sceneSize),
      brightness: isGhost ? (ringed ? 0.4 : 0.22) : exposure * layer.brightness,
      style: ringed ? Style.Ring : solid ? Style.Solid : Style.Light,
    });
    // Each stretch starts one body later than the last, so that thinning hides no part of a pattern such as `index % 4`.
    const stretches = scene.look.patterned && !quads ? stride : 1;
    const attributes = this.#attributes(layer, world);
    for (let shift = 0; shift < stretches; shift++) {
      for (const [location, [source, column]] of attributes.entries()) {
        this.#uploads.bind(source, column);
        gl.enableVertexAttribArray(location);
        gl.vertexAttribPointer(location, 1, gl.FLOAT, false, 4 * stride, 4 * shift);
        gl.vertexAttribDivisor(location, quads ? 1 : 0);
      }
      const first = Math.floor((shift * count) / stretches);
      const end = Math.min(
        Math.floor(((shift + 1) * count) / stretches),
        Math.ceil((bodies.activeCount - shift) / stride),
      );
      if (quads) gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
      else if (end > first) gl.drawArrays(gl.POINTS, first, end - first);
    }
  }
}
