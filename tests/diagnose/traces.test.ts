// The analysis of a page, run on saved traces with no browser. UPDATE_TRACES=1 records them again, which needs one.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { diagnosePage } from "../../web/diagnose/page/diagnose.ts";
import { parseSettings } from "../../web/diagnose/page/options.ts";
import { PageFailure } from "../../web/diagnose/page/trace.ts";
import { createAuditReport } from "../../web/diagnose/report/create-audit-report.ts";
import { scratch } from "../cli/helpers.ts";
import { canvasGame } from "./page/games.ts";

const FOLDER = new URL("../fixtures/traces/", import.meta.url);
const SETTINGS = parseSettings({ seconds: 1.5, keys: ["Space@0.5"], offline: true });
const { file } = scratch();

const GAMES = {
  "two-faults": canvasGame({
    setup:
      "const ship = { x: 0 }, camera = { x: 0 }; let frames = 0, held; onkeydown = onkeyup = ({ type }) => { held = type === 'keydown'; };",
    update: "frames++;\ncamera.x += (500 - camera.x) * 0.02;\nif (held) ship.x += 5;",
    draw: "dot(ship.x, y);\nctx.fillRect(camera.x, 9, 30, 30);",
  }),
  "thin-wall": canvasGame({
    setup: "let speed = 900;",
    update: "x += speed * dt;\nif (x > 603 && x < 619) speed = 0;",
  }),
  correct: canvasGame({ update: "x += 200 * dt;" }),
};

/** What identifies a round of runs. */
const summarise = (plans) =>
  JSON.stringify(
    plans.map(({ display, held, phase, patch }) => [display, held, phase, Object.values(patch?.edits ?? {})]),
  );

async function record(name) {
  const { createSessionGatherer, openSession } = await import("../../cli/browser/session.ts");
  const session = await openSession(file("index.html", GAMES[name]), SETTINGS);
  const gather = createSessionGatherer(session, SETTINGS);
  const rounds = {};
  await diagnosePage(async (activity, plans) => {
    rounds[summarise(plans)] = await gather(activity, plans);
    return rounds[summarise(plans)];
  }, SETTINGS).finally(session.close);
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(new URL(`${name}.json.gz`, FOLDER), gzipSync(JSON.stringify(rounds)));
}

/** `alter` may change the traces of a round, given its number. */
async function analyse(name, alter = (traces, _round) => traces) {
  if (process.env.UPDATE_TRACES) await record(name);
  const rounds = JSON.parse(gunzipSync(readFileSync(new URL(`${name}.json.gz`, FOLDER))).toString());
  let round = 0;
  async function gather(_activity, plans) {
    expect(Object.keys(rounds)).toContain(summarise(plans));
    return alter(rounds[summarise(plans)], round++);
  }
  return createAuditReport(await diagnosePage(gather, SETTINGS), SETTINGS, { origin: "", isServed: true });
}

test("each faulty line is a finding with its own cause, the player's comes first, and a harmless counter is none", async () => {
  const { findings } = await analyse("two-faults");
  expect(findings).toMatchObject([
    {
      cause: "dt-missing",
      ratios: { 30: expect.closeTo(0.5, 2), 144: expect.closeTo(2.4, 1) },
      replacement: "if (held) ship.x += 300 * dt;",
    },
    {
      cause: "per-frame-smoothing",
      what: "the camera",
      replacement: "camera.x += (500 - camera.x) * (1 - 0.98 ** (60 * dt));",
    },
  ]);
});

test("a replacement that makes the game throw is not given", async () => {
  const addError = (traces, round) =>
    round < 2 ? traces : traces.map((trace) => ({ ...trace, errors: [{ time: 0, text: "Oops" }] }));
  const { findings } = await analyse("two-faults", addError);
  expect(findings.map(({ replacement, advice }) => [replacement, /fixed steps/.test(advice)])).toEqual([
    [undefined, true],
    [undefined, true],
  ]);
});

test("a failure in a later run keeps the faults that were found", async () => {
  const { verdict, findings, notes } = await analyse("two-faults", (traces, round) => {
    if (round >= 2) throw new PageFailure("the page crashed.");
    return traces;
  });
  expect([verdict, findings.length, notes]).toEqual(["dependent", 2, ["In a later run, the page crashed."]]);
});

test("tunnelling is found from the drawing, and given the line that moves the object", async () => {
  expect((await analyse("thin-wall")).findings).toMatchObject([
    { cause: "tunnelling", lines: [{ code: "x += speed * dt;" }] },
  ]);
});

test.each([
  ["close", {}],
  ["inconclusive", { untrackable: ["a canvas that is drawn in a worker"] }],
  ["inconclusive", { untrackedChange: { x: 1, y: 2 } }],
  ["inconclusive", { failure: "the page hung." }],
  ["inconclusive", { tracks: [] }],
])("a correct game is %s when its traces have %j", async (verdict, changes) => {
  const report = await analyse("correct", (traces) => traces.map((trace) => ({ ...trace, ...changes })));
  expect(report.verdict, report.message).toBe(verdict);
  expect(report.message).toContain("\nCovered: 1.5 s of play with 1 input");
});
