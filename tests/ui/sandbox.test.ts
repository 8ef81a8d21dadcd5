import { expect, test } from "vitest";
import { createWorld } from "../../web/index.ts";
import { findSeriousViolations } from "./accessibility.ts";
import { DEFAULT_BODIES, describeInBrowser, soon } from "./helpers.ts";

const createSource = (update, start = "b.x = random() - 0.5; b.y = random() - 0.5;") =>
  `view(2);\nfunction start(b) { ${start} }\nfunction update(b, dt) {\n  ${update}\n}`;
const MOTIONLESS = createSource("");
const findEditor = ({ page }) => page.getByLabel("The scene's source");

describeInBrowser("a custom scene", ({ open }) => {
  test("the compiler and editor load only when asked for", async () => {
    const user = await open({});
    const listRequests = () =>
      user.page.evaluate(() =>
        performance
          .getEntriesByType("resource")
          .map(({ name }) => name)
          .join(),
      );
    expect(await listRequests()).not.toMatch(/custom|editor|source-pane/);
    await user.set("Scene", "Write your own");
    await soon(() => findEditor(user).inputValue()).toContain("A flow field");
    expect(await listRequests()).toMatch(/custom.*source-pane/);
  });

  test("an edit applies without a restart, an error is marked, and undo and rewind restore earlier code", async () => {
    const user = await open({ source: MOTIONLESS, displays: ["60"] });
    const { page } = user;
    const editor = findEditor(user);
    await user.playFor(0.5);
    const before = await user.pixels();
    const time = await user.time();
    await editor.focus();
    await editor.evaluate((area) => area.setSelectionRange(area.value.length - 2, area.value.length - 2));
    await page.keyboard.insertText("b.x = decay(b.x, 1.5, 9, dt);");
    await soon(async () => (await user.pixels()).centreX).toBeGreaterThan(before.centreX + 0.15);
    expect(await user.time()).toBeGreaterThan(time);

    await page.keyboard.press("Enter");
    await page.keyboard.insertText("while (1);");
    await soon(() => user.text(".source [role=status]")).toMatch(
      /Line 5, column 3: .*loop.*last good version/,
    );
    expect(await user.text(".marked.error u")).toMatch(/^while/);
    await user.playFor(0.2);
    await page.keyboard.press("ControlOrMeta+z");
    await soon(() => page.locator(".marked").count()).toBe(0);

    await page.getByLabel("Timeline").fill("100");
    await soon(() => editor.inputValue()).toBe(MOTIONLESS);
    await user.click("Back to my code");
    expect(await editor.inputValue()).toContain("decay");
  });

  test("a slider appears with its param, and changing start() restarts with the same hash as the library", async () => {
    const user = await open({ source: MOTIONLESS, displays: ["60"], view: { at: 1 } });
    const source = `const wide = param(1, 0, 2);\n${createSource("", "b.x = wide * random();")}`;
    await soon(user.time).toBe(1);
    await findEditor(user).fill(source);
    await user.set("wide", 0.5);
    const world = await createWorld({ source, bodies: DEFAULT_BODIES, params: { wide: 0.5 } });
    await soon(async () => [await user.time(), ...(await user.hashes())]).toEqual([0, world.hash()]);
  });

  test("drafts survive a reload, an example, a link and a second tab", async () => {
    const user = await open({ source: MOTIONLESS, view: { at: 0 } });
    const { page } = user;
    const url = page.url();
    const unfinished = `// mine\n${MOTIONLESS} b.x = (`;
    await findEditor(user).fill(unfinished);
    await page.reload();
    await soon(() => findEditor(user).inputValue()).toBe(unfinished);

    const secondTab = { page: await page.context().newPage() };
    await secondTab.page.goto(url);
    await soon(() => findEditor(secondTab).inputValue()).toBe(MOTIONLESS);
    await findEditor(secondTab).fill(`// theirs\n${MOTIONLESS}`);
    await secondTab.page.close();

    await page.getByLabel("Examples").selectOption("Pendulums");
    await findEditor(user).pressSequentially(" ");
    await page.goto(url);
    await user.click("Drafts");
    const names = await page.locator(".draft > :first-child").allTextContents();
    expect(names.map((name) => /^(mine|theirs|Pendulums)/.exec(name)?.[0])).toEqual([
      "Pendulums",
      "theirs",
      "mine",
    ]);
    await page.getByRole("button", { name: /^mine/ }).click();
    expect(await findEditor(user).inputValue()).toBe(unfinished);
  });

  test("a dropped source opens, its text is escaped, and an error names its line", async () => {
    const user = await open({ view: { at: 0 } });
    await user.dropFile("bad.js", "\nconst s = '<img src=x>';");
    await soon(() => user.text(".toast")).toMatch(/bad\.js: .*\bline 2, column 11\b/i);
    await user.dropFile("mine.js", `// <img src=x onerror=alert(1)>\r\n${MOTIONLESS}`);
    await soon(() => findEditor(user).inputValue()).toBe(`// <img src=x onerror=alert(1)>\n${MOTIONLESS}`);
    expect(await user.page.locator("img").count()).toBe(0);
  });

  test("drawing only some bodies does not favour even or odd indices", async () => {
    const source = createSource("", "b.x = (b.index % 2 ? 1.5 : -0.5) + 0.1 * random(); b.y = random();");
    const measureCentre = async (bodies, status) => {
      const user = await open({ source, bodies, displays: ["60"], view: { at: 0 } }, { drawing: true });
      await soon(() => user.text(".status")).toMatch(status);
      return (await user.pixels()).centreX;
    };
    const withHalfDrawn = await measureCentre(100_000, /1 body in 2\b/);
    const withAllDrawn = await measureCentre(50_000, /^Paused\.$/);
    expect(withHalfDrawn).toBeCloseTo(withAllDrawn, 1);
  });

  test("the Benchmark tab times the source in the editor", async () => {
    const source = createSource("b.x = Math.sin(b.y + dt);");
    const user = await open({ source, view: { at: 0 } });
    await user.click("Benchmark");
    await user.click("Run the benchmark");
    await user.page.locator(".view td").first().waitFor();
    await user.click("Cancel");
    await soon(() => user.text(".view .finding")).toMatch(/^Cancelled\..*\bcustom\b/);
    const { results } = JSON.parse(await user.download(() => user.click("Save JSON")));
    // With no source the default flow field would be timed, and that has an integrator.
    const { scene, integrator } = results.find(({ contender }) => contender === "js-tuned");
    expect([scene, integrator]).toEqual(["custom", undefined]);
  });

  test.each([1280, 390])(
    "at %i px the editor and the lesson form leave room for the picture, and have no serious accessibility violation",
    async (width) => {
      const user = await open(
        { source: MOTIONLESS, displays: ["60"], view: { at: 0 } },
        { viewport: { width, height: 800 } },
      );
      await findEditor(user).fill("for");
      for (const names of [[], ["Share", "Make a lesson", "Add the current setup as a screen"]]) {
        for (const name of names) await user.click(name);
        await user.settle();
        expect(await findSeriousViolations(user.page)).toEqual([]);
        expect((await user.page.locator(".area").boundingBox()).height).toBeGreaterThan(180);
      }
    },
  );
});
