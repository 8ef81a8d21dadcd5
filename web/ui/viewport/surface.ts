import { type Picture, Renderer } from "../../render/index.ts";
import { h } from "../dom/index.ts";

/** A GL canvas that is sharp at any pixel ratio and outlives the loss of its context. */
export class Surface {
  readonly canvas = h("canvas", { class: "picture", role: "img", "aria-label": "The simulated bodies" });
  readonly #gl = this.canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  readonly #watcher: ResizeObserver;
  #renderer: Renderer | undefined;
  /** The size in device pixels, from a browser that tells it. */
  #exactSize: ResizeObserverSize | undefined;

  /** `invalidate` is called whenever the picture must be drawn again. */
  constructor(invalidate: () => void) {
    const { canvas } = this;
    const start = (): void => {
      if (this.#gl) this.#renderer = new Renderer(this.#gl);
      invalidate();
    };
    canvas.addEventListener("webglcontextrestored", start);
    canvas.addEventListener("webglcontextlost", (event) => {
      // Without this the browser never restores it.
      event.preventDefault();
      this.#renderer = undefined;
    });
    this.#watcher = new ResizeObserver(([entry]) => {
      this.#exactSize = entry.devicePixelContentBoxSize?.[0];
      invalidate();
    });
    this.#watcher.observe(canvas);
    start();
  }

  /** Why nothing can be drawn, if so. */
  get problem(): string | undefined {
    if (!this.#gl) {
      return "This browser gives no WebGL2, so the bodies cannot be drawn. Turn on hardware acceleration or try another browser. The measurements still run.";
    }
    return this.#renderer
      ? undefined
      : "The graphics context was lost. The simulation goes on, and the picture will return with it.";
  }

  /** How many of the screen's pixels the canvas's box covers. */
  measurePixels(box: DOMRect, share = 1): { width: number; height: number } {
    const pick = (css: number, exact = NaN): number => {
      const pixels = Math.abs(exact - css * devicePixelRatio) <= 1 ? exact : css * devicePixelRatio;
      return Math.max(1, Math.round(share * pixels));
    };
    return {
      width: pick(box.width, this.#exactSize?.inlineSize),
      height: pick(box.height, this.#exactSize?.blockSize),
    };
  }

  /** Matches the canvas to its box, and returns its pixels to a CSS pixel. */
  fit(box: DOMRect, sharpness = 1): number {
    const { canvas } = this;
    const { width, height } = this.measurePixels(box, sharpness);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return (this.#gl?.drawingBufferWidth || width) / Math.max(box.width, 1);
  }

  upload(picture: Picture): void {
    this.#renderer?.upload(picture);
  }

  draw(picture: Picture): void {
    if (!this.#gl?.isContextLost()) this.#renderer?.draw(picture);
  }

  /** Waits until the GPU has done all that it was asked to. Reading a pixel does that; `finish` need not. */
  waitForGpu(): void {
    const gl = this.#gl;
    gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }

  dispose(): void {
    this.#watcher.disconnect();
    this.#renderer = undefined;
    this.#gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
