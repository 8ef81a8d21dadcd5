// npm run screenshot: remakes the README's picture from the built site.
import { preview } from "vite";
import { launchBrowser } from "../cli/audit/browser/launch.ts";
import { parseExperiment, writeLink } from "../web/lab/experiment/index.ts";

const view = { layout: "overlaid", ghost: false, zoom: 1.15, panX: -0.1, panY: -0.12, at: 7.1 } as const;
const link = await writeLink(
  parseExperiment({ stepping: "variable", smoothing: "lerp", displays: ["30", "144"], view }),
);
const server = await preview({ logLevel: "warn", preview: { port: 0 } });
const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.goto(`${server.resolvedUrls?.local[0]}#${link}`);
await page.getByText("Paused.", { exact: true }).waitFor();
await page.screenshot({ path: "docs/screenshot.png" });
await browser.close();
await server.close();
