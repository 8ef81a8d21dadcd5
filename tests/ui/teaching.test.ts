import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeInBrowser, soon } from "./helpers.ts";

describeInBrowser("the inspector", ({ open }) => {
  test("follows the switches, and walks through the loop line by line", async () => {
    const user = await open({ scene: "springs", bodies: 20, displays: ["45"], snap: false, view: { at: 0 } });
    await user.click("Inspect");
    await user.settle();
    const lines = [];
    for (let press = 0; press < 7; press++) {
      await user.click("Next line");
      await user.settle();
      lines.push(`${(await user.text(".inspector [aria-current]")).trim()} ${await user.text(".gauge")}`);
    }
    expect(lines).toEqual([
      "accumulator += Math.min(frameTime, 0.1); accumulator 22.2 ms",
      "while (accumulator >= dt - 1e-8) { accumulator 22.2 ms",
      "accumulator -= dt; accumulator 5.56 ms",
      "stepEveryBody(dt); accumulator 5.56 ms",
      "while (accumulator >= dt - 1e-8) { accumulator 5.56 ms",
      "draw(accumulator / dt); // alpha accumulator 5.56 ms",
      "accumulator += Math.min(frameTime, 0.1); accumulator 27.8 ms",
    ]);
    await user.set("Integrator", "rk4");
    await user.set("Stepping", "variable");
    await soon(() => user.text(".inspector")).toMatch(/const dt = Math.min\(frameTime.*k4/s);

    await user.click("Error and stability");
    await soon(() => user.text(".inspector")).toMatch(/semi-implicit1\.0ω·dt = 2\.00.*verlet2\.0.*rk44\.0/s);
    await user.click("Charts");
    await soon(() => user.page.locator(".inspector").isVisible()).toBe(false);
  });

  test("follows the body that is picked by key, by click or by touch, and saves its steps", async () => {
    const source = "function start(b) { b.x = 2 * b.index - 2; } function force(b) { b.ay = -0.5; } view(3);";
    const user = await open({ source, bodies: 3, displays: ["60"], view: { at: 1 } }, { hasTouch: true });
    const { page } = user;
    const body = () => page.getByRole("spinbutton", { name: "Body" }).inputValue();
    await page.keyboard.press("]");
    await soon(body).toBe("1");
    await user.settle();
    const { x, y, width, height } = await page.locator(".area").boundingBox();
    await page.mouse.click(x + 0.2 * width, y + height / 2);
    await soon(body).toBe("0");
    await page.touchscreen.tap(x + 0.8 * width, y + height / 2);
    await soon(body).toBe("2");
    await user.settle();
    const rows = String(await user.download(() => user.click("CSV")))
      .trim()
      .split(/\r?\n/);
    expect(rows).toHaveLength(62);
    const [time, lastX, , , vy] = rows.at(-1).split(",").map(Number);
    expect([time, lastX, vy]).toEqual([expect.closeTo(1), 2, expect.closeTo(-0.5)]);
  });
});

describeInBrowser("a lesson", ({ open }) => {
  async function edit({ page }, from, to) {
    const editor = page.locator(".editor:visible textarea");
    await editor.fill((await editor.inputValue()).replace(from, to));
  }

  test("checks an exercise, gives hints, and keeps the student's work over a reload", async () => {
    const user = await open("view=lessons&lesson=1&stage=exercise");
    const status = () => user.text(".exercise-status");
    await edit(user, "0.03", "0");
    await user.click("Check");
    await soon(status).toContain("Not yet");
    await user.click("Hint");
    expect(await user.text(".hints")).toContain("The code does not use it");
    await edit(user, "0 *", "1.8 * dt * (");
    await soon(status).toContain("Line 2");
    await edit(user, "( b.pace", "b.pace");
    await user.reload();
    await soon(status).toContain("Solved");
  });

  test("keeps apart the answers to two exercises that start from the same code", async () => {
    const experiment = { source: "function update(b, dt) { b.x += 0.02; }", bodies: 1 };
    const screens = ["First", "Second"].map((goal) => ({ experiment, exercise: { goal } }));
    const user = await open({ view: { at: 0 } });
    await user.dropFile("lesson.json", JSON.stringify({ screens }));
    await edit(user, "0.02", "1.2 * dt");
    await user.click("Next");
    await soon(() => user.text(".lesson-body")).toMatch(/Second.*0\.02/s);
  });

  test("defines its terms once, wherever the student comes in, and shows the accumulator at work", async () => {
    const user = await open("view=lessons&lesson=8&stage=fix");
    await soon(() => user.page.locator(".terms dt").allTextContents()).toEqual(
      expect.arrayContaining(["dt", "Accumulator"]),
    );
    await user.click("25 fps");
    expect(await user.text(".widget")).toContain(
      "accumulator 40 msFrame 1 adds 40 ms. That is enough for 2 steps.",
    );
    await soon(() => user.text(".widget")).toContain("accumulator 23.3 msA step takes out 16.7 ms.");
    await user.click("Try it yourself");
    await soon(() => user.text(".lesson-body")).toContain("Leave it alone");
    expect(await user.page.locator(".terms dt").allTextContents()).not.toContain("dt");
  });

  test("that a teacher wrote shows its code as text, and its exercises can be edited in the builder", async () => {
    const user = await open({ view: { at: 0 } });
    const { page } = user;
    await user.dropFile(
      "lesson.json",
      readFileSync(new URL("../fixtures/lesson-2.json", import.meta.url), "utf8"),
    );
    await soon(() => user.text(".listing pre")).toBe("b.x += 0.02; // <b>\n\n// every frame\n");
    expect(await user.text(".prose code")).toBe("update");
    await user.click("Try it yourself");
    await user.click("Hint");
    await user.click("Next");
    await soon(() => user.text(".lesson-body")).toContain("Make them fall");
    await edit(user, "{}", "{ b.ay -= 10; }");
    await user.click("Check");
    await soon(() => user.text(".exercise-status")).toContain("Solved");

    for (const name of ["Share", "Make a lesson", "Edit the opened lesson"]) await user.click(name);
    await page.getByRole("textbox", { name: "Hints" }).first().fill("One\n\n\n```\na\n\nb\n```\n\nThree");
    const file = JSON.parse(await user.download(() => user.click("Save its file")));
    expect(file.version).toBe(2);
    expect(file.screens[0].exercise.hints).toEqual(["One", "```\na\n\nb\n```", "Three"]);
  });
});
