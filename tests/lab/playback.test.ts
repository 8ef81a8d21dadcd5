import { expect, test } from "vitest";
import { stress } from "../../web/index.ts";
import { parseExperiment } from "../../web/lab/experiment/parse.ts";
import { Keyframes } from "../../web/lab/playback/keyframes.ts";
import { Playback } from "../../web/lab/playback/playback.ts";
import { getScene } from "../../web/sim/options.ts";
import { countBodiesForThreads } from "../../web/sim/runtime/queue.ts";
import { hashRandom } from "../../web/util/random.ts";

const start = (options) =>
  Playback.create(
    parseExperiment({ scene: "fountain", bodies: 300, displays: ["screen", "144"], ...options }),
  );
const hashes = (playback) => playback.run.lanes.map(({ worlds }) => worlds.world.bodies.hash());
const verdict = (playback) => playback.run.comparison.verdict(0.01);
const change = (playback, changes) => playback.change(changes).then(() => playback.work());

/** Plays uneven frames, stirring if asked. */
function play(playback, frames, stirs = false) {
  for (let frame = 0; frame < frames; frame++) {
    if (stirs) playback.point(frame % 20 < 15 ? "stir" : "none", Math.sin(frame / 9), 3, 1, 0);
    playback.elapse(10 + 20 * hashRandom(frame, 5, 0));
    playback.work();
  }
}

test("live input keeps fixed lanes identical, and stress replays it to the same hash", async () => {
  const playback = await start();
  play(playback, 100, true);
  playback.hitch(500);
  play(playback, 100, true);
  expect(verdict(playback)).toBe("identical");
  const { recording: _byWallTime, ...plain } = playback.record(true);
  expect((await stress(plain)).lanes[0].hash).toBe(hashes(playback)[0]);
});

test.each(["fixed", "variable", "per-frame"])(
  "under %s steps, playing on from a rewind ends in the same state",
  async (stepping) => {
    const playback = await start({ stepping });
    play(playback, 900, true);
    playback.hitch(300);
    play(playback, 900, true);
    const [end, { nowMs }] = [hashes(playback), playback.timeline];
    for (const fraction of [0.5, 0, 0.99]) {
      playback.seek(fraction * nowMs);
      playback.work();
      expect(hashes(playback)).not.toEqual(end);
      while (playback.timeline.nowMs < nowMs) {
        playback.elapse(Math.min(170, nowMs - playback.timeline.nowMs));
        playback.work();
      }
      expect(hashes(playback)).toEqual(end);
    }
  },
);

test.each(["20", "144", "screen"])(
  "on %s it steps back and forth by exactly one step or frame",
  async (display) => {
    const playback = await start({ displays: [display] });
    play(playback, 120);
    const progress = ({ steps, pacer } = playback.run.lanes[0]) => ({ steps, frames: pacer.frames });
    const [before, { steps, frames }] = [hashes(playback), progress()];
    const move = (measure, by) => {
      playback.move(measure, by);
      playback.work();
      return progress()[measure];
    };
    expect([move("frames", -1), move("frames", 1)]).toEqual([frames - 1, frames]);
    expect([-1, -1, 1, 1, 1, -1].map((by) => move("steps", by) - steps)).toEqual([-1, -2, -1, 0, 1, 0]);
    expect(hashes(playback)).toEqual(before);
  },
);

test("a change of mode or backend keeps the bodies, and the lanes then rejoin", async () => {
  const playback = await start({ stepping: "variable", displays: ["20", "144"] });
  play(playback, 100);
  expect(verdict(playback)).toBe("dependent");
  expect(playback.timeline.divergedMs).toBeLessThan(200);
  const before = hashes(playback);
  await change(playback, { backend: "js" });
  await change(playback, { stepping: "fixed" });
  expect(hashes(playback)).toEqual(before);
  play(playback, 100);
  expect(verdict(playback)).toBe("identical");
  expect(playback.run.comparison.result.checkpoints).toBeGreaterThan(15);
});

const byError = (playback) => ({ view: { ...playback.experiment.view, colour: "error" } });

test.each(["swarm", "fountain", "pile"])(
  "in %s, threads and colouring by error leave every lane on its own course",
  async (scene) => {
    const options = {
      scene,
      bodies: getScene({ scene }).physics.minBodiesForThreads ?? countBodiesForThreads(),
      stepping: "variable",
      displays: ["20", "60"],
    };
    const [changed, untouched] = [await start(options), await start(options)];
    const { view } = changed.experiment;
    for (const changes of [{ threads: 2 }, byError(changed), { threads: 1 }, { view }]) {
      await change(changed, changes);
      expect(changed.run.lanes[1].worlds.world.executor.threads).toBe(changed.experiment.threads);
      expect(hashes(changed)).toEqual(hashes(untouched));
      for (const playback of [changed, untouched]) play(playback, 15, true);
      expect(hashes(changed)).toEqual(hashes(untouched));
    }
    expect(new Set(hashes(changed)).size).toBe(2);
    expect(changed.run.comparison.result.spread).toBe(untouched.run.comparison.result.spread);
    expect(changed.timeline.divergedMs).toBe(untouched.timeline.divergedMs);
  },
);

test("rewind reaches past a change of threads or of colouring", async () => {
  const playback = await start({ scene: "swarm", bodies: countBodiesForThreads(), stepping: "variable" });
  const first = hashes(playback);
  for (const changes of [{ threads: 2 }, byError(playback)]) {
    play(playback, 100);
    await change(playback, changes);
    play(playback, 100);
    const [end, { endMs }] = [hashes(playback), playback.timeline];
    playback.seek(0);
    playback.work();
    expect(hashes(playback)).toEqual(first);
    playback.seek(endMs);
    playback.work();
    expect(hashes(playback)).toEqual(end);
  }
});

test("work can stop after any step and still end in the same state", async () => {
  const [hurried, calm] = [await start({ stepRate: 500 }), await start({ stepRate: 500 })];
  for (const playback of [hurried, calm]) playback.elapse(250);
  calm.work();
  let turns = 1;
  while (!hurried.work(() => true)) turns++;
  expect(turns).toBeGreaterThan(30);
  expect(hashes(hurried)).toEqual(hashes(calm));
});

test("keyframes stay within their budget, and keep the first", () => {
  const kept = new Set();
  const snapshotBytes = 64_000_000;
  const save = (reuse) => ({ bytes: snapshotBytes, arrays: reuse?.arrays ?? [...kept.add({})].at(-1) });
  const keyframes = new Keyframes();
  for (let second = 0; second < 100; second++) keyframes.add({ snapshotBytes, save }, { ms: second * 1000 });
  expect(kept.size).toBe(4);
  expect(keyframes.first.moment.ms).toBe(0);
});
