// Recordings, baselines and SARIF, with no browser.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseSettings } from "../../web/diagnose/page/options.ts";
import { formatPress } from "../../web/diagnose/page/presses.ts";
import { formatRecording, parseSavedInputs } from "../../web/diagnose/page/saved-inputs.ts";
import { chooseStretches } from "../../web/diagnose/page/stretches.ts";
import { Baseline } from "../../web/diagnose/report/baseline.ts";
import { formatSarif } from "../../web/diagnose/report/sarif.ts";

const key = (name, at, isDown) => ({ control: { type: "key", key: name }, at, isDown });
const pointer = (type, x, at, isDown = true) => ({ control: { type, x, y: 9 }, at, isDown });

test("a recording pairs each press with its release, and version 1 reads as it was written", () => {
  const events = [
    key("KeyA", 0.5, true),
    key("Space", 0.6, true),
    key("KeyA", 0.75, false),
    key("LaunchMail", 0.8, true),
    pointer("click", 5, 1),
    pointer("move", 50, 1.1),
    pointer("click", 50, 1.25, false),
    key("KeyA", 1.5, true),
    key("KeyA", 1.6, false),
  ];
  const saved = readFileSync(new URL("../fixtures/inputs-v1.json", import.meta.url), "utf8");
  expect(JSON.parse(formatRecording(events, 2))).toEqual(JSON.parse(saved));
  expect(parseSavedInputs(JSON.parse(saved)).presses.map(formatPress)).toEqual([
    "--key KeyA@0.5+0.25",
    "--key Space@0.6+1.4",
    "--click 5,9@1+0.25",
    "--move 50,9@1.1",
    "--key KeyA@1.5+0.1",
  ]);
});

test("a selector keeps its spaces, quotes and @, also through a report", () => {
  const { presses } = parseSettings({ clicks: ["#menu a[href='a@b'] @ 0.5", { selector: ".play", at: 1 }] });
  expect(presses.map(({ selector }) => selector)).toEqual(["#menu a[href='a@b']", ".play"]);
  expect(parseSavedInputs({ coverage: { seconds: 3, inputs: presses.map(formatPress) } })).toEqual({
    seconds: 3,
    presses,
  });
});

test.each([
  [[], /neither a recording/],
  [{ version: 2, seconds: 1 }, /newer timestep-lab/],
  [{ version: 1, seconds: 601 }, /"seconds" must be a number from 0 to 600/],
  [{ version: 1, seconds: 1, key: [] }, /"key"/],
  [{ version: 1, seconds: 1, keys: ["Jump@1"] }, /no key named "Jump"/],
])("the inputs file %j is refused", (json, message) => {
  expect(() => parseSavedInputs(json)).toThrow(message);
});

test("the stretches of a recording cover its start, its end, and 2 s after each piece of new code", () => {
  const stretches = chooseStretches({ newCodeTimes: [0.2, 3, 4.5, 30.2, 31, 58], end: 60.5 });
  expect(stretches.map(({ from, until }) => [from, until])).toEqual([
    [0, 6],
    [4, 10],
    [29, 35],
    [54, 60.5],
  ]);
});

const finding = (code, { file = "game.js", line = 1, cause = "dt-missing", what = "the ball" } = {}) => ({
  what,
  cause,
  finding: `${what} is [fast].`,
  advice: "Use dt.",
  lines: code ? [{ file, line, code }] : [],
});

test("a baseline knows a line that has moved or been reformatted, but not a copy, another file or another cause", () => {
  const baseline = new Baseline({
    findings: [
      finding("x += 2;"),
      finding("", { what: "the sky" }),
      finding("a+=1", { file: "assets/index-B3x_9kQa.js" }),
    ],
    unconfirmed: [{ file: "game.js", code: "n++;" }],
  });
  const listNew = (...findings) => baseline.markNew(findings).map(({ isNew }) => isNew);
  expect(listNew(finding("x+=2 // right", { line: 40, what: "a circle" }), finding("x += 2;"))).toEqual([
    false,
    true,
  ]);
  expect(listNew(finding("x += 2;", { file: "b.js" }), finding("x += 2;", { cause: "dt-twice" }))).toEqual([
    true,
    true,
  ]);
  expect(listNew(finding("", { what: "the sky" }), finding("", { what: "the sea" }))).toEqual([false, true]);
  expect(listNew(finding("n++;"), finding("a+=1", { file: "assets/index-Zq81LmNo.js" }))).toEqual([
    false,
    false,
  ]);
  expect(() => new Baseline({ version: 1 })).toThrow(/not an audit's report/);
});

test("SARIF gives every finding a location, and does not let an inconclusive audit read as a pass", () => {
  const context = { version: "1", page: "index.html", toPath: (file) => `my game/${file}` };
  const toRun = (report) => JSON.parse(formatSarif({ notes: [], findings: [], ...report }, context)).runs[0];
  const { results, tool } = toRun({
    findings: [{ ...finding("x += 2;", { line: 7 }), isNew: false }, finding("")],
  });
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(["dt-missing"]);
  expect(
    results.map(({ level, locations: [{ physicalLocation: at }] }) => [
      level,
      at.artifactLocation.uri,
      at.region.startLine,
    ]),
  ).toEqual([
    ["note", "my%20game/game.js", 7],
    ["error", "my%20game/index.html", 1],
  ]);
  expect(results[0].message.text).toBe("The ball is \\[fast\\]. Use dt.");
  expect(
    toRun({ verdict: "inconclusive", finding: "nothing moved." }).invocations[0].executionSuccessful,
  ).toBe(false);
});
