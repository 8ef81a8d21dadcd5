// The frame that the HTML reports of `stress` and `audit` share.
import uPlotStyles from "uplot/dist/uPlot.min.css?inline";
import type { Verdict } from "../../lab/comparison/index.ts";
import { type Dependency, describeVerdict, VERDICT_MEANINGS, VERDICT_SIGNS } from "../../lab/report/index.ts";
import theme from "../styles/player.css?inline";
import plotStyles from "../styles/plot.css?inline";
import reportStyles from "../styles/report.css?inline";

export function escapeHtml(value: string): string {
  return value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

interface ReportContents {
  title: string;
  verdict: Verdict;
  dependsOn?: Dependency | null;
  finding: string;
  cause: string;
  /** HTML, in which any text from a user is already escaped. */
  body: string;
  /** The script reads this as JSON from the element #charts-data. */
  data: unknown;
  script: string;
  styles?: string;
}

/** Renders a self-contained HTML file. */
export function renderReportPage({
  title,
  verdict,
  dependsOn,
  finding,
  cause,
  body,
  data,
  script,
  styles = "",
}: ReportContents): string {
  const label = describeVerdict(verdict, dependsOn);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${label}: ${escapeHtml(title)}</title>
<link rel="icon" href="data:,">
<style>${uPlotStyles}${theme}${plotStyles}${reportStyles}${styles}</style>
<main>
<h1>Timestep Lab: ${escapeHtml(title)}</h1>
<div>
<p class="finding"><span class="badge ${verdict}" title="${VERDICT_MEANINGS[verdict]}">${VERDICT_SIGNS[verdict]} ${label}</span>${escapeHtml(finding)}</p>
<p class="secondary">${escapeHtml(cause)}</p>
</div>
${body}
</main>
<script type="application/json" id="charts-data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}
