// npm run screenshot: remakes the README's picture, and the gallery's, from the built site.
import { mkdirSync, writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { preview } from "vite";
import { launchBrowser } from "../cli/browser/launch.ts";
import { type ExperimentInput, loadExperiment, writeLink } from "../web/lab/experiment/index.ts";
import type { SceneName } from "../web/sim/index.ts";

const GALLERY = "web/ui/panel/pictures";
const CARD = { width: 416, height: 234 };
const PAIR: ExperimentInput = { stepping: "variable", displays: ["30", "144"] };

/** The moment at which each scene is most like itself. */
const MOMENTS: Record<SceneName, ExperimentInput> = {
  swarm: { ...PAIR, smoothing: "lerp", view: { at: 7.1, zoom: 1.3, panY: -0.12 } },
  fountain: { view: { at: 5, colour: "speed" } },
  race: { ...PAIR, view: { at: 1.3 } },
  springs: { view: { at: 0.9, colour: "speed" } },
  orbits: { view: { at: 5, colour: "speed", zoom: 1.15 } },
  tunnel: { ...PAIR, view: { at: 0.9 } },
  galaxy: { bodies: 12_000, view: { at: 3.2 } },
  pile: {
    bodies: 2000,
    params: { start: "galton board", restitution: 0.4 },
    view: { at: 5, colour: "speed" },
  },
  fluid: { view: { at: 4 } },
  cloth: { params: { wind: 2 }, view: { at: 4, zoom: 1.15, panY: 0.5 } },
  custom: { view: { at: 5, colour: "speed" } },
};

const server = await preview({ logLevel: "warn", preview: { port: 0 } });
const browser = await launchBrowser();

async function show(experiment: ExperimentInput, prefix: string, size: typeof CARD): Promise<Page> {
  const view = { layout: "overlaid", ghost: false, ...experiment.view } as const;
  const link = await writeLink(await loadExperiment({ ...experiment, view }));
  const page = await browser.newPage({ viewport: size });
  await page.goto(`${server.resolvedUrls?.local[0]}#${prefix}${link}`);
  await page.getByText(/^Paused\./).waitFor({ timeout: 300_000 });
  return page;
}

mkdirSync(GALLERY, { recursive: true });
for (const [scene, moment] of Object.entries(MOMENTS)) {
  const page = await show({ displays: ["60"], ...moment, scene: scene as SceneName }, "embed=1&", CARD);
  await page.addStyleTag({
    content: ".headline, .transport, .slots, .status { display: none } .front { padding: 4px !important }",
  });
  await page.waitForTimeout(1500);
  // Playwright itself writes no WebP.
  const session = await page.context().newCDPSession(page);
  const { data } = await session.send("Page.captureScreenshot", { format: "webp", quality: 70 });
  writeFileSync(`${GALLERY}/${scene}.webp`, data, "base64");
  await page.close();
}

const view = { zoom: 1.15, panX: -0.1, panY: -0.12, at: 7.1 };
const page = await show({ ...PAIR, smoothing: "lerp", view }, "", { width: 1280, height: 720 });
await page.screenshot({ path: "docs/screenshot.png" });
await browser.close();
await server.close();
