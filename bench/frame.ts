// npm run bench:frame [-- --against URL]: what a frame costs in the page, beside another build's if one is served.
import { parseArgs } from "node:util";
import { preview } from "vite";
import { launchBrowser } from "../cli/browser/launch.ts";
import { formatTable } from "../cli/io/terminal.ts";
import { type ExperimentInput, parseExperiment, writeLink } from "../web/lab/experiment/index.ts";
import { formatNumber } from "../web/util/text/index.ts";
import { interleave, targetRow } from "./timing.ts";

const ROUNDS = 5;
const SETTLE_MS = 6000;
const WATCH_MS = 3000;
const BODIES = 1_000_000;

interface Tally {
  frames: number;
  ms: number;
  bytes: number;
}

/** Runs in the page. Without `draws`, draw calls do nothing, which leaves out the rasterising alone. */
function instrument(draws: boolean): void {
  const tally: Tally = { frames: 0, ms: 0, bytes: 0 };
  const { prototype } = WebGL2RenderingContext;
  const [request, upload] = [requestAnimationFrame, prototype.bufferSubData];
  let last = 0;
  Object.assign(window, {
    tally,
    requestAnimationFrame: (callback: FrameRequestCallback) =>
      request((now) => {
        const began = performance.now();
        callback(now);
        tally.ms += performance.now() - began;
        if (now !== last) tally.frames++;
        last = now;
      }),
  });
  Object.assign(prototype, {
    bufferSubData(this: WebGL2RenderingContext, ...args: Parameters<typeof upload>): void {
      tally.bytes += args[2].byteLength;
      upload.apply(this, args);
    },
    ...(!draws && { drawArrays() {}, drawArraysInstanced() {}, drawElements() {}, clear() {} }),
  });
}

const { against } = parseArgs({ options: { against: { type: "string" } } }).values;
const server = await preview({ logLevel: "warn", preview: { port: 0 } });
const ours = server.resolvedUrls?.local[0] ?? "";
const browser = await launchBrowser();

/** Without an experiment, it watches the first screen, drawn in full. */
async function watch(url: string, experiment?: ExperimentInput): Promise<Tally> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(instrument, !experiment);
  await page.goto(experiment ? `${url}#${writeLink(parseExperiment(experiment))}` : url);
  await page.waitForTimeout(SETTLE_MS);
  const before = await page.evaluate<Tally>("tally");
  await page.waitForTimeout(WATCH_MS);
  const { frames, ms, bytes } = await page.evaluate<Tally>("tally");
  await page.close();
  return { frames: frames - before.frames, ms: ms - before.ms, bytes: bytes - before.bytes };
}

/** Ours, and its ratio to the other build's. */
async function compare(read: (url: string) => Promise<number>): Promise<{ value: number; ratio: number }> {
  const urls = against ? [against, ours] : [ours];
  const results = await interleave(
    ROUNDS,
    urls.map((url) => () => read(url)),
  );
  return results[urls.length - 1];
}

const million = (scene: "swarm" | "fountain", colour: "lane" | "speed" = "lane"): ExperimentInput => ({
  scene,
  bodies: BODIES,
  displays: ["screen"],
  view: { ghost: false, colour },
});

const rows: string[][] = [];
const fps = await compare(async (url) => (1000 * (await watch(url)).frames) / WATCH_MS);
rows.push(["the first screen", `${formatNumber(fps.value)} fps`, "", ""]);
if (against) rows.push(targetRow("the same, against the other build", fps.ratio, "≥", 4));
for (const scene of ["swarm", "fountain"] as const) {
  const cost = await compare((url) => watch(url, million(scene)).then(({ ms, frames }) => ms / frames));
  rows.push([`${scene}, 1,000,000: the page's time for a frame`, `${formatNumber(cost.value)} ms`, "", ""]);
  if (against) rows.push(targetRow("the same, against the other build", cost.ratio, "≤", 0.333));
}
for (const [colour, most] of [
  ["lane", 5],
  ["speed", 6],
] as const) {
  const { bytes, frames } = await watch(ours, million("fountain", colour));
  rows.push(
    targetRow(`uploaded for a body, coloured by ${colour}`, bytes / frames / BODIES, "≤", most, " bytes"),
  );
}
console.log(`Chromium ${browser.version()}\n\n${formatTable([["Work", "Measured", "Target", ""], ...rows])}`);
await browser.close();
await server.close();
