import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLIPBOARD_ACCESS, describeInBrowser, soon } from "./helpers.ts";

const readFixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
const MARKUP = "<img src=x onerror=alert(1)>";

describeInBrowser("a teacher's lesson", ({ open, visit }) => {
  test("is built from what is on screen, survives a reload, and plays from its link", async () => {
    const experiment = { stepping: "variable", smoothing: "lerp", displays: ["30", "144"] };
    const teacher = await open(experiment, CLIPBOARD_ACCESS);
    const { page } = teacher;
    const type = (label, text) => page.getByRole("textbox", { name: label }).first().fill(text);
    for (const name of ["Share", "Make a lesson", "Add the current setup as a screen"])
      await teacher.click(name);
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
      .last()
      .evaluate((details) => Object.assign(details, { open: true }));
    await teacher.click("Use the current setup as the fix");
    await soon(() => teacher.text(".screen-form")).toContain("It changes Stepping to fixed.");
    await type("Fix button label", "Fix the step");

    await page.reload();
    for (const name of ["Share", "Make a lesson", "Copy its link"]) await teacher.click(name);
    await soon(() => teacher.text(".toast")).toContain("Copied");
    const file = JSON.parse(await teacher.download(() => teacher.click("Save its file")));
    expect(file.screens[0].question).toEqual({
      text: "Who wins?",
      answers: [MARKUP, "The fast one"],
      right: 1,
    });
    const link = await teacher.clipboard();
    await page.close();

    const student = await visit(link, { virtualScreen: true });
    await student.click(MARKUP);
    await soon(() => student.text(".lesson-body")).toContain(
      `Not quite. The answer: The fast one.Look ${MARKUP}`,
    );
    await soon(student.verdict).toBe("dependent");
    await student.click("Fix the step");
    await soon(student.verdict).toBe("identical");
    expect(await student.page.locator("img").count()).toBe(0);
  });

  test("plays from its file in presenter mode, and stays on the same screen after a reload", async () => {
    const user = await open({ view: { at: 0 } });
    await user.dropFile("lesson.json", readFixture("lesson-1.json"));
    await soon(() => user.text(".lesson-body")).toContain("Which swarm arrives first?");
    await user.click("Present");
    for (const expected of ["close it sooner", "Now they agree", "in <b>your</b> code"]) {
      await user.page.keyboard.press("ArrowRight");
      await soon(() => user.text(".lesson-body")).toContain(expected);
    }
    await soon(user.fragment).toMatch(/&screen=2\b/);
    await user.page.reload();
    await soon(user.verdict).toBe("dependent");
    await user.page.keyboard.press("f");
    await soon(user.verdict).toBe("close");
  });

  test("falls back to the first built-in lesson if its link is damaged, and says so", async () => {
    const user = await open(readFixture("lesson-1.link").slice(0, -20));
    await soon(() => user.text(".toast")).toMatch(/damaged.*first lesson/);
  });
});
