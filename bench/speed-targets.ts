import flow from "../examples/scenes/flow.js?raw";
import { byCase, type Case, fastestJs, type Result, speedUp } from "../web/lab/bench/index.ts";
import { whole } from "../web/lab/text/index.ts";
import { targetRow } from "./timing.ts";

/** The least that simd should gain on the fastest JavaScript, and two threads on one. */
const SPEED_TARGETS: (Case & { overJs?: number; twoThreads?: number })[] = [
  { scene: "swarm", bodies: 100_000, overJs: 5 },
  { scene: "swarm", bodies: 1_000_000, overJs: 5 },
  { scene: "fountain", bodies: 100_000, integrator: "semi-implicit", overJs: 4 },
  { scene: "fountain", bodies: 1_000_000, integrator: "semi-implicit", overJs: 4, twoThreads: 1.7 },
  { scene: "galaxy", bodies: 4096, integrator: "semi-implicit", overJs: 5, twoThreads: 1.7 },
  { scene: "custom", source: flow, bodies: 100_000, integrator: "semi-implicit", overJs: 5 },
  { scene: "pile", bodies: 50_000, twoThreads: 1.4 },
  { scene: "galaxy", bodies: 50_000, integrator: "semi-implicit", twoThreads: 1.4 },
  { scene: "fluid", bodies: 100_000, twoThreads: 1.4 },
  { scene: "cloth", bodies: 60_000, twoThreads: 1.4 },
];

export const CASES: Case[] = SPEED_TARGETS.map(({ overJs: _a, twoThreads: _b, ...each }) => each);
export const CARE = { rounds: 15, roundMs: 25, threads: 2 };

export function speedRows(results: readonly Result[]): string[][] {
  return byCase(results).flatMap((each, index) => {
    const { scene, bodies, overJs, twoThreads } = SPEED_TARGETS[index];
    const [simd, threaded] = each.slice(-2);
    const name = `${scene}, ${whole(bodies)}`;
    return [
      ...(overJs
        ? [
            targetRow(
              `${name}: simd against the fastest JS`,
              speedUp(simd, fastestJs(each)).ratio,
              "≥",
              overJs,
            ),
          ]
        : []),
      ...(twoThreads
        ? [targetRow(`${name}: two threads against one`, speedUp(threaded, simd).ratio, "≥", twoThreads)]
        : []),
    ];
  });
}
