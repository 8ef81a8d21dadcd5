import { BodyPainter } from "./body-painter.ts";
import type { Rect } from "./camera.ts";
import { coarsenFabric } from "./coarse-fabric.ts";
import { createDrawParams, type DrawParams } from "./draw-params.ts";
import { FabricPainter } from "./fabric-painter.ts";
import type { Layer, Picture } from "./picture.ts";
import { PostProcess } from "./post-process.ts";
import { WaterPainter } from "./water-painter.ts";

/** How much of the blurred image is added back as glow. */
const BLOOM_STRENGTH = 0.22;
/** Bodies that touch cover large areas, which the full bloom would wash out. */
const PACKED_BLOOM_STRENGTH = 0.04;

/** Draws worlds with WebGL2. After the context has been lost and restored, create a new renderer. */
export class Renderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #postProcess: PostProcess;
  readonly #bodies: BodyPainter;
  // These two are created on first use, so that other scenes do not wait for their shaders to compile.
  #water: WaterPainter | undefined;
  #fabric: FabricPainter | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#postProcess = new PostProcess(gl);
    this.#bodies = new BodyPainter(gl);
  }

  /** Uploads the bodies that have changed. `draw` does this too, so call it only to time the two separately. */
  upload(picture: Picture): void {
    for (const layer of picture.layers) {
      const { water, fabric } = layer.world.scene.appearance;
      if (water || fabric) continue;
      this.#bodies.upload(layer, layer.world, picture.stride, createDrawParams(this.#gl, picture, layer));
    }
  }

  draw(picture: Picture): void {
    const gl = this.#gl;
    if (picture.withoutGlow) this.#postProcess.beginDirect();
    else this.#postProcess.begin();

    gl.enable(gl.SCISSOR_TEST);
    for (const layer of picture.layers) this.#drawLayer(picture, layer);
    gl.bindVertexArray(null);
    gl.disable(gl.SCISSOR_TEST);
    this.#bodies.freeUnusedBuffers();

    if (picture.withoutGlow) return;
    const isPacked = picture.layers[0]?.world.scene.appearance.packed;
    this.#postProcess.finish(picture, isPacked ? PACKED_BLOOM_STRENGTH : BLOOM_STRENGTH);
  }

  #drawLayer(picture: Picture, layer: Layer): void {
    const { minBrightness } = this.#postProcess;
    const params = createDrawParams(this.#gl, picture, layer);
    this.#setScissor(layer.clip, picture.pixelRatio);
    const drewSurface = !picture.drawAsPoints && this.#tryDrawSurface(layer, picture.stride, params);
    if (!drewSurface) this.#bodies.draw(layer, layer.world, picture.stride, params, minBrightness);
    if (layer.ghost) this.#bodies.draw(layer, layer.ghost, picture.stride, params, minBrightness);
  }

  #setScissor({ x, y, width, height }: Rect, pixelRatio: number): void {
    // GL measures from the bottom of the canvas, and CSS from the top.
    const bottom = this.#gl.drawingBufferHeight / pixelRatio - y - height;
    this.#gl.scissor(
      Math.round(x * pixelRatio),
      Math.round(bottom * pixelRatio),
      Math.max(Math.round(width * pixelRatio), 0),
      Math.max(Math.round(height * pixelRatio), 0),
    );
  }

  /** Draws water or fabric as one continuous surface. Returns false if the scene is neither. */
  #tryDrawSurface({ world }: Layer, stride: number, params: DrawParams): boolean {
    const { water, fabric } = world.scene.appearance;
    this.#gl.bindVertexArray(null);
    if (water) {
      this.#water ??= new WaterPainter(this.#gl);
      this.#water.draw(world, water(world), params);
      return true;
    }
    if (fabric) {
      this.#fabric ??= new FabricPainter(this.#gl);
      this.#fabric.draw(world, coarsenFabric(world, fabric(world), stride), params);
      return true;
    }
    return false;
  }
}
