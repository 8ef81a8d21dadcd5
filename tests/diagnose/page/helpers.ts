import { describe, expect } from "vitest";
import { audit } from "../../../cli/audit.ts";
import { findBrowser } from "../../../cli/browser/launch.ts";
import { scratch } from "../../cli/helpers.ts";

export const withBrowser = describe.skipIf(!findBrowser() && !process.env.CI);

/** Marks the line that a test expects to be blamed. */
export const MARK = "// the fault";
export const markedIn = (text) => text.split("\n").findIndex((line) => line.includes(MARK)) + 1;

/** A page with one canvas. `update` has dt in seconds, and `draw` has `dot(x, y)` and `pen`. */
export function canvasGame({ setup = "", update = "", draw = "dot(x, y);", html = "" }) {
  return `<!doctype html>
<canvas id="game" width="1200" height="600"></canvas>${html}
<script>
const pen = document.querySelector("#game").getContext("2d");
const dot = (x, y) => { pen.beginPath(); pen.arc(x, y, 8, 0, 7); pen.fill(); };
let x = 20, y = 300, last;
${setup}
function frame(now) {
  const dt = (now - (last ?? now)) / 1000;
  last = now;
  ${update}
  pen.clearRect(0, 0, 1200, 600);
  ${draw}
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
</script>`;
}

export function pages() {
  const { folder, file } = scratch();
  const run = (html, options) => audit(file("index.html", html), { seconds: 2, offline: true, ...options });
  return { folder, file, run };
}

/** One finding, with these speeds to within 3%, this cause, and the marked line first. */
export function expectFault(
  report,
  source,
  { cause = "dt-missing", ratios = { 30: 0.5, 144: 2.4 }, file = "index.html" } = {},
) {
  const { verdict, findings, message } = report;
  expect(verdict, message).toBe("dependent");
  expect(findings, message).toHaveLength(1);
  expect(findings[0].cause, message).toBe(cause);
  expect(findings[0].lines[0], message).toMatchObject({ file, line: markedIn(source), library: false });
  for (const [display, ratio] of Object.entries(ratios))
    expect(Math.abs(findings[0].ratios[display] / ratio - 1), message).toBeLessThan(0.03);
}
