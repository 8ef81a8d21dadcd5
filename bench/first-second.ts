// Measures what a second thread gains in a world's first second, when nothing has been compiled yet.
import { execFileSync } from "node:child_process";
import type { WorldOptions } from "../web/index.ts";
import { formatInteger } from "../web/util/text/index.ts";
import type { Figure } from "./figures.ts";
import { interleave } from "./timing.ts";

const ROUNDS = 7;
const WORLDS: (WorldOptions & { bodies: number })[] = [
  { scene: "fountain", bodies: 1_000_000 },
  { scene: "custom", bodies: 200_000 },
];

/** It uses the built package in a new process, as a user's program would. */
function countStepsInFirstSecond(options: WorldOptions): number {
  const program = `
    import { createWorld } from "./dist/lib/index.js";
    const world = await createWorld(${JSON.stringify(options)});
    let steps = 0;
    for (const endMs = performance.now() + 1000; performance.now() < endMs; steps++) world.step(1 / 60);
    process.stdout.write(String(steps));`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", program]));
}

export async function measureFirstSecond(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const options of WORLDS) {
    const [, { ratio }] = await interleave(
      ROUNDS,
      [1, 2].map((threads) => () => countStepsInFirstSecond({ ...options, threads })),
    );
    const label = `${options.scene} (${formatInteger(options.bodies)} bodies): speedup of two threads over one in the first second`;
    figures.push({ label, value: ratio, unit: "×", min: 1.7 });
  }
  return figures;
}
