// Measures the delay between an edit in the scene editor and the first frame drawn with the new code.
import type { Page } from "playwright-core";
import flowField from "../web/sim/scenes/custom/examples/flow.js?raw";
import { median } from "../web/util/statistics.ts";

/** The length of a typical user's scene. */
export const SOURCE_LINES = 50;
const EDITS = 15;
/** Polling more often would take time from the page that is being measured. */
const POLL_INTERVAL_MS = 300;

/** The flow field example, padded to `SOURCE_LINES`. Each `revision` has different constants, so it recompiles. */
export function createSource(revision: number): string {
  const head = [...flowField.trimEnd().split("\n"), "function update(b, dt) {", "  let gust = 0;"];
  const tail = ["  b.vx += 0.1 * gust * dt;", "}"];
  // One line in four calls `Math`, and the others branch.
  const padding = Array.from({ length: SOURCE_LINES - head.length - tail.length }, (_, line) =>
    line % 4 === 0
      ? `  gust += Math.sin(${line}.5 * b.x + gust + ${revision}) * Math.exp(-b.y * b.y / ${line + 1});`
      : `  if (b.x > ${line} / 9 - 1) gust = lerp(gust, b.vy, ${line} / 50);`,
  );
  return [...head, ...padding, ...tail].join("\n");
}

/** Runs in the page. After each input, it records an "edit" measure at the first draw call after a compile. */
function installEditTimer(): void {
  let hasCompiled = false;
  const startTimer = (): void => {
    hasCompiled = false;
    performance.clearMeasures();
    performance.mark("typed");
  };
  document.addEventListener("input", startTimer, { capture: true });
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      hasCompiled = true;
      return new Module(bytes);
    },
  });
  const { prototype } = WebGL2RenderingContext;
  prototype.drawArrays = new Proxy(prototype.drawArrays, {
    apply(drawArrays, gl, args) {
      if (hasCompiled) performance.measure("edit", "typed");
      hasCompiled = false;
      return Reflect.apply(drawArrays, gl, args);
    },
  });
}

/** Returns the median delay. It includes waiting for earlier frames, but not rasterising the new one. */
export async function measureEditLatencyMs(page: Page): Promise<number> {
  const editor = page.getByLabel("The scene's source");
  await editor.waitFor();
  await page.evaluate(installEditTimer);
  const latencies: number[] = [];
  for (let revision = 1; revision <= EDITS; revision++) {
    await editor.fill(createSource(revision));
    const latency = await page.waitForFunction(
      () => performance.getEntriesByName("edit")[0]?.duration,
      undefined,
      { polling: POLL_INTERVAL_MS },
    );
    latencies.push(await latency.jsonValue());
  }
  return median(latencies);
}
