type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/**
 * Creates an element, in the style of hyperscript. An attribute such as `onclick` adds a listener. A string child
 * becomes text and never markup, so users' text is safe in it.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child): child is Node | string => !!child));
  return element;
}

/** Does nothing if the text is unchanged, so that a selection survives and screen readers do not repeat it. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function createButton(
  label: string,
  onclick: () => void,
  attributes: Attributes = {},
): HTMLButtonElement {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** The browser reads the file after the click, so its URL has to stay valid for a while. */
const DOWNLOAD_URL_LIFETIME_MS = 10_000;

export function download(name: string, contents: Blob | string): void {
  const href = URL.createObjectURL(typeof contents === "string" ? new Blob([contents]) : contents);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_URL_LIFETIME_MS);
}

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const ICON_PATHS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M7 5v14M17 5v14",
  forward: "M6 6l8 6-8 6zM18 6v12",
  back: "M18 6l-8 6 8 6zM6 6v12",
  reset: "M5 12a7 7 0 1 0 2.5-5.4M6.5 2.5v4.7h4.7",
};

export type IconName = keyof typeof ICON_PATHS;

export function createIcon(name: IconName): SVGElement {
  const svg = document.createElementNS(SVG_NAMESPACE, "svg");
  const path = document.createElementNS(SVG_NAMESPACE, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICON_PATHS[name]);
  svg.append(path);
  return svg;
}
