import { type Picture, Renderer } from "../../render/index.ts";
import { h } from "../dom/index.ts";

/** A WebGL canvas that is sharp at any device pixel ratio, and recovers when its context is lost. */
export class Surface {
  readonly canvas = h("canvas", { class: "picture", role: "img", "aria-label": "The simulated bodies" });
  readonly #gl = this.canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  readonly #resizeObserver: ResizeObserver;
  #renderer: Renderer | undefined;
  #drawsInSoftware: boolean | undefined;
  /** Its exact size in device pixels, if the browser reports that. */
  #devicePixelSize: ResizeObserverSize | undefined;

  /** `invalidate` is called whenever the picture must be drawn again. */
  constructor(invalidate: () => void) {
    const { canvas } = this;
    const createRenderer = (): void => {
      if (this.#gl) this.#renderer = new Renderer(this.#gl);
      invalidate();
    };
    canvas.addEventListener("webglcontextrestored", createRenderer);
    canvas.addEventListener("webglcontextlost", (event) => {
      // Without this the browser never restores it.
      event.preventDefault();
      this.#renderer = undefined;
    });
    this.#resizeObserver = new ResizeObserver(([entry]) => {
      this.#devicePixelSize = entry.devicePixelContentBoxSize?.[0];
      invalidate();
    });
    this.#resizeObserver.observe(canvas);
    createRenderer();
  }

  /** With no GPU, the page waits while the processor draws, so a heavy picture holds up input. */
  get drawsInSoftware(): boolean {
    const gl = this.#gl;
    const name = gl?.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
    this.#drawsInSoftware ??=
      !!name && /swiftshader|llvmpipe|software|basic render/i.test(gl?.getParameter(name));
    return this.#drawsInSoftware;
  }

  /** Why nothing can be drawn, or undefined if all is well. */
  get problem(): string | undefined {
    if (!this.#gl) {
      return "This browser has no WebGL2, so the bodies cannot be drawn. Turn on hardware acceleration or try another browser. The measurements still run.";
    }
    return this.#renderer
      ? undefined
      : "The graphics context was lost. The simulation is still running, and the picture will return when the browser restores it.";
  }

  /** The canvas's size in device pixels, times a scale. */
  measurePixels(box: DOMRect, scale = 1): { width: number; height: number } {
    const toPixels = (css: number, exact = NaN): number => {
      // The exact size may be from before a resize, so it is used only if it agrees with the box.
      const pixels = Math.abs(exact - css * devicePixelRatio) <= 1 ? exact : css * devicePixelRatio;
      return Math.max(1, Math.round(scale * pixels));
    };
    return {
      width: toPixels(box.width, this.#devicePixelSize?.inlineSize),
      height: toPixels(box.height, this.#devicePixelSize?.blockSize),
    };
  }

  /** Resizes the canvas to its box, and returns how many of its pixels span one CSS pixel. */
  fit(box: DOMRect, resolutionScale = 1): number {
    const { width, height } = this.measurePixels(box, resolutionScale);
    this.resize(width, height);
    return (this.#gl?.drawingBufferWidth || width) / Math.max(box.width, 1);
  }

  /** Returns false if the browser draws fewer pixels than that. */
  resize(width: number, height: number): boolean {
    const { canvas } = this;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return this.#gl?.drawingBufferWidth === width && this.#gl.drawingBufferHeight === height;
  }

  upload(picture: Picture): void {
    this.#renderer?.upload(picture);
  }

  draw(picture: Picture): void {
    if (!this.#gl?.isContextLost()) this.#renderer?.draw(picture);
  }

  /** Blocks until the GPU has finished. Reading a pixel guarantees that, and `gl.finish` does not. */
  waitForGpu(): void {
    const gl = this.#gl;
    gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }

  dispose(): void {
    this.#resizeObserver.disconnect();
    this.#renderer = undefined;
    this.#gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
