import { expect, test } from "vitest";
import { stress } from "../../web/index.ts";
import { parseExperiment } from "../../web/lab/experiment/parse.ts";
import { Keyframes } from "../../web/lab/playback/keyframes.ts";
import { Playback } from "../../web/lab/playback/playback.ts";
import { buildFrameChart } from "../../web/lab/report/index.ts";
import { finish } from "../../web/sim/index.ts";
import { getScene } from "../../web/sim/options.ts";
import { countBodiesForThreads } from "../../web/sim/runtime/queue.ts";
import { hashRandom } from "../../web/util/random.ts";
import { point } from "./helpers.ts";

const start = (options) =>
  Playback.create(
    parseExperiment({ scene: "fountain", bodies: 300, displays: ["screen", "144"], ...options }),
  );
const getHashes = (playback) => playback.run.lanes.map(({ worlds }) => worlds.world.bodies.hash());
const getVerdict = (playback) => playback.run.comparison.getVerdict(0.01);
const change = (playback, changes) => playback.change(changes).then(() => playback.work());

/** Plays frames of random length, and stirs the bodies if asked to. */
function play(playback, frames, stirs = false) {
  for (let frame = 0; frame < frames; frame++) {
    if (stirs) point(playback, frame % 20 < 15 ? "stir" : "none", Math.sin(frame / 9), 3, 1, 0);
    playback.addFrame(10 + 20 * hashRandom(frame, 5, 0));
    playback.work();
  }
}

test("live input keeps fixed lanes identical, and stress replays it to the same hash", async () => {
  const playback = await start();
  play(playback, 100, true);
  playback.addHitch(500);
  play(playback, 100, true);
  expect(getVerdict(playback)).toBe("identical");
  const { recording: _byWallTime, ...plain } = playback.toExperiment(true);
  expect((await stress(plain)).lanes[0].hash).toBe(getHashes(playback)[0]);
});

test.each(["fixed", "variable", "per-frame"])(
  "under %s steps, playing on from a rewind ends in the same state",
  async (stepping) => {
    const playback = await start({ stepping });
    play(playback, 900, true);
    playback.addHitch(300);
    play(playback, 900, true);
    const end = getHashes(playback);
    const { nowMs } = playback.timeline;
    for (const fraction of [0.5, 0, 0.99]) {
      playback.seek(fraction * nowMs);
      playback.work();
      expect(getHashes(playback)).not.toEqual(end);
      while (playback.timeline.nowMs < nowMs) {
        playback.addFrame(Math.min(170, nowMs - playback.timeline.nowMs));
        playback.work();
      }
      expect(getHashes(playback)).toEqual(end);
    }
  },
);

test.each(["20", "144", "screen"])(
  "on %s it steps back and forth by exactly one step or frame",
  async (display) => {
    const playback = await start({ displays: [display] });
    play(playback, 120);
    const progress = ({ steps, pacer } = playback.run.lanes[0]) => ({ steps, frames: pacer.frames });
    const before = getHashes(playback);
    const { steps, frames } = progress();
    const move = (unit, by) => {
      playback.seekBy(unit, by);
      playback.work();
      return progress()[unit];
    };
    expect([move("frames", -1), move("frames", 1)]).toEqual([frames - 1, frames]);
    expect([-1, -1, 1, 1, 1, -1].map((by) => move("steps", by) - steps)).toEqual([-1, -2, -1, 0, 1, 0]);
    expect(getHashes(playback)).toEqual(before);
  },
);

test("a change of mode or backend keeps the bodies, and then resyncs the lanes", async () => {
  const playback = await start({ stepping: "variable", displays: ["20", "144"] });
  play(playback, 100);
  expect(getVerdict(playback)).toBe("dependent");
  expect(playback.timeline.divergedMs).toBeLessThan(200);
  const before = getHashes(playback);
  await change(playback, { backend: "js" });
  await change(playback, { stepping: "fixed" });
  expect(getHashes(playback)).toEqual(before);
  play(playback, 100);
  expect(getVerdict(playback)).toBe("identical");
  expect(playback.run.comparison.result.checkpoints).toBeGreaterThan(15);
});

const colourByError = (playback) => ({ view: { ...playback.experiment.view, colour: "error" } });

test.each(["swarm", "fountain", "pile"])(
  "in %s, threads and colouring by error change no lane's state",
  async (scene) => {
    const options = {
      scene,
      bodies: getScene({ scene }).physics.minBodiesForThreads ?? countBodiesForThreads(),
      stepping: "variable",
      displays: ["20", "60"],
    };
    const changed = await start(options);
    const untouched = await start(options);
    const { view } = changed.experiment;
    for (const changes of [{ threads: 2 }, colourByError(changed), { threads: 1 }, { view }]) {
      await change(changed, changes);
      expect(changed.run.lanes[1].worlds.world.executor.threads).toBe(changed.experiment.threads);
      expect(getHashes(changed)).toEqual(getHashes(untouched));
      for (const playback of [changed, untouched]) play(playback, 15, true);
      expect(getHashes(changed)).toEqual(getHashes(untouched));
    }
    expect(new Set(getHashes(changed)).size).toBe(2);
    expect(changed.run.comparison.result.spread).toBe(untouched.run.comparison.result.spread);
    expect(changed.timeline.divergedMs).toBe(untouched.timeline.divergedMs);
  },
);

test("rewind reaches past a change of threads or of colouring", async () => {
  const playback = await start({ scene: "swarm", bodies: countBodiesForThreads(), stepping: "variable" });
  const first = getHashes(playback);
  for (const changes of [{ threads: 2 }, colourByError(playback)]) {
    play(playback, 100);
    await change(playback, changes);
    play(playback, 100);
    const end = getHashes(playback);
    const { endMs } = playback.timeline;
    playback.seek(0);
    playback.work();
    expect(getHashes(playback)).toEqual(first);
    playback.seek(endMs);
    playback.work();
    expect(getHashes(playback)).toEqual(end);
  }
});

test("a page's spare threads are used where the experiment asks for none", async () => {
  const experiment = parseExperiment({ bodies: countBodiesForThreads(), displays: ["60"] });
  const playback = await Playback.create(experiment, { countAutoThreads: () => 2 });
  expect(playback.run.lanes[0].worlds.world.executor.threads).toBe(2);
  playback.dispose();
});

test("a rewind also rewinds the chart of frames", async () => {
  const playback = await start({ displays: ["60"] });
  play(playback, 200);
  playback.seek(1500);
  playback.work();
  expect(buildFrameChart(playback.run, 0).x).toHaveLength(90);
});

test("work can stop after any step and still end in the same state", async () => {
  const interrupted = await start({ stepRate: 500 });
  const uninterrupted = await start({ stepRate: 500 });
  for (const playback of [interrupted, uninterrupted]) playback.addFrame(250);
  uninterrupted.work();
  let calls = 1;
  while (!interrupted.work(() => true)) calls++;
  expect(calls).toBeGreaterThan(30);
  expect(getHashes(interrupted)).toEqual(getHashes(uninterrupted));
});

test("keyframes stay within their budget, and keep the first", () => {
  const kept = new Set();
  const snapshotBytes = 64_000_000;
  function* save(reuse) {
    yield;
    return { bytes: snapshotBytes, arrays: reuse?.arrays ?? [...kept.add({})].at(-1) };
  }
  const keyframes = new Keyframes();
  for (let second = 0; second < 100; second++)
    finish(keyframes.add({ snapshotBytes, save }, { ms: second * 1000 }));
  expect(kept.size).toBe(4);
  expect(keyframes.first.moment.ms).toBe(0);
});
