import { createWorld, type SceneName } from "../web/index.ts";
import type { Figure } from "./figures.ts";
import { DT } from "./timing.ts";

/** Few enough steps that no garbage collection happens during them, which would hide their allocations. */
const STEPS_PER_RUN = 5000;
/** Code allocates more until the JIT has optimised it. */
const WARM_UP_RUNS = 20;

/** Measures how many bytes one step allocates on the JavaScript heap. It needs Node's --expose-gc flag. */
export async function measureGarbage(scene: SceneName): Promise<Figure> {
  const world = await createWorld({ scene, bodies: 1000 });
  const runSteps = (): void => {
    for (let step = 0; step < STEPS_PER_RUN; step++) world.step(DT);
  };
  for (let run = 0; run < WARM_UP_RUNS; run++) runSteps();
  globalThis.gc?.();
  const bytesBefore = process.memoryUsage().heapUsed;
  runSteps();
  const bytesPerStep = (process.memoryUsage().heapUsed - bytesBefore) / STEPS_PER_RUN;
  return { label: `${scene}: garbage per step`, value: Math.round(bytesPerStep), unit: "bytes" };
}
