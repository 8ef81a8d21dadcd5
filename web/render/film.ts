import type { ProgramInfo } from "twgl.js";
import { compile, use } from "./program.ts";
import { BLUR_FRAGMENT, DEVELOP_FRAGMENT, SCREEN_VERTEX } from "./shaders.ts";

interface Plate {
  readonly texture: WebGLTexture;
  readonly framebuffer: WebGLFramebuffer;
  readonly width: number;
  readonly height: number;
}

/** Collects the bodies' light with headroom above white, then develops it with a halo and trails. */
export class Film {
  /** Without float targets, light fainter than one level in 255 would be lost. */
  readonly faintest: number;
  readonly #gl: WebGL2RenderingContext;
  readonly #format: number;
  readonly #blur: ProgramInfo;
  readonly #develop: ProgramInfo;
  #plates: Plate[] = [];

  constructor(gl: WebGL2RenderingContext) {
    const floats =
      gl.getExtension("EXT_color_buffer_float") ?? gl.getExtension("EXT_color_buffer_half_float");
    this.#gl = gl;
    this.#format = floats ? gl.RGBA16F : gl.RGBA8;
    this.faintest = floats ? 0.002 : 0.02;
    this.#blur = compile(gl, SCREEN_VERTEX, BLUR_FRAGMENT);
    this.#develop = compile(gl, SCREEN_VERTEX, DEVELOP_FRAGMENT);
  }

  /** Clears the image, and directs drawing to it. */
  open(): void {
    const gl = this.#gl;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    if (this.#plates[0]?.width !== width || this.#plates[0].height !== height) {
      for (const { texture, framebuffer } of this.#plates) {
        gl.deleteTexture(texture);
        gl.deleteFramebuffer(framebuffer);
      }
      this.#plates = [1, 2, 6, 6].map((shrink) =>
        this.#newPlate(Math.ceil(width / shrink), Math.ceil(height / shrink)),
      );
    }
    this.#aim(this.#plates[0]);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  /** Shows the image. `trailKept` is the share of the trails that outlasts this frame; without it there are none. */
  develop(trailKept: number | undefined, haloWeight: number): void {
    const gl = this.#gl;
    const [image, trail, across, halo] = this.#plates;
    if (trailKept !== undefined) {
      gl.enable(gl.BLEND);
      gl.blendColor(0, 0, 0, trailKept);
      gl.blendFunc(gl.ONE_MINUS_CONSTANT_ALPHA, gl.CONSTANT_ALPHA);
      this.#smear(image, trail, [0, 0]);
    }
    gl.disable(gl.BLEND);
    this.#smear(image, halo, [1.5 / image.width, 1.5 / image.height]);
    this.#smear(halo, across, [1.5 / halo.width, 0]);
    this.#smear(across, halo, [0, 1.5 / halo.height]);

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, image.width, image.height);
    const trailWeight = trailKept === undefined ? 0 : 2;
    use(gl, this.#develop, {
      image: image.texture,
      halo: halo.texture,
      trail: trail.texture,
      haloWeight,
      trailWeight,
    });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  #smear(source: Plate, target: Plate, reach: readonly number[]): void {
    this.#aim(target);
    use(this.#gl, this.#blur, { image: source.texture, reach });
    this.#gl.drawArrays(this.#gl.TRIANGLES, 0, 3);
  }

  #aim({ framebuffer, width, height }: Plate): void {
    this.#gl.bindFramebuffer(this.#gl.FRAMEBUFFER, framebuffer);
    this.#gl.viewport(0, 0, width, height);
  }

  #newPlate(width: number, height: number): Plate {
    const gl = this.#gl;
    const plate = { texture: gl.createTexture(), framebuffer: gl.createFramebuffer(), width, height };
    gl.bindTexture(gl.TEXTURE_2D, plate.texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, this.#format, width, height);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, plate.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, plate.texture, 0);
    return plate;
  }
}
