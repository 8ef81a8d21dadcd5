// From a keystroke in the editor to the picture that it makes.
import type { Page } from "playwright-core";
import flow from "../web/sim/scenes/custom/examples/flow.js?raw";
import { median } from "../web/util/statistics.ts";

/** The flow field, with an update that brings it to 50 lines. */
export function fiftyLines(edit: number): string {
  const lines = flow.trimEnd().split("\n");
  const term = (n: number): string =>
    `  gust += Math.sin(${n}.5 * b.x + gust + ${edit}) * Math.exp(-b.y * b.y / ${n + 1});`;
  const terms = Array.from({ length: 46 - lines.length }, (_, n) =>
    n % 4 ? `  if (b.x > ${n} / 9 - 1) gust = lerp(gust, b.vy, ${n} / 50);` : term(n),
  );
  return [
    ...lines,
    "function update(b, dt) {",
    "  let gust = 0;",
    ...terms,
    "  b.vx += 0.1 * gust * dt;",
    "}",
  ].join("\n");
}

/** The median time to the first draw after new code was made. Waiting for the frames before it counts, and rasterising it does not. */
export async function editMs(page: Page): Promise<number> {
  const editor = page.getByLabel("The scene's source");
  await editor.waitFor();
  await page.evaluate(() => {
    let compiled = false;
    document.addEventListener(
      "input",
      () => {
        compiled = false;
        performance.clearMeasures();
        performance.mark("typed");
      },
      true,
    );
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct(target, [bytes]) {
        compiled = true;
        return new target(bytes);
      },
    });
    const gl = WebGL2RenderingContext.prototype;
    gl.drawArrays = new Proxy(gl.drawArrays, {
      apply(target, self, args) {
        if (compiled) performance.measure("edit", "typed");
        compiled = false;
        return Reflect.apply(target, self, args);
      },
    });
  });
  const times: number[] = [];
  for (let edit = 1; edit <= 15; edit++) {
    await editor.fill(fiftyLines(edit));
    const measure = await page.waitForFunction(
      () => performance.getEntriesByName("edit")[0]?.duration,
      undefined,
      { polling: 300 },
    );
    times.push(await measure.jsonValue());
  }
  return median(times);
}
