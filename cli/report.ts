import script from "virtual:script/web/ui/charts/report-page.ts";
import uPlotStyles from "uplot/dist/uPlot.min.css?inline";
import { type Chart, VERDICT_SIGNS } from "../web/lab/report/index.ts";
import { describeRun, describeSpread, laneTable, type StressReport } from "../web/lab/stress/index.ts";
import theme from "../web/ui/styles/player.css?inline";
import plotStyles from "../web/ui/styles/plot.css?inline";
import reportStyles from "../web/ui/styles/report.css?inline";

function text(value: string): string {
  return value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function row(tag: string, cells: readonly string[]): string {
  return `<tr>${cells.map((cell) => `<${tag}>${text(cell)}</${tag}>`).join("")}</tr>`;
}

/** One HTML file that needs nothing else. */
export function reportHtml(report: StressReport, charts: readonly Chart[]): string {
  const { verdict, finding, cause, notes } = report;
  const [header, ...lanes] = laneTable(report);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdict}: ${text(describeRun(report))}</title>
<link rel="icon" href="data:,">
<style>${uPlotStyles}${theme}${plotStyles}${reportStyles}</style>
<main>
<h1>Timestep Lab: ${text(describeRun(report))}</h1>
<div>
<p class="finding"><span class="badge ${verdict}">${VERDICT_SIGNS[verdict]} ${verdict}</span>${text(finding)}</p>
<p class="cause">${text(cause)} ${text(describeSpread(report))}</p>
</div>
<div class="scrolls"><table>${row("th", header)}${lanes.map((lane) => row("td", lane)).join("")}</table></div>
${notes.map((note) => `<p class="cause">${text(note)}</p>`).join("\n")}
</main>
<script type="application/json" id="charts-data">${JSON.stringify(charts).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}
