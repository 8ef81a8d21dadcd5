// One update gets one verdict and one cause, whether it comes as a function or as a page.
import { expect, test } from "vitest";
import { checkFrameRate } from "../../../web/check.ts";
import { canvasGame, createAuditor, describeWithBrowser } from "./helpers.ts";

const { auditPage } = createAuditor();
const TOLERANCE = 0.05;
const PRESS_TIME = 0.5;
const START = { x: 20, v: 0, t: 0, last: 0, pressed: false };
const FIXED_STEPS = "for (s.t += dt; s.t >= 1 / 60; s.t -= 1 / 60)";

describeWithBrowser("a function and a page agree on", () => {
  test.each([
    ["dt-missing", "s.x += 2;"],
    ["per-frame-smoothing", "s.x += (900 - s.x) * 0.05;"],
    ["per-frame-smoothing", "s.v += 900 * dt; s.v *= 0.9; s.x += s.v * dt;"],
    ["per-frame-chance", "if (Math.random() < 0.1) s.x += 30;"],
    ["dt-twice", "s.x += 9000 * dt * dt;"],
    ["dt-clamped", "s.x += 200 * Math.min(dt, 0.02);"],
    ["rounding", "s.x = Math.floor(s.x + 250 * dt);"],
    ["dropped-remainder", "s.t += dt; if (s.t >= 0.07) { s.t = 0; s.x += 20; }"],
    ["no-catch-up", "s.t += dt; if (s.t >= 0.02) { s.t %= 0.02; s.x += 4; }"],
    ["impulse-times-dt", "if (s.pressed) s.v = 12000 * dt; s.pressed = false; s.x += s.v * dt;"],
    ["input-per-frame", `${FIXED_STEPS} { if (s.pressed) s.v = 200; s.x += s.v / 60; } s.pressed = false;`],
    [
      "first-order",
      "if (s.pressed) s.v = 500; s.pressed = false; s.v -= 1800 * dt; s.x += s.v * dt; if (s.x < 20) { s.x = 20; s.v = 0; }",
    ],
    ["first-order", "s.x += (900 - s.x) * 20 * dt;"],
    ["tunnelling", "if (s.v === 0) s.x += 900 * dt; if (s.x > 603 && s.x < 619) s.v = 1;"],
    [
      "per-frame-difference",
      "s.t += dt; const look = Math.sin(5 * s.t); s.x = 20 + 900 * (look - s.last); s.last = look;",
    ],
    ["close", "s.x += 200 * dt;"],
    ["close", "s.x += (900 - s.x) * (1 - Math.exp(-2 * dt));"],
    ["close", "s.x += (900 - s.x) * 2 * dt;"],
    ["close", "if (Math.random() < 6 * dt) s.x += 30; s.t += dt;"],
    ["close", `${FIXED_STEPS} { if (s.pressed) s.v = 4; s.pressed = false; s.v *= 0.98; s.x += s.v; }`],
    ["close", "s.t += dt; if (s.t >= 0.07) { s.t -= 0.07; s.x += 20; }"],
    ["inconclusive", ""],
    ["inconclusive", "s.x += 200 * dt; if (s.t === 1) s.x += 2;"],
  ])("%s for %s", async (expected, code) => {
    const usesPress = code.includes("pressed");
    const checked = checkFrameRate(
      {
        init: () => ({ ...START }),
        update: new Function("s", "dt", code),
        input: (s) => void Object.assign(s, { pressed: true }),
      },
      { tolerance: TOLERANCE, inputs: usesPress ? [[PRESS_TIME, "press"]] : [] },
    );
    const page = canvasGame({
      setup: `const s = ${JSON.stringify(START)}; ${usesPress ? "onkeydown = () => { s.pressed = true; };" : ""}`,
      update: code,
      draw: "dot(s.x, y);",
    });
    const audited = await auditPage(page, {
      tolerance: TOLERANCE,
      keys: usesPress ? [`Space@${PRESS_TIME}`] : [],
    });

    const summarise = (verdict, causes) =>
      verdict === "dependent" ? causes.join() : verdict.replace("identical", "close");
    expect(
      summarise(
        checked.verdict,
        checked.diagnoses.map(({ kind }) => kind),
      ),
      checked.message,
    ).toBe(expected);
    expect(
      summarise(
        audited.verdict,
        audited.findings.map(({ cause }) => cause),
      ),
      audited.message,
    ).toBe(expected);
  });
});
