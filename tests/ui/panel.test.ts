import { expect, test } from "vitest";
import { readLink } from "../../web/lab/experiment/link.ts";
import { SCENE_NAMES } from "../../web/sim/index.ts";
import { SHOWCASE } from "../../web/ui/panel/showcase.ts";
import { hashRandom } from "../../web/util/random.ts";
import { createLink, describeInBrowser, soon } from "./helpers.ts";

/**
 * Runs in the page, and performs some actions in one task, so that none is applied before the next begins.
 * An action is `{ key }`, `{ button }` or `{ field, lane, value }`. One whose control has gone is skipped.
 */
function performAtOnce(actions) {
  for (const { key, button, field, lane = 0, value } of actions) {
    if (key) {
      window.dispatchEvent(new KeyboardEvent("keydown", { key }));
    } else if (button) {
      [...document.querySelectorAll("button")].find(({ textContent }) => textContent === button)?.click();
    } else {
      const control = document.querySelectorAll(`.panel [aria-label="${field}"]`)[lane];
      if (!control) continue;
      control.value = value;
      for (const type of ["input", "change", "blur"]) control.dispatchEvent(new Event(type));
    }
  }
}

/** Runs in the page, and uses controls in one task. Each pair of numbers in [0, 1) picks a control and a value. */
function useRandomControls(draws) {
  const TEXTS = ["0", "1", "-3", "7", "0.5", "144", "2000", "1e99", "abc", "60,hitch=300@0"];
  const PAGE_CONTROLS =
    "nav button, :is(.front, .panel) :is(button, input, select), .lesson :is(button, select)";
  const pick = (list, draw) => list[Math.floor(draw * list.length)];
  // Controls in closed folders count. Benchmarks and downloads are slow, and have their own tests.
  const isUsable = (control) =>
    !control.disabled &&
    !control.closest("[hidden], .lil-controller[style*='none']") &&
    !/Benchmark|CSV/.test(control.textContent) &&
    !control.matches(".lil-title");

  for (const [controlDraw, valueDraw] of draws) {
    // A dialog is modal, so nothing behind it can be used.
    const selector = document.querySelector("dialog") ? "dialog button" : PAGE_CONTROLS;
    const control = pick([...document.querySelectorAll(selector)].filter(isUsable), controlDraw);
    if (control.matches("button, [type=checkbox]")) {
      control.click();
      continue;
    }
    if (control.matches("select")) control.selectedIndex = Math.floor(valueDraw * control.length);
    else if (control.type === "range")
      control.value = Number(control.min) + valueDraw * (control.max - control.min);
    else control.value = pick(TEXTS, valueDraw);
    for (const type of ["input", "change", "blur"]) control.dispatchEvent(new Event(type));
  }
}

const FRAME_RATE = "Frame rate (fps)";
const ADD_LANE = { button: "Add a lane" };
const REMOVE_LANE = { button: "Remove this lane" };

describeInBrowser("the panel", ({ open }) => {
  test.each([
    {
      what: "a removed lane cannot be edited",
      actions: [{ button: "Playground" }, { field: FRAME_RATE, lane: 1, value: 90 }],
      lanes: ["This screen"],
    },
    {
      what: "an edit goes to the lane that has moved up",
      actions: [REMOVE_LANE, { field: "Timer (ms)", value: 2 }],
      lanes: ["60 fps with a 2 ms timer", "144 fps"],
    },
    {
      what: "two edits to one lane both apply",
      actions: [
        { field: FRAME_RATE, value: 90 },
        { field: "Timer (ms)", value: 2 },
      ],
      lanes: ["90 fps with a 2 ms timer", "60 fps", "144 fps"],
    },
    {
      what: "lanes are added only up to the limit",
      actions: [ADD_LANE, ADD_LANE],
      lanes: ["30 fps", "60 fps", "144 fps", "240 fps"],
    },
    {
      what: "the last lane cannot be removed",
      actions: [REMOVE_LANE, REMOVE_LANE, REMOVE_LANE],
      lanes: ["144 fps"],
    },
    {
      what: "the old scene's params do not reach the new scene",
      actions: [{ key: "n" }, { field: "Half-life (s)", value: 1 }, { field: FRAME_RATE, value: 90 }],
      lanes: ["90 fps", "60 fps", "144 fps"],
    },
  ])("while a change is pending, $what", async ({ actions, lanes }) => {
    const user = await open({ displays: ["30", "60", "144"], view: { at: 0 } });
    // The actions skip a missing control, so a renamed one would otherwise go unnoticed.
    for (const { field } of actions.filter((action) => action.field))
      await user.control(field).waitFor({ state: "attached" });
    await user.page.evaluate(performAtOnce, actions);
    await soon(user.laneNames).toEqual(lanes);
    expect(await user.text(".toast span")).toBe("");
  });

  test("an invalid value does not cancel the edit after it", async () => {
    const user = await open({ displays: ["30", "60"], view: { at: 0 } });
    await user.page.evaluate(performAtOnce, [
      { field: "As text", value: "abc" },
      { field: FRAME_RATE, lane: 1, value: 90 },
    ]);
    await soon(user.laneNames).toEqual(["30 fps", "90 fps"]);
    expect(await user.text(".toast")).toContain("abc");
  });

  test("number fields accept suffixes and separators, and a valid change clears an error", async () => {
    const user = await open({ displays: ["30"], view: { at: 0 } });
    /** Returns what the field shows afterward. */
    const type = async (label, text) => {
      await (await user.reveal(label)).fill("");
      await user.control(label).pressSequentially(text);
      await user.control(label).press("Enter");
      await user.settle();
      return user.control(label).inputValue();
    };
    expect(await type("Bodies", "0.002 million")).toBe("2000");
    expect(await type("Bodies", "1k")).toBe("1000");
    expect(await type("Frame rate (fps)", "59.94")).toBe("59.94");
    // The letters typed so far include shortcuts for the next scene and for Play, which must not have fired.
    expect(await user.control("Scene").textContent()).toBe("swarm");
    expect(await user.text(".status")).toMatch(/^Paused/);
    expect(await type("Bodies", "3,000")).toBe("3000");
    expect(await type("Time scale", "0,5")).toBe("0.5");
    expect(await type("Bodies", "2x")).toBe("3000");
    expect(await type("Time scale", "2x")).toBe("0.5");
    expect(await user.page.locator(".toast:visible").textContent()).toContain(
      'Time scale must be a number, not "2x"',
    );
    await type("Time scale", "1");
    expect(await user.page.locator(".toast").isVisible()).toBe(false);
  });

  test("a number that is still being typed changes nothing", async () => {
    const user = await open({ scene: "springs", displays: ["60"] });
    await user.control("Step rate (Hz)").fill("3");
    // At 3 Hz the springs would explode. A field that applied its text after a delay would have done so by now.
    await user.waitForTimers(1000);
    await user.playFor(2);
    await user.control("Step rate (Hz)").press("0");
    await user.control("Step rate (Hz)").press("Enter");
    await user.playFor(0.3);
    expect(await user.control("Step rate (Hz)").inputValue()).toBe("30");
    expect(await user.verdict()).toBeUndefined();
  });

  test("a slider that is still held does nothing once its lane is removed", async () => {
    const user = await open({ displays: ["30", "60"], view: { at: 0 } });
    const slider = user.page.locator(".lane .lil-slider:visible").nth(1);
    await slider.scrollIntoViewIfNeeded();
    const { x, y } = await slider.boundingBox();
    await user.page.mouse.move(x + 5, y + 5);
    await user.page.mouse.down();
    await user.page.evaluate(performAtOnce, [{ button: "Playground" }]);
    await soon(user.laneNames).toEqual(["This screen"]);
    await user.page.mouse.move(x + 20, y + 5);
    await user.page.mouse.up();
    await user.settle();
    expect(await user.laneNames()).toEqual(["This screen"]);
  });

  test("the scene gallery shows every picture, and works from the keyboard", async () => {
    const user = await open({ displays: ["30"], view: { at: 0 } });
    await user.control("Scene").press("Enter");
    const pictures = user.page.locator(".gallery img");
    await soon(() =>
      pictures.evaluateAll((images) => images.filter((image) => image.naturalWidth > 0).length),
    ).toBe(SCENE_NAMES.length + Object.keys(SHOWCASE).length);
    for (const key of ["Tab", "Tab", "Enter"]) await user.page.keyboard.press(key);
    await soon(() => user.control("Scene").textContent()).toBe("race");
    await soon(() => user.page.locator("dialog").count()).toBe(0);
  });

  test("the panel needs no scrolling in any built-in scene, and an opened folder stays open", async () => {
    const user = await open(
      { displays: ["30", "144"], view: { at: 0 } },
      { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" },
    );
    const measureOverflow = () =>
      user.page.locator(".panel").evaluate((panel) => panel.scrollHeight - panel.clientHeight);
    for (const scene of SCENE_NAMES.slice(1, -1)) {
      await user.page.keyboard.press("n");
      await soon(() => user.control("Scene").textContent()).toBe(scene);
      expect.soft(await measureOverflow(), scene).toBe(0);
    }
    await user.reveal("Time scale");
    await user.set("Scene", "race");
    await soon(() => user.control("Scene").textContent()).toBe("race");
    expect(await user.control("Time scale").isVisible()).toBe(true);
  });

  test("spare cores are used by default, give the same state hash, and are not saved in the link", async () => {
    const before = () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 });
    const user = await open({ bodies: 300_000, displays: ["60"], view: { at: 0.1 } }, { before });
    await soon(user.stepAndBackend).toEqual({ step: 6, backend: "simd, 2 threads" });
    const hash = await user.hash();
    await user.set("Threads", "1");
    await soon(user.stepAndBackend).toEqual({ step: 6, backend: "simd" });
    await user.set("Threads", "auto");
    await soon(user.stepAndBackend).toEqual({ step: 6, backend: "simd, 2 threads" });
    expect(await user.hash()).toBe(hash);
    await user.waitForAddress();
    expect((await readLink(new URLSearchParams(user.fragment()))).threads).toBe(1);
  });

  test("a link to a moment stays paused when it is followed from a lesson", async () => {
    const user = await open("view=lessons&lesson=1");
    await user.page.locator(".lesson button").first().waitFor();
    await user.followLink(createLink({ scene: "race", view: { at: 1 } }));
    await soon(() => user.text(".status")).toMatch(/^Paused/);
    await soon(user.stepAndBackend).toEqual({ step: 60, backend: "simd" });
  });

  // On a slow machine an action can come before the last one is applied. Bursts cause that on any machine.
  test.each([1, 5])(
    "random actions, %i at a time, break nothing",
    // WALK=SEED,ACTIONS can ask for a much longer run.
    { timeout: 900_000 },
    async (burstSize) => {
      const [seed, actionCount] = (process.env.WALK ?? `${process.env.SEED ?? 1},120`).split(",").map(Number);
      const burstSeed = seed * 7919 + burstSize - 1;
      const user = await open({ displays: ["screen", "30"] }, { viewport: { width: 900, height: 420 } });
      for (let first = 0; first < actionCount; first += burstSize) {
        const draws = Array.from({ length: burstSize }, (_, index) =>
          [0, 1].map((draw) => hashRandom(first + index, burstSeed, draw)),
        );
        await user.page.evaluate(useRandomControls, draws);
        await user.runFor(0.04);
        expect(await user.text(".toast")).not.toMatch(/undefined|null|not a function|NaN/);
      }
      await user.followLink(createLink({ scene: "race", view: { at: 1 } }));
      await soon(user.stepAndBackend).toEqual({ step: 60, backend: "simd" });
    },
  );
});
