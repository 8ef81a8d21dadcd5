// Pictures, clips and exports, and what a scene's own code can do to the picture.
import { unzipSync } from "fflate";
import { ALL_FORMATS, BufferSource, Input } from "mediabunny";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { describeInBrowser, soon } from "./helpers.ts";
import { LIT_LEVEL } from "./user.ts";

/** Bodies that circle the origin, which leaves a ring of trails. */
const CIRCLING = `view(2);
function update(b, dt, time) { const angle = 5 * time + 0.2 * b.index / count; b.x = Math.cos(angle); b.y = Math.sin(angle); }`;
/** Brighter than the background, and dimmer than a body. */
const TRAIL_LEVEL = 60;

function measure({ data, width, height }, level) {
  const lit = [];
  for (let pixel = 0; pixel < width * height; pixel++)
    if (Math.max(...data.subarray(4 * pixel, 4 * pixel + 3)) > level)
      lit.push([(pixel % width) / width, pixel / width / height]);
  const findMiddle = (axis) =>
    lit.reduce((min, each) => Math.min(min, each[axis]), 1) / 2 +
    lit.reduce((max, each) => Math.max(max, each[axis]), 0) / 2;
  return {
    count: lit.length,
    middle: [0, 1].map(findMiddle),
    inCorner: lit.filter(([x, y]) => x < 0.15 && y < 0.1).length,
  };
}

async function choose(user, item, fields = {}) {
  await user.click("Share");
  await user.click(item);
  for (const [label, value] of Object.entries(fields)) await user.page.getByLabel(label).fill(String(value));
}

describeInBrowser("taking a scene home", ({ open }) => {
  test("a picture has the chosen size, is centred, keeps the trails through a pause, and can leave out the labels", async () => {
    const user = await open(
      { source: CIRCLING, bodies: 2000, displays: ["60"], view: { trails: 1 } },
      { drawing: true, viewport: { width: 900, height: 500 } },
    );
    await user.playFor(1.3);
    await user.pause();
    await user.set("Bodies", 2000);
    await user.page.setViewportSize({ width: 880, height: 480 });
    await user.settle();
    async function save(showsLabels) {
      await choose(user, "Save picture", { Width: 701, Height: 900 });
      await user.page.getByLabel("Show labels").setChecked(showsLabels);
      return PNG.sync.read(await user.download(() => user.click("Save")));
    }
    const [labelled, bare] = [await save(true), await save(false)];
    expect([bare.width, bare.height]).toEqual([701, 900]);
    // Only the whole ring of trails has its middle at the origin.
    expect(measure(bare, TRAIL_LEVEL).middle).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.5, 1)]);
    expect([labelled, bare].map((png) => measure(png, LIT_LEVEL).inCorner > 0)).toEqual([true, false]);
  });

  test("a clip has every frame at an even pace, shows its progress, and can be cancelled", async () => {
    const user = await open({ source: CIRCLING, bodies: 200, displays: ["screen"] });
    await user.playFor(0.5);
    await choose(user, "Save clip", { Width: 160, Height: 120, "Length (s)": 60 });
    let downloads = 0;
    user.page.on("download", () => downloads++);
    await user.click("Save");
    await soon(() => user.text("dialog [role=status]")).toMatch(/^Rendering frame \d+ of 3600/);
    await user.click("Cancel");
    await user.playFor(0.2);

    await choose(user, "Save clip", { Width: 160, Height: 120, "Start (s)": 0.25, "Length (s)": 0.5 });
    const video = await user.download(() => user.click("Save"));
    const track = await new Input({
      source: new BufferSource(video),
      formats: ALL_FORMATS,
    }).getPrimaryVideoTrack();
    expect([track.displayWidth, track.displayHeight, downloads]).toEqual([160, 120, 1]);
    expect(await track.computePacketStats()).toMatchObject({
      packetCount: 30,
      averagePacketRate: expect.closeTo(60, -0.5),
    });
  });

  test("Export saves a module that starts with the page's settings", async () => {
    const source = "const speed = param(1, 0, 9); function update(b, dt) { b.x += speed * dt; }";
    const user = await open({ source, bodies: 12, params: { speed: 4 } });
    const files = unzipSync(await user.download(() => choose(user, "Export")));
    expect(Object.keys(files)).toEqual(["scene.js", "scene.d.ts", "scene.wasm", "assembly/scene.ts"]);
    await user.page.route("**/home/*", (route) => {
      const name = route.request().url().split("/").at(-1);
      return route.fulfill({
        body: Buffer.from(files[name]),
        contentType: name.endsWith("js") ? "text/javascript" : "application/wasm",
      });
    });
    const x = await user.page.evaluate(
      `import("./home/scene.js").then(({ createScene }) => createScene()).then((scene) => (scene.step(0.25, 2), [...scene.fields.x]))`,
    );
    expect(x).toEqual(Array(12).fill(2));
  });

  test("a body can paint, dim and hide itself", async () => {
    async function draw(code) {
      const source = `view(1); function start(b) { b.x = 2 * random() - 1; b.y = 2 * random() - 1; ${code} }`;
      const user = await open({ source, bodies: 3000, displays: ["60"], view: { at: 0 } }, { drawing: true });
      await user.settle();
      return user.pixels();
    }
    const orange = await draw("paint(b, 1, 0.5, 0);");
    expect([orange.orange > 500, orange.blue]).toEqual([true, 0]);
    const leftHidden = await draw("paint(b, 0, 0.3, 1); hide(b, b.x < 0);");
    expect([leftHidden.orange, leftHidden.centreX > 0.55]).toEqual([0, true]);
    expect((await draw("paint(b, 1, 0.5, 0); setAlpha(b, b.x < 0 ? 1 : 0.01);")).centreX).toBeLessThan(0.45);
  });

  test("a gallery scene with code opens on its bug, and the fix edits the code and can be undone", async () => {
    const user = await open({ displays: ["30", "144"] });
    await user.set("Scene", "Freezing gas");
    const code = () => user.page.getByLabel("The scene's source").inputValue();
    await soon(code).toContain("// Fix: const kept");
    await user.playFor(1);
    await user.click("Fix the code and the step");
    await soon(code).toContain("// Was: const kept");
    await soon(user.verdict).toBe("identical");
    await user.click("Bring the bug back");
    await soon(code).toContain("// Fix: const kept");
  });
});
