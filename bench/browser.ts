// npm run bench:browser: the same speed targets in Chromium, and what the running page costs.
import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import harness from "virtual:script/bench/in-page.ts";
import type { Page } from "playwright-core";
import { preview } from "vite";
import { launchBrowser } from "../cli/browser/launch.ts";
import { formatTable } from "../cli/io/terminal.ts";
import { type BenchReport, resultTable } from "../web/benchmark/index.ts";
import { type ExperimentInput, loadExperiment, writeLink } from "../web/lab/experiment/index.ts";
import { editMs, fiftyLines } from "./edit.ts";
import { type HeapKb, heapKb } from "./heap.ts";
import { CARE, CASES, speedRows } from "./speed-targets.ts";
import { targetRow } from "./timing.ts";

const server = await preview({ logLevel: "warn", preview: { port: 0 } });
const url = server.resolvedUrls?.local[0] ?? "";
const browser = await launchBrowser();
const worker = `${url}assets/${readdirSync("dist/site/assets").find((name) => name.startsWith("contender"))}`;

async function open(experiment: ExperimentInput): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 900, height: 500 } });
  page.setDefaultTimeout(600_000);
  await page.goto(`${url}#${writeLink(await loadExperiment(experiment))}`);
  await page.waitForSelector(".lane-tag");
  return page;
}

function until(page: Page, seconds: number): Promise<unknown> {
  return page.waitForFunction(
    (time) => Number.parseFloat(document.querySelector(".time")?.textContent ?? "") >= time,
    seconds,
    { polling: 500 },
  );
}

async function firstLoadKb(): Promise<number> {
  const page = await browser.newPage();
  const bodies: Promise<Buffer>[] = [];
  page.on("response", (response) => bodies.push(response.body()));
  await page.goto(url);
  await until(page, 0.5);
  const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  await page.close();
  return bytes / 1000;
}

/**
 * What the heap gains in ten minutes of game time, once the keyframes have filled. The clamp is off
 * because a snapshot stalls the page, and the lane on the screen would fall behind by each stall.
 */
async function heapGrowthKb(): Promise<HeapKb> {
  const displays = ["screen", "144"];
  const page = await open({ scene: "fountain", bodies: 1000, timeScale: 40, maxDelta: null, displays });
  const devTools = await page.context().newCDPSession(page);
  await until(page, 1800);
  const before = await heapKb(devTools);
  await until(page, 2400);
  const after = await heapKb(devTools);
  await page.close();
  return { data: after.data - before.data, code: after.code - before.code };
}

/** From a sampling profile, since timing each of a frame's thousands of kernel calls would cost more than the script. */
async function scriptShare(): Promise<number> {
  const page = await open({ scene: "fountain", bodies: 1_000_000, displays: ["screen"] });
  const glCalls = await page.evaluate(() => Object.keys(WebGL2RenderingContext.prototype));
  const devTools = await page.context().newCDPSession(page);
  await until(page, 10);
  await devTools.send("Profiler.enable");
  await devTools.send("Profiler.start");
  await until(page, 30);
  const { profile } = await devTools.send("Profiler.stop");
  await page.close();
  let [kernels, script] = [0, 0];
  for (const { callFrame, hitCount = 0 } of profile.nodes) {
    if (callFrame.url.startsWith("wasm:")) kernels += hitCount;
    else if (!["(idle)", "(program)", ...glCalls].includes(callFrame.functionName)) script += hitCount;
  }
  return (100 * script) / kernels;
}

const still = await open({ bodies: 1, view: { at: 0 } });
await still.addScriptTag({ content: harness });
const { results } = await still.evaluate<BenchReport>(
  `script.bench(...${JSON.stringify([worker, CASES, CARE])})`,
);
await still.close();
console.log(`Chromium ${browser.version()}\n\n${formatTable(resultTable(results))}\n`);
const editing = await open({ source: fiftyLines(0), displays: ["screen"] });
const edit = await editMs(editing);
await editing.close();
const growth = await heapGrowthKb();
const rows = [
  ...speedRows(results),
  targetRow("from an edit of 50 lines to the new picture, 100,000", edit, "≤", 200, " ms"),
  targetRow("first load, gzipped", await firstLoadKb(), "≤", 150, " KB"),
  targetRow(
    "fountain, 1,000,000: script outside kernels and GL, against step time",
    await scriptShare(),
    "≤",
    20,
    "%",
  ),
  ["growth in ten minutes of game time: the page's data", `${growth.data.toFixed(1)} KB`, "", ""],
  ["the same: the engine's compiled code", `${growth.code.toFixed(1)} KB`, "", ""],
];
console.log(formatTable([["Work", "Measured", "Target", ""], ...rows]));
await browser.close();
await server.close();
