// The report with pictures. Its script builds the page from this data, so that the game's text stays text.
import script from "virtual:script/web/ui/reports/audit-viewer.ts";
import { rangeOf } from "../../diagnose/motion/measure.ts";
import { indexAt, type Series } from "../../diagnose/motion/series.ts";
import type { Picture, Run } from "../../diagnose/page/page-run.ts";
import { WINDOW } from "../../diagnose/page/recording.ts";
import type { Audit } from "../../diagnose/report/audit-result.ts";
import { type Chart, LANE_COLOURS } from "../../lab/report/index.ts";
import { capitalise } from "../../util/text/index.ts";
import styles from "../styles/audit-report.css?inline";
import type { Exhibit, ViewerData } from "./audit-viewer.ts";
import { escapeHtml, renderReportPage } from "./report-page.ts";

const POINTS = 400;

const labelOf = ({ lane }: Run): string => (Number(lane.display) ? `${lane.display} Hz` : lane.display);

/** Where the thing is at a time, as shares of the window. */
function markOf({ placements }: Picture, series: Series | undefined, time: number): number[] | null {
  const { track, kind } = series ?? {};
  const [left, top, across, down] = placements[kind?.surface ?? -1] ?? [];
  const row = track && time >= track.times[0] ? track.rows[indexAt(track.times, time)] : undefined;
  if (!row?.at(-1) || left === undefined) return null;
  const size = kind?.aspects[1].name === "size" ? Math.max(row[2] * across, row[3] * down) : 0;
  return [
    (left + across * row[0]) / WINDOW.width,
    (top + down * row[1]) / WINDOW.height,
    size / WINDOW.width,
  ];
}

function chartOf(lanes: readonly [Run, Series | undefined, string][], base: Series): Chart {
  const ranges = base.values[0].map((_, axis) => rangeOf(base.values, axis));
  const axis = ranges.indexOf(Math.max(...ranges));
  const { name, from } = base.aspect;
  const x = Array.from({ length: POINTS + 1 }, (_, i) => (lanes[0][0].end * i) / POINTS);
  const title =
    name === "position" && from === 0
      ? `${"xy"[axis]}${base.late ? " from where it appeared" : ""} (px)`
      : name === "births"
        ? "How many have appeared"
        : capitalise(name === "angle" && ranges.length > 1 ? "one number of its rotation" : name);
  const valueAt = ({ born, until, times, values }: Series, time: number): number | null =>
    time < born || time > until ? null : Number(values[indexAt(times, time - born)][axis].toPrecision(5));
  const series = lanes.flatMap(([run, own, colour]) =>
    own ? { label: labelOf(run), colour, values: x.map((time) => valueAt(own, time)) } : [],
  );
  return { title, xLabel: "time (s)", x, series };
}

export function renderAuditReport(target: string, { report, runs, blamed, times }: Audit): string {
  const { verdict, finding, findings, notes } = report;
  const ordered = runs.toSorted((a, b) => a.frames.length - b.frames.length);
  const colourOf = (i: number): string => LANE_COLOURS[i % LANE_COLOURS.length];
  const exhibits = blamed.map(({ fault: [{ series, differences }], lines }, i): Exhibit => {
    const lanes = ordered.map((run, k): [Run, Series | undefined, string] => [
      run,
      run === runs[0] ? series : differences.find((each) => each.run === run)?.series,
      colourOf(k),
    ]);
    return {
      finding: capitalise(findings[i].finding),
      advice: findings[i].advice,
      at: findings[i].at,
      marks: lanes.map(([run, own]) => run.pictures.map((picture, k) => markOf(picture, own, times[k]))),
      chart: chartOf(lanes, series),
      lines: lines.map(({ file, line, context }) => ({ file, line, context })),
    };
  });
  const data: ViewerData = {
    times,
    lanes: ordered.map((run, i) => ({
      label: labelOf(run),
      colour: colourOf(i),
      pictures: run.pictures.map(({ jpeg }) => jpeg),
    })),
    exhibits,
  };
  const body = `<div id="viewer"></div>\n${notes.map((note) => `<p class="cause">${escapeHtml(note)}</p>`).join("\n")}`;
  const cause = findings[0]?.advice ?? "";
  return renderReportPage({
    title: `audit of ${target}`,
    verdict,
    finding: capitalise(finding),
    cause,
    body,
    data,
    script,
    styles,
  });
}
