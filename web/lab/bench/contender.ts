// One contender on one case, in a thread of its own, so that no other's JIT feedback can slow it.
import { Bench } from "tinybench";
import { KERNEL_NAMES, type KernelName } from "../../sim/kernels.ts";
import { resolveOptions } from "../../sim/options.ts";
import { parentPort } from "../../sim/ports.ts";
import { Simulation } from "../../sim/simulation.ts";
import { messageOf } from "../input-error.ts";
import { JS_OBJECTS } from "./js-objects.ts";
import { JS_TUNED } from "./js-tuned.ts";
import type { Loop, PlainJs, PlainJsMaker } from "./plain-js.ts";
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
const PROOF_STEPS = 3;
const PROOF_BODIES = 500;
/** These are timed in their usual state: with bodies bouncing, and with discs in contact. */
const RUN_IN_STEPS: Record<string, number> = { fountain: 240, pile: 90 };
/** Steps are timed in batches at least this long, well above the timer's resolution. */
const BATCH_MS = 1;

/**
 * The most bodies that a plain loop takes in one call. When its first calls are long, V8 leaves the loop
 * three times slower for good in about one thread in three. So the first steps are made of short calls.
 */
let bodiesPerCall = 64;

function plugIn(world: Simulation, make: PlainJsMaker): PlainJs {
  const { queue } = world.bodies;
  const twins = queue.kernels;
  const original =
    (name: KernelName): Loop =>
    (pass, from, to) =>
      twins[KERNEL_NAMES.indexOf(name)](pass << 2, from, to);
  const plain = make(world.bodies, original);
  queue.kernels = KERNEL_NAMES.map((name, number) => {
    // f64 never nears the subnormals here, so these contenders are spared the flush.
    const loop = name === "flush" ? () => {} : plain.loops[name];
    if (!loop) return twins[number];
    return (pass, from, to) => {
      for (let at = from; at < to; at += bodiesPerCall) loop(pass >> 2, at, Math.min(at + bodiesPerCall, to));
    };
  });
  world.behaviour.restored?.(0);
  queue.run();
  return plain;
}

async function prepare({
  scene,
  bodies,
  integrator,
  contender,
  threads,
  precision,
}: Case & Entrant): Promise<{ proof: Proof; time(ms: number): number }> {
  const world = await Simulation.create(resolveOptions({ scene, bodies, integrator, threads }));
  world.step(DT, RUN_IN_STEPS[scene] ?? 0);
  if (!contender.startsWith("simd")) await world.setBackend(contender === "wasm" ? "wasm" : "js");
  const Column = precision === 32 ? Float32Array : Float64Array;
  const make =
    contender === "js-tuned"
      ? JS_TUNED[scene](Column)
      : contender === "js-objects"
        ? JS_OBJECTS[scene]
        : undefined;
  const plain = make && plugIn(world, make);

  for (let step = 0; step < PROOF_STEPS; step++) world.step(DT);
  bodiesPerCall = Math.max(bodiesPerCall, bodies);
  const { floats, x, y } = world.bodies;
  const positions = Array.from({ length: PROOF_BODIES }, (_, k) =>
    Math.floor((k * bodies) / PROOF_BODIES),
  ).flatMap((i) => plain?.position(i) ?? [floats[x + i], floats[y + i]]);
  // The pile's cost depends on its state, so every round starts from the same one.
  const start = scene === "pile" ? world.save() : undefined;
  let batch = 1;

  function time(ms: number): number {
    const bench = new Bench({ time: ms, iterations: 2, warmup: false, throws: true });
    // One step a call, as in a game at its step rate: fusing steps would favour the kernels.
    const steps = (): void => {
      for (let step = 0; step < batch; step++) world.step(DT);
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
      threads: world.threads,
      notices: world.notices,
    },
    time,
  };
}

const port = parentPort();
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
    port.post({ error: messageOf(error) } satisfies Reply);
  }
});
