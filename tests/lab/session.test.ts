import { expect, test } from "vitest";
import { stress } from "../../web/index.ts";
import { parseExperiment } from "../../web/lab/experiment.ts";
import { Keyframes } from "../../web/lab/keyframes.ts";
import { Session } from "../../web/lab/session.ts";
import { noise } from "../../web/sim/noise.ts";

const start = (options) =>
  Session.create(
    parseExperiment({ scene: "fountain", bodies: 300, displays: ["screen", "144"], ...options }),
  );
const hashes = (session) => session.rig.lanes.map(({ world }) => world.bodies.hash());
const verdict = (session) => session.rig.comparison.verdict(0.01);
const change = (session, changes) => session.change({ ...session.experiment, ...changes });

/** Plays uneven frames, stirring if asked. */
function play(session, frames, stirs = false) {
  for (let frame = 0; frame < frames; frame++) {
    if (stirs) session.point(frame % 20 < 15 ? "stir" : "none", Math.sin(frame / 9), 3, 1, 0);
    session.elapse(10 + 20 * noise(frame, 5, 0));
    session.work();
  }
}

test("live input keeps fixed lanes identical, and stress replays it to the same hash", async () => {
  const session = await start();
  play(session, 100, true);
  session.hitch(500);
  play(session, 100, true);
  expect(verdict(session)).toBe("identical");
  const report = await stress({ ...session.experiment, seconds: session.rig.lanes[0].time });
  expect(report.lanes[0].hash).toBe(hashes(session)[0]);
});

test.each(["fixed", "variable", "per-frame"])(
  "under %s steps, playing on from a rewind ends in the same state",
  async (stepping) => {
    const session = await start({ stepping });
    play(session, 900, true);
    session.hitch(300);
    play(session, 900, true);
    const [end, { nowMs }] = [hashes(session), session];
    for (const share of [0.5, 0, 0.99]) {
      session.seek(share * nowMs);
      session.work();
      expect(hashes(session)).not.toEqual(end);
      while (session.nowMs < nowMs) {
        session.elapse(Math.min(170, nowMs - session.nowMs));
        session.work();
      }
      expect(hashes(session)).toEqual(end);
    }
  },
);

test.each(["20", "144", "screen"])(
  "on %s it steps back and forth by exactly one step or frame",
  async (display) => {
    const session = await start({ displays: [display] });
    play(session, 120);
    const { progress } = session.rig.lanes[0];
    const [before, { steps, frames }] = [hashes(session), progress];
    const move = (measure, by) => {
      session.move(measure, by);
      session.work();
      return session.rig.lanes[0].progress[measure];
    };
    expect([move("frames", -1), move("frames", 1)]).toEqual([frames - 1, frames]);
    expect([-1, -1, 1, 1, 1, -1].map((by) => move("steps", by) - steps)).toEqual([-1, -2, -1, 0, 1, 0]);
    expect(hashes(session)).toEqual(before);
  },
);

test("a change of mode or backend keeps the bodies, and the lanes then rejoin", async () => {
  const session = await start({ stepping: "variable", displays: ["20", "144"] });
  play(session, 100);
  expect(verdict(session)).toBe("dependent");
  expect(session.partedMs).toBeLessThan(200);
  const before = hashes(session);
  await change(session, { backend: "js" });
  await change(session, { stepping: "fixed" });
  expect(hashes(session)).toEqual(before);
  play(session, 100);
  expect(verdict(session)).toBe("identical");
  expect(session.rig.comparison.findings.checkpoints).toBeGreaterThan(15);
  expect(session.replayable).toBe(false);
});

const byError = (session) => ({ view: { ...session.experiment.view, colour: "error" } });

test.each(["swarm", "fountain", "pile"])(
  "in %s, threads and colouring by error leave every lane on its own course",
  async (scene) => {
    const options = { scene, bodies: 5000, stepping: "variable", displays: ["20", "60"] };
    const [changed, untouched] = [await start(options), await start(options)];
    const { view } = changed.experiment;
    for (const changes of [{ threads: 2 }, byError(changed), { threads: 1 }, { view }]) {
      await change(changed, changes);
      expect(hashes(changed)).toEqual(hashes(untouched));
      for (const session of [changed, untouched]) play(session, 15, true);
      expect(hashes(changed)).toEqual(hashes(untouched));
    }
    expect(new Set(hashes(changed)).size).toBe(2);
    expect(changed.rig.comparison.findings.spread).toBe(untouched.rig.comparison.findings.spread);
    expect([changed.replayable, changed.partedMs]).toEqual([true, untouched.partedMs]);
  },
);

test("rewind reaches past a change of threads, and back to a change of colouring", async () => {
  const session = await start({ scene: "swarm", bodies: 5000, stepping: "variable" });
  for (const changes of [{ threads: 2 }, byError(session)]) {
    play(session, 100);
    const changedMs = session.nowMs;
    await change(session, changes);
    play(session, 100);
    const [end, { endMs }] = [hashes(session), session];
    session.seek(0);
    session.work();
    expect(session.nowMs).toBe(changes.threads ? 0 : changedMs);
    session.seek(endMs);
    session.work();
    expect(hashes(session)).toEqual(end);
  }
});

test("work can stop after any step and still end in the same state", async () => {
  const [hurried, calm] = [await start({ stepRate: 500 }), await start({ stepRate: 500 })];
  for (const session of [hurried, calm]) session.elapse(250);
  calm.work();
  let turns = 1;
  while (!hurried.work(() => true)) turns++;
  expect(turns).toBeGreaterThan(30);
  expect(hashes(hurried)).toEqual(hashes(calm));
});

test("keyframes stay within their budget, and keep the first", () => {
  const kept = new Set();
  const bodies = { count: 4_000_000, state: [0, 0, 0, 0] };
  const lane = { world: { bodies }, save: (reuse) => reuse ?? [...kept.add({})].at(-1) };
  const keyframes = new Keyframes({ lanes: [lane], comparison: {} });
  for (let second = 0; second < 100; second++) keyframes.offer(second * 1000);
  expect(kept.size).toBe(4);
  expect(keyframes.earliestMs).toBe(0);
});
