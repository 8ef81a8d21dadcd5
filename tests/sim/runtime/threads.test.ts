import workerThreads from "node:worker_threads";
import { afterEach, expect, test, vi } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { getScene } from "../../../web/sim/options.ts";
import { countBodiesForThreads } from "../../../web/sim/runtime/queue.ts";
import { SCENE_NAMES } from "../../../web/sim/scenes/index.ts";

const { Worker } = workerThreads;
afterEach(() => {
  workerThreads.Worker = Worker;
  vi.restoreAllMocks();
});

/** Collects the workers that get started, each running the script as `alter` makes it. */
function watchWorkers(alter = (script) => script) {
  const workers = [];
  workerThreads.Worker = class extends Worker {
    constructor(script, options) {
      super(alter(script), options);
      workers.push(this);
    }
  };
  return workers;
}

async function hashOf(options) {
  const world = await createWorld(options);
  world.step(1 / 60, 3);
  world.step(1 / 30, 25);
  const result = { hash: world.hash(), threads: world.threads, notices: world.notices };
  world.dispose();
  return result;
}

const LARGE = { scene: "fountain", bodies: 200_003 };

test.each(SCENE_NAMES)("%s has the same bits on any number of threads and any backend", async (scene) => {
  const options = {
    scene,
    bodies: 1.5 * (getScene({ scene }).physics.minBodiesForThreads ?? countBodiesForThreads()) + 3,
  };
  const { hash } = await hashOf(options);
  for (const [backend, threads] of [
    ["simd", 2],
    ["simd", 7],
    ["wasm", 3],
    ["js", 2],
  ]) {
    expect(await hashOf({ ...options, backend, threads })).toEqual({ hash, threads, notices: [] });
  }
});

test("a small world starts no worker, and dispose ends those of a large one", async () => {
  const workers = watchWorkers();
  expect((await hashOf({ bodies: 1000, threads: 4 })).threads).toBe(1);
  expect(workers).toHaveLength(0);
  await hashOf({ ...LARGE, threads: 4 });
  await expect.poll(() => workers.map(({ threadId }) => threadId), { timeout: 20_000 }).toEqual([-1, -1, -1]);
});

test.each([
  ["throws", 'throw new Error("no luck")', /no luck/],
  ["never answers", "setInterval(() => {}, 1000)", /did not start/],
])("a worker that %s leaves the work to the main thread, and says so", async (_how, script, cause) => {
  const { hash } = await hashOf(LARGE);
  watchWorkers(() => script);
  expect(await hashOf({ ...LARGE, threads: 2 })).toEqual({
    hash,
    threads: 1,
    notices: [expect.stringMatching(cause)],
  });
});

test("a worker that dies between steps changes nothing but the count", async () => {
  const workers = watchWorkers();
  const [world, alone] = [await createWorld({ ...LARGE, threads: 2 }), await createWorld(LARGE)];
  await workers[0].terminate();
  for (const each of [world, alone]) each.step(1 / 60, 5);
  expect([world.threads, world.hash()]).toEqual([1, alone.hash()]);
});

test.each([
  ["throws", 'throw new Error("lost")'],
  ["vanishes", "process.exit()"],
])("a worker that %s in the middle of a step is an error, not a hang", async (_how, death) => {
  watchWorkers((script) => `Atomics.add = () => { ${death} };${script}`);
  const times = { now: 0 };
  vi.spyOn(performance, "now").mockImplementation(() => 100 * times.now++);
  const world = await createWorld({ ...LARGE, threads: 2 });
  expect(() => world.step(1 / 60, 100_000)).toThrow(/worker thread died/);
  expect(() => world.step(1 / 60)).toThrow(/worker thread died/);
});
