import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { hashRandom } from "../../web/util/random.ts";
import { cli, scratch } from "../cli/helpers.ts";
import { inBrowser, linkTo, soon } from "./helpers.ts";

const { file } = scratch();

async function stir(user) {
  await user.page.getByLabel("Pointer tool").selectOption("stir");
  await user.page.mouse.move(450, 480);
  await user.page.mouse.down();
  await user.page.mouse.move(380, 500, { steps: 5 });
  await user.playFor(0.3);
  await user.page.mouse.up();
}

inBrowser("links, files and rewind", ({ open }) => {
  test("reload, Back and Forward follow the experiment, and a bad link leaves it running", async () => {
    const user = await open({ displays: ["60"] });
    const { page } = user;
    const shown = () =>
      Promise.all([user.control("Scene").textContent(), user.control("Stepping").inputValue()]);
    for (const [label, value] of [
      ["Scene", "race"],
      ["Stepping", "variable"],
    ]) {
      await page.waitForTimeout(900);
      const before = page.url();
      await user.set(label, value);
      await soon(() => page.url()).not.toBe(before);
    }
    await page.reload();
    await soon(shown).toEqual(["race", "variable"]);
    for (const [go, expected] of [
      ["goBack", ["race", "fixed"]],
      ["goBack", ["swarm", "fixed"]],
      ["goForward", ["race", "fixed"]],
    ]) {
      await page[go]();
      await soon(shown).toEqual(expected);
    }
    await page.goto(page.url().slice(0, -30));
    await soon(() => user.text(".toast")).toMatch(/cut short/);
    expect(await shown()).toEqual(["race", "fixed"]);
    await user.playFor(0.2);
  });

  test.each([false, true])(
    "a saved run replays to the page's hash in the terminal and the page (settings changed: %s)",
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
      await soon(user.hashes).toEqual(hashes);
      expect(await user.text(".badge")).toContain(verdict);

      const other = await open({});
      await other.drop("run.json", saved);
      await soon(other.hashes).toEqual(hashes);
    },
  );

  test("Back from another tab keeps the run", async () => {
    const user = await open({ displays: ["60"] });
    await user.playFor(0.5);
    await user.pause();
    const hash = await user.text(".hash");
    await user.click("Your code");
    await soon(() => user.page.url()).toContain("view=code");
    await user.page.goBack();
    await user.settle();
    expect(await user.text(".hash")).toBe(hash);
  });

  test("a copied link opens at the very moment on screen", async () => {
    const user = await open(
      { scene: "fountain", stepping: "variable", displays: ["screen", "9", "144"] },
      { permissions: ["clipboard-read", "clipboard-write"] },
    );
    await stir(user);
    await user.pause();
    await user.click("Share");
    await user.click("Copy link");
    await soon(() => user.text(".toast")).toMatch(/opens paused/);
    const other = await open((await user.page.evaluate(() => navigator.clipboard.readText())).split("#")[1]);
    await soon(other.hashes).toEqual(await user.hashes());
  });

  test("scrubbing back and on again returns to the same hash, and the parting is marked", async () => {
    const user = await open({ scene: "fountain", stepping: "variable", displays: ["screen", "30"] });
    await stir(user);
    await user.playFor(1);
    await user.pause();
    const hash = await user.text(".hash");
    await user.click("Go to where the lanes first parted");
    await soon(user.time).toBeLessThan(0.6);
    await user.page.getByLabel("Timeline").press("End");
    await soon(() => user.text(".hash")).toBe(hash);
  });

  test("touch plays with the bodies, the wheel zooms, and the picture saves as a PNG", async () => {
    const user = await open(
      { scene: "pile", bodies: 400, displays: ["60"], params: { gravity: 0 }, view: { colour: "speed" } },
      { hasTouch: true },
    );
    const { page } = user;
    const still = await user.text(".hash");
    await user.playFor(0.2);
    expect(await user.text(".hash")).toBe(still);
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 370, y: 440 }] });
    await soon(() => user.text(".hash")).not.toBe(still);
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });

    await user.pause();
    const before = await user.pixels();
    await page.mouse.move(370, 440);
    await page.mouse.wheel(0, 500);
    await soon(async () => (await user.pixels()).lit).toBeLessThan(before.lit / 3);
    await user.click("Share");
    const png = PNG.sync.read(await user.download(() => user.click("Save picture")));
    expect(png.width).toBe(1040);
    expect(png.data.filter((value, i) => i % 4 === 2 && value > 130).length).toBeGreaterThan(500);
  });

  test("a mouse resting on the swarm leaves a rewound recording alone", async () => {
    const user = await open({ displays: ["20"] });
    const { page } = user;
    for (const x of [200, 400, 300]) {
      await page.mouse.move(x, 330, { steps: 3 });
      await user.playFor(0.3);
    }
    await page.keyboard.press("Space");
    await user.settle();
    const [hashes, end] = [await user.hashes(), await page.getByLabel("Timeline").inputValue()];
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
    const names = () => page.locator(".lane-tag strong").allTextContents();
    const log = (frames) =>
      Array.from({ length: frames }, (_, i) => 10 + 20 * hashRandom(i, 1, 0)).join("\n");
    await user.drop("long.csv", log(9000));
    await soon(() => user.text(".toast")).toMatch(/too long for a link/);
    await user.drop("short.csv", log(20));
    await user.click("Lane 1: 30 fps");
    const lanes = ["short.csv", "60 fps", "90 fps", "long.csv"];
    await soon(names).toEqual(lanes);
    await page.waitForTimeout(1000);
    const written = await user.control("Stepping").evaluate((select) => {
      const before = location.href;
      select.value = "variable";
      select.dispatchEvent(new Event("change"));
      return location.href !== before;
    });
    expect(written).toBe(true);
    for (const [go, stepping] of [
      ["reload", "variable"],
      ["goBack", "fixed"],
    ]) {
      await page[go]();
      await soon(() => user.control("Stepping").inputValue()).toBe(stepping);
      await soon(names).toEqual(lanes);
    }
    const other = await open(page.url().split("#")[1]);
    await soon(() => other.text(".toast")).toMatch(/no room for long.csv/);
  });

  test("Playground and Compare each keep their own lanes", async () => {
    const user = await open({
      scene: "springs",
      displays: ["9", { display: "9", integrator: "exact" }],
      view: { at: 0 },
    });
    const names = () => user.page.locator(".lane-tag strong").allTextContents();
    await user.click("Playground");
    await user.set("Simulated", true);
    await user.set("Frame rate (fps)", 20);
    await user.click("Compare");
    await soon(names).toEqual(["9 fps", "9 fps (exact)"]);
    await user.click("Playground");
    await soon(names).toEqual(["20 fps"]);
  });

  test("a link is copied within the click itself", async () => {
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
    const user = await open(`embed=1&${await linkTo({})}`);
    await user.playFor(0.2);
    expect(await user.page.locator(".bar, .side").count()).toBe(0);
  });
});
