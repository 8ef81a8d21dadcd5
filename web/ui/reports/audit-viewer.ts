// The script inside an `audit --report` file. It shows each display's screenshots under a time slider, with
// the selected finding's object circled, and that finding's chart and source lines.

import type { Site } from "../../diagnose/source/site.ts";
import type { Chart } from "../../lab/report/index.ts";
import { Plot } from "../charts/plot.ts";
import { h } from "../dom/index.ts";

/** An object's place in a screenshot. `x` and `size` are fractions of its width, and `y` of its height. */
export interface Marker {
  x: number;
  y: number;
  size: number;
}

type SourceLine = Pick<Site, "file" | "line" | "context">;

export interface FindingView {
  finding: string;
  advice: string;
  /** In seconds. */
  divergesAt: number;
  /** Indexed by lane, and then by screenshot. */
  markers: (Marker | null)[][];
  /** It is absent if the object was not tracked. */
  chart?: Chart;
  /** The line to change comes first. */
  lines: SourceLine[];
  replacement?: string;
}

interface LaneView {
  label: string;
  colour: string;
  /** JPEGs in base 64. A run that ended early has fewer than there are `times`. */
  screenshots: readonly string[];
}

export interface ViewerData {
  /** When each screenshot was taken, in seconds. */
  times: readonly number[];
  lanes: LaneView[];
  findings: FindingView[];
}

/** A finding opens this long after it diverges, by when the gap is easy to see. */
const OPENING_DELAY_SECONDS = 0.6;
/** The circle is a little wider than its object, but must not cover the picture. Both are percentages of the width. */
const MARKER_MARGIN_PERCENT = 6;
const MAX_MARKER_PERCENT = 20;

interface Screen {
  readonly element: HTMLElement;
  show(index: number, marker: Marker | null | undefined): void;
}

function createScreen({ label, colour, screenshots }: LaneView): Screen {
  const image = h("img", { alt: `The game on ${label}` });
  const circle = h("i");
  const caption = h("figcaption", {}, label);
  const element = h("figure", {}, caption, h("div", {}, image, circle));
  element.style.setProperty("--lane", colour);
  return {
    element,
    show(index, marker) {
      const screenshot = screenshots[index] ?? screenshots.at(-1);
      if (screenshot) image.src = `data:image/jpeg;base64,${screenshot}`;
      caption.textContent = index < screenshots.length ? label : `${label} (this run has ended)`;
      circle.hidden = !marker;
      if (!marker) return;
      circle.style.left = `${100 * marker.x}%`;
      circle.style.top = `${100 * marker.y}%`;
      circle.style.width = `${Math.min(100 * marker.size, MAX_MARKER_PERCENT) + MARKER_MARGIN_PERCENT}%`;
    },
  };
}

function createListing({ file, line, context }: SourceLine, withContext: boolean): HTMLElement {
  const rows = context.lines
    .map((code, index) => ({ code, number: context.from + index }))
    .filter(({ number }) => withContext || number === line);
  const commonIndent = Math.min(...rows.map(({ code }) => code.search(/\S/)).filter((column) => column >= 0));
  const listing = rows.map(({ code, number }) =>
    h(number === line ? "mark" : "span", { "data-line": String(number) }, code.slice(commonIndent)),
  );
  return h("div", {}, h("strong", {}, `${file}:${line}`), h("pre", { tabindex: "0" }, ...listing));
}

function createFindingPicker(findings: FindingView[], onSelect: (finding: FindingView) => void): HTMLElement {
  const choices = findings.map((finding, index) => {
    const radio = h("input", { type: "radio", name: "finding" });
    const [place] = finding.lines;
    radio.checked = index === 0;
    radio.addEventListener("change", () => onSelect(finding));
    return h(
      "label",
      {},
      radio,
      h("span", {}, finding.finding, h("small", {}, place ? `${place.file}:${place.line}` : "")),
    );
  });
  return h("fieldset", {}, h("legend", {}, "Findings"), ...choices);
}

function mountViewer(container: HTMLElement, { times, lanes, findings }: ViewerData): void {
  const screens = lanes.map(createScreen);
  const slider = h("input", { type: "range", min: "0", max: String(times.length - 1), "aria-label": "Time" });
  const timeLabel = h("output");
  const source = h("div", { class: "source" });
  const plot = new Plot();
  let selected: FindingView | undefined;

  function showScreenshots(): void {
    const index = slider.valueAsNumber;
    timeLabel.textContent = `${times[index].toFixed(1)} s`;
    for (const [lane, screen] of screens.entries()) screen.show(index, selected?.markers[lane][index]);
  }

  function selectFinding(finding: FindingView): void {
    selected = finding;
    const openingIndex = times.findLastIndex((time) => time <= finding.divergesAt + OPENING_DELAY_SECONDS);
    slider.valueAsNumber = Math.max(openingIndex, 0);
    plot.element.hidden = !finding.chart;
    if (finding.chart) plot.show(finding.chart);
    // The heading follows the finding that is shown.
    document.querySelector(".finding")?.lastChild?.replaceWith(finding.finding);
    document.querySelector(".finding + p")?.replaceChildren(finding.advice);
    source.replaceChildren(...finding.lines.map((line, index) => createListing(line, index === 0)));
    if (finding.replacement)
      source.firstChild?.after(
        h(
          "div",
          {},
          h("strong", {}, "Replace it with"),
          h("pre", { tabindex: "0", class: "replacement" }, finding.replacement),
        ),
      );
    if (finding.lines.length === 0)
      source.append(h("p", { class: "secondary" }, "The audit could not trace this to a source line."));
    showScreenshots();
  }

  slider.addEventListener("input", showScreenshots);
  container.append(
    h("section", { class: "screens" }, ...screens.map(({ element }) => element)),
    h("div", { class: "scrubber" }, slider, timeLabel),
  );
  if (findings.length > 0) container.append(h("section", { class: "evidence" }, plot.element, source));
  if (findings.length > 1) container.append(createFindingPicker(findings, selectFinding));
  if (findings.length > 0) selectFinding(findings[0]);
  else showScreenshots();
}

const data: ViewerData = JSON.parse(document.getElementById("charts-data")?.textContent ?? "");
const container = document.getElementById("viewer");
// A page that hung or crashed has no screenshots.
if (container && data.times.length > 0) mountViewer(container, data);
