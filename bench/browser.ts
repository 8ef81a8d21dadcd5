// Measures the speed targets in Chromium, and the playground's download size, memory growth and overhead.
// Usage: npm run bench:browser
import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import harnessScript from "virtual:script/bench/in-page.ts";
import type { Page } from "playwright-core";
import { launchBrowser } from "../cli/browser/launch.ts";
import { formatTable } from "../cli/io/terminal.ts";
import { SITE_FOLDER, serveSite } from "../scripts/serve-site.ts";
import { type BenchmarkReport, buildResultTable } from "../web/benchmark/index.ts";
import { type ExperimentInput, loadExperiment, writeLink } from "../web/lab/experiment/index.ts";
import { sum } from "../web/util/statistics.ts";
import { createSource, measureEditLatencyMs, SOURCE_LINES } from "./edit-latency.ts";
import { type Figure, formatFigures } from "./figures.ts";
import { measureHeap } from "./heap.ts";
import { listSpeedFigures, TARGET_CASES, TARGET_HARNESS_OPTIONS } from "./speed-targets.ts";

/** With software WebGL, a large world can take minutes to reach the game time that is waited for. */
const PAGE_TIMEOUT_MS = 600_000;
/** Polling more often would take time from the page that is being measured. */
const POLL_INTERVAL_MS = 500;
/** By this game time the store of keyframes for rewinding is full, so any further growth is not from them. */
const HEAP_START_SECONDS = 1800;
const HEAP_END_SECONDS = 2400;
/** By this game time the fountain has spawned all its bodies, and the JIT has compiled the hot code. */
const PROFILE_START_SECONDS = 10;
const PROFILE_END_SECONDS = 30;

const server = await serveSite();
const browser = await launchBrowser();

async function openExperiment(experiment: ExperimentInput): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 900, height: 500 } });
  page.setDefaultTimeout(PAGE_TIMEOUT_MS);
  await page.goto(`${server.url}#${writeLink(await loadExperiment(experiment))}`);
  await page.waitForSelector(".lane-tag");
  return page;
}

async function waitForGameTime(page: Page, seconds: number): Promise<void> {
  await page.waitForFunction(
    (target) => Number.parseFloat(document.querySelector(".time")?.textContent ?? "") >= target,
    seconds,
    { polling: POLL_INTERVAL_MS },
  );
}

async function runSpeedCases(): Promise<BenchmarkReport> {
  // The playground is paused, so that it takes no time from the code that is being timed.
  const page = await openExperiment({ bodies: 1, view: { at: 0 } });
  // The build puts a hash in the worker's file name.
  const workerFile = readdirSync(`${SITE_FOLDER}/assets`).find((name) => name.startsWith("contender-worker"));
  const args = [`${server.url}assets/${workerFile}`, TARGET_CASES, TARGET_HARNESS_OPTIONS];
  // A `virtual:script` bundle puts its exports in the global `script`.
  await page.addScriptTag({ content: harnessScript });
  const report = await page.evaluate<BenchmarkReport>(`script.runInPage(...${JSON.stringify(args)})`);
  await page.close();
  return report;
}

async function measureEditLatency(): Promise<Figure> {
  const page = await openExperiment({ source: createSource(0), displays: ["screen"] });
  const value = await measureEditLatencyMs(page);
  await page.close();
  const label = `custom (100,000 bodies, ${SOURCE_LINES} lines): time from an edit to the new picture`;
  return { label, value, unit: "ms", max: 200 };
}

async function measureFirstLoad(): Promise<Figure> {
  const page = await browser.newPage();
  const downloads: Promise<Buffer>[] = [];
  page.on("response", (response) => downloads.push(response.body()));
  await page.goto(server.url.href);
  await waitForGameTime(page, 0.5);
  const bytes = sum((await Promise.all(downloads)).map((contents) => gzipSync(contents).length));
  await page.close();
  return { label: "first load: download size, gzipped", value: bytes / 1000, unit: "KB", max: 160 };
}

async function measureHeapGrowth(): Promise<Figure[]> {
  const page = await openExperiment({
    scene: "fountain",
    bodies: 1000,
    displays: ["screen", "144"],
    timeScale: 40,
    // A heap snapshot stalls the page. With dt clamped, the "screen" lane would fall behind at each stall.
    maxDelta: null,
  });
  const devTools = await page.context().newCDPSession(page);
  await waitForGameTime(page, HEAP_START_SECONDS);
  const before = await measureHeap(devTools);
  await waitForGameTime(page, HEAP_END_SECONDS);
  const after = await measureHeap(devTools);
  await page.close();
  const label = `heap growth in ${(HEAP_END_SECONDS - HEAP_START_SECONDS) / 60} minutes of game time`;
  return [
    { label: `${label}: data`, value: after.dataKb - before.dataKb, unit: "KB" },
    { label: `${label}: compiled code`, value: after.codeKb - before.codeKb, unit: "KB" },
  ];
}

/** It uses a sampling profiler, since timing a frame's thousands of kernel calls would itself be overhead. */
async function measureScriptOverhead(): Promise<Figure> {
  const page = await openExperiment({ scene: "fountain", bodies: 1_000_000, displays: ["screen"] });
  const webGlFunctions = await page.evaluate(() => Object.keys(WebGL2RenderingContext.prototype));
  const ignoredFunctions = new Set(["(idle)", "(program)", ...webGlFunctions]);
  const devTools = await page.context().newCDPSession(page);
  await waitForGameTime(page, PROFILE_START_SECONDS);
  await devTools.send("Profiler.enable");
  await devTools.send("Profiler.start");
  await waitForGameTime(page, PROFILE_END_SECONDS);
  const { profile } = await devTools.send("Profiler.stop");
  await page.close();
  let kernelSamples = 0;
  let scriptSamples = 0;
  for (const { callFrame, hitCount = 0 } of profile.nodes) {
    if (callFrame.url.startsWith("wasm:")) kernelSamples += hitCount;
    else if (!ignoredFunctions.has(callFrame.functionName)) scriptSamples += hitCount;
  }
  return {
    label: "fountain (1,000,000 bodies): time in JavaScript, as a percentage of time in kernels",
    value: (100 * scriptSamples) / kernelSamples,
    unit: "%",
    max: 15,
  };
}

const { results } = await runSpeedCases();
console.log(`Chromium ${browser.version()}\n\n${formatTable(buildResultTable(results))}\n`);
console.log(
  formatFigures([
    ...listSpeedFigures(results),
    await measureEditLatency(),
    ...(await measureHeapGrowth()),
    await measureFirstLoad(),
    await measureScriptOverhead(),
  ]),
);
await browser.close();
server.close();
