import { expect, test } from "vitest";
import { checkSetup } from "../../../web/diagnose/function/check.ts";
import { describeError } from "../../../web/diagnose/function/pasted/compile.ts";
import { createPastedSetup } from "../../../web/diagnose/function/pasted/load.ts";
import { withFakeGlobals } from "../../../web/diagnose/function/runs/fake-globals.ts";
import { PASTED } from "./subjects/pasted.ts";

const check = (text, options = {}) => withFakeGlobals(() => checkSetup(createPastedSetup(text, options)));
const checkNamed = (name) => check(PASTED[name][1]);

test.each(Object.entries(PASTED))("%s", (_name, [expected, text]) => {
  const { verdict, diagnoses, message } = check(text);
  const result =
    verdict === "dependent"
      ? diagnoses.map(({ kind }) => kind).join()
      : verdict.replace("identical", "close");
  expect(result, message).toBe(expected);
  if (verdict === "dependent") expect(diagnoses[0].lines, message).not.toEqual([]);
  expect(message).toMatch(/\nCovered: \d+ s at 30 fps/);
});

test("a line behind a key is named, with the key that was held to reach it", () => {
  const { diagnosis, notes } = checkNamed("movement behind a key");
  expect(diagnosis.lines).toEqual([
    { file: "your-code.js", line: 4, code: "if (keys.right) player.x += player.speed;", library: false },
  ]);
  expect(diagnosis.code).toBe("player.x += player.speed * 60 * dt;");
  expect(notes[0]).toMatch(/^keys\.right is never true/);
});

test("a line that nothing reaches is named, with what to do next", () => {
  expect(checkNamed("a per-frame line that nothing reaches").finding).toMatch(
    /^your-code\.js:5 looks as if it counts frames, but it never ran: .*boss\.y \+= 2; Start from a state/,
  );
});

test("a run whose length was chosen is not extended, and does not pass a line that it never reached", () => {
  expect(check(PASTED["a bug that starts after 3 s"][1], { seconds: 2 }).verdict).toBe("inconclusive");
});

test("a bouncing ball's speed is added to its position, and not the other way round", () => {
  expect(checkNamed("a bouncing ball").diagnosis.message).toContain("ball.vy is added to ball.y");
  expect(checkNamed("a ball that bounces between two walls").diagnosis.message).toMatch(
    /^dt is missing: x changes by 4 every frame/,
  );
});

test.each([
  [
    "a loop with no dt",
    "let x = 0;\nfunction draw() {\nx += 2;\nrequestAnimationFrame(draw);\n}\ndraw();",
    (text, { message, code }) =>
      `let lastTime;${text}`.replace("x += 2;", /with: (.*) Then put/.exec(message)[1] + code),
  ],
  [
    "a loop that needs fixed steps",
    "let x = 0, v = 0;\nfunction draw() {\nv += 1; x += v;\nrequestAnimationFrame(draw);\n}\ndraw();",
    (text, { code }) => `${code}\n${text}`,
  ],
  [
    "a class",
    "class Ball {\ny = 0; v = 0;\nupdate() { this.v += 1; this.y += this.v; }\n}",
    (text, { code }) => text.replace("update()", `${code}\nstep()`),
  ],
])("%s passes once its advice is followed word for word", (_name, text, follow) => {
  const { verdict, message } = check(follow(text, check(text).diagnosis));
  expect(verdict, message).toMatch(/^(close|identical)$/);
});

test("code that uses a name which it does not declare is told what to do", () => {
  const text = "let x = 0;\nfunction update(dt) {\n  x += speed * dt;\n}";
  expect(() => check(text)).toThrow(
    expect.toSatisfy((error) =>
      /^Line 3: .*speed is not defined\. Declare it/.test(describeError(text, error).error),
    ),
  );
});
