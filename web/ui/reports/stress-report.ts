import script from "virtual:script/web/ui/reports/stress-viewer.ts";
import type { Chart } from "../../lab/report/index.ts";
import {
  buildLaneTable,
  describeRun,
  describeSpread,
  LANE_TABLE_LEGEND,
  type StressReport,
} from "../../lab/stress/index.ts";
import { escapeHtml, renderReportPage } from "./report-page.ts";

function renderRow(tag: string, cells: readonly string[]): string {
  return `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join("")}</tr>`;
}

export function renderStressReport(report: StressReport, charts: readonly Chart[]): string {
  const { verdict, dependsOn, finding, notes } = report;
  const [header, ...lanes] = buildLaneTable(report);
  const body = `<div class="scrolls"><table>${renderRow("th", header)}${lanes.map((lane) => renderRow("td", lane)).join("")}</table></div>
${[...notes, LANE_TABLE_LEGEND.join(" ")].map((note) => `<p class="secondary">${escapeHtml(note)}</p>`).join("\n")}`;
  const cause = `${report.cause} ${describeSpread(report)}`;
  return renderReportPage({
    title: describeRun(report),
    verdict,
    dependsOn,
    finding,
    cause,
    body,
    data: charts,
    script,
  });
}
