// Measures how long the playground can go without answering input, in every scene at its largest size.
// Usage: npm run bench:stalls [-- --scene NAME] [--backend NAME] [--lanes N] [--threads N]
import { parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { launchBrowser } from "../cli/browser/launch.ts";
import { serveSite } from "../scripts/serve-site.ts";
import { type ExperimentInput, loadExperiment, writeLink } from "../web/lab/experiment/index.ts";
import { type Backend, getScene, loadScene, SCENE_NAMES, type SceneName } from "../web/sim/index.ts";
import { formatInteger } from "../web/util/text/index.ts";
import { type Figure, formatFigures } from "./figures.ts";

/** A delay below this feels immediate. */
const MAX_STALL_MS = 100;
const PLAY_MS = 2500;
const ACTION_MS = 700;
/** Show the details, step back, reset, and play. */
const KEYS = ["d", "j", "r", "k"];
/** The worst case for neighbours: every body is on one point. */
const CROWD = "neighbours(1, (b) => { b.crowd += 1; });";
const DISPLAYS = ["screen", "144", "30", "75"];

const { values: flags } = parseArgs({
  options: {
    scene: { type: "string", multiple: true, default: [...SCENE_NAMES, "crowd"] },
    backend: { type: "string", multiple: true, default: ["simd", "js"] },
    lanes: { type: "string", default: "2" },
    threads: { type: "string", default: "1" },
  },
});

interface Longest {
  scriptMs: number;
  /** With software WebGL, a task also waits while the processor draws the picture. */
  taskMs: number;
}

/** Input waits for the task that is running, so the longest task is the longest wait. Browsers report those over 50 ms. */
function watchTasks(): void {
  const longest: Longest = { scriptMs: 0, taskMs: 0 };
  Object.assign(globalThis, { longest });
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      if (entry.entryType === "longtask") longest.taskMs = Math.max(longest.taskMs, entry.duration);
      for (const { duration } of (Reflect.get(entry, "scripts") ?? []) as PerformanceEntry[])
        longest.scriptMs = Math.max(longest.scriptMs, duration);
    }
  }).observe({ entryTypes: ["longtask", "long-animation-frame"] });
}

async function measureLongestTask(page: Page, experiment: ExperimentInput): Promise<Longest> {
  const link = writeLink(await loadExperiment(experiment));
  await page.evaluate(watchTasks);
  await page.evaluate((hash) => location.assign(`#${hash}`), link);
  await page.waitForFunction(
    (count) => document.querySelectorAll(".lane-tag").length === count,
    Number(flags.lanes),
  );
  await page.waitForTimeout(PLAY_MS);
  for (const key of KEYS) {
    await page.keyboard.press(key);
    await page.waitForTimeout(ACTION_MS);
  }
  return page.evaluate("longest");
}

const server = await serveSite();
const browser = await launchBrowser();
// The page has loaded before the measurement starts, and its three lanes tell it from the experiment that follows.
const firstLink = writeLink(await loadExperiment({ bodies: 100, displays: ["30", "60", "90"] }));
const figures: Figure[] = [];
for (const name of flags.scene) {
  const choice = name === "crowd" ? { source: CROWD } : { scene: name as SceneName };
  await loadScene(choice);
  const bodies = getScene(choice).physics.bodies.max;
  for (const backend of flags.backend as Backend[]) {
    const page = await browser.newPage({ viewport: { width: 1000, height: 600 } });
    await page.goto(`${server.url}#${firstLink}`);
    await page.waitForSelector(".lane-tag");
    await page.waitForTimeout(ACTION_MS);
    const displays = DISPLAYS.slice(0, Number(flags.lanes));
    const { scriptMs, taskMs } = await measureLongestTask(page, {
      ...choice,
      bodies,
      backend,
      displays,
      threads: Number(flags.threads),
    });
    await page.close();
    const label = `${name} (${formatInteger(bodies)} bodies, ${backend})`;
    figures.push(
      { label: `${label}: longest script`, value: scriptMs, unit: "ms", max: MAX_STALL_MS },
      { label: `${label}: longest task, with drawing`, value: taskMs, unit: "ms" },
    );
  }
}
console.log(formatFigures(figures));
await browser.close();
server.close();
