import type { Rect } from "./camera.ts";
import type { Layer, Picture } from "./picture.ts";
import { createTarget, deleteTarget, type RenderTarget } from "./render-target.ts";

/** Trails are blurry anyway, so their target is this many times smaller than the canvas. */
const DOWNSCALE = 2;

interface TrailImage {
  readonly target: RenderTarget;
  readonly views: readonly Pick<Layer, "camera" | "clip">[];
  readonly pixelRatio: number;
  /** It stands for the views and the canvas's size. */
  readonly key: string;
}

/** Returns the left, bottom, right and top edges in texels. GL measures from the bottom, and CSS from the top. */
function toTexels(
  { target, pixelRatio }: TrailImage,
  { x, y, width, height }: Rect,
): [number, number, number, number] {
  const scale = (css: number): number => Math.round((css * pixelRatio) / DOWNSCALE);
  return [scale(x), target.height - scale(y + height), scale(x + width), target.height - scale(y)];
}

/** The fading image of earlier frames. It follows the cameras, so it survives a pan, a zoom or a change of size or quality. */
export class Trails {
  readonly #gl: WebGL2RenderingContext;
  readonly #format: number;
  #image: TrailImage | undefined;
  #snapshot: TrailImage | undefined;

  constructor(gl: WebGL2RenderingContext, format: number) {
    this.#gl = gl;
    this.#format = format;
  }

  /** Returns the trails as this picture's cameras see them. */
  fitTo({ layers, pixelRatio, isSnapshot }: Picture): RenderTarget {
    const gl = this.#gl;
    if (this.#snapshot) deleteTarget(gl, this.#snapshot.target);
    this.#snapshot = undefined;
    const old = this.#image;
    const views = layers.map(({ camera, clip }) => ({ camera, clip }));
    const key = JSON.stringify([views, gl.drawingBufferWidth, gl.drawingBufferHeight]);
    if (old?.key === key) return old.target;
    const image = { target: createTarget(gl, this.#format, DOWNSCALE), views, pixelRatio, key };
    if (old?.views.length === views.length) this.#reproject(old, image);
    if (isSnapshot) this.#snapshot = image;
    else this.#image = image;
    if (old && !isSnapshot) deleteTarget(gl, old.target);
    return image.target;
  }

  #reproject(from: TrailImage, to: TrailImage): void {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, from.target.framebuffer);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, to.target.framebuffer);
    gl.enable(gl.SCISSOR_TEST);
    for (const [index, { camera, clip }] of from.views.entries()) {
      const next = to.views[index];
      const zoom = next.camera.scale / camera.scale;
      const moved = {
        x: next.camera.originX + zoom * (clip.x - camera.originX),
        y: next.camera.originY + zoom * (clip.y - camera.originY),
        width: zoom * clip.width,
        height: zoom * clip.height,
      };
      const [left, bottom, right, top] = toTexels(to, next.clip);
      gl.scissor(left, bottom, Math.max(right - left, 0), Math.max(top - bottom, 0));
      gl.blitFramebuffer(...toTexels(from, clip), ...toTexels(to, moved), gl.COLOR_BUFFER_BIT, gl.LINEAR);
    }
    gl.disable(gl.SCISSOR_TEST);
  }
}
