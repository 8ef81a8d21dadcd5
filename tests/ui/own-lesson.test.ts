import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inBrowser, soon } from "./helpers.ts";

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
const MARKUP = "<img src=x onerror=alert(1)>";

inBrowser("a teacher's lesson", ({ open, visit }) => {
  test("it is built from what is on screen, outlasts a reload, and plays from its link", async () => {
    const lanes = { stepping: "variable", smoothing: "lerp", displays: ["30", "144"] };
    const teacher = await open(lanes, { permissions: ["clipboard-read", "clipboard-write"] });
    const { page } = teacher;
    const type = (label, text) => page.getByRole("textbox", { name: label }).first().fill(text);
    for (const name of ["Share", "Make a lesson", "Add what is on screen"]) await teacher.click(name);
    await type("Title", `Lerp ${MARKUP}`);
    await type("Text", `Look ${MARKUP}`);
    await page.getByText("A question to ask first").click();
    await type("Question", "Who wins?");
    await type("Answers", `${MARKUP}\n* The fast one`);
    await teacher.click("All controls");
    await teacher.set("Stepping", "fixed");
    await teacher.click("Lesson");
    await page
      .locator("details")
      .nth(1)
      .evaluate((details) => Object.assign(details, { open: true }));
    await teacher.click("Use what is on screen as the fix");
    await soon(() => teacher.text(".screen-form")).toContain("It changes stepping to fixed.");
    await type("The switch's label", "Fix the step");

    await page.reload();
    for (const name of ["Share", "Make a lesson", "Copy its link"]) await teacher.click(name);
    await soon(() => teacher.text(".toast")).toContain("Copied");
    const file = JSON.parse(await teacher.download(() => teacher.click("Save its file")));
    expect(file.screens[0].question).toEqual({
      text: "Who wins?",
      answers: [MARKUP, "The fast one"],
      right: 1,
    });
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await page.close();

    const pupil = await visit(link);
    await pupil.click(MARKUP);
    await soon(() => pupil.text(".lesson-body")).toContain(
      `Not quite. The answer: The fast one.Look ${MARKUP}`,
    );
    await soon(() => pupil.text(".badge")).toBe("≠ dependent");
    await pupil.click("Fix the step");
    await soon(() => pupil.text(".badge")).toMatch(/identical/);
    expect(await pupil.page.locator("img").count()).toBe(0);
  });

  test("its file plays in presenter mode, and a reload keeps the place", async () => {
    const user = await open({ view: { at: 0 } });
    await user.drop("lesson.json", fixture("lesson-1.json"));
    await soon(() => user.text(".lesson-body")).toContain("Which swarm arrives first?");
    await user.click("Present");
    for (const expected of ["close it sooner", "Now they agree", "in <b>your</b> code"]) {
      await user.page.keyboard.press("ArrowRight");
      await soon(() => user.text(".lesson-body")).toContain(expected);
    }
    await soon(() => user.page.url()).toContain("screen=2");
    await user.page.reload();
    await soon(() => user.text(".badge")).toBe("≠ dependent");
    await user.page.keyboard.press("f");
    await soon(() => user.text(".badge")).toBe("≈ close");
  });

  test("a damaged link says so, and shows our first lesson", async () => {
    const user = await open(fixture("lesson-1.link").slice(0, -20));
    await soon(() => user.text(".toast")).toMatch(/damaged.*first lesson/);
  });
});
