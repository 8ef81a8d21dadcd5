import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ENGINE_NAMES, ENGINES } from "../../web/engines/index.ts";
import { stress } from "../../web/index.ts";
import { diffExperiments, withChanges } from "../../web/lab/experiment/change.ts";
import { readJson, writeExperiment } from "../../web/lab/experiment/file.ts";
import { readLink, writeLink } from "../../web/lab/experiment/link.ts";
import { parseExperiment } from "../../web/lab/experiment/parse.ts";
import { Playback } from "../../web/lab/playback/playback.ts";
import { surveyEngines } from "../../web/lab/run/index.ts";
import { cli, scratch } from "../cli/helpers.ts";

const { file } = scratch();
const SPRINGS = { scene: "springs", bodies: 20, seconds: 3.21 };
const createLanes = (display, ...engines) => engines.map((engine) => ({ display, engine }));

test.each(ENGINE_NAMES)("%s ends on time on any display, with a ledger that balances", async (engine) => {
  const displays = ["24,jitter=5", "60,hitch=700@1", "144,timer=16"];
  const { lanes, verdict, notes } = await stress({ ...SPRINGS, integrator: "exact", engine, displays });
  const rate = { arcade: 60, matter: 60, mainloop: 60, cannon: 60, godot: 60, bevy: 64, unity: 50 }[engine];
  for (const {
    ledger: { wall, ...spent },
  } of lanes) {
    expect(spent.simulated).toBeCloseTo(rate ? Math.floor(3.21 * rate) / rate : 3.21, 8);
    expect(Object.values(spent).reduce((sum, value) => sum + value)).toBeCloseTo(wall, 8);
  }
  expect([verdict, new Set(lanes.map(({ hash }) => hash)).size === 1]).toEqual(
    rate ? ["identical", true] : ["close", false],
  );
  expect(notes[0]).toContain(`${ENGINES[engine].title} ${ENGINES[engine].version}`);
});

test("several engines on one display lose their own share of a hitch, and are told apart by name", async () => {
  const displays = createLanes("50,hitch=480@1", "excalibur", "pixi", "bevy", "three");
  const { lanes, experiment } = await stress({ ...SPRINGS, displays });
  expect(lanes.map(({ timeLost }) => timeLost)).toEqual(
    [0.499, 0.4, 0.25, 0].map((lost) => expect.closeTo(lost, 9)),
  );
  expect([lanes[1].label, experiment.version]).toEqual(["PixiJS on 50 fps with a hitch", 2]);
});

test("the cause names the engines' own step rates, and not the clock's", async () => {
  const { cause } = await stress({
    ...SPRINGS,
    tolerance: 0,
    stepping: "per-frame",
    displays: createLanes("60", "unity", "bevy"),
  });
  expect(cause).toMatch(/these lanes take 50 and 64 steps a second/);
});

test("a lane's own setting wins over a shared engine, and it interpolates only if it says so", async () => {
  const displays = [
    "60",
    { display: "60", interpolate: true },
    { display: "60", stepRate: 30 },
    { display: "60", engine: null },
  ];
  const { lanes } = await stress({ ...SPRINGS, seconds: 6, engine: "unity", displays });
  expect(lanes.map(({ steps }) => steps)).toEqual([300, 300, 180, 360]);
  // One frame in six has no step, and the others move 1.2 times too far.
  expect(lanes.slice(0, 2).map(({ judder }) => judder)).toEqual([expect.closeTo(Math.sqrt(0.2), 2), 0]);
});

test("an engine can be set and taken away, and is stored only while it is set", async () => {
  const plain = parseExperiment(SPRINGS);
  const godot = await withChanges(plain, { engine: "godot" });
  expect([plain.version, godot.version, writeLink(godot).slice(0, 3)]).toEqual([2, 2, "v=2"]);
  expect(await withChanges(godot, diffExperiments(godot, plain))).toStrictEqual(plain);
  expect(() => parseExperiment({ engine: "unreel" })).toThrow(/"engine" must be one of phaser/);
});

test.each([[["60,jitter=3"]], [["30", ...createLanes("144,hitch=300@0.2", "phaser", "godot")]]])(
  "changes of engine rewind, and replay from a link and a file, on %j",
  async (displays) => {
    const playback = await Playback.create(parseExperiment({ ...SPRINGS, displays }));
    const state = ({ run }) =>
      run.lanes.map(({ worlds, pacer }) => [worlds.world.bodies.hash(), pacer.timing.engine, pacer.ledger]);
    const seen = new Map();
    for (const changes of [
      {},
      { engine: "matter" },
      { timeScale: 0.5 },
      { engine: "excalibur" },
      { engine: null },
      { engine: "unity" },
    ]) {
      await playback.change(changes);
      for (let frame = 0; frame < 30; frame++) {
        playback.addFrame(17);
        playback.work();
        if (frame === 20) seen.set(playback.timeline.nowMs, [state(playback), playback.experiment.engine]);
      }
    }
    const end = state(playback);
    const record = playback.toExperiment(true);
    for (const stored of [
      await readLink(new URLSearchParams(writeLink(record))),
      parseExperiment(readJson(Buffer.from(writeExperiment(record)))),
    ]) {
      const replay = await Playback.create(stored);
      replay.work();
      expect(state(replay)).toEqual(end);
    }
    for (const [ms, expected] of [...seen].reverse()) {
      playback.seek(ms);
      playback.work();
      expect([state(playback), playback.experiment.engine]).toEqual(expected);
    }
    expect([...seen.values()].map(([, engine]) => engine)).toEqual([
      undefined,
      "matter",
      "matter",
      "excalibur",
      undefined,
      "unity",
    ]);
  },
);

test("a survey of 100 Hz with one 500 ms frame has the closed forms' figures", async () => {
  const frameMs = [...Array(200).fill(10), 500, ...Array(200).fill(10)];
  const found = Object.fromEntries((await surveyEngines(frameMs)).map((each) => [each.engine, each]));
  expect(found.pixi).toMatchObject({
    timeLost: 0.4,
    mostSteps: 1,
    framesWithNoStep: 0,
    judder: 0,
    judderInterpolated: null,
  });
  expect(found.unity).toMatchObject({
    mostSteps: 16,
    framesWithNoStep: 200,
    judder: 1,
    judderInterpolated: 0,
  });
  expect(found.cannon).toMatchObject({ mostSteps: 10, timeLost: expect.closeTo(20 / 60, 9) });
});

test("the command compares engines, and tries them all on a capture", () => {
  const quick = ["stress", "--bodies", "9", "--seconds", "1", "--json"];
  const labels = (...flags) =>
    cli(...quick, ...flags)
      .json()
      .lanes.map(({ label, steps }) => `${label}: ${steps}`);
  expect(labels("--engine", "Unity", "--engine", "bevy")).toEqual([
    "Unity on 60 fps: 50",
    "Bevy on 60 fps: 64",
  ]);
  expect(labels("--engine", "unity")).toEqual(["30 fps: 50", "60 fps: 50", "144 fps: 50"]);
  expect(cli(...quick, "--engine", "unity", "--step-rate", "9").json().notes[0]).toMatch(/no effect/);
  expect(cli(...quick, "--engine", "ue5")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/one of phaser/),
  });
  expect(cli(...quick, ...ENGINE_NAMES.flatMap((name) => ["--engine", name])).stderr).toMatch(
    /makes 14, and the limit is 8/,
  );

  const log = file("log.csv", `frame_ms\n${"10\n".repeat(200)}500\n`);
  expect(cli("capture", log, "--engines").stdout).toMatch(
    /Excalibur would lose the most.*\n {2}Unity 6.3 +0.17 s +16 +100 .* manual/s,
  );
  expect(cli("capture", log, "--engines", "--json").json().engines).toHaveLength(14);
});

test("the manual's table of engines matches ENGINES", () => {
  const manual = readFileSync(new URL("../../docs/engines.md", import.meta.url), "utf8");
  for (const [name, { title, version, basis, summary }] of Object.entries(ENGINES)) {
    const cells = manual
      .split("\n")
      .find((line) => line.startsWith(`| \`${name}\``))
      .split(/ ?\| ?/);
    expect([cells[2], cells[3], cells[5]]).toEqual([`${title} ${version}`, basis, summary]);
  }
});

test("a stored run through every engine replays to the same bits", async () => {
  const stored = JSON.parse(
    readFileSync(new URL("../fixtures/version-2-engines.json", import.meta.url), "utf8"),
  );
  expect((await stress(stored)).lanes[0].hash).toBe("b2c3615526163bcd");
});

test("a note says that an engine runs slow, which the verdict cannot show", async () => {
  const { verdict, notes } = await stress({ ...SPRINGS, engine: "matter", displays: ["10", "60"] });
  expect([verdict, notes[1]]).toEqual([
    "identical",
    expect.stringMatching(/^10 fps lost 83.3% of its wall time/),
  ]);
});
