import { BodyPainter } from "./bodies.ts";
import { FabricPainter } from "./fabric.ts";
import type { Layer, Picture } from "./picture.ts";
import { PostProcess } from "./post-process.ts";
import type { Paint } from "./program.ts";
import { WaterPainter } from "./water.ts";

function linear(hex: string): number[] {
  return [1, 3, 5].map((at) => (Number.parseInt(hex.slice(at, at + 2), 16) / 255) ** 2.2);
}

/** Draws worlds. A lost context needs a new renderer. */
export class Renderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #post: PostProcess;
  readonly #bodies: BodyPainter;
  #water: WaterPainter | undefined;
  #fabric: FabricPainter | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#post = new PostProcess(gl);
    this.#bodies = new BodyPainter(gl);
  }

  /** Sends the bodies that have changed. `draw` does so too; this is for timing the two apart. */
  upload(picture: Picture): void {
    for (const layer of picture.layers) {
      const { water, fabric } = layer.world.scene.appearance;
      if (!water && !fabric)
        this.#bodies.send(layer, layer.world, picture.stride, this.#paint(picture, layer));
    }
  }

  draw(picture: Picture): void {
    const gl = this.#gl;
    const { layers, pixelRatio, stride, withoutGlow: plain } = picture;
    if (plain) this.#post.bypass();
    else this.#post.begin();
    gl.enable(gl.SCISSOR_TEST);
    for (const layer of layers) {
      const { x, y, width, height } = layer.clip;
      const below = gl.drawingBufferHeight / pixelRatio - y - height;
      const [left, bottom, wide, high] = [x, below, width, height].map((css) => Math.round(css * pixelRatio));
      gl.scissor(left, bottom, Math.max(wide, 0), Math.max(high, 0));
      const paint = this.#paint(picture, layer);
      const whole = !picture.points && this.#drawWhole(layer, paint);
      for (const world of [!whole && layer.world, layer.ghost])
        if (world) this.#bodies.draw(layer, world, stride, paint, this.#post.faintest);
    }
    gl.bindVertexArray(null);
    gl.disable(gl.SCISSOR_TEST);
    this.#bodies.uploads.sweep();
    if (!plain)
      this.#post.finish(picture.trailRetention, layers[0]?.world.scene.appearance.packed ? 0.04 : 0.22);
  }

  #paint(
    { pixelRatio, withoutGlow: plain = false }: Picture,
    { camera, alpha, colouring, brightness }: Layer,
  ): Paint {
    const [x, y] = [this.#gl.drawingBufferWidth, this.#gl.drawingBufferHeight].map(
      (size) => (2 * pixelRatio) / size,
    );
    const toClip = [camera.scale * x, camera.scale * y, camera.originX * x - 1, 1 - camera.originY * y];
    const colour = colouring.startsWith("#") ? linear(colouring) : undefined;
    return { toClip, pixelRatio, alpha, brightness, colour, plain };
  }

  /** Draws water or fabric, and says whether the scene is either. */
  #drawWhole({ world }: Layer, paint: Paint): boolean {
    const { water, fabric } = world.scene.appearance;
    this.#gl.bindVertexArray(null);
    if (water) {
      this.#water ??= new WaterPainter(this.#gl);
      this.#water.draw(world, water(world), paint);
    } else if (fabric) {
      this.#fabric ??= new FabricPainter(this.#gl);
      this.#fabric.draw(world, fabric(world), paint);
    }
    return !!(water ?? fabric);
  }
}
