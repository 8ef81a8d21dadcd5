import { expect, test } from "vitest";
import { findPastedFix } from "../../../web/diagnose/fix/pasted/find-fix.ts";
import { checkAndShow } from "../../../web/diagnose/function/check.ts";
import { createPastedSetup } from "../../../web/diagnose/function/pasted/load.ts";
import { withFakeGlobals } from "../../../web/diagnose/function/runs/fake-globals.ts";
import { PASTED } from "./subjects/pasted.ts";

const check = (text) => checkAndShow(createPastedSetup(text, {}));

/** The fixed text, which must then pass. */
function fix(text) {
  return withFakeGlobals(() => {
    const { setup, report } = check(text);
    const fixed = findPastedFix(text, {}, setup, report)?.text;
    expect(fixed, report.message).toBeDefined();
    expect(check(fixed).report.verdict, fixed).toMatch(/^(close|identical)$/);
    return fixed;
  });
}

const FAULTY = Object.entries(PASTED).filter(([, [cause]]) => !/close|inconclusive/.test(cause));

test.each(FAULTY)("%s gets a fix that passes", (_name, [, text]) => {
  expect(fix(text)).not.toBe(text);
});

test.each([
  [
    "a Phaser scene takes delta as its second argument, in milliseconds",
    "class Play extends Phaser.Scene {\n  create() {\n    this.ship = this.add.sprite();\n    this.rock = this.add.sprite();\n  }\n  update() {\n    this.ship.x += 3;\n    this.rock.y = Phaser.Math.Linear(this.rock.y, 90, 0.02);\n  }\n}",
    ["update(_time, delta) {", "this.ship.x += 0.18 * delta;", "90, 1 - 0.98 ** (0.06 * delta));"],
  ],
  [
    "three.js's animation loop is a loop",
    "const cube = new THREE.Mesh();\nfunction animate() {\n  cube.rotation.x += 0.01;\n}\nnew THREE.WebGLRenderer().setAnimationLoop(animate);",
    ["function animate(now) {", "cube.rotation.x += 0.6 * dt;"],
  ],
  [
    "a counter that is tested as it counts keeps its remainder",
    "class Coin {\n  tick = 0;\n  frame = 0;\n  update() {\n    if (++this.tick >= 8) {\n      this.tick = 0;\n      this.frame = (this.frame + 1) % 4;\n    }\n  }\n}",
    ["this.tick %= 8;"],
  ],
  [
    "a test for an exact position keeps its steps",
    "let x = 400, score = 0;\nfunction update() {\n  x -= 2;\n  if (x === 80) score++;\n}",
    ["  x -= 2;", "step();"],
  ],
  [
    "a list keeps its own loop variable",
    "const stars = [{ x: 0 }, { x: 5 }];\nfunction update(dt) {\n  for (const star of stars) star.x += 2; // drift\n}",
    ["  for (const star of stars) star.x += 120 * dt; // drift"],
  ],
  [
    "dt is passed down to a class through its callers",
    "class Ball {\n  x = 0;\n  update() {\n    this.x += 3;\n  }\n}\nconst balls = [new Ball()];\nfunction update() {\n  balls.forEach((ball) => ball.update());\n}",
    ["  update(dt) {", "this.x += 180 * dt;", "function update(dt) {", "ball.update(dt));"],
  ],
  [
    "every key's line is fixed at once",
    "const keys = { left: false, right: false };\nlet x = 0;\nfunction update(dt) {\n  if (keys.left) x -= 2;\n  if (keys.right) x += 2;\n}",
    ["x -= 120 * dt;", "x += 120 * dt;"],
  ],
  [
    "a loop's own dt is used in its own unit",
    "let x = 0, y = 0, last = 0;\nfunction move(ms) {\n  y += ms / 10;\n  x += 3;\n}\nfunction loop(now) {\n  const delta = now - last;\n  last = now;\n  move(delta);\n  requestAnimationFrame(loop);\n}\nrequestAnimationFrame(loop);",
    ["x += 0.18 * ms;"],
  ],
  [
    "a loop that counts frames is locked, and its call of update is left to run once a step",
    "let y = 0, vy = 0;\nfunction update() {\n  vy += 1;\n  y += vy;\n}\nfunction loop() {\n  update();\n  requestAnimationFrame(loop);\n}\nloop();",
    ["lockFrameRate({ rate: 60 });\n\nlet y = 0", "  update();"],
  ],
  [
    "fixed steps have a cap, and an old call of update still takes one step",
    "let y = 0, vy = 0;\nfunction update() {\n  vy += 1;\n  y += vy;\n}\nupdate();",
    ["accumulator += Math.min(dt, 0.25);", "function step() {", "}\nstep();"],
  ],
])("%s", (_name, text, parts) => {
  const fixed = fix(text);
  for (const part of parts) expect(fixed).toContain(part);
});
