import { expect, test } from "vitest";
import { LESSONS } from "../../web/lessons/index.ts";
import { findSeriousViolations } from "./accessibility.ts";
import { CLIPBOARD_ACCESS, describeInBrowser, soon } from "./helpers.ts";
import { POLLING } from "./user.ts";

/** The bits that `compareDocumentPosition` returns. */
const PRECEDING = 2;
const FOLLOWING = 4;
/** On a narrower page the panel is behind the Controls button. */
const PHONE_WIDTH = 860;

describeInBrowser("the tabs", ({ open }) => {
  test("Page Down goes through every lesson, and a reload stays on the same screen", async () => {
    const user = await open("view=lessons", {
      reducedMotion: "reduce",
      viewport: { width: 390, height: 700 },
    });
    // `soon` would play a quarter of a second at each try, which adds up over so many screens.
    async function readAfterOneFrame() {
      await user.runFor(0);
      return (await user.text(".lesson-body")).replaceAll("\u00a0", " ");
    }
    for (const { parts, exercise } of LESSONS) {
      const texts = parts.flatMap((part) => [part.question, part.answers[part.right], part.formula]);
      for (const expected of exercise ? [...texts, exercise.goal.slice(0, 25)] : texts) {
        await expect.poll(readAfterOneFrame, POLLING).toContain(expected);
        await user.page.keyboard.press("PageDown");
      }
    }
    await soon(() => user.page.url()).toContain("lesson=14&part=1&stage=fix");
    await user.page.reload();
    await soon(() => user.text(".lesson-foot")).toContain("last lesson");
  });

  test("a lesson's switch fixes its bug, and F brings it back", async () => {
    const user = await open("view=lessons");
    await user.click("They tie");
    await soon(() => user.text(".outcome")).toMatch(/Not quite/);
    await soon(user.verdict).toBe("dependent");
    await user.click("Multiply by dt exactly once");
    await soon(user.verdict).toBe("close");
    await user.page.keyboard.press("f");
    await soon(user.verdict).toBe("dependent");
  });

  test("presenter mode survives Space and a reload, and the arrow keys turn the page", async () => {
    const user = await open("view=lessons");
    const { page } = user;
    await user.click("Present");
    for (const key of ["Space", "ArrowRight"]) await page.keyboard.press(key);
    await soon(() => page.url()).toContain("stage=bug");
    await page.reload();
    await soon(() => user.text(".lesson-body h2")).toMatch(/The bug/);
    expect(await page.locator("body.presenting").count()).toBe(1);
  });

  test("after Escape, Tab and Shift+Tab leave the editor and type nothing", async () => {
    const { page } = await open("view=code");
    const editor = page.locator(".view textarea");
    const text = await editor.inputValue();
    for (const key of ["Tab", "Shift+Tab"]) {
      await editor.press("Escape");
      await page.keyboard.press(key);
      const position = await editor.evaluate((area) => area.compareDocumentPosition(document.activeElement));
      expect(position).toBe(key === "Tab" ? FOLLOWING : PRECEDING);
    }
    expect(await editor.inputValue()).toBe(text);
  });

  test("a lesson's caption follows the time scale", async () => {
    const user = await open("view=lessons&lesson=7&stage=bug");
    await soon(() => user.text(".finding")).toMatch(/in slow motion/);
    await user.click("1×");
    await soon(() => user.text(".finding")).toMatch(/at full speed/);
  });

  test.each([
    [390, 720],
    [844, 390],
    [960, 560],
  ])("at %i by %i a lesson has room for its picture and its chart", async (width, height) => {
    const { page } = await open("view=lessons&lesson=8&stage=bug", { viewport: { width, height } });
    await page.locator(".drawer canvas").waitFor();
    const area = await page.locator(".area").boundingBox();
    const transport = await page.locator(".transport").boundingBox();
    expect(area.height).toBeGreaterThan(120);
    expect(transport.y + transport.height).toBeLessThanOrEqual(height);
    // The click fails if anything covers the button.
    await page.getByRole("button", { name: "Pause" }).click();
  });

  test("a link copied in a lesson leads to that screen of it", async () => {
    const fragment = "view=lessons&lesson=9&part=1&stage=bug";
    const user = await open(fragment, CLIPBOARD_ACCESS);
    await soon(() => user.text(".finding")).toMatch(/^The runner moves only/);
    await user.click("Share");
    await user.click("Copy link");
    await soon(() => user.text(".toast")).toContain("this lesson");
    expect((await user.clipboard()).split("#")[1]).toBe(fragment);
  });

  test("your code is diagnosed, survives a reload, and cannot hang the page", async () => {
    const user = await open("view=code");
    const editor = user.page.getByLabel("Your update function");
    await soon(() => user.text(".diagnosis")).toMatch(/half-life of 0\.11 s/);
    expect(await user.verdict()).toBe("dependent");
    const cases = [
      ["for (;;);", /endless loop/],
      ['throw new Error("<b>oops</b>");', /threw at .*<b>oops<\/b>/],
      ["return (;", /Syntax error/],
      ["", /The state did not change in 2 s/],
      ["return x / 0;", /is not a finite number/],
      ["return x + 3 * dt * dt;", /applied twice/],
    ];
    for (const [body, message] of cases) {
      await editor.fill(`const init = () => 0;\nfunction update(x, dt) { ${body} }`);
      await soon(() => user.text(".diagnosis")).toMatch(message);
    }
    await user.page.reload();
    await soon(() => user.text(".diagnosis")).toMatch(/applied twice/);
    await user.page.getByLabel("Examples").selectOption("An exact spring");
    await soon(user.verdict).toBe("close");
    await user.click("Back to my code");
    expect(await editor.inputValue()).toContain("3 * dt * dt");
  });

  test("Your code takes a TypeScript module, applies the fix, marks errors and keeps every draft", async () => {
    const user = await open("view=code");
    const editor = user.page.getByLabel("Your update function");
    const jump = `import { lerp } from "timestep-lab/time";
export default {
  init: () => ({ y: 0, vy: 12, eye: 0 }),
  update(s: { y: number; vy: number; eye: number }) {
    s.vy -= 0.5;
    s.y += s.vy;
    s.eye = lerp(s.eye, 5, 0.2);
  },
};`;
    await soon(() => user.text(".diagnosis")).toContain("0.11 s");
    await editor.fill(jump);
    // The diagnosis of the old code goes at once, before the new one is ready.
    expect(await user.text(".diagnosis")).not.toContain("0.11 s");
    await soon(() => user.text(".diagnosis")).toMatch(/counted in frames.*per-frame lerp/s);
    await soon(() => user.text(".changes")).toContain("Math.min(dt, 0.25)");
    await user.click("Apply the fix");
    await soon(() => user.text(".diagnosis")).toMatch(/Every display gives the same values/);
    await user.page.keyboard.press("ControlOrMeta+z");
    expect(await editor.inputValue()).toBe(jump);
    await user.click("Apply the fix");
    await user.click("Undo the fix");
    expect(await editor.inputValue()).toBe(jump);

    const broken = "let x = 0;\nfunction update(dt) {\n  x += y.z;\n}";
    await editor.fill(broken.slice(0, -1));
    await soon(() => user.text(".diagnosis")).toMatch(/line 4\b.*bracket is still open/);
    await editor.fill(broken);
    await soon(() => user.text(".diagnosis")).toMatch(/Line 3: .*y is not defined/);
    await user.page.getByLabel("Examples").selectOption("A jump");
    await user.page.reload();
    await soon(() => editor.inputValue()).toBe(broken);
  });

  test("the benchmark charts its results, can be cancelled, exports them, and finds the machine's limit", async () => {
    const user = await open("view=benchmark");
    await user.click("Run the benchmark");
    await user.page.locator(".view td").first().waitFor();
    await user.click("Cancel");
    await soon(() => user.text(".view .finding")).toMatch(/^Cancelled\..*\bswarm\b.*\bjs\b/);
    expect(await user.page.locator(".view .plot canvas").count()).toBe(1);
    const { environment, results } = JSON.parse(await user.download(() => user.click("Save JSON")));
    expect(environment.engine).toMatch(/^(Chrome|Edg) \d+$/);
    expect(results.length).toBeGreaterThan(0);
    expect(
      String(await user.download(() => user.click("Save CSV")))
        .trim()
        .split("\n"),
    ).toHaveLength(results.length + 1);
    await soon(() => user.page.workers()).toEqual([]);

    // Neither a run with no result nor a bad file discards those results.
    await user.page.getByText("Run the benchmark").evaluate((run) => {
      run.click();
      [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Cancel").click();
    });
    await user.dropFile("bad.csv", "oops");
    await soon(() => user.text(".toast")).toMatch(/bad\.csv/);
    await user.click("Find my limit");
    await soon(() => user.text(".view .finding")).toMatch(/holds .* at 60 fps, and .* at 144 fps/);
    expect(await user.text("[aria-label='A frame at the limit'] td")).toBe("swarm");
    expect(JSON.parse(await user.download(() => user.click("Save JSON")))).toMatchObject({
      results,
      limits: [60, 144].map((fps) => ({ scene: "swarm", fps })),
    });
    expect(String(await user.download(() => user.click("Save CSV")))).toMatch(/^swarm,.*,limit,144,/m);
    await user.click("Share");
    expect(await user.page.getByText("Save picture").isVisible()).toBe(false);
  });

  test("the benchmark opens on the playground's scene, checks the user's own JavaScript, and shows its rival", async () => {
    const user = await open({ source: "function update(b, dt) { b.x += 2 * dt; }" });
    await user.click("Benchmark");
    await soon(() => user.page.getByLabel("Scene to time").inputValue()).toBe("custom");
    await user.page.getByText("Race your own JavaScript").click();
    async function race(speed) {
      const code = `export default ({ x }, count, dt) => { for (let i = 0; i < count; i++) x[i] += ${speed} * dt; };`;
      await user.page.getByLabel("Your JavaScript").fill(code);
      await user.click("Time mine too");
    }
    await race("3");
    await soon(() => user.text(".view .finding")).toMatch(
      /not timed.*x was 0, should be 0\.03333334, and is 0\.05\./,
    );
    await race("2");
    await soon(() => user.text(".view .finding")).toMatch(
      /^On custom \(100,000 bodies\).*Your JavaScript is/,
    );
    expect(await user.text("[aria-label='Where the speed comes from']")).toMatch(/Memory layout.*SIMD.*\d×/s);
    await user.page.getByText("The code of js-tuned for custom").click();
    await soon(() => user.text("details:not(.own-code) > pre")).toMatch(/all_x\[i\] = old_x \+ t1;/);
  });

  test("the benchmark refuses to time WebAssembly that a debugger keeps unoptimised", async () => {
    const user = await open("view=benchmark");
    await (await user.page.context().newCDPSession(user.page)).send("Debugger.enable");
    await user.click("Run the benchmark");
    await soon(() => user.text(".view .finding")).toMatch(/unoptimised.*Close the developer tools/);
  });

  test("shortcuts work from inside the panel, and reduced motion starts paused", async () => {
    const user = await open({ displays: ["60"] }, { reducedMotion: "reduce" });
    const { page } = user;
    await (await user.reveal("Time scale")).focus();
    await page.keyboard.press("l");
    await soon(user.stepAndBackend).toEqual({ step: 1, backend: "simd" });
    await page.keyboard.press("?");
    await page.getByRole("dialog").getByText("Presenter mode:").waitFor();
    await page.keyboard.press("Escape");
    await page.keyboard.press("p");
    expect(await page.locator(".side").isVisible()).toBe(false);
    await page.keyboard.press("k");
    await user.playFor(0.2);
  });

  test.each([1280, 390])(
    "at %i px no tab overflows or has a serious accessibility violation",
    async (width) => {
      const user = await open(
        { stepping: "variable", smoothing: "lerp", view: { at: 1 } },
        {
          viewport: { width, height: 800 },
          reducedMotion: "reduce",
        },
      );
      for (const name of [
        ...(width < PHONE_WIDTH ? ["Controls"] : []),
        "Charts",
        "Lessons",
        "They tie",
        "Benchmark",
        "Your code",
        "Help",
      ]) {
        await user.click(name);
        await user.settle();
        expect(await findSeriousViolations(user.page), name).toEqual([]);
        const rightEdges = await user.page
          .locator(".bar > *, .view, .lesson")
          .evaluateAll((elements) => elements.map((element) => element.getBoundingClientRect().right));
        expect(rightEdges.length).toBeGreaterThan(0);
        expect(Math.max(...rightEdges), name).toBeLessThanOrEqual(width);
      }
    },
  );
});
