import type { ProgramInfo } from "twgl.js";
import { compile, sampleSmoothly, use } from "./program.ts";
import { BLUR_FRAGMENT, COMPOSITE_FRAGMENT, SCREEN_VERTEX } from "./screen-shaders.ts";

interface Target {
  readonly texture: WebGLTexture;
  readonly framebuffer: WebGLFramebuffer;
  readonly width: number;
  readonly height: number;
}

/** Collects the bodies' light with headroom above white, then tone-maps it with a halo and trails. */
export class PostProcess {
  /** Without float targets, light fainter than one level in 255 would be lost. */
  readonly faintest: number;
  readonly #gl: WebGL2RenderingContext;
  readonly #format: number;
  readonly #blur: ProgramInfo;
  readonly #composite: ProgramInfo;
  #targets: Target[] = [];

  constructor(gl: WebGL2RenderingContext) {
    const floats =
      gl.getExtension("EXT_color_buffer_float") ?? gl.getExtension("EXT_color_buffer_half_float");
    this.#gl = gl;
    this.#format = floats ? gl.RGBA16F : gl.RGBA8;
    this.faintest = floats ? 0.002 : 0.02;
    this.#blur = compile(gl, SCREEN_VERTEX, BLUR_FRAGMENT);
    this.#composite = compile(gl, SCREEN_VERTEX, COMPOSITE_FRAGMENT);
  }

  /** Clears the image, and directs drawing to it. */
  begin(): void {
    const gl = this.#gl;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    if (this.#targets[0]?.width !== width || this.#targets[0].height !== height) {
      for (const { texture, framebuffer } of this.#targets) {
        gl.deleteTexture(texture);
        gl.deleteFramebuffer(framebuffer);
      }
      this.#targets = [1, 2, 6, 6].map((shrink) =>
        this.#newTarget(Math.ceil(width / shrink), Math.ceil(height / shrink)),
      );
    }
    this.#drawTo(this.#targets[0]);
    this.#clear([0, 0, 0], gl.ONE);
  }

  /** Clears the screen, and directs drawing straight to it. There, light adds up toward white. */
  bypass(): void {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.#clear([0.031, 0.039, 0.07], gl.ONE_MINUS_SRC_COLOR);
  }

  /** Shows the image. `trailKept` is the fraction of the trails that outlasts this frame; without it there are none. */
  finish(trailKept: number | undefined, haloWeight: number): void {
    const gl = this.#gl;
    const [image, trail, across, halo] = this.#targets;
    if (trailKept !== undefined) {
      gl.enable(gl.BLEND);
      gl.blendColor(0, 0, 0, trailKept);
      gl.blendFunc(gl.ONE_MINUS_CONSTANT_ALPHA, gl.CONSTANT_ALPHA);
      this.#blurInto(image, trail, [0, 0]);
    }
    gl.disable(gl.BLEND);
    this.#blurInto(image, halo, [1.5 / image.width, 1.5 / image.height]);
    this.#blurInto(halo, across, [1.5 / halo.width, 0]);
    this.#blurInto(across, halo, [0, 1.5 / halo.height]);

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, image.width, image.height);
    const trailWeight = trailKept === undefined ? 0 : 2;
    use(gl, this.#composite, {
      image: image.texture,
      halo: halo.texture,
      trail: trail.texture,
      haloWeight,
      trailWeight,
    });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  #clear([red, green, blue]: readonly number[], keptOfOldLight: GLenum): void {
    const gl = this.#gl;
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, keptOfOldLight);
  }

  #blurInto(source: Target, target: Target, reach: readonly number[]): void {
    this.#drawTo(target);
    use(this.#gl, this.#blur, { image: source.texture, reach });
    this.#gl.drawArrays(this.#gl.TRIANGLES, 0, 3);
  }

  #drawTo({ framebuffer, width, height }: Target): void {
    this.#gl.bindFramebuffer(this.#gl.FRAMEBUFFER, framebuffer);
    this.#gl.viewport(0, 0, width, height);
  }

  #newTarget(width: number, height: number): Target {
    const gl = this.#gl;
    const target = { texture: gl.createTexture(), framebuffer: gl.createFramebuffer(), width, height };
    gl.bindTexture(gl.TEXTURE_2D, target.texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, this.#format, width, height);
    sampleSmoothly(gl);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target.texture, 0);
    return target;
  }
}
