import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { hashRandom } from "../../web/util/random.ts";
import { cli, scratch } from "../cli/helpers.ts";
import { CLIPBOARD_ACCESS, createLink, describeInBrowser, soon } from "./helpers.ts";
import { LIT_LEVEL } from "./user.ts";

const { file } = scratch();

/** Changes that are less than 700 ms apart count as one gesture, and share an entry in the history. */
const NEW_GESTURE_MS = 750;

async function stir(user) {
  await user.page.getByLabel("Pointer tool").selectOption("stir");
  await user.page.mouse.move(450, 480);
  await user.page.mouse.down();
  await user.page.mouse.move(380, 500, { steps: 5 });
  await user.playFor(0.3);
  await user.page.mouse.up();
}

describeInBrowser("links, files and rewind", ({ open }) => {
  test("reload, Back and Forward follow the experiment, and a bad link leaves it running", async () => {
    const user = await open({ displays: ["60"] });
    const { page } = user;
    const readSettings = () =>
      Promise.all([user.control("Scene").textContent(), user.control("Stepping").inputValue()]);
    for (const [label, value] of [
      ["Scene", "race"],
      ["Stepping", "fixed"],
    ]) {
      await user.waitForTimers(NEW_GESTURE_MS);
      const before = page.url();
      await user.set(label, value);
      await soon(() => page.url()).not.toBe(before);
    }
    await page.reload();
    await soon(readSettings).toEqual(["race", "fixed"]);
    for (const [navigate, expected] of [
      ["goBack", ["race", "variable"]],
      ["goBack", ["swarm", "fixed"]],
      ["goForward", ["race", "variable"]],
    ]) {
      await page[navigate]();
      await soon(readSettings).toEqual(expected);
    }
    await page.goto(page.url().slice(0, -30));
    await soon(() => user.text(".toast")).toMatch(/cut short/);
    expect(await readSettings()).toEqual(["race", "variable"]);
    await user.playFor(0.2);
  });

  test.each([false, true])(
    "a saved run replays to the same hashes in the CLI and in another page (settings changed during the run: %s)",
    async (changed) => {
      const user = await open({ scene: "pile", bodies: 400, displays: ["screen", "144"] });
      await stir(user);
      if (changed) await user.set("Friction", 0.5);
      await user.playFor(0.3);
      await user.click("Share");
      const saved = String(await user.download(() => user.click("Save experiment")));
      expect(JSON.parse(saved).input.length).toBeGreaterThan(1);
      const { lanes, verdict } = cli("stress", file("run.json", saved), "--json").json();
      const hashes = lanes.map(({ hash }) => hash);
      expect(hashes).toHaveLength(2);
      await soon(user.hashes).toEqual(hashes);
      expect(await user.verdict()).toBe(verdict);

      const other = await open({});
      await other.dropFile("run.json", saved);
      await soon(other.hashes).toEqual(hashes);
    },
  );

  test("Back from another tab keeps the run", async () => {
    const user = await open({ displays: ["60"] });
    await user.playFor(0.5);
    await user.pause();
    const hash = await user.hash();
    await user.click("Your code");
    await soon(() => user.page.url()).toContain("view=code");
    await user.page.goBack();
    await soon(() => user.page.locator(".area").isVisible()).toBe(true);
    await user.settle();
    expect(await user.hash()).toBe(hash);
  });

  test("a copied link opens at exactly the moment on screen", async () => {
    const user = await open(
      { scene: "fountain", stepping: "variable", displays: ["screen", "9", "144"] },
      CLIPBOARD_ACCESS,
    );
    await stir(user);
    await user.pause();
    await user.click("Share");
    await user.click("Copy link");
    await soon(() => user.text(".toast")).toMatch(/opens paused/);
    const other = await open((await user.clipboard()).split("#")[1]);
    const hashes = await user.hashes();
    expect(hashes).toHaveLength(3);
    await soon(other.hashes).toEqual(hashes);
  });

  test("the timeline marks the first divergence, and scrubbing there and back restores the same hash", async () => {
    const user = await open({ scene: "fountain", stepping: "variable", displays: ["screen", "30"] });
    await stir(user);
    await user.playFor(1);
    await user.pause();
    const hash = await user.hash();
    await user.click("Go to where the lanes first diverged");
    await soon(user.time).toBeLessThan(0.6);
    await user.page.getByLabel("Timeline").press("End");
    await soon(user.hash).toBe(hash);
  });

  test("a touch moves the bodies, the wheel zooms, and the picture saves as a PNG", async () => {
    const user = await open(
      { scene: "pile", bodies: 400, displays: ["60"], params: { gravity: 0 }, view: { colour: "speed" } },
      { hasTouch: true },
    );
    const { page } = user;
    const restingHash = await user.hash();
    await user.playFor(0.2);
    expect(await user.hash()).toBe(restingHash);
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 370, y: 440 }] });
    await soon(user.hash).not.toBe(restingHash);
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });

    await user.startDrawing();
    await user.pause();
    const before = await user.pixels();
    await page.mouse.move(370, 440);
    await page.mouse.wheel(0, 500);
    await soon(async () => (await user.pixels()).lit).toBeLessThan(before.lit / 3);
    await user.click("Share");
    await user.click("Save picture");
    const png = PNG.sync.read(await user.download(() => user.click("Save")));
    expect(png.width).toBe(1920);
    const litBlueChannels = png.data.filter((value, offset) => offset % 4 === 2 && value > LIT_LEVEL);
    expect(litBlueChannels.length).toBeGreaterThan(500);
  });

  test("a mouse resting on the swarm does not overwrite a rewound recording", async () => {
    const user = await open({ displays: ["20"] });
    const { page } = user;
    for (const x of [200, 400, 300]) {
      await page.mouse.move(x, 330, { steps: 3 });
      await user.playFor(0.3);
    }
    await page.keyboard.press("Space");
    await user.settle();
    const hashes = await user.hashes();
    const end = await page.getByLabel("Timeline").inputValue();
    await page.getByLabel("Timeline").fill("0");
    await page.keyboard.press("k");
    await soon(async () => Number(await page.getByLabel("Timeline").inputValue())).toBeGreaterThan(
      Number(end),
    );
    await page.getByLabel("Timeline").fill(end);
    await soon(user.hashes).toEqual(hashes);
  });

  test("the address follows a change at once, and keeps long captures through Back and a reload", async () => {
    const user = await open({ displays: ["30", "60", "90"], view: { at: 0 } });
    const { page } = user;
    const createCapture = (frames) =>
      Array.from({ length: frames }, (_, frame) => 10 + 20 * hashRandom(frame, 1, 0)).join("\n");
    await user.dropFile("long.csv", createCapture(9000));
    await soon(() => user.text(".toast")).toMatch(/too long for a link/);
    await user.dropFile("short.csv", createCapture(20));
    await user.click("Lane 1: 30 fps");
    const lanes = ["short.csv", "60 fps", "90 fps", "long.csv"];
    await soon(user.laneNames).toEqual(lanes);
    await user.waitForTimers(NEW_GESTURE_MS);
    const written = await user.control("Stepping").evaluate((select) => {
      const before = location.href;
      select.value = "variable";
      select.dispatchEvent(new Event("change"));
      return location.href !== before;
    });
    expect(written).toBe(true);
    for (const [navigate, stepping] of [
      ["reload", "variable"],
      ["goBack", "fixed"],
    ]) {
      await page[navigate]();
      await soon(() => user.control("Stepping").inputValue()).toBe(stepping);
      await soon(user.laneNames).toEqual(lanes);
    }
    const other = await open(user.fragment());
    await soon(() => other.text(".toast")).toMatch(/no room for "long\.csv"/);
  });

  test("Playground and Compare each keep their own lanes", async () => {
    const user = await open({
      scene: "springs",
      displays: ["9", { display: "9", integrator: "exact" }],
      view: { at: 0 },
    });
    await user.click("Playground");
    await user.set("Simulated", true);
    await user.set("Frame rate (fps)", 20);
    await user.click("Compare");
    await soon(user.laneNames).toEqual(["9 fps", "9 fps (exact)"]);
    await user.click("Playground");
    await soon(user.laneNames).toEqual(["20 fps"]);
  });

  test("a link is copied during the click event, as browsers require", async () => {
    const before = () => {
      navigator.clipboard.writeText = async () => {
        document.title = window.event?.type;
      };
    };
    const user = await open({}, { before });
    await user.click("Share");
    await user.click("Copy link");
    expect(await user.page.title()).toBe("click");
  });

  test("an embed link shows the picture and no controls", async () => {
    const user = await open(`embed=1&${createLink({})}`);
    await user.playFor(0.2);
    expect(await user.page.locator(".bar, .side").count()).toBe(0);
    expect((await user.pixels()).lit).toBeGreaterThan(100);
  });
});
