// What every HTML report is made of.
import uPlotStyles from "uplot/dist/uPlot.min.css?inline";
import type { Verdict } from "../web/lab/comparison/index.ts";
import { VERDICT_SIGNS } from "../web/lab/report/index.ts";
import theme from "../web/ui/styles/player.css?inline";
import plotStyles from "../web/ui/styles/plot.css?inline";
import reportStyles from "../web/ui/styles/report.css?inline";

export function text(value: string): string {
  return value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

interface Parts {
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
export function reportPage({
  title,
  verdict,
  finding,
  cause,
  body,
  data,
  script,
  styles = "",
}: Parts): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdict}: ${text(title)}</title>
<link rel="icon" href="data:,">
<style>${uPlotStyles}${theme}${plotStyles}${reportStyles}${styles}</style>
<main>
<h1>Timestep Lab: ${text(title)}</h1>
<div>
<p class="finding"><span class="badge ${verdict}">${VERDICT_SIGNS[verdict]} ${verdict}</span>${text(finding)}</p>
<p class="cause">${text(cause)}</p>
</div>
${body}
</main>
<script type="application/json" id="charts-data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}
