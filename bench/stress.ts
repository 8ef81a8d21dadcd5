// Measures the memory that `stress` needs, and the time that it spends on top of stepping its lanes.
import { createWorld, stress } from "../web/index.ts";
import { formatInteger } from "../web/util/text/index.ts";
import type { Figure } from "./figures.ts";
import { interleave, measureMs } from "./timing.ts";

const BODIES = 1_000_000;
/** A run takes seconds, so there is time for only a few rounds. */
const ROUNDS = 3;
/** The default length of a `stress` run, in seconds of game time. */
const RUN_SECONDS = 10;
/** The steps per second in each of the three default lanes. */
const LANE_STEP_RATES = { variable: [30, 60, 144], fixed: [60, 60, 60] };

async function measureOverhead(scene: "swarm" | "fountain"): Promise<Figure[]> {
  const world = await createWorld({ scene, bodies: BODIES });
  const figures: Figure[] = [];
  for (const stepping of ["variable", "fixed"] as const) {
    const runStepsOnly = (): void => {
      for (const rate of LANE_STEP_RATES[stepping]) {
        for (let step = 0; step < RUN_SECONDS * rate; step++) world.step(1 / rate);
      }
    };
    const [, { ratio }] = await interleave(ROUNDS, [
      () => measureMs(runStepsOnly),
      () => measureMs(() => stress({ scene, bodies: BODIES, stepping })),
    ]);
    const label = `stress (${scene}, ${stepping} step): time relative to its steps alone`;
    figures.push({ label, value: ratio, unit: "×", max: 2 });
  }
  return figures;
}

/** Call this before anything else, because it reads the peak memory of the whole process. */
export async function measureStress(): Promise<Figure[]> {
  // Each scene's first run also warms up the JIT for the timed runs.
  await stress({ scene: "swarm", bodies: BODIES, stepping: "variable" });
  const peakMemory: Figure = {
    label: `stress (${formatInteger(BODIES)} bodies, three lanes): peak memory`,
    value: process.resourceUsage().maxRSS / 1024,
    unit: "MB",
    max: 512,
  };
  const swarmFigures = await measureOverhead("swarm");
  await stress({ scene: "fountain", bodies: BODIES, stepping: "variable" });
  return [peakMemory, ...swarmFigures, ...(await measureOverhead("fountain"))];
}
