import axe from "axe-core";
import { expect, test } from "vitest";
import { createWorld } from "../../web/index.ts";
import { inBrowser, soon } from "./helpers.ts";

const sourceWith = (update, start = "b.x = random() - 0.5; b.y = random() - 0.5;") =>
  `view(2);\nfunction start(b) { ${start} }\nfunction update(b, dt) {\n  ${update}\n}`;
const STILL = sourceWith("");
const editorOf = ({ page }) => page.getByLabel("The scene's source");

inBrowser("a scene of one's own", ({ open }) => {
  test("the compiler and editor load only when asked for", async () => {
    const user = await open({});
    const loaded = () =>
      user.page.evaluate(() =>
        performance
          .getEntriesByType("resource")
          .map(({ name }) => name)
          .join(),
      );
    expect(await loaded()).not.toMatch(/custom|editor|source-pane/);
    await user.set("Scene", "Write your own");
    await soon(() => editorOf(user).inputValue()).toContain("A flow field");
    expect(await loaded()).toMatch(/custom.*source-pane/);
  });

  test("an edit runs on the bodies where they are, a broken one is marked, and undo and rewind go back", async () => {
    const user = await open({ source: STILL, displays: ["60"] });
    const { page } = user;
    const editor = editorOf(user);
    await user.playFor(0.5);
    const [before, time] = [await user.pixels(), await user.time()];
    await editor.focus();
    await editor.evaluate((area) => area.setSelectionRange(area.value.length - 2, area.value.length - 2));
    await page.keyboard.insertText("b.x = decay(b.x, 1.5, 9, dt);");
    await soon(async () => (await user.pixels()).x).toBeGreaterThan(before.x + 0.15);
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
    await soon(() => editor.inputValue()).toBe(STILL);
    await user.click("Back to my code");
    expect(await editor.inputValue()).toContain("decay");
  });

  test("a slider appears with its param, and a new start starts again with the library's bits", async () => {
    const user = await open({ source: STILL, displays: ["60"], view: { at: 1 } });
    const source = `const wide = param(1, 0, 2);\n${sourceWith("", "b.x = wide * random();")}`;
    await soon(user.time).toBe(1);
    await editorOf(user).fill(source);
    await user.set("wide", 0.5);
    const world = await createWorld({ source, bodies: 2000, params: { wide: 0.5 } });
    await soon(async () => [await user.time(), ...(await user.hashes())]).toEqual([0, world.hash()]);
  });

  test("drafts outlast a reload, an example, a link and a second tab", async () => {
    const user = await open({ source: STILL, view: { at: 0 } });
    const { page } = user;
    const url = page.url();
    const unfinished = `// mine\n${STILL} b.x = (`;
    await editorOf(user).fill(unfinished);
    await page.reload();
    await soon(() => editorOf(user).inputValue()).toBe(unfinished);

    const second = { page: await page.context().newPage() };
    await second.page.goto(url);
    await soon(() => editorOf(second).inputValue()).toBe(STILL);
    await editorOf(second).fill(`// theirs\n${STILL}`);
    await second.page.close();

    await page.getByLabel("Examples").selectOption("Pendulums");
    await editorOf(user).pressSequentially(" ");
    await page.goto(url);
    await user.click("Drafts");
    const names = await page.locator(".draft > :first-child").allTextContents();
    expect(names.map((name) => /^(mine|theirs|Pendulums)/.exec(name)?.[0])).toEqual([
      "Pendulums",
      "theirs",
      "mine",
    ]);
    await page.getByRole("button", { name: /^mine/ }).click();
    expect(await editorOf(user).inputValue()).toBe(unfinished);
  });

  test("a dropped source opens, its text stays text, and a bad one names its line", async () => {
    const user = await open({ view: { at: 0 } });
    await user.drop("bad.js", "\nconst s = '<img src=x>';");
    await soon(() => user.text(".toast")).toMatch(/bad\.js: .*ine 2, column 11/);
    await user.drop("mine.js", `// <img src=x onerror=alert(1)>\r\n${STILL}`);
    await soon(() => editorOf(user).inputValue()).toBe(`// <img src=x onerror=alert(1)>\n${STILL}`);
    expect(await user.page.locator("img").count()).toBe(0);
  });

  test("thinning hides no part of a pattern of indices", async () => {
    const source = sourceWith("", "b.x = (b.index % 2 ? 1.5 : -0.5) + 0.1 * random(); b.y = random();");
    const middle = async (bodies) => {
      const user = await open({ source, bodies, displays: ["60"], view: { at: 0 } });
      await soon(() => user.text(".status")).toMatch(bodies > 250_000 ? /1 body in 2/ : /Paused/);
      return (await user.pixels()).x;
    };
    expect(await middle(500_000)).toBeCloseTo(await middle(50_000), 1);
  });

  test("the Benchmark tab times the source in the editor", async () => {
    const source = sourceWith("b.x = Math.sin(b.y + dt);");
    const user = await open({ source, view: { at: 0 } });
    await user.click("Benchmark");
    await user.click("Run the benchmark");
    await user.page.locator(".view td").first().waitFor();
    await user.click("Cancel");
    await soon(() => user.text(".view .finding")).toMatch(/Cancelled.*custom/);
    const { results } = JSON.parse(await user.download(() => user.click("Save JSON")));
    // The flow field, which stands in where there is no source, would have an integrator.
    const { scene, integrator } = results.find(({ contender }) => contender === "js-tuned");
    expect([scene, integrator]).toEqual(["custom", undefined]);
  });

  test.each([1280, 390])(
    "at %i px the editor and the lesson form leave a picture, and pass axe-core",
    async (width) => {
      const user = await open(
        { source: STILL, displays: ["60"], view: { at: 0 } },
        { viewport: { width, height: 800 } },
      );
      await editorOf(user).fill("for");
      await user.page.evaluate(axe.source);
      for (const names of [[], ["Share", "Make a lesson", "Add what is on screen"]]) {
        for (const name of names) await user.click(name);
        await user.settle();
        const { violations } = await user.page.evaluate(() => window.axe.run());
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        expect(serious.map(({ id, nodes }) => `${id} ${nodes[0].html}`)).toEqual([]);
        expect((await user.page.locator(".area").boundingBox()).height).toBeGreaterThan(180);
      }
    },
  );
});
