// Measures what a frame costs in the built playground. With --against, it also compares the cost with that of
// another build, which must already be served at that URL.
// Usage: npm run bench:frame [-- --against URL]
import { parseArgs } from "node:util";
import { launchBrowser } from "../cli/browser/launch.ts";
import { hideSoftwareWebGl } from "../scripts/hide-software-webgl.ts";
import { serveSite } from "../scripts/serve-site.ts";
import { type ExperimentInput, parseExperiment, writeLink } from "../web/lab/experiment/index.ts";
import { formatInteger } from "../web/util/text/index.ts";
import { type Figure, formatFigures } from "./figures.ts";
import { interleave } from "./timing.ts";

const ROUNDS = 5;
/** Long enough for the JIT to warm up, and for the page to adapt its drawing quality to the machine. */
const WARM_UP_MS = 6000;
const MEASURE_MS = 3000;
const BODIES = 1_000_000;

interface FrameCounters {
  frames: number;
  /** The total time spent in `requestAnimationFrame` callbacks. */
  callbackMs: number;
  uploadedBytes: number;
}

/** Runs in the page, and keeps the global `frameCounters` up to date. */
function installCounters(skipDrawCalls: boolean): void {
  const frameCounters: FrameCounters = { frames: 0, callbackMs: 0, uploadedBytes: 0 };
  const { prototype } = WebGL2RenderingContext;
  const realRequestFrame = requestAnimationFrame;
  const realBufferSubData = prototype.bufferSubData;
  let lastTimestamp = 0;
  Object.assign(window, {
    frameCounters,
    requestAnimationFrame: (callback: FrameRequestCallback) =>
      realRequestFrame((timestamp) => {
        const startMs = performance.now();
        callback(timestamp);
        frameCounters.callbackMs += performance.now() - startMs;
        // All the callbacks of one frame get the same timestamp.
        if (timestamp !== lastTimestamp) frameCounters.frames++;
        lastTimestamp = timestamp;
      }),
  });
  Object.assign(prototype, {
    bufferSubData(this: WebGL2RenderingContext, ...args: Parameters<typeof realBufferSubData>): void {
      const [, , data] = args;
      frameCounters.uploadedBytes += data.byteLength;
      realBufferSubData.apply(this, args);
    },
    ...(skipDrawCalls && { drawArrays() {}, drawArraysInstanced() {}, drawElements() {}, clear() {} }),
  });
}

const { against: otherBuildUrl } = parseArgs({ options: { against: { type: "string" } } }).values;
const server = await serveSite();
const browser = await launchBrowser();

/**
 * With no experiment, it measures the first screen as a visitor sees it. With one, it skips the draw calls,
 * because software WebGL would otherwise spend nearly the whole frame rasterising.
 */
async function countFrames(url: string, experiment?: ExperimentInput): Promise<FrameCounters> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(installCounters, experiment !== undefined);
  if (experiment) await page.addInitScript(hideSoftwareWebGl);
  await page.goto(experiment ? `${url}#${writeLink(parseExperiment(experiment))}` : url);
  await page.waitForTimeout(WARM_UP_MS);
  const before = await page.evaluate<FrameCounters>("frameCounters");
  await page.waitForTimeout(MEASURE_MS);
  const after = await page.evaluate<FrameCounters>("frameCounters");
  await page.close();
  return {
    frames: after.frames - before.frames,
    callbackMs: after.callbackMs - before.callbackMs,
    uploadedBytes: after.uploadedBytes - before.uploadedBytes,
  };
}

/** Returns this build's figure. If there is another build, a second figure gives the ratio of the two. */
async function compareBuilds(
  figure: Pick<Figure, "label" | "unit">,
  ratioTarget: Pick<Figure, "min" | "max">,
  measure: (url: string) => Promise<number>,
): Promise<Figure[]> {
  const measureThisBuild = (): Promise<number> => measure(server.url.href);
  if (!otherBuildUrl) {
    const [{ value }] = await interleave(ROUNDS, [measureThisBuild]);
    return [{ ...figure, value }];
  }
  const [, { value, ratio }] = await interleave(ROUNDS, [() => measure(otherBuildUrl), measureThisBuild]);
  return [
    { ...figure, value },
    { label: `${figure.label}, relative to the other build`, value: ratio, unit: "×", ...ratioTarget },
  ];
}

function createExperiment(scene: "swarm" | "fountain", colour: "lane" | "speed"): ExperimentInput {
  return { scene, bodies: BODIES, displays: ["screen"], view: { ghost: false, colour } };
}

function measureFirstScreen(): Promise<Figure[]> {
  return compareBuilds({ label: "first screen: frame rate", unit: "fps" }, { min: 4 }, async (url) => {
    const { frames } = await countFrames(url);
    return (1000 * frames) / MEASURE_MS;
  });
}

function measureFrameTime(scene: "swarm" | "fountain"): Promise<Figure[]> {
  const label = `${scene} (${formatInteger(BODIES)} bodies): main thread time per frame`;
  return compareBuilds({ label, unit: "ms" }, { max: 0.333 }, async (url) => {
    const { callbackMs, frames } = await countFrames(url, createExperiment(scene, "lane"));
    return callbackMs / frames;
  });
}

async function measureUpload(colour: "lane" | "speed", maxBytes: number): Promise<Figure> {
  const { uploadedBytes, frames } = await countFrames(server.url.href, createExperiment("fountain", colour));
  const label = `fountain, coloured by ${colour}: upload per body per frame`;
  return { label, value: uploadedBytes / frames / BODIES, unit: "bytes", max: maxBytes };
}

const figures = [
  ...(await measureFirstScreen()),
  ...(await measureFrameTime("swarm")),
  ...(await measureFrameTime("fountain")),
  await measureUpload("lane", 5),
  await measureUpload("speed", 6),
];
console.log(`Chromium ${browser.version()}\n\n${formatFigures(figures)}`);
await browser.close();
server.close();
