import { PNG } from "pngjs";
import { expect, test } from "vitest";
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
    const shown = () => Promise.all(["Scene", "Stepping"].map((label) => user.control(label).inputValue()));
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
      const { hash } = cli("stress", file("run.json", saved), "--json").json().lanes[0];
      await soon(() => user.text(".hash")).toBe(hash);

      const other = await open({});
      await other.drop("run.json", saved);
      await soon(() => other.text(".hash")).toBe(hash);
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
      { scene: "fountain", displays: ["screen"] },
      { permissions: ["clipboard-read", "clipboard-write"] },
    );
    await stir(user);
    await user.pause();
    await user.click("Share");
    await user.click("Copy link");
    await soon(() => user.text(".toast")).toMatch(/opens paused/);
    const other = await open((await user.page.evaluate(() => navigator.clipboard.readText())).split("#")[1]);
    await soon(() => other.text(".hash")).toBe(await user.text(".hash"));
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

  test("an embed link shows the picture and no controls", async () => {
    const user = await open(`embed=1&${await linkTo({})}`);
    await user.playFor(0.2);
    expect(await user.page.locator(".bar, .side").count()).toBe(0);
  });
});
