// What every HTML report is made of.
import uPlotStyles from "uplot/dist/uPlot.min.css?inline";
import type { Verdict } from "../../lab/comparison/index.ts";
import { VERDICT_SIGNS } from "../../lab/report/index.ts";
import theme from "../styles/player.css?inline";
import plotStyles from "../styles/plot.css?inline";
import reportStyles from "../styles/report.css?inline";

export function escapeHtml(value: string): string {
  return value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

interface ReportContents {
  title: string;
  verdict: Verdict;
  finding: string;
  cause: string;
  /** HTML. */
  body: string;
  /** For the script, which finds it as JSON in #charts-data. */
  data: unknown;
  script: string;
  styles?: string;
}

/** One HTML file that needs nothing else. */
export function renderReportPage({
  title,
  verdict,
  finding,
  cause,
  body,
  data,
  script,
  styles = "",
}: ReportContents): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdict}: ${escapeHtml(title)}</title>
<link rel="icon" href="data:,">
<style>${uPlotStyles}${theme}${plotStyles}${reportStyles}${styles}</style>
<main>
<h1>Timestep Lab: ${escapeHtml(title)}</h1>
<div>
<p class="finding"><span class="badge ${verdict}">${VERDICT_SIGNS[verdict]} ${verdict}</span>${escapeHtml(finding)}</p>
<p class="cause">${escapeHtml(cause)}</p>
</div>
${body}
</main>
<script type="application/json" id="charts-data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}
