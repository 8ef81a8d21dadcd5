import { expect, test } from "vitest";
import { describeInBrowser, soon } from "./helpers.ts";

describeInBrowser("engines in the page", ({ open }) => {
  test("lanes can use engines' loop rules, which show their source, survive a reload and have a one-click fix", async () => {
    const user = await open({ scene: "springs", tolerance: 0, displays: ["60", "60"] });
    await user.set("Engine", "Unity");
    await soon(() => user.text(".panel .note")).toMatch(/Unity 6\.3, taken from its manual.*\b50 Hz/);
    expect(await user.control("Stepping").isVisible()).toBe(false);
    await user.page.getByText("More settings for lane 2").click();
    await user.set("Own engine", "Bevy", 1);
    await soon(() => user.text(".secondary")).toContain("these lanes take 50 and 64");
    await user.reload();
    await soon(() => user.page.locator(".basis").allTextContents()).toEqual([
      expect.stringMatching(/^Unity/),
      "Bevy 0.19.1, read from its source",
    ]);
    await user.click("Fix it with one fixed step");
    await soon(user.verdict).toBe("identical");
    await user.click("Bring the bug back");
    await soon(() => user.text(".secondary")).toContain("these lanes take 50 and 64");
  });

  test("a dropped capture offers a table of what each engine would do with it", async () => {
    const user = await open({ view: { at: 0 } });
    await user.dropFile("<b>log.csv", `frame_ms\n${"10\n".repeat(200)}500\n`);
    await user.page.locator(".toast").getByRole("button", { name: "What would each engine do?" }).click();
    await soon(() => user.text("dialog")).toMatch(
      /Each engine on <b>log\.csv.*Excalibur would lose the most time, 0\.5 s/,
    );
    expect(await user.page.locator("dialog tbody tr").count()).toBe(14);
  });
});
