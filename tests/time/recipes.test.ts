import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import * as time from "../../web/time/index.ts";
import { fakeScreen } from "./fake-screen.ts";

const PAGE = readFileSync(new URL("../../docs/time.md", import.meta.url), "utf8");

/** The function that a recipe exports, given only what the recipe imports. */
function recipe(title) {
  const [, code] = new RegExp(`### ${title}\\n+\`\`\`js\\n(.*?)\`\`\``, "s").exec(PAGE);
  const body = code
    .replace(/import (\{.*\}) from "timestep-lab\/time"/, "const $1 = time")
    .replace("export function", "return function");
  return new Function("time", body)(time);
}

afterEach(() => vi.unstubAllGlobals());

test.each([30, 144])("the camera trails by the closed form's lag at %i fps", (fps) => {
  const [follow, camera] = [recipe("Camera follow"), { x: 0 }];
  for (let i = 0; i < fps; i++)
    follow(camera, { previousX: (10 * i) / fps, x: (10 * (i + 1)) / fps }, 1 / fps);
  expect(camera.x).toBeCloseTo(10 - ((10 * 0.15) / Math.LN2) * (1 - 2 ** (-1 / 0.15)), 10);
});

test.each([30, 144])("the puck slides the exact distance at %i fps", (fps) => {
  const [slide, puck] = [recipe("Friction"), { x: 0, speed: 100 }];
  for (let i = 0; i < fps; i++) slide(puck, 1 / fps);
  expect(puck.x).toBeCloseTo(16.625354, 6);
});

test("the loop draws even motion at 144 Hz", () => {
  const screen = fakeScreen();
  for (const [name, value] of Object.entries(screen)) vi.stubGlobal(name, value);
  const drawn = [];
  recipe("A fixed-step loop with interpolation")({ x: 0, speed: 144 }, (x) => drawn.push(x));
  for (let i = 0; i <= 144; i++) screen.frame((1000 * i) / 144);
  expect(drawn).toHaveLength(145);
  for (let i = 4; i <= 144; i++) expect(drawn[i] - drawn[i - 1]).toBeCloseTo(1, 5);
});
