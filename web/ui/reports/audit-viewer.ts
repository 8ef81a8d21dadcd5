// The script inside an `audit --report` file.

import type { Place } from "../../diagnose/source/scripts.ts";
import type { Chart } from "../../lab/report/index.ts";
import { Plot } from "../charts/plot.ts";
import { h } from "../dom/index.ts";

export interface Exhibit {
  finding: string;
  advice: string;
  at: number;
  /** By lane and picture: x, y and size, as shares of the window. */
  marks: (number[] | null)[][];
  chart: Chart;
  lines: Pick<Place, "file" | "line" | "context">[];
}

export interface ViewerData {
  times: readonly number[];
  lanes: { label: string; colour: string; pictures: readonly string[] }[];
  exhibits: Exhibit[];
}

const { times, lanes, exhibits }: ViewerData = JSON.parse(
  document.getElementById("charts-data")?.textContent ?? "",
);
const slider = h("input", { type: "range", min: "0", max: String(times.length - 1), "aria-label": "Time" });
const [clock, source, plot] = [h("output"), h("div", { class: "source" }), new Plot()];
const screens = lanes.map(({ label, colour }) => {
  const [image, mark, caption] = [
    h("img", { alt: `The page on ${label}` }),
    h("i"),
    h("figcaption", {}, label),
  ];
  const element = h("figure", {}, caption, h("div", {}, image, mark));
  element.style.setProperty("--lane", colour);
  return { element, image, mark, caption };
});
let chosen: Exhibit | undefined;

function showMoment(): void {
  const index = slider.valueAsNumber;
  clock.textContent = `${times[index].toFixed(1)} s`;
  for (const [i, { image, mark, caption }] of screens.entries()) {
    const { pictures, label } = lanes[i];
    const picture = pictures[index] ?? pictures.at(-1);
    if (picture) image.src = `data:image/jpeg;base64,${picture}`;
    caption.textContent = index < pictures.length ? label : `${label}, which has ended`;
    const [x, y, size] = (index < pictures.length && chosen?.marks[i][index]) || [];
    mark.hidden = x === undefined;
    Object.assign(mark.style, {
      left: `${100 * x}%`,
      top: `${100 * y}%`,
      width: `${Math.min(100 * size, 20) + 6}%`,
    });
  }
}

function listingOf({ file, line, context }: Exhibit["lines"][number], whole: boolean): HTMLElement {
  const rows = context.lines
    .map((code, i) => ({ code, number: context.from + i }))
    .filter(({ number }) => whole || number === line);
  const indent = Math.min(...rows.map(({ code }) => code.search(/\S/)).filter((at) => at >= 0));
  const listing = rows.map(({ code, number }) =>
    h(number === line ? "mark" : "span", { "data-line": String(number) }, code.slice(indent)),
  );
  return h("div", {}, h("strong", {}, `${file}:${line}`), h("pre", { tabindex: "0" }, ...listing));
}

function choose(exhibit: Exhibit): void {
  chosen = exhibit;
  // A little after it parts, when the gap is plain to see.
  slider.valueAsNumber = Math.max(
    times.findLastIndex((time) => time <= exhibit.at + 0.6),
    0,
  );
  plot.show(exhibit.chart);
  source.replaceChildren(...exhibit.lines.map((line, i) => listingOf(line, i === 0)));
  if (exhibit.lines.length === 0) source.append(h("p", { class: "cause" }, "No line could be tied to it."));
  showMoment();
}

const choices = exhibits.map((exhibit, i) => {
  const radio = h("input", { type: "radio", name: "finding" });
  radio.checked = i === 0;
  radio.addEventListener("change", () => choose(exhibit));
  return h("label", {}, radio, h("span", {}, exhibit.finding, h("small", {}, exhibit.advice)));
});
slider.addEventListener("input", showMoment);
if (times.length > 0) {
  document
    .getElementById("viewer")
    ?.append(
      h("section", { class: "screens" }, ...screens.map(({ element }) => element)),
      h("div", { class: "scrubber" }, slider, clock),
      ...(exhibits.length > 0 ? [h("section", { class: "evidence" }, plot.element, source)] : []),
      ...(exhibits.length > 1 ? [h("fieldset", {}, h("legend", {}, "Findings"), ...choices)] : []),
    );
  if (exhibits.length > 0) choose(exhibits[0]);
  else showMoment();
}
