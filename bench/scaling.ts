// How time and memory grow.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { createWorld, stress, type WorldOptions } from "../web/index.ts";
import { forceError } from "./force-error.ts";
import { interleave, medianMs, targetRow, timeMs } from "./timing.ts";

/** Time per body in the second world, against the first. */
async function perBody(
  small: WorldOptions & { bodies: number },
  bodies: number,
  runIn: number,
): Promise<number> {
  const measures = [];
  for (const count of [small.bodies, bodies]) {
    const world = await createWorld({ ...small, bodies: count });
    world.step(1 / 60, runIn);
    measures.push(() => medianMs(9, () => world.step(1 / 60)) / count);
  }
  return (await interleave(11, measures))[1].ratio;
}

/** Few enough steps are counted that no collection falls among them. */
async function garbagePerStep(scene: WorldOptions["scene"]): Promise<number> {
  const world = await createWorld({ scene, bodies: 1000 });
  const run = (): void => {
    for (let step = 0; step < 5000; step++) world.step(1 / 60);
  };
  for (let warm = 0; warm < 20; warm++) run();
  globalThis.gc?.();
  const before = process.memoryUsage().heapUsed;
  run();
  return (process.memoryUsage().heapUsed - before) / 5000;
}

/** Run first, while the process's peak memory is still its own. */
export async function stressRows(): Promise<string[][]> {
  const rows: string[][] = [];
  for (const scene of ["swarm", "fountain"] as const) {
    const options = { scene, bodies: 1_000_000 };
    await stress({ ...options, stepping: "variable" });
    if (scene === "swarm")
      rows.push(
        targetRow(
          "stress, 1,000,000 bodies on three displays: peak memory",
          process.resourceUsage().maxRSS / 1024,
          "≤",
          512,
          " MB",
        ),
      );
    const world = await createWorld(options);
    for (const [stepping, rates] of [
      ["variable", [30, 60, 144]],
      ["fixed", [60, 60, 60]],
    ] as const) {
      const steps = (): void => {
        for (const rate of rates) for (let step = 0; step < 10 * rate; step++) world.step(1 / rate);
      };
      const [, whole] = await interleave(3, [
        () => timeMs(steps),
        () => timeMs(() => stress({ ...options, stepping })),
      ]);
      rows.push(
        targetRow(
          `stress, ${scene}, ${stepping}: the whole run against its steps alone`,
          whole.ratio,
          "≤",
          2,
        ),
      );
    }
  }
  return rows;
}

/** The tree against all pairs, both after the same second of the collision. */
async function galaxyRows(): Promise<string[][]> {
  const worlds = await Promise.all(
    [16_384, 200_000, 50_000, 500_000].map((bodies) => createWorld({ scene: "galaxy", bodies })),
  );
  for (const world of worlds) world.step(1 / 20, 20);
  const times = await interleave(
    9,
    worlds.map((world) => () => medianMs(1, () => world.step(1 / 60))),
  );
  const growth = times[3].value / times[2].value / (10 * (Math.log(500_000) / Math.log(50_000)));
  return [
    targetRow(
      `galaxy: 200,000 by the tree (${times[1].value.toFixed(0)} ms) against 16,384 in pairs`,
      times[1].ratio,
      "≤",
      1,
    ),
    targetRow("galaxy: RMS force error at 200,000", 100 * forceError(worlds[1]), "≤", 1, "%"),
    targetRow("galaxy: time per n log n at 500,000 against 50,000", growth, "≤", 1.1),
  ];
}

/** Whole runs of steps are timed, since a median would hide the stalls that a busy machine causes. */
async function busyRow(): Promise<string[]> {
  const worlds = await Promise.all(
    [2, 1].map((threads) => createWorld({ scene: "pile", bodies: 20_000, threads })),
  );
  for (const world of worlds) world.step(1 / 60, 300);
  const hogs = Array.from({ length: availableParallelism() }, () => new Worker("for (;;);", { eval: true }));
  const [, one] = await interleave(
    15,
    worlds.map((world) => () => timeMs(() => world.step(1 / 60, 100))),
  );
  for (const hog of hogs) await hog.terminate();
  for (const world of worlds) world.dispose();
  return targetRow("pile, 20,000, with every core busy: two threads against one", one.ratio, "≥", 0.95);
}

export async function scalingRows(): Promise<string[][]> {
  const pile = { scene: "pile", bodies: 10_000, params: { substeps: 16 } } as const;
  return [
    ...(await galaxyRows()),
    await busyRow(),
    targetRow(
      "fountain: time per body at 4,000,000 against 400,000",
      await perBody({ scene: "fountain", bodies: 400_000 }, 4_000_000, 240),
      "≤",
      1.5,
    ),
    targetRow(
      "pile: time per disc at 100,000 against 10,000, 16 substeps",
      await perBody(pile, 100_000, 400),
      "≤",
      2,
    ),
    ["swarm: garbage per step", `${(await garbagePerStep("swarm")).toFixed(0)} bytes`, "", ""],
    ["fountain: garbage per step", `${(await garbagePerStep("fountain")).toFixed(0)} bytes`, "", ""],
  ];
}
