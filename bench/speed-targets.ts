// The cases that `npm run bench` and `npm run bench:browser` time, and the speedups that they should reach.
import {
  type BenchmarkCase,
  type ContenderResult,
  computeSpeedup,
  describeCase,
  findFastestJavaScript,
  groupByCase,
} from "../web/benchmark/index.ts";
import flowField from "../web/sim/scenes/custom/examples/flow.js?raw";
import { omit } from "../web/util/objects.ts";
import type { Figure } from "./figures.ts";
import { FLOCKING, PARTICLE_LIFE } from "./neighbour-scenes.ts";
import { DEFAULT_ROUNDS } from "./timing.ts";

/** A case with its minimum speedups. A case with none is still timed, for the table in the docs. */
interface SpeedTarget extends BenchmarkCase {
  /** `simd` over the fastest JavaScript. */
  simdOverJs?: number;
  /** `simd-threads` over the fastest JavaScript. */
  threadsOverJs?: number;
  /** `simd-threads` over `simd`. */
  threadsOverSimd?: number;
}

const SPEED_TARGETS: SpeedTarget[] = [
  { scene: "swarm", bodies: 100_000, simdOverJs: 5 },
  { scene: "swarm", bodies: 1_000_000, simdOverJs: 5 },
  { scene: "fountain", bodies: 100_000, integrator: "semi-implicit", simdOverJs: 4 },
  { scene: "fountain", bodies: 1_000_000, integrator: "semi-implicit", simdOverJs: 4, threadsOverSimd: 1.7 },
  { scene: "swarm", bodies: 1_000_000, frame: true, simdOverJs: 5, threadsOverJs: 9 },
  {
    scene: "fountain",
    bodies: 1_000_000,
    integrator: "semi-implicit",
    frame: true,
    simdOverJs: 5,
    threadsOverJs: 9,
  },
  { scene: "springs", bodies: 100_000, integrator: "semi-implicit" },
  { scene: "orbits", bodies: 100_000, integrator: "verlet", simdOverJs: 3 },
  { scene: "tunnel", bodies: 100_000, simdOverJs: 3 },
  { scene: "galaxy", bodies: 4096, integrator: "semi-implicit", simdOverJs: 5, threadsOverSimd: 1.7 },
  { scene: "custom", source: flowField, bodies: 100_000, integrator: "semi-implicit", simdOverJs: 3.5 },
  // Results are grouped by scene and count, so these two have counts of their own.
  {
    scene: "custom",
    source: FLOCKING,
    bodies: 100_001,
    integrator: "semi-implicit",
    simdOverJs: 5,
    threadsOverSimd: 1.75,
  },
  {
    scene: "custom",
    source: PARTICLE_LIFE,
    bodies: 100_002,
    integrator: "semi-implicit",
    simdOverJs: 4,
    threadsOverSimd: 1.75,
  },
  { scene: "pile", bodies: 50_000, threadsOverSimd: 1.75 },
  { scene: "galaxy", bodies: 50_000, integrator: "semi-implicit", threadsOverSimd: 1.4 },
  { scene: "fluid", bodies: 100_000, threadsOverSimd: 1.75 },
  { scene: "cloth", bodies: 60_000, threadsOverSimd: 1.75 },
];

const SOURCE_NAMES = new Map<string | undefined, string>([
  [flowField, "flow field"],
  [FLOCKING, "flocking"],
  [PARTICLE_LIFE, "particle life"],
]);

export const TARGET_CASES: BenchmarkCase[] = SPEED_TARGETS.map((target) =>
  omit(target, ["simdOverJs", "threadsOverJs", "threadsOverSimd"]),
);
/** The targets are set for two threads. The rounds are longer than the default, for steadier figures. */
export const TARGET_HARNESS_OPTIONS = { rounds: DEFAULT_ROUNDS, roundMs: 25, threads: 2 };

/** Compares the results of running `TARGET_CASES` with their targets. */
export function listSpeedFigures(results: readonly ContenderResult[]): Figure[] {
  return groupByCase(results).flatMap((caseResults, index) => {
    const { source, simdOverJs, threadsOverJs, threadsOverSimd } = SPEED_TARGETS[index];
    // The results are in the order of `CONTENDERS`, which ends with these two.
    const [simd, threaded] = caseResults.slice(-2);
    const javaScript = findFastestJavaScript(caseResults);
    const comparisons = [
      { name: "simd over the fastest JS", result: simd, baseline: javaScript, min: simdOverJs },
      { name: "two threads over the fastest JS", result: threaded, baseline: javaScript, min: threadsOverJs },
      { name: "two threads over one", result: threaded, baseline: simd, min: threadsOverSimd },
    ];
    return comparisons
      .filter(({ min }) => min !== undefined)
      .map(
        ({ name, result, baseline, min }): Figure => ({
          label: `${describeCase(simd).replace("custom", SOURCE_NAMES.get(source) ?? "")}: speedup of ${name}`,
          value: computeSpeedup(result, baseline).ratio,
          unit: "×",
          min,
        }),
      );
  });
}
