// Runs the recipes in docs/time.md exactly as they are printed.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { ROOT } from "../cli/helpers.ts";
import { describeInBrowser, soon } from "../ui/helpers.ts";
import { fakeScreen } from "./fake-screen.ts";

const DOC_PAGE = readFileSync(join(ROOT, "docs/time.md"), "utf8");

function findRecipe(title) {
  const [, extension, code] = new RegExp(`### ${title}[^\\n]*\\n+\`\`\`(jsx?)\\n(.*?)\`\`\``, "s").exec(
    DOC_PAGE,
  );
  return { extension, code };
}

/** Returns a recipe's one export. The recipe is loaded as a module, so that a missing import fails. */
async function importRecipe(title) {
  const { extension, code } = findRecipe(title);
  const folder = join(ROOT, "tests/time/.recipes");
  const path = join(folder, `${title.replace(/\W/g, "")}.${extension}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, code);
  return Object.values(await import(path))[0];
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

test.each([30, 144])("the camera trails by the exact lag at %i fps", async (fps) => {
  const follow = await importRecipe("Camera follow");
  const camera = { x: 0 };
  for (let i = 0; i < fps; i++)
    follow(camera, { previousX: (10 * i) / fps, x: (10 * (i + 1)) / fps }, 1 / fps);
  expect(camera.x).toBeCloseTo(10 - ((10 * 0.15) / Math.LN2) * (1 - 2 ** (-1 / 0.15)), 10);
});

test.each([30, 144])("the puck slides the exact distance at %i fps", async (fps) => {
  const slide = await importRecipe("Friction");
  const puck = { x: 0, speed: 100 };
  for (let i = 0; i < fps; i++) slide(puck, 1 / fps);
  expect(puck.x).toBeCloseTo(16.625354, 6);
});

test("the loop draws even motion at 144 Hz", async () => {
  const screen = fakeScreen();
  for (const [name, value] of Object.entries(screen)) vi.stubGlobal(name, value);
  const drawn = [];
  const run = await importRecipe("A fixed-step loop with interpolation");
  run({ x: 0, speed: 144 }, (x) => drawn.push(x));
  for (let i = 0; i <= 144; i++) screen.frame((1000 * i) / 144);
  expect(drawn).toHaveLength(145);
  for (let i = 4; i <= 144; i++) expect(drawn[i] - drawn[i - 1]).toBeCloseTo(1, 5);
});

test.each([30, 144])(
  "under PixiJS's ticker, the gun and the spawns keep their rates at %i fps",
  async (fps) => {
    vi.stubGlobal("navigator", { userAgent: "" });
    const { Ticker } = await import("pixi.js");
    const ticker = new Ticker();
    const game = { triggerHeld: true, fire: vi.fn(), spawn: vi.fn() };
    const addRules = await importRecipe("PixiJS");
    addRules(ticker, game);
    // A golden-ratio sequence covers [0, 1) evenly, so the number of spawns stays near its expected value.
    let draws = 0;
    vi.spyOn(Math, "random").mockImplementation(() => (++draws * 0.6180339887) % 1);
    ticker.lastTime = 0;
    for (let i = 1; i <= 100 * fps; i++) ticker.update((1000 * i) / fps);
    expect(game.fire).toHaveBeenCalledTimes(1429);
    expect(Math.abs(game.spawn.mock.calls.length - 20)).toBeLessThan(3);
  },
);

test.each([30, 144])(
  "under three.js's timer, the camera covers the exact fraction of the distance at %i fps",
  async (fps) => {
    const { Object3D, PerspectiveCamera } = await import("three");
    const camera = new PerspectiveCamera();
    const mount = new Object3D().translateX(8).rotateY(1);
    vi.spyOn(performance, "now").mockReturnValue(0);
    const chase = await importRecipe("three.js");
    const onFrame = chase(camera, mount);
    for (let i = 1; i <= fps / 2; i++) onFrame((1000 * i) / fps);
    const fraction = 1 - 2 ** (-0.5 / 0.15);
    expect(camera.position.x / 8).toBeCloseTo(fraction, 9);
    expect(camera.rotation.y).toBeCloseTo(fraction, 9);
  },
);

test.each([30, 144])(
  "in React Three Fiber, the group eases to its prop and arrives at %i fps",
  async (fps) => {
    vi.stubGlobal("IS_REACT_ACT_ENVIRONMENT", true);
    const { act, createElement } = await import("react");
    const { createRoot, extend } = await import("@react-three/fiber");
    const { Group } = await import("three");
    extend({ Group });
    const gl = { render() {}, setSize() {}, setPixelRatio() {} };
    const root = await createRoot({}).configure({
      gl,
      frameloop: "never",
      size: { width: 9, height: 9 },
      dpr: 1,
    });
    const Follower = await importRecipe("React Three Fiber");
    const store = await act(async () => root.render(createElement(Follower, { target: [8, 0, 0] })));
    const { scene, advance } = store.getState();
    const positions = [];
    for (let frame = 1; frame <= 3 * fps; frame++) {
      advance(frame / fps);
      positions.push(scene.children[0].position.x);
    }
    expect(positions[fps / 2 - 1]).toBeCloseTo(8 * (1 - 2 ** (-0.5 / 0.15)), 9);
    expect(positions.at(-1)).toBe(8);
  },
);

describeInBrowser("the Phaser recipe", ({ visit }) => {
  async function measureJump(fps) {
    const files = {
      "/": `<link rel="icon" href="data:,"><script type="importmap">{ "imports": { "phaser": "/phaser.js", "timestep-lab/time": "/time.js" } }</script>`,
      "/phaser.js": readFileSync(join(ROOT, "node_modules/phaser/dist/phaser.esm.js")),
      "/time.js": readFileSync(join(ROOT, "dist/time/index.js")),
      "/recipe.js": findRecipe("Phaser").code,
    };
    const { page } = await visit("about:blank");
    await page.route("**", (route) => {
      const { pathname } = new URL(route.request().url());
      return route.fulfill({
        body: files[pathname],
        contentType: pathname === "/" ? "text/html" : "text/javascript",
      });
    });
    await page.goto("http://localhost/");
    await page.addScriptTag({
      type: "module",
      content: `import Phaser from "phaser";
        import { Jumper } from "/recipe.js";
        window.requestAnimationFrame = (callback) => { window.showFrame = callback; };
        window.game = new Phaser.Game({ type: Phaser.CANVAS, scene: Jumper, banner: false, audio: { noAudio: true } });`,
    });
    await soon(() => page.evaluate(() => !!window.showFrame)).toBe(true);
    return page.evaluate((fps) => {
      const heights = [];
      for (let frame = 0; frame <= fps; frame++) {
        if (frame === Math.ceil(0.21 * fps)) {
          const press = new KeyboardEvent("keydown", { keyCode: 32 });
          dispatchEvent(Object.defineProperty(press, "timeStamp", { value: 5210 }));
        }
        showFrame(5000 + (1000 * frame) / fps);
        if (frame % (fps / 6) === 0) heights.push(500 - game.scene.scenes[0].sprite.y);
      }
      return heights;
    }, fps);
  }

  test.each([30, 144])("jumps on the step of the press at %i fps", async (fps) => {
    // The press falls in step 12, and interpolation draws one step behind. The height is that of semi-implicit
    // Euler, and it is sampled every 10 steps.
    const heightAfter = (steps) => Math.max(10 * steps - (steps * (steps + 1)) / 4, 0);
    expect(await measureJump(fps)).toEqual(
      [0, 0, 7, 17, 27, 37, 47].map((steps) => expect.closeTo(heightAfter(steps), 4)),
    );
  });
});
