import { expect, test } from "vitest";
import { canvasGame, expectFault, MARK, pages, withBrowser } from "./helpers.ts";

const { run } = pages();
const SPACE = { keys: ["Space@0.5"] };
const BULLETS = {
  update: "for (const bullet of bullets) bullet.x += 500 * dt;",
  draw: "for (const bullet of bullets) dot(bullet.x, bullet.y);",
};
const FIXED = "for (owed += dt; owed >= 1 / 60; owed -= 1 / 60)";

withBrowser("a fault has its speed, its cause and its line", () => {
  test.each([
    ["a step each frame", { update: `x += 2; ${MARK}` }, {}],
    ["a lerp", { update: `x += (1100 - x) * 0.03; ${MARK}` }, { cause: "per-frame-smoothing" }],
    [
      "friction",
      { setup: "let speed = 900;", update: `speed *= 0.97; ${MARK}\nx += speed * dt;` },
      { cause: "per-frame-smoothing", ratios: {} },
    ],
    [
      "gravity with no dt",
      { setup: "let fall = 0;", update: `fall += 2; ${MARK}\nx += fall * dt;` },
      { ratios: { 30: Math.sqrt(0.5), 144: Math.sqrt(2.4) } },
    ],
    [
      "dt twice",
      { update: `const step = 9000 * dt;\nx += step * dt; ${MARK}` },
      { cause: "dt-twice", ratios: { 30: 2, 144: 1 / 2.4 } },
    ],
    [
      "a rounded step",
      { update: `const step = Math.floor(250 * dt); ${MARK}\nx += step;` },
      { cause: "rounding", ratios: { 30: 1, 144: 0.6 } },
    ],
    [
      "an animation that counts frames",
      {
        setup: "let ticks = 0;",
        update: `ticks++; ${MARK}`,
        draw: "dot(20 + 30 * Math.floor(ticks / 10), y);",
      },
      {},
    ],
    [
      "a timer that drops its remainder",
      { setup: "let wait = 0;", update: `wait += dt;\nif (wait >= 0.07) {\nwait = 0; ${MARK}\nx += 20;\n}` },
      // Waits of 3, 5 and 11 frames.
      { cause: "dropped-remainder", ratios: { 30: 5 / 60 / (3 / 30), 144: 5 / 60 / (11 / 144) } },
    ],
    [
      "a chance rolled each frame",
      {
        ...BULLETS,
        setup: "const bullets = [];",
        update: `if (Math.random() < 0.1) ${MARK}\nbullets.push({ x, y: 600 * Math.random() });\n${BULLETS.update}`,
      },
      { cause: "per-frame-chance", ratios: {} },
      { seconds: 4 },
    ],
    [
      "an impulse times dt",
      {
        setup: "let speed = 0, pressed = false; onkeydown = () => { pressed = true; };",
        update: `if (pressed) speed = 12000 * dt; ${MARK}\npressed = false;\nx += speed * dt;`,
      },
      { cause: "impulse-times-dt", ratios: { 30: 2, 144: 1 / 2.4 } },
      SPACE,
    ],
    [
      "a press that falls between fixed steps",
      {
        setup: "let owed = 0, speed = 0, pressed = false; onkeydown = () => { pressed = true; };",
        update: `${FIXED} {\nif (pressed) speed = 200; ${MARK}\nx += speed / 60;\n}\npressed = false;`,
      },
      { cause: "input-per-frame", ratios: {} },
      { keys: ["Space@0.51"] },
    ],
  ])("%s", async (_name, game, fault, options = {}) => {
    const page = canvasGame(game);
    expectFault(await run(page, options), page, fault);
  });

  test("a hundred particles with one fault are one finding, and another fault is another", async () => {
    const { findings, message } = await run(
      canvasGame({
        setup:
          "const sparks = Array.from({ length: 100 }, (_, i) => ({ x: 300 * Math.random(), y: 6 * i, speed: 1 + Math.random() }));",
        update: "for (const spark of sparks) spark.x += spark.speed;\nx += Math.floor(250 * dt);",
        draw: "for (const spark of sparks) dot(spark.x, spark.y);\npen.fillRect(x, y, 50, 50);",
      }),
    );
    expect(
      findings.map(({ what, cause }) => [what, cause]),
      message,
    ).toEqual([
      ["each spark (a circle on #game)", "dt-missing"],
      ["a rectangle on #game", "rounding"],
    ]);
  });

  test("time that a clamp loses in a hitch is told as that", async () => {
    const page = canvasGame({ update: "x += 200 * Math.min(dt, 0.05);" });
    const { verdict, findings } = await run(page, { displays: ["60,hitch=400@1"] });
    expect(verdict).toBe("dependent");
    expect(findings[0].advice).toMatch(/Time is lost in the long frame/);
  });
});

withBrowser("a right game is close", () => {
  test.each([
    [
      "dt, with a bounce",
      {
        setup: "let speed = 900;",
        update: "x += speed * dt; if (x > 600 || x < 0) speed = x < 0 ? 900 : -900;",
      },
    ],
    [
      "a fixed step with a jump",
      {
        setup: "let owed = 0, fall = 0; onkeydown = () => { fall = -9; };",
        update: `${FIXED} { fall += 0.3; y = Math.min(y + fall, 300); x += 3; }`,
      },
    ],
    [
      "a chance scaled by dt",
      {
        ...BULLETS,
        setup: "const bullets = [];",
        update: `if (Math.random() < 6 * dt) bullets.push({ x, y: 600 * Math.random() });\n${BULLETS.update}`,
      },
    ],
    [
      "exact smoothing, with a shake",
      {
        update: "x += (900 - x) * (1 - Math.exp(-2 * dt));",
        draw: "dot(x, y); pen.fillRect(50 + 9 * Math.random(), 50 + 9 * Math.random(), 40, 40);",
      },
    ],
    [
      "Date, performance.now, a timer and an event's time",
      {
        setup:
          "const born = new Date(); let pressed = 0; setInterval(() => { x += 9; }, 50); onkeydown = (event) => { pressed = event.timeStamp; };",
        draw: "dot(x, y); dot((Date.now() - born) / 4, 50); dot(performance.now() / 4, 100); dot(pressed && (now - pressed) / 4, 150);",
      },
    ],
    [
      "meters of the frame rate, with and without a word",
      {
        html: "<p id=meter></p>",
        update: "x += 100 * dt; meter.textContent = Math.round(1 / dt);",
        draw: "dot(x, y); pen.fillText('FPS: ' + (1 / dt).toFixed(1), 9, 9);",
      },
    ],
    [
      "globals named like the browser's",
      {
        setup: "var Text = {}, Element = 1, Map = 2; class Animation {} var navigation = [];",
        html: "<p id=words></p>",
        update: "x += 100 * dt; words.textContent = 'Gone ' + Math.floor(x / 50);",
      },
    ],
  ])("%s", async (_name, game) => {
    const { verdict, message } = await run(canvasGame(game), { ...SPACE, seconds: 3 });
    expect(verdict, message).toBe("close");
  });
});
