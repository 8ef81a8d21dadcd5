import { h } from "./dom.ts";

/** The first row is the header. The table scrolls sideways if it does not fit. */
export function createTable([header, ...rows]: readonly (readonly string[])[], label: string): HTMLElement {
  const head = h("thead", {}, h("tr", {}, ...header.map((text) => h("th", { scope: "col" }, text))));
  const body = h("tbody", {}, ...rows.map((row) => h("tr", {}, ...row.map((text) => h("td", {}, text)))));
  return h(
    "div",
    { class: "scrolls", role: "region", "aria-label": label, tabindex: 0 },
    h("table", {}, head, body),
  );
}
