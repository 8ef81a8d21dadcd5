// Looks at the page as a player would, for something to press.
import type { Box, ClickTarget, Observation, Probe } from "../protocol.ts";
import { WINDOW } from "../recording.ts";
import { input } from "./devices.ts";
import { listDocuments } from "./dom.ts";
import { takeActiveLineCount } from "./lines.ts";
import { objects } from "./objects.ts";
import { getWindowBox } from "./shared.ts";
import { canvases, getSelector } from "./surfaces.ts";

/** What is drawn in this range of sizes could be a button. In CSS pixels. */
const BUTTON_SIZE = { minWidth: 30, maxWidth: 600, minHeight: 14, maxHeight: 260 };
/** A type with more objects than this is a tile or a particle, and not a row of buttons. */
const MAX_BUTTONS_OF_A_TYPE = 8;
const MAX_TARGETS = 40;
const MAX_LABEL_LENGTH = 40;
/** Text is drawn from its baseline, and often from its left end. This far in, in font sizes, is inside it either way. */
const TEXT_INSET = 0.3;

const WHOLE_WINDOW: Box = { left: 0, top: 0, ...WINDOW };
const isInWindow = ({ x, y }: { x: number; y: number }): boolean =>
  x >= 0 && y >= 0 && x < WINDOW.width && y < WINDOW.height;

function isControl(element: Element): boolean {
  if (element.matches("html, body, canvas, :disabled, select, textarea, [download]")) return false;
  if (element.matches("a[href]"))
    return (
      new URL((element as HTMLAnchorElement).href, location.href).origin === location.origin ||
      /^javascript:/.test(element.getAttribute("href") ?? "")
    );
  if (element.matches("input")) return element.matches("[type=button], [type=submit], [type=image]");
  if (element.matches("button, [role=button], [onclick]") || input.clickable.has(element)) return true;
  // Frameworks listen at the root, and only the cursor shows what can be clicked.
  const hasHandCursor = (each: Element | null): boolean =>
    !!each && getComputedStyle(each).cursor === "pointer";
  return hasHandCursor(element) && !hasHandCursor(element.parentElement);
}

function describeControl(element: Element): ClickTarget | undefined {
  const { left, top, width, height } = element.getBoundingClientRect();
  const root = element.getRootNode() as Document | ShadowRoot;
  const topmost = width > 0 && root.elementFromPoint(left + width / 2, top + height / 2);
  if (!topmost || !element.contains(topmost)) return undefined;
  const box = getWindowBox(element);
  const text =
    element.textContent?.trim() || element.getAttribute("value") || element.getAttribute("aria-label") || "";
  return {
    x: box.left + width / 2,
    y: box.top + height / 2,
    label: `${text.slice(0, MAX_LABEL_LENGTH)} ${getSelector(element)}`,
    isControl: true,
  };
}

function listDrawnTargets(): ClickTarget[] {
  return canvases.flatMap((canvas) => {
    const [left, top, scaleX, scaleY] = canvas.getPlacement();
    const draws = left === undefined ? [] : canvas.listLastDraws();
    const counts = new Map<number, number>();
    for (const { type } of draws) counts.set(type, (counts.get(type) ?? 0) + 1);
    return draws.flatMap(({ type, row: [x, y, width, height] }) => {
      const { shape, label, properties } = objects.types[type];
      const isText = shape === "text";
      const { minWidth, maxWidth, minHeight, maxHeight } = BUTTON_SIZE;
      const isButtonSized =
        width * scaleX >= minWidth &&
        width * scaleX <= maxWidth &&
        height * scaleY >= minHeight &&
        height * scaleY <= maxHeight;
      if (
        (counts.get(type) ?? 0) > MAX_BUTTONS_OF_A_TYPE ||
        !(isText || (isButtonSized && properties[1].name === "size"))
      )
        return [];
      const inset = isText ? TEXT_INSET * height : 0;
      return { x: left + (x + inset) * scaleX, y: top + (y - inset) * scaleY, label, isControl: false };
    });
  });
}

/** The part of the largest canvas that is in the window. */
function findStage(): Box {
  const [largest = WHOLE_WINDOW] = canvases
    .flatMap((canvas) => canvas.getBox() ?? [])
    .sort((a, b) => b.width * b.height - a.width * a.height);
  const left = Math.max(largest.left, 0);
  const top = Math.max(largest.top, 0);
  const width = Math.min(largest.left + largest.width, WINDOW.width) - left;
  const height = Math.min(largest.top + largest.height, WINDOW.height) - top;
  return width > 0 && height > 0 ? { left, top, width, height } : WHOLE_WINDOW;
}

export function observe(): Observation {
  const elements = listDocuments().flatMap((each) => each.listElements());
  // Handlers in the HTML are added with no call that the probe could see.
  if (elements.some((element) => element.matches("[onkeydown], [onkeyup], [onkeypress]")))
    input.devices.add("keyboard");
  if (elements.some((element) => element.matches("[onclick], [onmousedown]"))) input.devices.add("mouse");
  const controls = elements.filter(isControl).flatMap((element) => describeControl(element) ?? []);
  const drawn = input.devices.has("mouse") || input.devices.has("touch") ? listDrawnTargets() : [];
  return {
    devices: [...input.devices],
    targets: [controls, drawn].flatMap((targets) => targets.filter(isInWindow).slice(0, MAX_TARGETS)),
    stage: findStage(),
    activeLines: takeActiveLineCount(),
    groups: new Set(objects.types.map(({ group }) => group)).size,
  };
}

export function locate(selector: string): ReturnType<Probe["locate"]> {
  if (!CSS.supports(`selector(:is(${selector}))`)) return "invalid";
  const element = listDocuments()
    .flatMap((each) => each.listElements())
    .find((each) => each.matches(selector) && each.checkVisibility({ visibilityProperty: true }));
  if (!element) return "missing";
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { left, top, width, height } = getWindowBox(element);
  return { x: left + width / 2, y: top + height / 2 };
}
