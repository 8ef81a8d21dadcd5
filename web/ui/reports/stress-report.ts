import script from "virtual:script/web/ui/reports/stress-viewer.ts";
import type { Chart } from "../../lab/report/index.ts";
import { buildLaneTable, describeRun, describeSpread, type StressReport } from "../../lab/stress/index.ts";
import { escapeHtml, renderReportPage } from "./report-page.ts";

function row(tag: string, cells: readonly string[]): string {
  return `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join("")}</tr>`;
}

export function renderStressReport(report: StressReport, charts: readonly Chart[]): string {
  const { verdict, finding, notes } = report;
  const [header, ...lanes] = buildLaneTable(report);
  const body = `<div class="scrolls"><table>${row("th", header)}${lanes.map((lane) => row("td", lane)).join("")}</table></div>
${notes.map((note) => `<p class="cause">${escapeHtml(note)}</p>`).join("\n")}`;
  const cause = `${report.cause} ${describeSpread(report)}`;
  return renderReportPage({
    title: describeRun(report),
    verdict,
    finding,
    cause,
    body,
    data: charts,
    script,
  });
}
