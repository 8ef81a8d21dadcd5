import { createWorld, type SceneName } from "../web/index.ts";
import { median } from "../web/util/statistics.ts";
import type { Figure } from "./figures.ts";
import { DT } from "./timing.ts";

/** Few enough steps that most runs have no garbage collection, which would hide their allocations. */
const STEPS_PER_RUN = 5000;
/** Code allocates more until the JIT has optimised it. */
const WARM_UP_RUNS = 20;
const MEASURED_RUNS = 15;

/** Measures how many bytes one step allocates on the JavaScript heap. Forcing a collection would discard optimised code. */
export async function measureGarbage(scene: SceneName): Promise<Figure> {
  const world = await createWorld({ scene, bodies: 1000 });
  const growths = Array.from({ length: WARM_UP_RUNS + MEASURED_RUNS }, () => {
    const bytesBefore = process.memoryUsage().heapUsed;
    for (let step = 0; step < STEPS_PER_RUN; step++) world.step(DT);
    return process.memoryUsage().heapUsed - bytesBefore;
  });
  const bytesPerRun = median(growths.slice(WARM_UP_RUNS).filter((bytes) => bytes >= 0));
  const value = Math.round(bytesPerRun / STEPS_PER_RUN);
  return {
    label: `${scene}: garbage per step`,
    value,
    unit: "bytes",
    ...(scene === "fountain" && { max: 0 }),
  };
}
