// Renders the file that `audit --report` writes. Everything from the game goes in as JSON, and audit-viewer.ts
// builds the DOM from that, so the game's own text can never be read as HTML.
import script from "virtual:script/web/ui/reports/audit-viewer.ts";
import { rangeOf } from "../../diagnose/motion/measure.ts";
import { indexAt, type Series } from "../../diagnose/motion/series.ts";
import type { Picture, Run } from "../../diagnose/page/page-run.ts";
import { WINDOW } from "../../diagnose/page/recording.ts";
import type { Audit } from "../../diagnose/report/audit-result.ts";
import type { AuditFinding } from "../../diagnose/report/report.ts";
import type { Blamed } from "../../diagnose/source/blame.ts";
import { type Chart, LANE_COLOURS } from "../../lab/report/index.ts";
import { capitalise } from "../../util/text/index.ts";
import styles from "../styles/audit-report.css?inline";
import type { FindingView, Marker, ViewerData } from "./audit-viewer.ts";
import { escapeHtml, renderReportPage } from "./report-page.ts";

/** About one sample for each pixel of the chart's width. */
const CHART_SAMPLES = 400;
/** More digits would only make the file larger. */
const CHART_DIGITS = 5;

/** Chart titles, for the properties whose internal name would not explain itself. */
const PROPERTY_TITLES: Readonly<Record<string, string>> = {
  births: "Number spawned",
  picture: "Animation frame",
  presence: "Drawn (1) or not (0)",
  number: "The number shown",
};

interface Lane {
  readonly run: Run;
  readonly label: string;
  readonly colour: string;
}

/** A lane, with the values over time of one finding's object. `series` is absent if that run has no such object. */
interface TrackedLane extends Lane {
  readonly series: Series | undefined;
}

/** One lane for each run, from the slowest display to the fastest. */
function createLanes(runs: readonly Run[]): Lane[] {
  return runs
    .toSorted((a, b) => a.frames.length - b.frames.length)
    .map((run, index) => {
      const { display } = run.lane;
      const label = Number(display) ? `${display} Hz` : display;
      return { run, label, colour: LANE_COLOURS[index % LANE_COLOURS.length] };
    });
}

/** Where to circle the object in a screenshot that was taken at `time`, or null if it is not on screen then. */
function findMarker(screenshot: Picture, series: Series | undefined, time: number): Marker | null {
  if (!series?.track || !(time >= series.track.times[0])) return null;
  const { track, kind } = series;
  const placement = screenshot.placements[kind.surface];
  const sample = track.rows[indexAt(track.times, time)];
  const isDrawn = sample?.at(-1);
  if (!isDrawn || !placement?.length) return null;
  const [left, top, scaleX, scaleY] = placement;
  const [x, y, width, height] = sample;
  const size = kind.aspects[1].name === "size" ? Math.max(width * scaleX, height * scaleY) : 0;
  return {
    x: (left + scaleX * x) / WINDOW.width,
    y: (top + scaleY * y) / WINDOW.height,
    size: size / WINDOW.width,
  };
}

function getChartTitle({ aspect, late, values }: Series, component: number): string {
  const { name, from } = aspect;
  if (name === "position" && from === 0)
    return `${"xy"[component]} position${late ? ", relative to where it spawned" : ""} (px)`;
  if (name === "angle" && values[0].length > 1) return "One component of its rotation";
  return PROPERTY_TITLES[name] ?? capitalise(name);
}

/** Charts the component, such as x or y, that changes most in the 60 Hz run. */
function buildChart(lanes: readonly TrackedLane[], reference: Series): Chart {
  const ranges = reference.values[0].map((_, component) => rangeOf(reference.values, component));
  const component = ranges.indexOf(Math.max(...ranges));
  const x = Array.from({ length: CHART_SAMPLES + 1 }, (_, i) => (lanes[0].run.end * i) / CHART_SAMPLES);
  function sampleAt({ born, until, times, values }: Series, time: number): number | null {
    if (time < born || time > until) return null;
    return Number(values[indexAt(times, time - born)][component].toPrecision(CHART_DIGITS));
  }
  const curves = lanes.flatMap(({ label, colour, series }) =>
    series ? { label, colour, values: x.map((time) => sampleAt(series, time)) } : [],
  );
  return { title: getChartTitle(reference, component), xLabel: "time (s)", x, series: curves };
}

function buildFindingView(
  audit: Audit,
  lanes: readonly Lane[],
  finding: AuditFinding,
  blamed: Blamed,
): FindingView {
  const [{ series: reference, differences }] = blamed.fault;
  const [referenceRun] = audit.runs;
  const trackedLanes = lanes.map((lane) => ({
    ...lane,
    series: lane.run === referenceRun ? reference : differences.find(({ run }) => run === lane.run)?.series,
  }));
  return {
    finding: capitalise(finding.finding),
    advice: finding.advice,
    divergesAt: finding.at,
    markers: trackedLanes.map(({ run, series }) =>
      run.pictures.map((screenshot, index) => findMarker(screenshot, series, audit.times[index])),
    ),
    chart: buildChart(trackedLanes, reference),
    lines: blamed.lines.map(({ file, line, context }) => ({ file, line, context })),
  };
}

/** `target` is the URL or path that was audited. */
export function renderAuditReport(target: string, audit: Audit): string {
  const { verdict, finding, findings, notes } = audit.report;
  const lanes = createLanes(audit.runs);
  const data: ViewerData = {
    times: audit.times,
    lanes: lanes.map(({ run, label, colour }) => ({
      label,
      colour,
      screenshots: run.pictures.map(({ jpeg }) => jpeg),
    })),
    findings: audit.blamed.map((blamed, index) => buildFindingView(audit, lanes, findings[index], blamed)),
  };
  const notesHtml = notes.map((note) => `<p class="secondary">${escapeHtml(note)}</p>`).join("\n");
  return renderReportPage({
    title: `audit of ${target}`,
    verdict,
    finding: capitalise(finding),
    cause: findings[0]?.advice ?? "",
    body: `<div id="viewer"></div>\n${notesHtml}`,
    data,
    script,
    styles,
  });
}
