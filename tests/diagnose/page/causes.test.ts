import { expect, test } from "vitest";
import { BUG, canvasGame, createAuditor, describeWithBrowser, expectBug } from "./helpers.ts";

const { auditPage } = createAuditor();
const PRESS_SPACE = { keys: ["Space@0.5"] };
const BULLETS = {
  update: "for (const bullet of bullets) bullet.x += 500 * dt;",
  draw: "for (const bullet of bullets) dot(bullet.x, bullet.y);",
};
const FIXED_STEPS = "for (accumulator += dt; accumulator >= 1 / 60; accumulator -= 1 / 60)";

describeWithBrowser("the audit finds the speed ratio, the cause and the line of", () => {
  test.each([
    ["movement without dt", { update: `x += 2; ${BUG}` }, {}],
    ["a per-frame lerp", { update: `x += (1100 - x) * 0.03; ${BUG}` }, { cause: "per-frame-smoothing" }],
    [
      "per-frame friction",
      { setup: "let speed = 900;", update: `speed *= 0.97; ${BUG}\nx += speed * dt;` },
      { cause: "per-frame-smoothing", ratios: {} },
    ],
    [
      "gravity without dt",
      { setup: "let fall = 0;", update: `fall += 2; ${BUG}\nx += fall * dt;` },
      { ratios: { 30: Math.sqrt(0.5), 144: Math.sqrt(2.4) } },
    ],
    [
      "dt applied twice",
      { update: `const step = 9000 * dt;\nx += step * dt; ${BUG}` },
      { cause: "dt-twice", ratios: { 30: 2, 144: 1 / 2.4 } },
    ],
    [
      "movement rounded to whole pixels",
      { update: `const step = Math.floor(250 * dt); ${BUG}\nx += step;` },
      { cause: "rounding", ratios: { 30: 1, 144: 0.6 } },
    ],
    [
      "an animation that counts frames",
      {
        setup: "let ticks = 0;",
        update: `ticks++; ${BUG}`,
        draw: "dot(20 + 30 * Math.floor(ticks / 10), y);",
      },
      {},
    ],
    [
      "a timer that drops its remainder",
      { setup: "let wait = 0;", update: `wait += dt;\nif (wait >= 0.07) {\nwait = 0; ${BUG}\nx += 20;\n}` },
      // The interval rounds up to 3 frames at 30 Hz, 5 at 60 Hz and 11 at 144 Hz.
      { cause: "dropped-remainder", ratios: { 30: 5 / 60 / (3 / 30), 144: 5 / 60 / (11 / 144) } },
    ],
    [
      "a random chance tested every frame",
      {
        ...BULLETS,
        setup: "const bullets = [];",
        update: `if (Math.random() < 0.1) ${BUG}\nbullets.push({ x, y: 600 * Math.random() });\n${BULLETS.update}`,
      },
      { cause: "per-frame-chance", ratios: {} },
      { seconds: 4 },
    ],
    [
      "an impulse multiplied by dt",
      {
        setup: "let speed = 0, pressed = false; onkeydown = () => { pressed = true; };",
        update: `if (pressed) speed = 12000 * dt; ${BUG}\npressed = false;\nx += speed * dt;`,
      },
      { cause: "impulse-times-dt", ratios: { 30: 2, 144: 1 / 2.4 } },
      PRESS_SPACE,
    ],
    [
      "a key press that is lost between fixed steps",
      {
        setup: "let accumulator = 0, speed = 0, pressed = false; onkeydown = () => { pressed = true; };",
        update: `${FIXED_STEPS} {\nif (pressed) speed = 200; ${BUG}\nx += speed / 60;\n}\npressed = false;`,
      },
      { cause: "input-per-frame", ratios: {} },
      { keys: ["Space@0.51"] },
    ],
  ])("%s", async (_name, game, expected, options = {}) => {
    const page = canvasGame(game);
    expectBug(await auditPage(page, options), page, expected);
  });
});

describeWithBrowser("findings", () => {
  test("100 particles with the same bug are one finding, and a different bug is a second", async () => {
    const { findings, message } = await auditPage(
      canvasGame({
        setup:
          "const sparks = Array.from({ length: 100 }, (_, i) => ({ x: 300 * Math.random(), y: 6 * i, speed: 1 + Math.random() }));",
        update: "for (const spark of sparks) spark.x += spark.speed;\nx += Math.floor(250 * dt);",
        draw: "for (const spark of sparks) dot(spark.x, spark.y);\nctx.fillRect(x, y, 50, 50);",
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

  test("time lost to a dt clamp during a hitch is reported as possibly intended", async () => {
    const page = canvasGame({ update: "x += 200 * Math.min(dt, 0.05);" });
    const { verdict, findings } = await auditPage(page, { displays: ["60,hitch=400@1"] });
    expect(verdict).toBe("dependent");
    expect(findings[0].advice).toMatch(/^Game time is lost during the hitch\. If you clamp dt on purpose/);
  });
});

describeWithBrowser("the verdict is close for a correct game that uses", () => {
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
        setup: "let accumulator = 0, fall = 0; onkeydown = () => { fall = -9; };",
        update: `${FIXED_STEPS} { fall += 0.3; y = Math.min(y + fall, 300); x += 3; }`,
      },
    ],
    [
      "a random chance scaled by dt",
      {
        ...BULLETS,
        setup: "const bullets = [];",
        update: `if (Math.random() < 6 * dt) bullets.push({ x, y: 600 * Math.random() });\n${BULLETS.update}`,
      },
    ],
    [
      "exponential smoothing and screen shake",
      {
        update: "x += (900 - x) * (1 - Math.exp(-2 * dt));",
        draw: "dot(x, y); ctx.fillRect(50 + 9 * Math.random(), 50 + 9 * Math.random(), 40, 40);",
      },
    ],
    [
      "Date, performance.now, setInterval and an event's timeStamp",
      {
        setup:
          "const startDate = new Date(); let pressed = 0; setInterval(() => { x += 9; }, 50); onkeydown = (event) => { pressed = event.timeStamp; };",
        draw: "dot(x, y); dot((Date.now() - startDate) / 4, 50); dot(performance.now() / 4, 100); dot(pressed && (now - pressed) / 4, 150);",
      },
    ],
    [
      "fps counters, with and without a label",
      {
        html: "<p id=meter></p>",
        update: "x += 100 * dt; meter.textContent = Math.round(1 / dt);",
        draw: "dot(x, y); ctx.fillText('FPS: ' + (1 / dt).toFixed(1), 9, 9);",
      },
    ],
    [
      "globals that shadow the browser's built-ins",
      {
        setup: "var Text = {}, Element = 1, Map = 2; class Animation {} var navigation = [];",
        html: "<p id=words></p>",
        update: "x += 100 * dt; words.textContent = 'Gone ' + Math.floor(x / 50);",
      },
    ],
  ])("%s", async (_name, game) => {
    const { verdict, message } = await auditPage(canvasGame(game), { ...PRESS_SPACE, seconds: 3 });
    expect(verdict, message).toBe("close");
  });
});
