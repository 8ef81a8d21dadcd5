// Measures how the time of a step scales with the number of bodies, and with threads on a busy machine.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { createWorld, type WorldOptions } from "../web/index.ts";
import { formatInteger } from "../web/util/text/index.ts";
import type { Figure } from "./figures.ts";
import { measureForceError } from "./force-error.ts";
import { FLOCKING, PARTICLE_LIFE } from "./neighbour-scenes.ts";
import { DEFAULT_ROUNDS, DT, interleave, measureMedianMs, measureMs } from "./timing.ts";

interface GrowthTarget {
  /** The smaller of the two worlds. */
  options: WorldOptions & { bodies: number };
  /** Enough steps for the scene to reach a steady state. */
  warmUpSteps: number;
  /** The maximum time per body in the larger world, as a multiple of that in the smaller one. */
  maxRatio: number;
}

const GROWTH_FACTOR = 10;
const GROWTH_TARGETS: GrowthTarget[] = [
  { options: { scene: "fountain", bodies: 400_000 }, warmUpSteps: 240, maxRatio: 1.5 },
  // Both piles get the same number of substeps, so that they do the same work per disc.
  { options: { scene: "pile", bodies: 10_000, params: { substeps: 16 } }, warmUpSteps: 400, maxRatio: 2 },
];
// These worlds are slow to step, so they get fewer rounds than the default.
const GROWTH_ROUNDS = 11;
const GROWTH_STEPS_PER_ROUND = 9;
const NEIGHBOUR_BODIES = 100_000;
const GALAXY_ROUNDS = 9;

/** The first is the largest galaxy that sums all pairs. The others use the Barnes–Hut tree. */
const GALAXY_BODIES = { allPairs: 16_384, medium: 200_000, small: 50_000, large: 500_000 };

const BUSY_PILE_BODIES = 20_000;
const BUSY_PILE_WARM_UP_STEPS = 300;
const BUSY_PILE_STEPS_PER_ROUND = 100;

async function measureGrowth({ options, warmUpSteps, maxRatio }: GrowthTarget): Promise<Figure> {
  const small = options.bodies;
  const large = GROWTH_FACTOR * small;
  const measurements = [];
  for (const bodies of [small, large]) {
    const world = await createWorld({ ...options, bodies });
    world.step(DT, warmUpSteps);
    measurements.push(() => measureMedianMs(GROWTH_STEPS_PER_ROUND, () => world.step(DT)) / bodies);
  }
  const [, { ratio }] = await interleave(GROWTH_ROUNDS, measurements);
  return {
    label: `${options.scene}: time per body at ${formatInteger(large)} bodies, relative to ${formatInteger(small)}`,
    value: ratio,
    unit: "×",
    max: maxRatio,
  };
}

/** The bodies would bunch up over time, so every step is the first. */
async function measureNeighbourGrowth(name: string, source: string): Promise<Figure> {
  const measurements = [];
  for (const bodies of [NEIGHBOUR_BODIES, GROWTH_FACTOR * NEIGHBOUR_BODIES]) {
    const world = await createWorld({ source, bodies });
    const start = world.save();
    measurements.push(() => {
      world.restore(start);
      return measureMedianMs(1, () => world.step(DT)) / bodies;
    });
  }
  const [, { ratio }] = await interleave(GROWTH_ROUNDS, measurements);
  return {
    label: `${name}: time per body with ${GROWTH_FACTOR} times ${formatInteger(NEIGHBOUR_BODIES)} bodies at the same density`,
    value: ratio,
    unit: "×",
    max: 1.5,
  };
}

async function measureBarnesHut(): Promise<Figure[]> {
  const { allPairs, medium, small, large } = GALAXY_BODIES;
  const worlds = await Promise.all(
    [allPairs, medium, small, large].map((bodies) => createWorld({ scene: "galaxy", bodies })),
  );
  const [, mediumWorld] = worlds;
  // The tree's cost depends on how the stars are spread, so every world is timed after one second of game time.
  for (const world of worlds) world.step(1 / 20, 20);
  const [, mediumTime, smallTime, largeTime] = await interleave(
    GALAXY_ROUNDS,
    worlds.map((world) => () => measureMedianMs(1, () => world.step(DT))),
  );
  const expectedGrowth = (large * Math.log(large)) / (small * Math.log(small));
  const mediumLabel = `galaxy (${formatInteger(medium)} bodies, Barnes–Hut)`;
  return [
    {
      label: `${mediumLabel}: step time (${mediumTime.value.toFixed(0)} ms) relative to all pairs of ${formatInteger(allPairs)}`,
      value: mediumTime.ratio,
      unit: "×",
      max: 1,
    },
    {
      label: `${mediumLabel}: RMS force error`,
      value: 100 * measureForceError(mediumWorld),
      unit: "%",
      max: 1,
    },
    {
      label: `galaxy: time per n log n at ${formatInteger(large)} bodies, relative to ${formatInteger(small)}`,
      value: largeTime.value / smallTime.value / expectedGrowth,
      unit: "×",
      max: 1.1,
    },
  ];
}

/** Checks that a second thread costs almost nothing when other programs keep every core busy. */
async function measureThreadsUnderLoad(): Promise<Figure> {
  const worlds = await Promise.all(
    [2, 1].map((threads) => createWorld({ scene: "pile", bodies: BUSY_PILE_BODIES, threads })),
  );
  for (const world of worlds) world.step(DT, BUSY_PILE_WARM_UP_STEPS);
  const busyLoops = Array.from(
    { length: availableParallelism() },
    () => new Worker("for (;;);", { eval: true }),
  );
  // Many steps are timed together, because the median step would hide the stalls that the load causes.
  const [, oneThread] = await interleave(
    DEFAULT_ROUNDS,
    worlds.map((world) => () => measureMs(() => world.step(DT, BUSY_PILE_STEPS_PER_ROUND))),
  );
  for (const busyLoop of busyLoops) await busyLoop.terminate();
  for (const world of worlds) world.dispose();
  return {
    label: `pile (${formatInteger(BUSY_PILE_BODIES)} bodies, every core busy): speedup of two threads over one`,
    value: oneThread.ratio,
    unit: "×",
    min: 0.95,
  };
}

export async function measureScaling(): Promise<Figure[]> {
  const figures = [...(await measureBarnesHut()), await measureThreadsUnderLoad()];
  for (const target of GROWTH_TARGETS) figures.push(await measureGrowth(target));
  return [
    ...figures,
    await measureNeighbourGrowth("flocking", FLOCKING),
    await measureNeighbourGrowth("particle life", PARTICLE_LIFE),
  ];
}
