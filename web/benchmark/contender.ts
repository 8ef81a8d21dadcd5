// One contender on one case, in a thread of its own, so that no other's JIT feedback can slow it.
import { Bench } from "tinybench";
import { readProgram } from "../sim/compiler/index.ts";
import {
  Flush,
  type Framing,
  getParentPort,
  KeepPositions,
  type Kernel,
  PackPoints,
  Shade,
  type Simulation,
  simulate,
} from "../sim/index.ts";
import { getMessage } from "../util/text/index.ts";
import type { Grid, Host, Loop, Position } from "./baselines/baseline.ts";
import { baselineFor } from "./baselines/custom.ts";
import { BASELINES } from "./baselines/index.ts";
import type { Case, Entrant } from "./plan.ts";

export type Request = { prepare: Case & Entrant } | { timeMs: number };

/** What a contender made of the first steps, for checking against the others. */
export interface Proof {
  hash: string | undefined;
  positions: number[];
  threads: number;
  notices: string[];
}

export type Reply = { proof: Proof } | { msPerStep: number } | { error: string };

const DT = 1 / 60;
const HALF_WAY = 0.5;
const PROOF_STEPS = 3;
const PROOF_BODIES = 500;
/** Steps are timed in batches at least this long, well above the timer's resolution. */
const BATCH_MS = 1;

/**
 * The most bodies that a plain loop takes in one call. When its first calls are long, V8 leaves the loop
 * three times slower for good in about one thread in three. So the first steps are made of short calls.
 */
let bodiesPerCall = 64;

/** Puts a baseline's loops in the place of the kernels. */
function plugIn(world: Simulation, make: (host: Host) => Position): Position {
  const { queue } = world.bodies;
  const add = queue.add.bind(queue);
  const loops: Loop<never>[] = [];
  const host: Host = {
    count: world.count,
    arrays: world.arrays as Host["arrays"],
    replace(kernel, loop) {
      loops[kernel.number] = loop;
    },
    original(kernel, given, from, to) {
      add(kernel, given, from, to);
      queue.run();
    },
  };
  // f64 never nears the subnormals here, so these contenders are spared the flush.
  host.replace(Flush, () => {});
  const position = make(host);
  queue.add = <Arguments>(kernel: Kernel<Arguments>, given: Arguments, from = 0, to = host.count): void => {
    const loop = loops[kernel.number] as Loop<Arguments> | undefined;
    if (!loop) host.original(kernel, given, from, to);
    else for (let at = from; at < to; at += bodiesPerCall) loop(given, at, Math.min(at + bodiesPerCall, to));
  };
  world.dynamics.restored?.(0);
  return position;
}

/** Has each step keep the previous positions, and pack every body for drawing. */
function startDrawing(world: Simulation): Grid {
  const [scale, offset] = [16_000 / world.scene.physics.size(world.count), 32_768];
  const framing: Framing = {
    scale,
    offsetX: offset,
    offsetY: offset,
    stride: 1,
    shade: Shade.None,
    fastSpeed: 1,
    leap: Infinity,
  };
  const { buffer, byteOffset } = world.points(framing, HALF_WAY).places;
  world.keepsPrevious = true;
  return { scale, offset, places: new Int32Array(buffer, byteOffset, world.count) };
}

async function prepare({
  scene,
  source,
  bodies,
  integrator,
  frame,
  contender,
  threads,
  precision,
}: Case & Entrant): Promise<{ proof: Proof; time(ms: number): number }> {
  const world = await simulate({ scene, source, bodies, integrator, threads });
  const { benchmark } = world.scene.physics;
  world.step(DT, benchmark?.warmUpSteps ?? 0);
  if (!contender.startsWith("simd")) await world.executor.use(contender === "wasm" ? "wasm" : "js");
  const written = source === undefined ? BASELINES[scene] : baselineFor(readProgram(source), integrator);
  const baseline = contender.startsWith("js-") ? written : undefined;
  const Column = precision === 32 ? Float32Array : Float64Array;
  const grid = frame && startDrawing(world);
  const plain =
    baseline &&
    plugIn(world, (host) => {
      if (!grid || !baseline.frame)
        return contender === "js-tuned" ? baseline.tuned(host, Column) : baseline.objects(host);
      host.replace(KeepPositions, () => {});
      host.replace(PackPoints, () => {});
      return baseline.frame(host, Column, grid);
    });
  const takeStep = (): void => world.step(DT, 1, DT, 1, grid ? HALF_WAY : undefined);

  for (let step = 0; step < PROOF_STEPS; step++) takeStep();
  bodiesPerCall = Math.max(bodiesPerCall, bodies);
  const { x, y } = world.arrays;
  const positions = Array.from({ length: PROOF_BODIES }, (_, k) =>
    Math.floor((k * bodies) / PROOF_BODIES),
  ).flatMap((i) => [
    ...(plain?.(i) ?? [x[i], y[i]]),
    ...(grid ? [(grid.places[i] & 0xffff) / grid.scale, (grid.places[i] >>> 16) / grid.scale] : []),
  ]);
  const start = benchmark?.rewinds ? world.save() : undefined;
  let batch = 1;

  function time(ms: number): number {
    const bench = new Bench({ time: ms, iterations: 2, warmup: false, throws: true });
    // One step a call, as in a game at its step rate: fusing steps would favour the kernels.
    const steps = (): void => {
      for (let step = 0; step < batch; step++) takeStep();
    };
    const [task] = bench
      .add(contender, steps, { async: false, beforeEach: () => start && world.restore(start) })
      .runSync();
    if (task.result.state !== "completed") throw new Error(`${contender} did not finish.`);
    const { p50, mean } = task.result.latency;
    const msPerStep = (p50 || mean) / batch;
    batch = start ? 1 : Math.ceil(BATCH_MS / msPerStep);
    return msPerStep;
  }
  return {
    proof: {
      hash: plain ? undefined : world.bodies.hash(),
      positions,
      threads: world.executor.threads,
      notices: world.executor.notices,
    },
    time,
  };
}

const port = getParentPort();
let prepared: Awaited<ReturnType<typeof prepare>>;
port.listen(async (message) => {
  const request = message as Request;
  try {
    if ("prepare" in request) prepared = await prepare(request.prepare);
    port.post(
      ("prepare" in request
        ? { proof: prepared.proof }
        : { msPerStep: prepared.time(request.timeMs) }) satisfies Reply,
    );
  } catch (error) {
    port.post({ error: getMessage(error) } satisfies Reply);
  }
});
