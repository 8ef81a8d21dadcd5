import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { stress } from "../../web/index.ts";
import { withSource } from "../../web/lab/experiment/change.ts";
import { readJson, writeExperiment } from "../../web/lab/experiment/file.ts";
import { readLink, writeLink } from "../../web/lab/experiment/link.ts";
import { parseExperiment } from "../../web/lab/experiment/parse.ts";
import { Playback } from "../../web/lab/playback/playback.ts";
import { explainVerdict } from "../../web/lab/report/explain.ts";
import { LIMITS } from "../../web/util/limits.ts";
import { hashRandom } from "../../web/util/random.ts";
import { uniformNumber } from "../arbitraries.ts";
import { point } from "./helpers.ts";

const getHashes = ({ run }) => run.lanes.map(({ worlds }) => worlds.world.bodies.hash());
const start = (options) => Playback.create(parseExperiment({ bodies: 20, ...options }));
const reread = (experiment) => parseExperiment(readJson(Buffer.from(writeExperiment(experiment))));

function play(playback, ms, each = () => {}) {
  for (let frame = 0; frame < ms / 20; frame++) {
    each(frame);
    playback.addFrame(10 + 20 * hashRandom(frame, 5, 0));
    playback.work();
  }
}

async function change(playback, changes) {
  await playback.change(changes);
  playback.work();
}

/** Checks that both a saved file and a link replay to exactly the current state. */
async function expectReplay(playback) {
  const saved = playback.toExperiment(true);
  const { verdict, finding, cause } = explainVerdict(playback.run);
  const report = await stress(reread(saved));
  const lanes = getHashes(playback);
  expect(report.lanes.slice(0, lanes.length).map(({ hash }) => hash)).toEqual(lanes);
  // `stress` adds a second lane to a single one, which changes the verdict.
  if (lanes.length > 1) expect(report).toMatchObject({ verdict, finding, cause });
  const other = await Playback.create(await readLink(new URLSearchParams(writeLink(saved))));
  other.work();
  expect([getHashes(other), explainVerdict(other.run)]).toEqual([lanes, explainVerdict(playback.run)]);
  expect(other.experiment).toEqual({ ...playback.experiment, seconds: saved.seconds });
  return report;
}

const CAPTURE = { display: "log", frameMs: [9, 40, 16.5] };
const anyLane = fc.constantFrom(
  ...["screen", "9", "144,jitter=2", "60,cost=1", "30,timer=5"].map((display) => ({ display })),
  { display: "60", stepping: "variable", integrator: "rk4" },
  { display: "30,jitter=4", engine: "godot" },
  CAPTURE,
);
const setting = (key, ...values) => fc.constantFrom(...values).map((value) => ({ [key]: value }));
const anyAction = fc.oneof(
  { arbitrary: fc.tuple(fc.constant("play"), fc.integer({ min: 1, max: 900 }), fc.boolean()), weight: 4 },
  fc.tuple(fc.constant("hitch")),
  fc.tuple(fc.constant("seek"), uniformNumber(0, 1)),
  fc.tuple(fc.constant("move"), fc.constantFrom("steps", "frames"), fc.integer({ min: -3, max: 3 })),
  {
    weight: 3,
    arbitrary: fc.tuple(
      fc.constant("change"),
      fc.oneof(
        setting("stepping", "fixed", "variable", "per-frame"),
        setting("engine", null, null, "excalibur", "arcade", "gsap", "unity"),
        setting("smoothing", "lerp", "lerp-dt", "decay"),
        setting("integrator", "euler", "verlet"),
        setting("stepRate", 7, 60, 500),
        setting("maxDelta", null, 0.02),
        setting("maxSteps", null, 2),
        setting("interpolate", true, false),
        setting("timeScale", 0, 0.3, 1, 3),
        setting("backend", "wasm", "simd"),
        fc.array(anyLane, { minLength: 1, maxLength: 4 }).map((displays) => ({ displays })),
        fc.constantFrom("lane", "speed", "error").map((colour) => ({ colour })),
      ),
    ),
  },
);

test.each(["swarm", "fountain", "springs", "pile", "fluid", "cloth"])(
  "in %s, any sequence of actions is saved, and replays to the same state",
  async (scene) => {
    const property = fc.asyncProperty(fc.array(anyAction, { maxLength: 25, size: "max" }), async (moves) => {
      const playback = await start({ scene, displays: ["screen", "30"] });
      play(playback, 100);
      const { tools = ["stir"] } = playback.run.scene.physics;
      const perform = {
        play(ms, usesPointer) {
          const tool = tools[ms % tools.length];
          const stir = (frame) => point(playback, frame % 9 < 7 ? tool : "none", Math.sin(frame), 1, 2, 0);
          play(playback, ms, usesPointer ? stir : undefined);
        },
        hitch: () => playback.addHitch(500),
        seek: (fraction) => playback.seek(1 + fraction * playback.timeline.endMs),
        move: (unit, count) => playback.seekBy(unit, count),
        change: (changes) =>
          playback.change(changes.colour ? { view: { ...playback.experiment.view, ...changes } } : changes),
      };
      for (const [action, ...args] of moves) {
        await perform[action](...args);
        playback.work();
      }
      if (playback.timeline.endMs > 0) await expectReplay(playback);
    });
    await fc.assert(property, { numRuns: Number(process.env.FUZZ_RUNS ?? 60) });
  },
);

test("hitches that blew the springs up do so again from the file", async () => {
  const playback = await start({
    scene: "springs",
    stepping: "variable",
    maxDelta: null,
    displays: ["120", "144"],
  });
  for (let hitch = 0; hitch < 3; hitch++) {
    playback.addHitch(500);
    play(playback, 700);
  }
  expect((await expectReplay(playback)).verdict).toBe("unstable");
});

test("a toggle can be rewound across and watched in slow motion, to the same end, and saved", async () => {
  const playback = await start({ stepping: "variable", smoothing: "lerp", displays: ["screen", "144"] });
  play(playback, 1500);
  await change(playback, { smoothing: "decay" });
  play(playback, 1500);
  const end = getHashes(playback);
  const { endMs } = playback.timeline;
  playback.seek(1000);
  await change(playback, { timeScale: 0.25 });
  expect([playback.experiment.smoothing, explainVerdict(playback.run).verdict]).toEqual([
    "lerp",
    "dependent",
  ]);
  await expectReplay(playback);
  let realMs = 0;
  for (; playback.timeline.nowMs < endMs; realMs += 10) {
    playback.addFrame(10);
    playback.work();
  }
  expect(realMs / (endMs - 1000)).toBeCloseTo(4, 1);
  expect([getHashes(playback), explainVerdict(playback.run).verdict]).toEqual([end, "close"]);
});

test("half a minute of the pointer, on the real screen, takes a quarter of a link", async () => {
  const playback = await start({ scene: "fountain", displays: ["screen"] });
  for (let frame = 0; frame < 1800; frame++) {
    const wobble = (draw) => Math.sin(frame / 23 + draw) + 0.03 * hashRandom(frame, 1, draw);
    if (frame % 2 === 0) point(playback, "stir", 6 * wobble(0), 3 * wobble(1), 15 * wobble(2), 8 * wobble(3));
    playback.addFrame(1000 / 60);
    playback.work();
  }
  expect(writeLink(playback.toExperiment(true)).length).toBeLessThan(8000);
  await expectReplay(playback);
});

test("a capture is stored once, however often the lanes change", async () => {
  const playback = await start({ displays: ["60"] });
  for (const display of ["30", "40", "50"]) {
    play(playback, 100);
    await change(playback, { displays: [{ display }, CAPTURE] });
  }
  expect(writeExperiment(playback.toExperiment(true)).match(/16\.5/g)).toHaveLength(1);
});

test("a run that outgrows its log goes on, and is no longer offered as a replay", async ({
  onTestFinished,
}) => {
  const playback = await start({ scene: "fountain" });
  const unlimited = await start({ scene: "fountain" });
  const stir = (each) => play(each, 2000, (frame) => point(each, "stir", Math.sin(frame), 1, 0, 0));
  stir(unlimited);
  const limit = vi.spyOn(LIMITS, "inputEvents", "get").mockReturnValue(40);
  onTestFinished(() => limit.mockRestore());
  stir(playback);
  const end = getHashes(playback);
  expect([playback.logIsComplete, playback.toExperiment(true).recording, end]).toEqual([
    false,
    undefined,
    getHashes(unlimited),
  ]);
  for (const ms of [0, Infinity]) {
    playback.seek(ms);
    playback.work();
    expect(playback.timeline.nowMs).toBeGreaterThan(1000);
  }
  expect(getHashes(playback)).toEqual(end);
});

test.each([{ timeScale: 0.5 }, { interpolate: false }])(
  "%j leaves the comparison as it was",
  async (changes) => {
    const playback = await start({
      smoothing: "lerp",
      displays: [{ display: "30", stepping: "variable" }, "60"],
    });
    play(playback, 3000);
    const { divergedAt, spread } = playback.run.comparison.result;
    expect(spread).toBeGreaterThan(0);
    await change(playback, changes);
    play(playback, 100);
    expect(playback.run.comparison.result).toMatchObject({ divergedAt, spread });
  },
);

test("colouring by speed, chosen in a pause, has the last step to show", async () => {
  const playback = await start({ scene: "fountain", stepping: "variable", displays: ["30"] });
  play(playback, 2500);
  const before = getHashes(playback);
  await change(playback, { view: { ...playback.experiment.view, colour: "speed" } });
  const { y, previousY } = playback.run.lanes[0].worlds.world.arrays;
  expect([getHashes(playback), y[0] !== previousY[0]]).toEqual([before, true]);
});

test.each([
  ["springs", { integrator: "euler" }, { integrator: "exact" }, /With euler, the stiffest spring/],
  ["swarm", { smoothing: "lerp-dt", params: { factor: 0.9 } }, { smoothing: "decay" }, /lerp's rate × dt/],
])(
  "in %s, a blow-up is still put down to the earlier settings that caused it",
  async (scene, bad, good, cause) => {
    const playback = await start({ scene, stepping: "variable", displays: ["20"], ...bad });
    play(playback, 3000);
    for (const changes of [good, { snap: false }]) {
      await change(playback, changes);
      play(playback, 300);
      const explanation = explainVerdict(playback.run);
      expect(explanation).toMatchObject({ verdict: "unstable", cause: expect.stringMatching(cause) });
      expect([explanation.fix, /settings before .* caused it.*Reset/.test(explanation.cause)]).toEqual([
        undefined,
        true,
      ]);
    }
  },
);

const sourceWith = (update, begin = "b.y = random();") =>
  `const k = param(2, 0, 9); function start(b) { ${begin} } function update(b, dt) { ${update} }`;
const edit = (playback, source) => playback.change(withSource(playback.experiment, source));

test("an edit keeps the bodies and their fields, unless it changes start", async () => {
  const playback = await start({ source: sourceWith("b.age += dt;"), params: { k: 5 }, displays: ["60"] });
  const world = () => playback.run.lanes[0].worlds.world;
  play(playback, 1000);
  const y = world().arrays.y.slice();
  // The fields are now met in another order, and start is only laid out differently.
  const restarted = await edit(
    playback,
    sourceWith("b.fresh += 0; b.age += dt; b.x = k * b.age + b.fresh;", "/* hi */ b.y=random()"),
  );
  play(playback, 200);
  expect([restarted, world().arrays.y.slice(), world().arrays.x[3]]).toEqual([
    false,
    y,
    expect.closeTo(5 * world().clock.time, 3),
  ]);
  expect(await edit(playback, sourceWith("b.age += dt;", "b.y = 2;"))).toBe(true);
  expect([world().clock.time, world().arrays.y[0]]).toEqual([0, 2]);
});

test("any sequence of edits and rewinds is saved, and replays to the same state", async () => {
  const sources = [
    sourceWith("b.x += (1 - b.x) * 0.1;"),
    sourceWith("b.age += dt; b.x = Math.sin(k * b.age) + random(); b.radius = 0.1;"),
    sourceWith("b.other += b.age + dt; b.age = 1; b.y += b.other * dt; if (pointer.down) b.x = pointer.x;"),
    `${sourceWith("")} function force(b) { b.ax = -k * b.y; }`,
    "function start(b) { b.y = random(); }",
  ];
  const moves = fc.array(
    fc.tuple(fc.constantFrom(...sources), fc.nat(400), fc.option(uniformNumber(0, 1), { freq: 2 })),
    { minLength: 1, maxLength: 8 },
  );
  await fc.assert(
    fc.asyncProperty(moves, fc.constantFrom("fixed", "variable"), async (walk, stepping) => {
      const playback = await start({ source: sources[0], stepping, displays: ["screen", "30"] });
      play(playback, 100);
      for (const [source, ms, back] of walk) {
        await edit(playback, source);
        play(playback, ms, (frame) =>
          point(playback, frame % 9 < 7 ? "stir" : "none", Math.sin(frame), 1, 2, 0),
        );
        if (back !== null) playback.seek(1 + back * playback.timeline.endMs);
        playback.work();
      }
      await expectReplay(playback);
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 40) },
  );
});

test("a stored run with edits to its source replays to the same bits", async () => {
  const experiment = JSON.parse(
    readFileSync(new URL("../fixtures/version-2-source.json", import.meta.url), "utf8"),
  );
  expect(parseExperiment(experiment)).toMatchObject(experiment);
  expect((await stress(experiment)).lanes.map(({ hash }) => hash)).toEqual([
    "28b39790d99d5144",
    "cec00949b3104911",
  ]);
});

// These stand for what users have stored. They are never edited.
test("a version-2 file and link open whole, and replay to the same bits", async () => {
  const [file, link] = ["json", "link"].map((kind) =>
    readFileSync(new URL(`../fixtures/version-2.${kind}`, import.meta.url), "utf8"),
  );
  for (const experiment of [
    parseExperiment(readJson(Buffer.from(file))),
    await readLink(new URLSearchParams(link.trim())),
  ]) {
    expect(experiment).toEqual(JSON.parse(file));
    expect((await stress(experiment)).lanes.map(({ hash }) => hash)).toEqual([
      "eb71134013e004be",
      "c690e965ec30f14f",
      "896a125b3b37a19d",
    ]);
  }
});

test.each([
  [{}, /needs an "endMs"/],
  [{ endMs: 5, at: { ms: 6 } }, /not past "endMs"/],
  [
    {
      endMs: 5,
      events: [
        { ms: 3, hitchMs: 1 },
        { ms: 2, hitchMs: 1 },
      ],
    },
    /Event 2 of the recording needs an "ms" that is in order/,
  ],
  [{ endMs: 5, events: [{ ms: 1 }] }, /either a "change" or/],
  [{ endMs: 5, events: [{ ms: 1, change: { scene: "pile" } }] }, /unknown key, "scene"/],
  [
    { endMs: 5, events: [{ ms: 1, change: { integrator: "leapfrog" } }] },
    /Event 1 of the recording: "integrator" must be/,
  ],
  [{ endMs: 5, events: [{ ms: 1, change: { params: { speed: 1 } } }] }, /"speed" cannot change/],
  [
    { endMs: 5, events: [{ ms: 1, change: { displays: [{ display: "a", capture: 3 }] } }] },
    /A capture needs at least one frame/,
  ],
])("the recording %j is rejected with its cause", (recording, message) => {
  expect(() => parseExperiment({ scene: "tunnel", recording })).toThrow(message);
});
