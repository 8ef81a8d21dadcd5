// The canvases, and the marks that are made on them.

import { Layer } from "./layer.ts";
import { callers } from "./patch.ts";
import type { Aspect, Surface } from "./recording.ts";
import { tracks } from "./tracks.ts";

export type AnyCanvas = HTMLCanvasElement | OffscreenCanvas;

export const unseen = new Set<string>();

/**
 * Rasterising is slow without a GPU, and is left out while nobody looks and the page reads no pixels.
 * A 2D canvas may build its picture up over many frames, so it is painted all through a run or not at all.
 */
export const rasterising = { on: true, flat: true, readBack: false };

export function selectorOf({ id, localName, classList }: Element): string {
  return id ? `#${id}` : classList.length > 0 ? `${localName}.${classList[0]}` : localName;
}

/** Small enough to be a meter and nothing else. */
export const isSmall = ({ width, height }: { width: number; height: number }): boolean =>
  width <= 320 && height <= 160;

export class Canvas {
  /** Surface 0 is the document. */
  readonly index = canvases.push(this);
  readonly element: AnyCanvas;
  /** It has been drawn onto another, or made a texture. */
  copied = false;
  drawn = false;
  everDrawn = false;
  #box: DOMRect | undefined;
  readonly #layers = new Map<string, { layer: Layer; kinds: Map<string | number, number> }>();

  constructor(element: AnyCanvas) {
    this.element = element;
  }

  /** `look` tells kinds of one shape apart, and `label` is asked for only the first of each. */
  mark(
    shape: string,
    look: string | number,
    row: number[],
    aspects: readonly Aspect[],
    label?: () => string,
  ): void {
    let entry = this.#layers.get(shape);
    if (!entry) {
      entry = { layer: new Layer(tracks), kinds: new Map() };
      this.#layers.set(shape, entry);
    }
    let kind = entry.kinds.get(look);
    if (kind === undefined) {
      // Text may be new in every frame.
      const known = entry.kinds.size < 2000 ? look : "others";
      kind = tracks.kindOf(`${this.index} ${shape} ${known}`, () => {
        const sites = callers(6);
        const family = `${this.index} ${shape} ${sites.slice(0, 3).map((site) => site.getLineNumber())}`;
        const stack = sites.map(
          (site) =>
            `${site.getTypeName() ?? ""}.${site.getFunctionName()?.replace(/.*\./, "") ?? site.getMethodName() ?? ""}`,
        );
        return {
          family,
          stack,
          surface: this.index,
          shape: shape.replace(/ \d.*/, ""),
          label: label?.() ?? "",
          aspects,
        };
      });
      entry.kinds.set(known, kind);
    }
    this.drawn = true;
    entry.layer.mark(kind, row);
  }

  endPicture(): void {
    const { element } = this;
    for (const { layer } of this.#layers.values())
      layer.endPicture(Math.hypot(element.width, element.height));
    [this.drawn, this.everDrawn] = [false, true];
    if (!this.#box?.width && tracks.time >= 0 && element instanceof HTMLElement && element.isConnected)
      this.#box = element.getBoundingClientRect();
  }

  placement(): number[] {
    const { element } = this;
    const { left, top, width, height } =
      element instanceof HTMLElement ? element.getBoundingClientRect() : new DOMRect();
    return width > 0 ? [left, top, width / element.width, height / element.height] : [];
  }

  describe(ignored: (element: Element) => boolean): Surface {
    const { element } = this;
    const inPage = element instanceof HTMLElement && element.isConnected;
    const box = this.#box ?? (inPage ? element.getBoundingClientRect() : new DOMRect());
    return {
      name: inPage ? selectorOf(element).replace(/^canvas$/, "the canvas") : "an off-screen canvas",

      small: isSmall(box.width > 0 ? box : element),
      seen: (this.copied || box.width > 0) && !(inPage && ignored(element)),
    };
  }
}

export const canvases: Canvas[] = [];
const byElement = new WeakMap<AnyCanvas, Canvas>();

export function canvasOf(element: AnyCanvas): Canvas {
  return byElement.get(element) ?? (byElement.set(element, new Canvas(element)).get(element) as Canvas);
}

export function noteCopy(source: unknown): void {
  if (source instanceof HTMLCanvasElement || source instanceof OffscreenCanvas)
    canvasOf(source).copied = true;
}

/** Text with # for each number, and its first and last numbers. */
export function readText(text: string): { pattern: string; numbers: number[] } {
  const numbers: number[] = [];
  const pattern = text.slice(0, 200).replace(/-?\d+(?:,\d{3})*(?:\.\d+)?/g, (digits) => {
    numbers.push(Number(digits.replaceAll(",", "")));
    return "#";
  });
  return {
    pattern: pattern.trim().slice(0, 60),
    numbers: [numbers[0] ?? 0, numbers.length > 1 ? numbers[numbers.length - 1] : 0],
  };
}

const colours = new Map<string, number[]>();

/** Red, green, blue and alpha of a colour as the browser writes it. */
export function colourOf(style: unknown): number[] {
  if (typeof style !== "string") return [0, 0, 0, 1];
  let colour = colours.get(style);
  if (!colour) {
    const parts =
      style[0] === "#"
        ? style.match(/\w\w/g)?.map((pair) => Number.parseInt(pair, 16))
        : style.match(/\d*\.?\d+/g)?.map(Number);
    colour = Object.assign([0, 0, 0, 1], parts?.slice(0, 4));
    if (colours.size > 10_000) colours.clear();
    colours.set(style, colour);
  }
  return colour;
}
