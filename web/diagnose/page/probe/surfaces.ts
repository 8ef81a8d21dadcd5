// The page's canvases, and what is drawn on each.
import { getOrCreate } from "../../../util/objects.ts";
import type { Box } from "../protocol.ts";
import type { ObjectType, Property, Surface } from "../recording.ts";
import { clock } from "./clock.ts";
import { type Draw, Matcher } from "./matcher.ts";
import { objects } from "./objects.ts";
import { getCallers } from "./patch.ts";
import { getWindowBox, share } from "./shared.ts";

export type AnyCanvas = HTMLCanvasElement | OffscreenCanvas;

/** Text can be new in every frame. Past this many looks, the rest of a shape's draws share one type. */
const MAX_LOOKS = 2000;
/** This many callers are searched for an object's name, and the first few of them identify its group. */
const STACK_DEPTH = { name: 6, group: 3 };
/** The largest FPS meter, in pixels. */
const MAX_METER = { width: 320, height: 160 };

/** Ways of drawing that the probe has met, but cannot follow. */
export const untrackable = share("untrackable", () => new Set<string>());

/**
 * Painting is slow without a GPU, so it is skipped unless a screenshot needs it or the page reads pixels back. A 2D
 * canvas may build its picture up over many frames, so a run that is shown paints it throughout.
 */
export const painting = share("painting", () => ({ isOn: false, isAlwaysOnIn2D: true, isReadBack: false }));

export const canvases = share("canvases", (): Canvas[] => []);

export function getSelector({ id, localName, classList }: Element): string {
  if (id) return `#${id}`;
  return classList.length > 0 ? `${localName}.${classList[0]}` : localName;
}

export const isMeterSized = ({ width, height }: { width: number; height: number }): boolean =>
  width <= MAX_METER.width && height <= MAX_METER.height;

export class Canvas {
  /** Surface 0 is the document, so the first canvas is 1. */
  readonly surface = canvases.push(this);
  readonly element: AnyCanvas;
  /** It has been drawn onto another canvas, or used as a texture. */
  isCopied = false;
  /** Something has been drawn in the current task. */
  hasNewPicture = false;
  pictureCount = 0;
  changedAt = -1;
  /** How much of it the current task has cleared or painted over. 1 is its whole area. */
  coverage = 0;
  /** It is remembered, since the canvas may be hidden again by the end of the run. */
  #shownBox: Box | undefined;
  #expectsNewPicture = false;
  readonly #typesFromLoading = new Set<number>();
  readonly #shapes = new Map<string, { matcher: Matcher; types: Map<string | number, number> }>();

  constructor(element: AnyCanvas) {
    this.element = element;
  }

  /** The element, if it is in a document. */
  get attached(): HTMLCanvasElement | undefined {
    return "isConnected" in this.element && this.element.isConnected ? this.element : undefined;
  }

  /** `look` tells apart the types of one shape. `getLabel` is called only for the first object of each. */
  addDraw(
    shape: string,
    look: string | number,
    row: number[],
    properties: readonly Property[],
    getLabel?: () => string,
  ): void {
    const { matcher, types } = getOrCreate(this.#shapes, shape, () => ({
      matcher: new Matcher(),
      types: new Map(),
    }));
    const knownLook = types.size < MAX_LOOKS || types.has(look) ? look : "others";
    const type = getOrCreate(types, knownLook, () =>
      objects.getType(`${this.surface} ${shape} ${knownLook}`, () => ({
        ...this.#readCallers(shape),
        surface: this.surface,
        shape: shape.replace(/ \d.*/, ""),
        label: getLabel?.() ?? "",
        properties,
      })),
    );
    // As a page loads, a picture may be drawn by whichever file arrives first. So the code that draws it in play counts.
    if (clock.time < 0) this.#typesFromLoading.add(type);
    else if (this.#typesFromLoading.delete(type))
      Object.assign(objects.types[type], this.#readCallers(shape));
    if (this.#expectsNewPicture) for (const each of this.#shapes.values()) each.matcher.restartPicture();
    this.#expectsNewPicture = false;
    this.hasNewPicture = true;
    matcher.add(type, row);
  }

  #readCallers(shape: string): Pick<ObjectType, "group" | "stack"> {
    const callers = getCallers(STACK_DEPTH.name);
    const lines = callers.slice(0, STACK_DEPTH.group).map((caller) => caller.getLineNumber());
    return {
      group: `${this.surface} ${shape} ${lines}`,
      stack: callers.map(
        (caller) =>
          `${caller.getTypeName() ?? ""}.${caller.getFunctionName()?.replace(/.*\./, "") ?? caller.getMethodName() ?? ""}`,
      ),
    };
  }

  /** A game that catches up may draw twice in one frame, and only the last picture is seen. */
  clear(): void {
    this.hasNewPicture = true;
    this.coverage = 1;
    // One that is off screen may have been copied before it was cleared.
    if (this.attached) for (const { matcher } of this.#shapes.values()) matcher.restartPicture();
  }

  /** If anything more is drawn in this task, it replaces what has been drawn so far. */
  expectNewPicture(): void {
    this.#expectsNewPicture = this.hasNewPicture;
    this.coverage = 0;
  }

  endPicture(): void {
    this.#expectsNewPicture = false;
    const diagonal = Math.hypot(this.element.width, this.element.height);
    for (const { matcher } of this.#shapes.values())
      if (matcher.endPicture(diagonal)) this.changedAt = clock.time;
    this.hasNewPicture = false;
    this.pictureCount++;
    this.coverage = 0;
    if (clock.time >= 0) this.#shownBox ??= this.getBox();
  }

  listLastDraws(): Draw[] {
    return [...this.#shapes.values()].flatMap(({ matcher }) => matcher.lastDraws);
  }

  /** Where it is in the window, if it is shown. */
  getBox(): Box | undefined {
    const box = this.attached && getWindowBox(this.attached);
    return box?.width ? box : undefined;
  }

  getPlacement(): number[] {
    const box = this.getBox();
    return box ? [box.left, box.top, box.width / this.element.width, box.height / this.element.height] : [];
  }

  describe(isIgnored: (element: Element) => boolean): Surface {
    const { attached } = this;
    const box = this.#shownBox ?? this.getBox();
    // One that is drawn only once is a sprite. Sprites are made in whatever order their files happen to load.
    const isLayer = this.isCopied && this.pictureCount > 1;
    return {
      name: attached ? getSelector(attached).replace(/^canvas$/, "the canvas") : "an off-screen canvas",
      isSmall: isMeterSized(box ?? this.element),
      isVisible: (isLayer || !!box) && !(attached && isIgnored(attached)),
    };
  }
}

const canvasByElement = new WeakMap<AnyCanvas, Canvas>();

export const getCanvas = (element: AnyCanvas): Canvas =>
  getOrCreate(canvasByElement, element, () => new Canvas(element));

export function noteCopy(source: unknown): void {
  if (source instanceof HTMLCanvasElement || source instanceof OffscreenCanvas)
    getCanvas(source).isCopied = true;
}
