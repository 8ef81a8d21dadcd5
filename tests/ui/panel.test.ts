import { expect, test } from "vitest";
import { readLink } from "../../web/lab/experiment/link.ts";
import { SCENE_NAMES } from "../../web/sim/index.ts";
import { hashRandom } from "../../web/util/random.ts";
import { inBrowser, linkTo, soon } from "./helpers.ts";

/** In the page: makes each move that is on offer, with no time between them for a change to be applied. */
function atOnce(moves) {
  for (const [name, nth = 0, value] of moves) {
    if (name === "key") {
      window.dispatchEvent(new KeyboardEvent("keydown", { key: nth }));
      continue;
    }
    if (value === undefined) {
      [...document.querySelectorAll("button")].filter((each) => each.textContent === name)[nth]?.click();
      continue;
    }
    const control = document.querySelectorAll(`.panel [aria-label="${name}"]`)[nth];
    if (!control) continue;
    control.value = value;
    for (const type of ["input", "change", "blur"]) control.dispatchEvent(new Event(type));
  }
}

/** In the page: uses some control for each pair of random numbers, again with no time between them. */
function stumble(draws) {
  const typed = ["0", "1", "-3", "7", "0.5", "144", "2000", "1e99", "abc", "60,hitch=300@0"];
  for (const [which, how] of draws) {
    // Hidden folders count too. Whole pages of benchmark, and files, are for other tests.
    const controls = [
      ...document.querySelectorAll(
        // A dialog is modal, so only it can be used.
        document.querySelector("dialog")
          ? "dialog button"
          : "nav button, .front :is(button, input, select), .panel :is(button, input, select), .lesson :is(button, select)",
      ),
    ].filter(
      (control) =>
        !control.disabled &&
        !control.closest("[hidden], .lil-controller[style*='none']") &&
        !/Benchmark|CSV/.test(control.textContent) &&
        !control.matches(".lil-title"),
    );
    const control = controls[Math.floor(which * controls.length)];
    if (control.matches("button, [type=checkbox]")) {
      control.click();
      continue;
    }
    if (control.matches("select")) control.selectedIndex = Math.floor(how * control.length);
    else
      control.value =
        control.type === "range"
          ? Number(control.min) + how * (control.max - control.min)
          : typed[Math.floor(how * typed.length)];
    for (const type of ["input", "change", "blur"]) control.dispatchEvent(new Event(type));
  }
}

inBrowser("the panel", ({ open }) => {
  const laneNames = (user) => () => user.page.locator(".lane-tag strong").allTextContents();

  test.each([
    {
      what: "a lane that has gone cannot be edited",
      moves: [["Playground"], ["Frame rate (fps)", 1, 90]],
      lanes: ["This screen"],
    },
    {
      what: "an edit goes to the lane that has moved up",
      moves: [["Remove this lane"], ["Timer (ms)", 0, 2]],
      lanes: ["60 fps, 2 ms timer", "144 fps"],
    },
    {
      what: "two edits to one lane both count",
      moves: [
        ["Frame rate (fps)", 0, 90],
        ["Timer (ms)", 0, 2],
      ],
      lanes: ["90 fps, 2 ms timer", "60 fps", "144 fps"],
    },
    {
      what: "lanes are added up to the limit",
      moves: [["Add a lane"], ["Add a lane"]],
      lanes: ["30 fps", "60 fps", "144 fps", "240 fps"],
    },
    {
      what: "the last lane stays",
      moves: [["Remove this lane"], ["Remove this lane"], ["Remove this lane"]],
      lanes: ["144 fps"],
    },
    {
      what: "the old scene's settings do not reach the new one",
      moves: [
        ["key", "n"],
        ["Half-life (s)", 0, 1],
        ["Frame rate (fps)", 0, 90],
      ],
      lanes: ["90 fps", "60 fps", "144 fps"],
    },
  ])("while a change is on its way, $what", async ({ moves, lanes }) => {
    const user = await open({ displays: ["30", "60", "144"], view: { at: 0 } });
    await user.page.evaluate(atOnce, moves);
    await soon(laneNames(user)).toEqual(lanes);
    expect(await user.text(".toast span")).toBe("");
  });

  test("a refused value does not take the next edit down with it", async () => {
    const user = await open({ displays: ["30", "60"], view: { at: 0 } });
    await user.page.evaluate(atOnce, [
      ["As text", 0, "abc"],
      ["Frame rate (fps)", 1, 90],
    ]);
    await soon(laneNames(user)).toEqual(["30 fps", "90 fps"]);
    expect(await user.text(".toast")).toContain("abc");
  });

  test("numbers are read whole, and an error goes with the next good change", async () => {
    const user = await open({ displays: ["30"], view: { at: 0 } });
    const type = async (label, text) => {
      await (await user.reach(label)).fill("");
      await user.control(label).pressSequentially(text);
      await user.control(label).press("Enter");
      await user.settle();
      return user.control(label).inputValue();
    };
    expect(await type("Bodies", "0.002 million")).toBe("2000");
    expect(await type("Bodies", "1k")).toBe("1000");
    expect(await type("Frame rate (fps)", "59.94")).toBe("59.94");
    expect([await user.control("Scene").textContent(), await user.text(".status")]).toEqual([
      "swarm",
      expect.stringMatching(/^Paused/),
    ]);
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
    await user.playFor(2);
    await user.control("Step rate (Hz)").press("0");
    await user.control("Step rate (Hz)").press("Enter");
    await user.playFor(0.3);
    expect([
      await user.control("Step rate (Hz)").inputValue(),
      await user.page.locator(".badge").isVisible(),
    ]).toEqual(["30", false]);
  });

  test("a slider that is still held does nothing once its lane has gone", async () => {
    const user = await open({ displays: ["30", "60"], view: { at: 0 } });
    const slider = user.page.locator(".lane .lil-slider:visible").nth(1);
    await slider.scrollIntoViewIfNeeded();
    const { x, y } = await slider.boundingBox();
    await user.page.mouse.move(x + 5, y + 5);
    await user.page.mouse.down();
    await user.page.evaluate(atOnce, [["Playground"]]);
    await soon(laneNames(user)).toEqual(["This screen"]);
    await user.page.mouse.move(x + 20, y + 5);
    await user.page.mouse.up();
    await user.settle();
    expect(await laneNames(user)()).toEqual(["This screen"]);
  });

  test("scenes are chosen from pictures, by keyboard too", async () => {
    const user = await open({ displays: ["30"], view: { at: 0 } });
    await user.control("Scene").press("Enter");
    const pictures = user.page.locator(".gallery img");
    await soon(() => pictures.evaluateAll((all) => all.filter((each) => each.naturalWidth > 0).length)).toBe(
      SCENE_NAMES.length,
    );
    for (const key of ["Tab", "Tab", "Enter"]) await user.page.keyboard.press(key);
    await soon(() => user.control("Scene").textContent()).toBe("race");
    await soon(() => user.page.locator("dialog").count()).toBe(0);
  });

  test("every scene's folders stand above the fold, and one that was opened stays so", async () => {
    const user = await open(
      { displays: ["30", "144"], view: { at: 0 } },
      { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" },
    );
    const overflow = () =>
      user.page.locator(".panel").evaluate((panel) => panel.scrollHeight - panel.clientHeight);
    for (const scene of SCENE_NAMES.slice(1, -1)) {
      await user.page.keyboard.press("n");
      await soon(() => user.control("Scene").textContent()).toBe(scene);
      expect([scene, await overflow()]).toEqual([scene, 0]);
    }
    await user.reach("Time scale");
    await user.set("Scene", "race");
    await soon(() => user.control("Scene").textContent()).toBe("race");
    expect(await user.control("Time scale").isVisible()).toBe(true);
  });

  test("spare cores are used unasked, change no bits, and stay out of the link", async () => {
    const before = () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 });
    const user = await open({ bodies: 300_000, displays: ["60"], view: { at: 0.1 } }, { before });
    await soon(() => user.text(".step")).toBe("step 6 on simd, 2 threads");
    const hash = await user.text(".hash");
    await user.set("Threads", "1");
    await soon(() => user.text(".step")).toBe("step 6 on simd");
    await user.set("Threads", "auto");
    await soon(() => user.text(".step")).toBe("step 6 on simd, 2 threads");
    expect(await user.text(".hash")).toBe(hash);
    expect((await readLink(new URLSearchParams(new URL(user.page.url()).hash.slice(1)))).threads).toBe(1);
  });

  test("a link to a moment stays paused when it is followed from a lesson", async () => {
    const user = await open("view=lessons&lesson=1");
    await user.page.locator(".lesson button").first().waitFor();
    await user.page.goto(
      `${user.page.url().split("#")[0]}#${await linkTo({ scene: "race", view: { at: 1 } })}`,
    );
    await soon(() => user.text(".status")).toMatch(/^Paused/);
    await soon(() => user.text(".step")).toBe("step 60 on simd");
  });

  // A slow machine has moves overtake the changes before them. Bursts make that happen on any machine.
  test.each([1, 5])(
    "a seeded random walk, %i moves at a time, breaks nothing",
    { timeout: 900_000 },
    async (burst) => {
      const [seed, moves] = (process.env.WALK ?? `${process.env.SEED ?? 1},120`).split(",").map(Number);
      const user = await open({ displays: ["screen", "30"] }, { viewport: { width: 900, height: 420 } });
      for (let first = 0; first < moves; first += burst) {
        const draws = Array.from({ length: burst }, (_, move) =>
          [0, 1].map((draw) => hashRandom(first + move, seed * 7919 + burst - 1, draw)),
        );
        await user.page.evaluate(stumble, draws);
        await user.page.evaluate(() => new Promise(requestAnimationFrame));
        expect(await user.text(".toast")).not.toMatch(/undefined|null|not a function|NaN/);
      }
      await user.page.goto(
        `${user.page.url().split("#")[0]}#${await linkTo({ scene: "race", view: { at: 1 } })}`,
      );
      await soon(() => user.text(".step")).toBe("step 60 on simd");
    },
  );
});
