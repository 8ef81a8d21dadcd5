// The boxes of HTML and SVG elements, read whenever the page changes them.
import { awaitElement } from "./assets.ts";
import { hashOf } from "./random.ts";
import { colourOf, isSmall, readText, selectorOf, unseen } from "./surfaces.ts";
import { flatAspects, type Thing, tracks } from "./tracks.ts";

const MOST_ELEMENTS = 4000;
/** Of those inside an element whose class or variables changed. */
const MOST_INSIDE = 60;
const [BOX, TEXT] = [flatAspects("picture"), flatAspects("number")];

const things = new Map<Element, Thing>();
const changed = new Set<Element>();
let removals = false;
export const ignoring = { selectors: [] as string[] };

export function isIgnored(element: Element): boolean {
  return ignoring.selectors.some((selector) => element.closest(selector));
}

function touch(element: Element, inside = 0): void {
  changed.add(element);
  if (inside > 0) for (const each of [...element.querySelectorAll("*")].slice(0, inside)) changed.add(each);
}

function note(records: MutationRecord[]): void {
  for (const { target, attributeName, addedNodes, removedNodes } of records) {
    const element = target instanceof Element ? target : target.parentElement;
    const inherited =
      attributeName === "class" ||
      (attributeName === "style" && element?.getAttribute("style")?.includes("--"));
    if (element) touch(element, inherited ? MOST_INSIDE : 0);
    removals ||= removedNodes.length > 0;
    for (const node of addedNodes) {
      if (node instanceof HTMLScriptElement) awaitElement(node);
      if (node instanceof Element && tracks.time >= 0) touch(node, MOST_ELEMENTS);
    }
  }
}

const observer = new MutationObserver(note);

function ownText({ childNodes }: Element): string {
  return [...childNodes]
    .map((node) => (node instanceof Text ? node.data : ""))
    .join("")
    .trim();
}

function rowOf(element: Element): number[] | undefined {
  if (!element.checkVisibility({ visibilityProperty: true })) return undefined;
  const { left, top, width, height } = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const { a, b } = new DOMMatrix(style.transform);
  const angle = Math.atan2(b, a) + ((Number.parseFloat(style.rotate) || 0) * Math.PI) / 180;
  const text = ownText(element);
  const [red, green, blue] = colourOf(
    element instanceof SVGElement ? style.fill : text ? style.color : style.backgroundColor,
  );
  const own = text
    ? [...readText(text).numbers, 0]
    : [
        ...[
          element instanceof SVGElement ? style.strokeDashoffset : style.backgroundPositionX,
          style.backgroundPositionY,
        ].map((offset) => Number.parseFloat(offset) || 0),
        element instanceof HTMLProgressElement
          ? element.value
          : hashOf(element.getAttribute("src")?.slice(-99) ?? "") % 997,
      ];
  // The box round a turned element swells and shrinks, though the element does not.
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
    ...own,
  ];
}

/** The words in the small box that holds an element, which tell a meter's bars from a game's. */
function captionOf(element: Element): string {
  let box = element;
  for (let up = 0; up < 3 && box.parentElement && isSmall(box.parentElement.getBoundingClientRect()); up++)
    box = box.parentElement;
  return `${selectorOf(box)} ${readText(box.textContent ?? "").pattern}`;
}

function kindOf(element: Element): number {
  const { pattern } = readText(ownText(element));
  const selector = selectorOf(element);
  const within = element.parentElement ? selectorOf(element.parentElement) : "";
  const family = `0 ${within} ${selector}`.replace(/\d+/g, "");
  return tracks.kindOf(`${family} ${pattern}`, () => ({
    family,
    surface: 0,
    shape: pattern ? "text" : "element",
    label: pattern || selector,
    stack: [selector, within],
    caption: captionOf(element),
    aspects: pattern ? TEXT : BOX,
  }));
}

/** Says whether anything had changed. */
export function readDocument(animated: readonly Element[]): boolean {
  note(observer.takeRecords());
  for (const element of animated) changed.add(element);
  const any = changed.size > 0;
  const removed = removals ? [...things].filter(([element]) => !element.isConnected) : [];
  for (const [element] of removed) things.delete(element);
  for (const element of changed) {
    let thing = things.get(element);
    if (!element.isConnected || (!thing && (things.size >= MOST_ELEMENTS || isIgnored(element)))) continue;
    const row = rowOf(element);
    if (!thing && row) {
      const kind = kindOf(element);
      // Some pages make all their elements anew for each frame.
      const earlier = removed.findIndex(([, each]) => each.kind === kind);
      thing = earlier >= 0 ? removed.splice(earlier, 1)[0][1] : tracks.add(kind, row);
      things.set(element, thing);
      if (element instanceof HTMLIFrameElement && row[2] * row[3] > 0.1 * innerWidth * innerHeight)
        unseen.add(`an iframe (audit ${element.getAttribute("src") ?? "its page"} directly)`);
    }
    if (thing) tracks.change(thing, row ?? thing.row, !!row);
  }
  for (const [, thing] of removed) tracks.change(thing, thing.row, false);
  changed.clear();
  removals = false;
  return any;
}

export function readWholeDocument(): void {
  changed.clear();
  if (document.body) touch(document.body, MOST_ELEMENTS);
  readDocument([]);
}

export function watchDocument(): void {
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}
