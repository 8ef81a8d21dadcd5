// Records the boxes of HTML and SVG elements whenever the page changes them.
import type { Box } from "../protocol.ts";
import type { Snapshot } from "../recording.ts";
import { advanceAnimations } from "./animations.ts";
import { clock } from "./clock.ts";
import { pauseForElement } from "./loading.ts";
import { addToSnapshot, type DrawnObject, listFlatProperties, objects } from "./objects.ts";
import { afterCalls, afterSetting } from "./patch.ts";
import { hashText } from "./random.ts";
import { getWindowBox, share } from "./shared.ts";
import { readColour, readText } from "./styles.ts";
import { getSelector, isMeterSized } from "./surfaces.ts";

/** Reading an element forces a layout, so a larger page is read only this far. */
const MAX_ELEMENTS = 4000;
/** A change of class or of a CSS variable can move an element's descendants. This many of them are read again. */
const MAX_DESCENDANTS = 60;
/** A meter's label is at most this many levels above its bars. */
const MAX_CAPTION_LEVELS = 3;
const IMAGE_CODES = 997;

const PROPERTIES = {
  text: listFlatProperties("number"),
  element: listFlatProperties("sprite frame"),
  scroller: listFlatProperties("scroll"),
};

export const ignoredSelectors = share("ignored", (): string[] => []);
export const isIgnored = (element: Element): boolean =>
  ignoredSelectors.some((selector) => element.closest(selector));

const roots: (Document | ShadowRoot)[] = [document];
const known = new Map<Element, DrawnObject>();
const changed = new Set<Element>();
const scrollers = new WeakSet<Element>();
const observer = new MutationObserver(noteMutations);
let hasRemovals = false;

function markChanged(element: Element, descendants = 0): void {
  changed.add(element);
  if (descendants > 0)
    for (const each of [...element.querySelectorAll("*")].slice(0, descendants)) changed.add(each);
}

function noteMutations(records: MutationRecord[]): void {
  for (const { target, attributeName, addedNodes, removedNodes } of records) {
    const element = target instanceof Element ? target : target.parentElement;
    const affectsDescendants =
      attributeName === "class" ||
      attributeName === "hidden" ||
      (attributeName === "style" && element?.getAttribute("style")?.includes("--"));
    if (element) markChanged(element, affectsDescendants ? MAX_DESCENDANTS : 0);
    hasRemovals ||= removedNodes.length > 0;
    for (const node of addedNodes) {
      if (!(node instanceof Element) || (clock.time < 0 && !(node instanceof HTMLScriptElement))) continue;
      if (!(node instanceof HTMLImageElement)) pauseForElement(node);
      for (const image of [node, ...node.querySelectorAll("img")])
        if (image instanceof HTMLImageElement && !image.complete) pauseForElement(image);
      markChanged(node, MAX_ELEMENTS);
    }
  }
}

function getOwnText({ childNodes }: Element): string {
  return [...childNodes]
    .map((node) => (node instanceof Text ? node.data : ""))
    .join("")
    .trim();
}

/** An element's last three numbers: its scroll position, the numbers in its text, or what picks its sprite. */
function readContent(element: Element, style: CSSStyleDeclaration, text: string): number[] {
  if (scrollers.has(element)) return [element.scrollLeft, element.scrollTop, 0];
  if (text) return readText(text).numbers;
  const offsets = [
    element instanceof SVGElement ? style.strokeDashoffset : style.backgroundPositionX,
    style.backgroundPositionY,
  ];
  const value =
    Number(Reflect.get(element, "value")) ||
    hashText(element.getAttribute("src")?.slice(-100) ?? "") % IMAGE_CODES;
  return [...offsets.map((offset) => Number.parseFloat(offset) || 0), value];
}

function readRow(element: Element): number[] | undefined {
  if (!element.checkVisibility({ visibilityProperty: true })) return undefined;
  const { left, top, width, height } = getWindowBox(element);
  const style = getComputedStyle(element);
  const { a, b } = new DOMMatrix(style.transform);
  const angle = Math.atan2(b, a) + ((Number.parseFloat(style.rotate) || 0) * Math.PI) / 180;
  const text = getOwnText(element);
  const htmlColour = text ? style.color : style.backgroundColor;
  const [red, green, blue] = readColour(element instanceof SVGElement ? style.fill : htmlColour);
  // The box around a turning element swells and shrinks, though the element does not.
  const scale = Math.hypot(a, b);
  const size = angle === 0 ? [width, height] : [scale * element.clientWidth, scale * element.clientHeight];
  return [
    left + width / 2,
    top + height / 2,
    ...size,
    angle,
    Number(style.opacity),
    red,
    green,
    blue,
    ...readContent(element, style, text),
  ];
}

/** The text in the small box that holds an element, which tells an FPS meter's bars from a game's. */
export function readCaption(element: Element): string {
  let box = element;
  for (
    let level = 0;
    level < MAX_CAPTION_LEVELS &&
    box.parentElement &&
    isMeterSized(box.parentElement.getBoundingClientRect());
    level++
  )
    box = box.parentElement;
  return `${getSelector(box)} ${readText(box.textContent ?? "").pattern}`;
}

function getType(element: Element): number {
  const isScroller = scrollers.has(element);
  const pattern = isScroller ? "" : readText(getOwnText(element)).pattern;
  const selector = getSelector(element);
  const parent = element.parentElement ? getSelector(element.parentElement) : "";
  const group = `0 ${`${parent} ${selector}`.replace(/\d+/g, "")}`;
  const shape = pattern ? "text" : "element";
  return objects.getType(`${group} ${isScroller} ${pattern}`, () => ({
    group,
    surface: 0,
    shape,
    label: pattern || selector,
    stack: [selector, parent],
    caption: readCaption(element),
    properties: PROPERTIES[isScroller ? "scroller" : shape],
  }));
}

/** Returns true if anything had changed. */
function readChanges(): boolean {
  noteMutations(observer.takeRecords());
  const hasChanges = changed.size > 0;
  const removed = hasRemovals ? [...known].filter(([element]) => !element.isConnected) : [];
  for (const [element] of removed) known.delete(element);
  for (const element of changed) {
    let object = known.get(element);
    if (!element.isConnected || (!object && (known.size >= MAX_ELEMENTS || isIgnored(element)))) continue;
    const row = readRow(element);
    if (!object && row) {
      const type = getType(element);
      // Some pages create all their elements anew for each frame.
      const replaced = removed.findIndex(([, each]) => each.type === type);
      object = replaced >= 0 ? removed.splice(replaced, 1)[0][1] : objects.add(type, row);
      known.set(element, object);
    }
    if (object) objects.change(object, row ?? object.row, !!row);
  }
  for (const [, object] of removed) objects.change(object, object.row, false);
  changed.clear();
  hasRemovals = false;
  return hasChanges;
}

function watchRoot(root: Document | ShadowRoot): void {
  if (!roots.includes(root)) roots.push(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

function listElements(): Element[] {
  const elements: Element[] = [];
  // The loop also visits the roots that it adds, which the HTML declared.
  for (const root of roots)
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) watchRoot(element.shadowRoot);
      elements.push(element);
    }
  return elements;
}

/** This document's part of the probe. The main page calls those of its iframes too. */
const reader = {
  /** False once an iframe has been removed or has gone to another page. */
  isLive: (): boolean => !!document.defaultView,
  listElements,
  readAll(): void {
    for (const element of listElements().slice(0, MAX_ELEMENTS)) changed.add(element);
    readChanges();
  },
  endTask(): { hasChanges: boolean; hasEvents: boolean } {
    const { moved, hasEvents } = advanceAnimations(roots);
    if (clock.time < 0) return { hasChanges: false, hasEvents };
    for (const element of moved) changed.add(element);
    return { hasChanges: readChanges(), hasEvents };
  },
  addToSnapshot(snapshot: Snapshot): void {
    for (const { type, row, isVisible } of known.values()) if (isVisible) addToSnapshot(snapshot, type, row);
  },
  listChangedBoxes(since: number): Box[] {
    // An element that changes may also push its neighbours, so its parent's box counts if that is small.
    return [...known]
      .filter(([, object]) => object.changedAt >= since)
      .flatMap(([element]) =>
        [element, element.parentElement ?? element]
          .map(getWindowBox)
          .filter((box, i) => i === 0 || isMeterSized(box)),
      );
  },
};

const readers = share("documents", (): (typeof reader)[] => []);
export const listDocuments = (): (typeof reader)[] => readers.filter((each) => each.isLive());

function markScrolled(element: Element | null): void {
  if (!element) return;
  if (!scrollers.has(element)) known.delete(element);
  scrollers.add(element);
  changed.add(element);
}

export function watchDocument(): void {
  readers.push(reader);
  watchRoot(document);
  afterCalls(Element.prototype, "attachShadow", (_self, _args, root: ShadowRoot) => watchRoot(root));
  afterSetting(Element.prototype, "scrollTop scrollLeft", markScrolled);
  afterCalls(Element.prototype, "scroll scrollTo scrollBy", markScrolled);
  afterCalls(window, "scroll scrollTo scrollBy", () => markScrolled(document.scrollingElement));
  afterSetting<Element>(HTMLInputElement.prototype, "value", (element) => changed.add(element));
}
