import { byCase, type Case, describeCase, fastestJs, type Result, speedUp } from "../web/benchmark/index.ts";
import flow from "../web/sim/scenes/custom/examples/flow.js?raw";
import { targetRow } from "./timing.ts";

/** The least that simd should gain on the fastest JavaScript, on one thread and on two, and two threads on one. */
const SPEED_TARGETS: (Case & { overJs?: number; twoOverJs?: number; twoThreads?: number })[] = [
  { scene: "swarm", bodies: 100_000, overJs: 5 },
  { scene: "swarm", bodies: 1_000_000, overJs: 5 },
  { scene: "fountain", bodies: 100_000, integrator: "semi-implicit", overJs: 4 },
  { scene: "fountain", bodies: 1_000_000, integrator: "semi-implicit", overJs: 4, twoThreads: 1.7 },
  { scene: "swarm", bodies: 1_000_000, frame: true, overJs: 5, twoOverJs: 9 },
  { scene: "fountain", bodies: 1_000_000, integrator: "semi-implicit", frame: true, overJs: 5, twoOverJs: 9 },
  { scene: "springs", bodies: 100_000, integrator: "semi-implicit" },
  { scene: "orbits", bodies: 100_000, integrator: "verlet" },
  { scene: "tunnel", bodies: 100_000 },
  { scene: "galaxy", bodies: 4096, integrator: "semi-implicit", overJs: 5, twoThreads: 1.7 },
  { scene: "custom", source: flow, bodies: 100_000, integrator: "semi-implicit", overJs: 5 },
  { scene: "pile", bodies: 50_000, twoThreads: 1.4 },
  { scene: "galaxy", bodies: 50_000, integrator: "semi-implicit", twoThreads: 1.4 },
  { scene: "fluid", bodies: 100_000, twoThreads: 1.4 },
  { scene: "cloth", bodies: 60_000, twoThreads: 1.4 },
];

export const CASES: Case[] = SPEED_TARGETS.map(
  ({ overJs: _a, twoOverJs: _b, twoThreads: _c, ...each }) => each,
);
export const CARE = { rounds: 15, roundMs: 25, threads: 2 };

export function speedRows(results: readonly Result[]): string[][] {
  return byCase(results).flatMap((each, index) => {
    const { overJs, twoOverJs, twoThreads } = SPEED_TARGETS[index];
    const [simd, threaded] = each.slice(-2);
    const ratios = [
      ["simd against the fastest JS", simd, fastestJs(each), overJs],
      ["two threads against the fastest JS", threaded, fastestJs(each), twoOverJs],
      ["two threads against one", threaded, simd, twoThreads],
    ] as const;
    return ratios.flatMap(([name, result, baseline, target]) =>
      target
        ? [targetRow(`${describeCase(simd)}: ${name}`, speedUp(result, baseline).ratio, "≥", target)]
        : [],
    );
  });
}
