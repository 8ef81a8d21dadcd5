import workerThreads from "node:worker_threads";
import { afterEach, expect, test, vi } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { countBodiesForThreads, getScene, SCENE_NAMES } from "../../../web/sim/index.ts";

const RealWorker = workerThreads.Worker;
afterEach(() => {
  workerThreads.Worker = RealWorker;
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** Returns a list that fills with the workers started from now on. Each runs `rewriteScript(script)`. */
function spyOnWorkers(rewriteScript = (script) => script) {
  const workers = [];
  workerThreads.Worker = class extends RealWorker {
    constructor(script, options) {
      super(rewriteScript(script), options);
      workers.push(this);
    }
  };
  return workers;
}

async function play(options, stepCount = 25) {
  const world = await createWorld(options);
  world.step(1 / 60, 3);
  world.step(1 / 30, stepCount);
  const result = { hash: world.hash(), threads: world.threads, notices: world.notices };
  world.dispose();
  return result;
}

const LARGE_WORLD = { scene: "fountain", bodies: 200_003 };

const CONFIGURATIONS = [
  { backend: "simd", threads: 2 },
  { backend: "simd", threads: 7 },
  { backend: "wasm", threads: 3 },
  { backend: "js", threads: 2 },
];

test.each(SCENE_NAMES)("%s reaches the same hash on any number of threads and any backend", async (scene) => {
  const minBodies = getScene({ scene }).physics.minBodiesForThreads ?? countBodiesForThreads();
  // The extra three bodies make a partial last chunk, which ends in a partial SIMD vector.
  const options = { scene, bodies: 1.5 * minBodies + 3 };
  // These two run dozens of threaded jobs in every step, so a few steps are as thorough as many are elsewhere.
  const stepCount = scene === "cloth" || scene === "fluid" ? 6 : 25;
  const { hash } = await play(options, stepCount);
  for (const { backend, threads } of CONFIGURATIONS)
    expect(await play({ ...options, backend, threads }, stepCount)).toEqual({ hash, threads, notices: [] });
});

test("a small world starts no workers", async () => {
  const workers = spyOnWorkers();
  expect(await play({ bodies: 1000, threads: 4 })).toMatchObject({ threads: 1, notices: [] });
  expect(workers).toHaveLength(0);
});

test("dispose stops every worker", async () => {
  const workers = spyOnWorkers();
  await play({ ...LARGE_WORLD, threads: 4 });
  // Node sets a worker's threadId to -1 once it has exited.
  await expect.poll(() => workers.map(({ threadId }) => threadId), { timeout: 20_000 }).toEqual([-1, -1, -1]);
});

test("if a worker throws on start-up, the main thread does the work and a notice says why", async () => {
  const { hash } = await play(LARGE_WORLD);
  spyOnWorkers(() => 'throw new Error("out of luck")');
  expect(await play({ ...LARGE_WORLD, threads: 2 })).toEqual({
    hash,
    threads: 1,
    notices: ["Running on 1 of 2 threads, because a worker failed: out of luck."],
  });
});

test("if a worker never starts, the main thread does the work and a notice says why", async () => {
  const { hash } = await play(LARGE_WORLD);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  spyOnWorkers(() => {
    // The start-up timeout is already set by now, so skip ahead to it.
    setImmediate(() => vi.advanceTimersByTime(5000));
    return "setInterval(() => {}, 1000)";
  });
  expect(await play({ ...LARGE_WORLD, threads: 2 })).toEqual({
    hash,
    threads: 1,
    notices: ["Running on 1 of 2 threads, because a worker failed: it did not start within 5 s."],
  });
});

test("a worker that dies between steps lowers the thread count, and does not affect the result", async () => {
  const workers = spyOnWorkers();
  const world = await createWorld({ ...LARGE_WORLD, threads: 2 });
  const reference = await createWorld(LARGE_WORLD);
  await workers[0].terminate();
  world.step(1 / 60, 5);
  reference.step(1 / 60, 5);
  expect(world.threads).toBe(1);
  expect(world.hash()).toBe(reference.hash());
});

test.each([
  ["throws", 'throw new Error("crashed")'],
  ["exits", "process.exit()"],
])("a worker that %s in the middle of a step causes an error rather than a hang", async (_how, fatalCode) => {
  // A worker calls Atomics.add only to report a finished chunk, so it dies with that chunk still claimed.
  spyOnWorkers((script) => `Atomics.add = () => { ${fatalCode} };${script}`);
  // A fast clock makes the chunk's timeout pass quickly.
  let clockReads = 0;
  vi.spyOn(performance, "now").mockImplementation(() => 100 * clockReads++);
  const world = await createWorld({ ...LARGE_WORLD, threads: 2 });
  const message = "A worker thread died in the middle of a step";
  expect(() => world.step(1 / 60, 100_000)).toThrow(message);
  expect(() => world.step(1 / 60)).toThrow(message);
});
