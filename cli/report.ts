import script from "virtual:script/web/ui/charts/report-page.ts";
import type { Chart } from "../web/lab/report/index.ts";
import { describeRun, describeSpread, laneTable, type StressReport } from "../web/lab/stress/index.ts";
import { reportPage, text } from "./report-shell.ts";

function row(tag: string, cells: readonly string[]): string {
  return `<tr>${cells.map((cell) => `<${tag}>${text(cell)}</${tag}>`).join("")}</tr>`;
}

export function reportHtml(report: StressReport, charts: readonly Chart[]): string {
  const { verdict, finding, notes } = report;
  const [header, ...lanes] = laneTable(report);
  const body = `<div class="scrolls"><table>${row("th", header)}${lanes.map((lane) => row("td", lane)).join("")}</table></div>
${notes.map((note) => `<p class="cause">${text(note)}</p>`).join("\n")}`;
  const cause = `${report.cause} ${describeSpread(report)}`;
  return reportPage({ title: describeRun(report), verdict, finding, cause, body, data: charts, script });
}
