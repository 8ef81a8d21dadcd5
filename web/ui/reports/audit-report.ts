// Renders the file that `audit --report` writes. Everything from the game goes in as JSON, and audit-viewer.ts
// builds the DOM from that, so the game's own text can never be read as HTML.
import script from "virtual:script/web/ui/reports/audit-viewer.ts";
import type { PageDiagnosis, Stretch } from "../../diagnose/page/diagnose.ts";
import { findMainAxis, type Series } from "../../diagnose/page/drawing/series.ts";
import { WINDOW } from "../../diagnose/page/recording.ts";
import type { Screenshot, Trace } from "../../diagnose/page/trace.ts";
import type { AuditFinding, AuditReport } from "../../diagnose/report/audit-report.ts";
import { listFaultSites, listReportedFaults, type StretchFault } from "../../diagnose/report/findings.ts";
import { capitaliseSentence, describeAuditCoverage } from "../../diagnose/report/text.ts";
import { type Chart, LANE_COLOURS } from "../../lab/report/index.ts";
import { findIndexAt } from "../../util/statistics.ts";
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
  spawns: "Number spawned",
  "sprite frame": "Animation frame",
  visibility: "Drawn (1) or not (0)",
  number: "The number shown",
};

interface Lane {
  readonly trace: Trace;
  readonly label: string;
  readonly colour: string;
  /** They are at the same times in every lane. */
  readonly screenshots: readonly Screenshot[];
}

/** A lane, with the values over time of one finding's object. `series` is absent if that run has no such object. */
interface TrackedLane extends Lane {
  readonly series: Series | undefined;
}

/** One lane for each run, from the slowest display to the fastest, with its screenshots from before `until`. */
function createLanes(traces: readonly Trace[], until: number): Lane[] {
  // A 60 Hz run that played by itself has more screenshots than the others, and may have gone on for longer.
  const times = new Set(traces.slice(1).flatMap(({ screenshots }) => screenshots.map(({ time }) => time)));
  return traces
    .toSorted((a, b) => a.frames.length / a.end - b.frames.length / b.end)
    .map((trace, index) => {
      const { display } = trace.display;
      const label = Number(display) ? `${display} Hz` : display;
      const screenshots = trace.screenshots.filter(({ time }) => times.has(time) && time < until);
      return { trace, label, colour: LANE_COLOURS[index % LANE_COLOURS.length], screenshots };
    });
}

/** Where to circle the object in a screenshot, or null if it is not on screen then. */
function findMarker({ time, placements }: Screenshot, series: Series | undefined): Marker | null {
  if (!series?.track || !(time >= series.track.times[0])) return null;
  const { track, type } = series;
  const placement = placements[type.surface];
  const sample = track.rows[findIndexAt(track.times, time)];
  const isDrawn = sample?.at(-1);
  if (!isDrawn || !placement?.length) return null;
  const [left, top, scaleX, scaleY] = placement;
  const [x, y, width, height] = sample;
  const size = type.properties[1].name === "size" ? Math.max(width * scaleX, height * scaleY) : 0;
  return {
    x: (left + scaleX * x) / WINDOW.width,
    y: (top + scaleY * y) / WINDOW.height,
    size: size / WINDOW.width,
  };
}

function getChartTitle({ property, isSpawned, values }: Series, component: number): string {
  const { name, from } = property;
  if (name === "position" && from === 0)
    return `${"xy"[component]} position${isSpawned ? ", relative to where it spawned" : ""} (px)`;
  if (name === "angle" && values[0].length > 1) return "One component of its rotation";
  return PROPERTY_TITLES[name] ?? capitalise(name);
}

/** Charts the component, such as x or y, that changes most in the 60 Hz run. */
function buildChart(
  lanes: readonly TrackedLane[],
  reference: Series,
  { from: start, seconds }: Stretch,
): Chart {
  const component = findMainAxis(reference);
  const x = Array.from({ length: CHART_SAMPLES + 1 }, (_, i) => (seconds * i) / CHART_SAMPLES);
  function sampleAt({ from, until, times, values }: Series, time: number): number | null {
    if (time < from || time > until) return null;
    return Number(values[findIndexAt(times, time - from)][component].toPrecision(CHART_DIGITS));
  }
  const curves = lanes.flatMap(({ label, colour, series }) =>
    series ? { label, colour, values: x.map((time) => sampleAt(series, time)) } : [],
  );
  return {
    title: getChartTitle(reference, component),
    xLabel: "time (s)",
    x: x.map((time) => start + time),
    series: curves,
  };
}

/** `lanesByStretch` has every stretch's lanes. An object is circled only in the stretch where it was found. */
function buildFindingView(
  lanesByStretch: ReadonlyMap<Stretch, readonly Lane[]>,
  finding: AuditFinding,
  { fault, stretch }: StretchFault,
): FindingView {
  const { traces } = stretch;
  const lanes = lanesByStretch.get(stretch) ?? [];
  const { reference, differences = [] } = fault.motion ?? {};
  const trackedLanes = lanes.map((lane) => ({
    ...lane,
    series:
      lane.trace === traces[0]
        ? reference
        : differences.find(({ trace }) => trace.display.display === lane.trace.display.display)?.series,
  }));
  return {
    finding: capitaliseSentence(finding.finding),
    advice: finding.advice,
    divergesAt: finding.at,
    markers: trackedLanes.map(({ series }, index) =>
      [...lanesByStretch].flatMap(([each, all]) =>
        all[index].screenshots.map((screenshot) =>
          each === stretch ? findMarker(screenshot, series) : null,
        ),
      ),
    ),
    chart: reference && buildChart(trackedLanes, reference, stretch),
    lines: listFaultSites(fault, traces).map(({ file, line, context }) => ({ file, line, context })),
    replacement: finding.replacement,
  };
}

function buildViewerData(diagnosis: PageDiagnosis, findings: readonly AuditFinding[]): ViewerData {
  const { stretches } = diagnosis;
  // The last stretch may overlap the one before, whose pictures then stop where it starts.
  const lanesByStretch = new Map(
    stretches.map((stretch, i) => [
      stretch,
      createLanes(stretch.traces, (stretches[i + 1]?.from ?? Infinity) - stretch.from),
    ]),
  );
  const all = [...lanesByStretch.values()];
  return {
    times: all.flatMap((lanes, i) => {
      const [longest] = lanes.map(({ screenshots }) => screenshots).sort((a, b) => b.length - a.length);
      return longest.map(({ time }) => stretches[i].from + time);
    }),
    lanes: all[0].map(({ label, colour }, index) => ({
      label,
      colour,
      screenshots: all.flatMap((lanes) => lanes[index].screenshots.map(({ jpeg }) => jpeg)),
    })),
    findings: listReportedFaults(diagnosis).map((fault, index) =>
      buildFindingView(lanesByStretch, findings[index], fault),
    ),
  };
}

/** `target` is the URL or path that was audited. There is no `diagnosis` if the page could not be played. */
export function renderAuditReport(
  target: string,
  report: AuditReport,
  diagnosis: PageDiagnosis | undefined,
): string {
  const { verdict, finding, findings, notes, coverage } = report;
  const paragraphs = [...notes, `Covered: ${describeAuditCoverage(coverage)}`].map(
    (note) => `<p class="secondary">${escapeHtml(note)}</p>`,
  );
  const inputs = `<details><summary>The inputs, as flags</summary><p class="secondary">${escapeHtml(coverage.inputs.join(" "))}</p></details>`;
  return renderReportPage({
    title: `audit of ${target}`,
    verdict,
    finding: capitaliseSentence(finding),
    cause: findings[0]?.advice ?? "",
    body: ['<div id="viewer"></div>', ...paragraphs, coverage.inputs.length > 0 ? inputs : ""].join("\n"),
    data: diagnosis ? buildViewerData(diagnosis, findings) : { times: [], lanes: [], findings: [] },
    script,
    styles,
  });
}
