// A page pauses its simulation in the middle of a long step. That must never change the result.
import { expect, test } from "vitest";
import { loadExperiment } from "../../web/lab/experiment/index.ts";
import { Playback } from "../../web/lab/playback/playback.ts";
import { stress } from "../../web/lab/stress/index.ts";
import { SCENE_NAMES, Shade, simulate, Task } from "../../web/sim/index.ts";
import { hashRandom } from "../../web/util/random.ts";
import { point } from "./helpers.ts";

const FRAMING = {
  scale: 100,
  offsetX: 0,
  offsetY: 0,
  stride: 1,
  shade: Shade.None,
  fastSpeed: 1,
  leap: Infinity,
};
const always = () => true;
const getHashes = (playback) => playback.run.lanes.map(({ worlds }) => worlds.world.bodies.hash());

/** Enough bodies for several chunks. */
const BODIES = { custom: 70_003, galaxy: 2100, pile: 2100, cloth: 33_000, fluid: 33_000 };

test.each(
  SCENE_NAMES.flatMap((scene) => [
    [scene, 1],
    [scene, 2],
  ]),
)(
  "%s on %i threads has the same bits when a step is paused at every chance, and drawn meanwhile",
  async (scene, threads) => {
    const options = { scene, bodies: BODIES[scene] ?? 540_003 };
    const whole = await simulate(options);
    const paused = await simulate({ ...options, threads });
    let pauses = 0;
    // On a busy machine, a worker may finish a step before the main thread has had a chance to pause.
    for (let attempt = 0; attempt < 20 && pauses < 2; attempt++) {
      whole.step(1 / 60, 2);
      const task = new Task(paused.stepGradually(1 / 60, 2));
      while (!task.resume(always)) if (pauses++ % 50 === 1) paused.points(FRAMING, pauses / 1e6);
    }
    paused.executor.dispose();
    expect(pauses).toBeGreaterThan(1);
    expect(paused.bodies.hash()).toBe(whole.bodies.hash());
    expect(
      Buffer.from(paused.points(FRAMING, 1).places).equals(Buffer.from(whole.points(FRAMING, 1).places)),
    ).toBe(true);
  },
);

test("the backend can change in the middle of a step", async () => {
  const options = { scene: "pile", bodies: 2100 };
  const whole = await simulate(options);
  const paused = await simulate({ ...options, backend: "js", threads: 2 });
  whole.step(1 / 60);
  const task = new Task(paused.stepGradually(1 / 60));
  for (let pause = 0; pause < 30; pause++) expect(task.resume(always)).toBe(false);
  await paused.executor.use("simd");
  while (!task.resume(always));
  paused.executor.dispose();
  expect(paused.bodies.hash()).toBe(whole.bodies.hash());
});

test.each([
  ["swarm", "attract"],
  ["springs", "stir"],
  ["galaxy", "stir"],
  ["pile", "wall"],
  ["fluid", "wall"],
  ["cloth", "grab"],
  ["custom", "stir"],
])(
  "in %s, input, changes and rewinds in the middle of steps leave a run that replays",
  async (scene, tool) => {
    const playback = await Playback.create(
      await loadExperiment({ scene, bodies: 200, displays: ["screen", "47"] }),
    );
    let chances = 0;
    const sometimes = () => hashRandom(chances++, 1, 0) < 0.05;
    let midStepActions = 0;
    for (let turn = 0; turn < 400; turn++) {
      const random = (draw) => hashRandom(turn, 7, draw);
      if (playback.work(undefined, sometimes)) playback.addFrame(20 + 200 * random(0));
      if (!playback.isMidStep) continue;
      midStepActions++;
      const action = random(1);
      if (action < 0.2) point(playback, action < 0.16 ? tool : "none", 4 * random(2), 4 * random(3), 1, 0);
      else if (action < 0.23) playback.seek(random(2) * playback.timeline.endMs);
      else if (action < 0.25) await playback.change({ stepRate: random(2) < 0.5 ? 50 : 60 });
      else if (action < 0.27) await playback.change({ threads: random(2) < 0.5 ? 1 : 2 });
      else if (action < 0.275) playback.restart();
    }
    playback.addFrame(200);
    while (!playback.work());
    expect(midStepActions).toBeGreaterThan(50);
    const { lanes } = await stress(playback.toExperiment(true));
    expect(getHashes(playback)).toEqual(lanes.map(({ hash }) => hash));
    playback.dispose();
  },
);
