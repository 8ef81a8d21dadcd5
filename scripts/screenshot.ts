// Retakes the README's animation and the scene gallery's thumbnails from the built playground.
// Usage: npm run screenshot
import { mkdirSync, writeFileSync } from "node:fs";
import { applyPalette, GIFEncoder, quantize } from "gifenc/dist/gifenc.esm.js";
import type { Page, ViewportSize } from "playwright-core";
import { PNG } from "pngjs";
import { launchBrowser } from "../cli/browser/launch.ts";
import { type ExperimentInput, loadExperiment, writeLink } from "../web/lab/experiment/index.ts";
import type { SceneName } from "../web/sim/index.ts";
import { SHOWCASE } from "../web/ui/panel/showcase.ts";
import { listKeys } from "../web/util/objects.ts";
import { hideSoftwareWebGl } from "./hide-software-webgl.ts";
import { serveSite } from "./serve-site.ts";

const THUMBNAIL_FOLDER = "web/ui/panel/pictures";
const THUMBNAIL_SIZE = { width: 416, height: 234 };
/** A thumbnail shows only the picture, with none of the page's text or controls. */
const THUMBNAIL_STYLE =
  ".headline, .transport, .slots, .status { display: none } .front { padding: 4px !important }";
/** With software WebGL, a heavy scene can take minutes to reach the time at which it pauses. */
const PAUSE_TIMEOUT_MS = 300_000;
/** Long enough for the page to resize the picture and draw it again. */
const REDRAW_MS = 1500;

/** Few frames and colours keep the file small. */
const ANIMATION = { width: 800, height: 480, framesOfEach: 32, colours: 48, delayMs: 70 };
/** A paused picture is redrawn at full quality, and its text refreshed, within this time. */
const FRAME_REDRAW_MS = 600;

const TWO_LANES: ExperimentInput = { stepping: "variable", displays: ["30", "144"] };

/** The settings that show each scene at its most recognisable. `view.at` is the game time at which it pauses. */
const THUMBNAIL_EXPERIMENTS: Record<SceneName | keyof typeof SHOWCASE, ExperimentInput> = {
  swarm: { ...TWO_LANES, smoothing: "lerp", view: { at: 7.1, zoom: 1.3, panY: -0.12 } },
  fountain: { view: { at: 5, colour: "speed" } },
  race: { ...TWO_LANES, view: { at: 1.3 } },
  springs: { view: { at: 0.9, colour: "speed" } },
  orbits: { view: { at: 5, colour: "speed", zoom: 1.15 } },
  tunnel: { ...TWO_LANES, view: { at: 0.9 } },
  galaxy: { bodies: 12_000, view: { at: 3.2 } },
  pile: {
    bodies: 2000,
    params: { start: "galton board", restitution: 0.4 },
    view: { at: 5, colour: "speed" },
  },
  fluid: { view: { at: 4 } },
  cloth: { params: { wind: 2 }, view: { at: 4, zoom: 1.15, panY: 0.5 } },
  flock: { source: SHOWCASE.flock.source, bodies: 16_000, view: { at: 2.5, zoom: 1.9 } },
  life: { source: SHOWCASE.life.source, bodies: 3000, view: { at: 4, zoom: 1.9 } },
  gas: { source: SHOWCASE.gas.source, bodies: 2500, view: { at: 5, zoom: 1.9 } },
  custom: { view: { at: 5, colour: "speed" } },
};

const server = await serveSite();
const browser = await launchBrowser();

/** Opens an experiment, and waits for it to pause at `view.at`. */
async function openPaused(experiment: ExperimentInput, viewport: ViewportSize): Promise<Page> {
  const view = { layout: "overlaid", ghost: false, ...experiment.view } as const;
  const link = writeLink(await loadExperiment({ ...experiment, view }));
  const page = await browser.newPage({ viewport });
  await page.addInitScript(hideSoftwareWebGl);
  await page.goto(`${server.url}#embed=1&${link}`);
  await page.getByText(/^Paused\./).waitFor({ timeout: PAUSE_TIMEOUT_MS });
  return page;
}

async function saveThumbnail(name: keyof typeof THUMBNAIL_EXPERIMENTS): Promise<void> {
  const scene = (name in SHOWCASE ? "custom" : name) as SceneName;
  const experiment = { displays: ["60"], ...THUMBNAIL_EXPERIMENTS[name], scene };
  const page = await openPaused(experiment, THUMBNAIL_SIZE);
  await page.addStyleTag({ content: THUMBNAIL_STYLE });
  await page.waitForTimeout(REDRAW_MS);
  // Playwright cannot write WebP, so this uses the DevTools protocol.
  const devTools = await page.context().newCDPSession(page);
  const { data } = await devTools.send("Page.captureScreenshot", { format: "webp", quality: 70 });
  writeFileSync(`${THUMBNAIL_FOLDER}/${name}.webp`, data, "base64");
  await page.close();
}

/** It shows the lerp bug, presses the fix, and shows the lanes agreeing. Each of its frames is two steps of the first lane. */
async function saveReadmeAnimation(): Promise<void> {
  const { width, height, framesOfEach, colours, delayMs } = ANIMATION;
  const experiment = {
    ...TWO_LANES,
    smoothing: "lerp",
    bodies: 30_000,
    view: { zoom: 1.2, at: 3.9 },
  } as const;
  const page = await openPaused(experiment, { width, height });
  await page.addStyleTag({
    content: ".status, .transport, .secondary { display: none } .headline { min-height: 7em }",
  });
  const stepButton = page.getByLabel("Step forward");
  const frames: Uint8Array[] = [];
  for (let frame = 0; frame < 2 * framesOfEach; frame++) {
    if (frame === framesOfEach) await page.getByRole("button", { name: "Fix it" }).click();
    for (let i = 0; i < 2; i++) await stepButton.dispatchEvent("click");
    await page.waitForTimeout(FRAME_REDRAW_MS);
    frames.push(Uint8Array.from(PNG.sync.read(await page.screenshot()).data));
  }
  const palette = quantize(
    Uint8Array.from([...frames[framesOfEach >> 2], ...frames[frames.length - 1]]),
    colours,
  );
  const gif = GIFEncoder();
  for (const [index, frame] of frames.entries())
    gif.writeFrame(applyPalette(frame, palette), width, height, {
      palette: index === 0 ? palette : undefined,
      delay: delayMs,
    });
  gif.finish();
  writeFileSync("docs/playground.gif", gif.bytes());
}

mkdirSync(THUMBNAIL_FOLDER, { recursive: true });
for (const scene of listKeys(THUMBNAIL_EXPERIMENTS)) await saveThumbnail(scene);
await saveReadmeAnimation();
await browser.close();
server.close();
