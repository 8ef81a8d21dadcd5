// What the user has made stays theirs, whatever else they do on the page.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readLink } from "../../web/lab/experiment/index.ts";
import { createSeededChoices } from "../sim/compiler/programs.ts";
import { CLIPBOARD_ACCESS, createLink, describeInBrowser, soon } from "./helpers.ts";

const LERP = { stepping: "variable", smoothing: "lerp", displays: ["30", "144"] };
const STEPS_PER_WALK = 14;

async function readAddress(user) {
  await user.waitForAddress();
  return readLink(new URLSearchParams(user.fragment()));
}

async function drawWall({ page, settle }, height) {
  const area = await page.locator(".area").boundingBox();
  await page.getByLabel("Pointer tool").selectOption("wall");
  await page.mouse.move(area.x + 0.4 * area.width, area.y + height * area.height);
  await page.mouse.down();
  await page.mouse.move(area.x + 0.6 * area.width, area.y + height * area.height, { steps: 3 });
  await page.mouse.up();
  await settle();
}

const countStrokes = ({ input }) => input.filter(([, tool]) => tool === "none").length;

describeInBrowser("the page's state", ({ open }) => {
  test.each([1, 2, 3])("follows a model through random walk %i", async (seed) => {
    const { random } = createSeededChoices(seed);
    const choose = (list) => list[Math.floor(random() * list.length)];
    const user = await open({ scene: "pile", bodies: 30, displays: ["60"] });
    const model = { bodies: 30, stepping: "fixed", strokes: 0 };
    const actions = {
      async draw() {
        await drawWall(user, 0.3 + 0.5 * random());
        model.strokes++;
      },
      async changeBodies() {
        await user.set("Bodies", ++model.bodies);
      },
      async changeStepping() {
        model.stepping = model.stepping === "fixed" ? "variable" : "fixed";
        await user.set("Stepping", model.stepping);
      },
      async takeLesson() {
        await user.click("Lessons");
        await user.page.getByLabel("Lesson", { exact: true }).selectOption(choose(["4", "7", "12"]));
        await user.click("Just show me");
        await user.settle();
        if (random() < 0.5) await user.reload();
        await user.click("Playground");
      },
      async visitTab() {
        await user.click("Your code");
        await user.click("Playground");
      },
      async resetWalls() {
        if (model.strokes > 0) await user.click("Reset the walls");
        model.strokes = 0;
      },
      reload: user.reload,
      reset: () => user.click("Reset"),
    };
    const history = [];
    for (let step = 0; step < STEPS_PER_WALK; step++) {
      history.push(step === 0 ? "draw" : choose(Object.keys(actions)));
      await actions[history.at(-1)]();
      await soon(() => user.control("Bodies").inputValue()).toBe(String(model.bodies));
      await user.settle();
      const saved = await readAddress(user);
      expect({ ...saved, strokes: countStrokes(saved) }, history.join()).toMatchObject({
        ...model,
        scene: "pile",
        timeScale: 1,
      });
    }
  });

  test("a lesson leaves the playground's run exactly where it was", async () => {
    const user = await open({ ...LERP, view: { at: 1 } });
    await soon(user.time).toBe(1);
    const hashes = await user.hashes();
    await user.click("Lessons");
    await user.click("Just show me");
    await user.playFor(0.5);
    await user.click("Compare");
    await soon(user.hashes).toEqual(hashes);
  });

  test("a link to one lesson opens it in a tab that showed another", async () => {
    const user = await open(
      readFileSync(new URL("../fixtures/lesson-1.link", import.meta.url), "utf8").trim(),
    );
    await soon(() => user.text(".lesson-body")).toContain("Which swarm");
    for (const [lesson, text] of [
      [12, "Excalibur"],
      [5, "slides to a stop"],
    ]) {
      await user.followLink(`view=lessons&lesson=${lesson}`);
      await soon(() => user.text(".lesson-body")).toContain(text);
      await user.waitForAddress();
      expect(user.fragment()).toContain(`lesson=${lesson}`);
    }
    await user.followLink(createLink({ scene: "springs", displays: ["75"] }));
    await soon(user.laneNames).toEqual(["75 fps"]);
  });

  test("a double click applies a fix once, and undoing it brings back the lanes' engines", async () => {
    const displays = ["pixi", "unity"].map((engine) => ({ display: "30", engine }));
    const user = await open({ scene: "fountain", displays });
    await soon(user.verdict).toBe("dependent");
    const names = await user.laneNames();
    await user.page.getByRole("button", { name: /^Fix it/ }).dblclick({ delay: 60 });
    await soon(user.verdict).toBe("identical");
    await user.set("Bodies", 500);
    await user.click("Bring the bug back");
    await soon(user.laneNames).toEqual(names);
  });

  test("the builder keeps a hitch, removes one screen at a time, replaces a fix, and is still there after a reload", async () => {
    const user = await open(LERP, CLIPBOARD_ACCESS);
    const { page } = user;
    await soon(user.verdict).toBe("dependent");
    await page.keyboard.press("h");
    await user.playFor(1);
    for (const name of ["Share", "Copy embed code"]) await user.click(name);
    await soon(() => user.text(".toast")).toContain("with the hitches");
    for (const name of ["Share", "Make a lesson"]) await user.click(name);
    for (let i = 0; i < 3; i++) await user.click("Add the current setup as a screen");
    await page.getByRole("button", { name: "Remove", exact: true }).first().dblclick();
    expect(await page.locator(".screen-form").count()).toBe(2);

    await user.click("All controls");
    await user.set("Scene", "race");
    // The swarm's verdict is the same, and stays on show until the race has loaded.
    await soon(() => page.getByRole("button", { name: "Fix it with correct code" }).isVisible()).toBe(true);
    await user.click("Lesson");
    await user.click("Replace with the current setup");
    await user.reload();
    const { screens } = JSON.parse(await user.download(() => user.click("Save its file")));
    expect(screens.map(({ fix }) => fix.changes)).toMatchObject([
      { params: { corrected: true } },
      { smoothing: "decay" },
    ]);
    expect(screens[1].experiment.recording.events).toMatchObject([{ hitchMs: 500 }]);
  });

  test("a scene of one's own starts with fixed steps, and neither New nor pasting overwrites its draft", async () => {
    const user = await open(LERP);
    await user.set("Scene", "Write your own");
    const write = (name) =>
      user.page
        .getByLabel("The scene's source")
        .fill(`// ${name}\nfunction update(b) {\n  b.${name} = 1;\n}`);
    await write("first");
    await write("second");
    await user.click("New");
    await write("third");
    await user.click("Drafts");
    expect(await user.page.locator(".draft").allTextContents()).toEqual(
      ["third", "second", "first"].map((name) => expect.stringContaining(name)),
    );
    expect((await readAddress(user)).stepping).toBe("fixed");
  });

  test("the arrows step after a click on a menu or the timeline, and a clicker turns one page at a time", async () => {
    const user = await open({ displays: ["60"], view: { at: 1 } });
    const { page } = user;
    await soon(user.time).toBe(1);
    await page.getByLabel("Timeline").click();
    for (const field of [page.getByLabel("Timeline"), user.control("Stepping")]) {
      await user.settle();
      const { step } = await user.stepAndBackend();
      await field.focus();
      await page.keyboard.press("ArrowRight");
      await soon(user.stepAndBackend).toMatchObject({ step: step + 1 });
    }
    expect((await readAddress(user)).stepping).toBe("fixed");

    await user.click("Lessons");
    await soon(() => user.text(".lesson h2")).toMatch(/^Predict/);
    await user.click("Present");
    await page.getByLabel("Lesson", { exact: true }).focus();
    for (const [key, heading] of [
      ["ArrowRight", /^The bug/],
      ["ArrowDown", /^The fix/],
    ]) {
      await page.keyboard.press(key);
      await soon(() => user.text(".lesson h2")).toMatch(heading);
    }
    expect(await page.getByLabel("Lesson", { exact: true }).inputValue()).toBe("1");
    await page.keyboard.press("Escape");
    expect(await page.locator("body.presenting").count()).toBe(0);
  });

  test("a dropped file's refusal is in view over a phone's controls", async () => {
    const user = await open(LERP, { viewport: { width: 390, height: 700 } });
    await user.click("Controls");
    await user.dropFile("notes.txt", "hello");
    await user.page.getByRole("button", { name: "Dismiss" }).click();
    expect(await user.page.locator(".toast").isVisible()).toBe(false);
  });
});
