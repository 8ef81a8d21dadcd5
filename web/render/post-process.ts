import type { ProgramInfo } from "twgl.js";
import { activateProgram, compileProgram } from "./gl.ts";
import type { Picture } from "./picture.ts";
import { BLUR_FRAGMENT, COMPOSITE_FRAGMENT, FULLSCREEN_VERTEX } from "./post-process-shaders.ts";
import { createTarget, deleteTarget, type RenderTarget } from "./render-target.ts";
import { Trails } from "./trails.ts";

/** Bloom is blurry anyway, so its targets are this many times smaller than the canvas. */
const BLOOM_DOWNSCALE = 6;
/** Taps fall between texels, so that bilinear filtering averages two texels for the cost of one. */
const TAP_SPACING_TEXELS = 1.5;
/** The trails are an average over many frames, in which a moving body is faint, so they are brightened. */
const TRAIL_STRENGTH = 2;

/** The least brightness to give a body. An 8-bit target needs more, or the body's light would round to 0. */
const MIN_BRIGHTNESS_FLOAT = 0.002;
const MIN_BRIGHTNESS_8_BIT = 0.02;

const BLACK = [0, 0, 0];
/** The background without post-processing. It is about the average of the composite shader's vignette. */
const FLAT_BACKGROUND = [0.031, 0.039, 0.07];

/** `bloomScratch` holds the bloom between its horizontal and vertical blurs. */
type RenderTargets = Record<"image" | "bloomScratch" | "bloom", RenderTarget>;

/** Accumulates the bodies' light in an HDR image, adds bloom and trails, and tone-maps it to the screen. */
export class PostProcess {
  /** The least brightness that the image can hold. */
  readonly minBrightness: number;
  readonly #gl: WebGL2RenderingContext;
  readonly #format: number;
  readonly #blurProgram: ProgramInfo;
  readonly #compositeProgram: ProgramInfo;
  readonly #trails: Trails;
  #targets: RenderTargets | undefined;

  constructor(gl: WebGL2RenderingContext) {
    const floatExtension =
      gl.getExtension("EXT_color_buffer_float") ?? gl.getExtension("EXT_color_buffer_half_float");
    this.#gl = gl;
    this.#format = floatExtension ? gl.RGBA16F : gl.RGBA8;
    this.#trails = new Trails(gl, this.#format);
    this.minBrightness = floatExtension ? MIN_BRIGHTNESS_FLOAT : MIN_BRIGHTNESS_8_BIT;
    this.#blurProgram = compileProgram(gl, FULLSCREEN_VERTEX, BLUR_FRAGMENT);
    this.#compositeProgram = compileProgram(gl, FULLSCREEN_VERTEX, COMPOSITE_FRAGMENT);
  }

  /** Starts a frame that is drawn into the HDR image with additive blending. Call `finish` to show it. */
  begin(): void {
    const gl = this.#gl;
    this.#bindTarget(this.#ensureTargets().image);
    this.#clear(BLACK);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE);
  }

  /** Starts a frame that is drawn straight to the screen. Screen blending makes light approach white smoothly. */
  beginDirect(): void {
    const gl = this.#gl;
    this.#bindScreen();
    this.#clear(FLAT_BACKGROUND);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_COLOR);
  }

  /** Shows the frame that `begin` started. */
  finish(picture: Picture, bloomStrength: number): void {
    const gl = this.#gl;
    const { trailRetention } = picture;
    const { image, bloomScratch, bloom } = this.#ensureTargets();
    const trails = trailRetention === undefined ? image : this.#trails.fitTo(picture);
    if (trailRetention !== undefined) {
      gl.enable(gl.BLEND);
      gl.blendColor(0, 0, 0, trailRetention);
      gl.blendFunc(gl.ONE_MINUS_CONSTANT_ALPHA, gl.CONSTANT_ALPHA);
      this.#blur(image, trails, [0, 0]);
    }
    gl.disable(gl.BLEND);
    // The bloom is downsampled with a diagonal blur, and then blurred horizontally and vertically.
    this.#blur(image, bloom, [TAP_SPACING_TEXELS / image.width, TAP_SPACING_TEXELS / image.height]);
    this.#blur(bloom, bloomScratch, [TAP_SPACING_TEXELS / bloom.width, 0]);
    this.#blur(bloomScratch, bloom, [0, TAP_SPACING_TEXELS / bloom.height]);

    this.#bindScreen();
    activateProgram(gl, this.#compositeProgram, {
      image: image.texture,
      bloom: bloom.texture,
      trails: trails.texture,
      bloomStrength,
      trailStrength: trailRetention === undefined ? 0 : TRAIL_STRENGTH,
    });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  #clear([red, green, blue]: readonly number[]): void {
    this.#gl.clearColor(red, green, blue, 1);
    this.#gl.clear(this.#gl.COLOR_BUFFER_BIT);
  }

  #blur(source: RenderTarget, destination: RenderTarget, tapOffset: readonly number[]): void {
    this.#bindTarget(destination);
    activateProgram(this.#gl, this.#blurProgram, { image: source.texture, tapOffset });
    this.#gl.drawArrays(this.#gl.TRIANGLES, 0, 3);
  }

  #bindTarget({ framebuffer, width, height }: RenderTarget): void {
    this.#gl.bindFramebuffer(this.#gl.FRAMEBUFFER, framebuffer);
    this.#gl.viewport(0, 0, width, height);
  }

  #bindScreen(): void {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
  }

  /** Returns the render targets, and recreates them first if the canvas has changed size. */
  #ensureTargets(): RenderTargets {
    const gl = this.#gl;
    const current = this.#targets;
    if (current?.image.width === gl.drawingBufferWidth && current.image.height === gl.drawingBufferHeight)
      return current;
    for (const target of Object.values(current ?? {})) deleteTarget(gl, target);
    this.#targets = {
      image: createTarget(gl, this.#format, 1),
      bloomScratch: createTarget(gl, this.#format, BLOOM_DOWNSCALE),
      bloom: createTarget(gl, this.#format, BLOOM_DOWNSCALE),
    };
    return this.#targets;
  }
}
