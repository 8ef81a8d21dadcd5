// Runs our scenes in other physics engines too, and compares the speed and the quality of the results.
// Usage: npm run bench:peers [-- --scene NAME --bodies N --only ENGINE]
import { parseArgs } from "node:util";
import { createProgress, formatTable } from "../../cli/io/terminal.ts";
import { createWorld, type World } from "../../web/index.ts";
import { formatInteger, formatNumber } from "../../web/util/text/index.ts";
import type { BodyState } from "../body-state.ts";
import { DT } from "../timing.ts";
import { cloth } from "./cloth.ts";
import type { Engine, EngineComparison } from "./comparison.ts";
import { fluid } from "./fluid.ts";
import { pile } from "./pile.ts";

/** The engines take short turns, so that changes in the machine's load affect them all alike. */
const STEPS_PER_TURN = 10;
/** An engine that has run for this long is stopped early, so that a slow one cannot hold up the others. */
const TIME_BUDGET_MS = 150_000;

/** One engine's progress through a comparison. */
interface EngineRun {
  name: string;
  engine: Engine;
  elapsedMs: number;
  stepsTaken: number;
  recordedStates: BodyState[];
}

const { values: flags } = parseArgs({
  options: { scene: { type: "string" }, bodies: { type: "string" }, only: { type: "string", default: "" } },
});

function createRun(name: string, engine: Engine): EngineRun {
  return { name, engine, elapsedMs: 0, stepsTaken: 0, recordedStates: [] };
}

function adaptWorld(world: World): Engine {
  return { step: () => world.step(DT), read: world.read };
}

function getMsPerStep({ elapsedMs, stepsTaken }: EngineRun): number {
  return elapsedMs / stepsTaken;
}

function stepInTurns(
  runs: readonly EngineRun[],
  { scene, steps, recordedSteps = 0 }: EngineComparison,
): void {
  const progress = createProgress(scene);
  for (let step = 0; step < steps; step += STEPS_PER_TURN) {
    for (const run of runs.filter(({ elapsedMs }) => elapsedMs < TIME_BUDGET_MS)) {
      for (let i = 0; i < STEPS_PER_TURN; i++) {
        const startMs = performance.now();
        run.engine.step();
        run.elapsedMs += performance.now() - startMs;
        run.stepsTaken++;
        if (run.stepsTaken <= recordedSteps) run.recordedStates.push(run.engine.read());
      }
    }
    progress.show(step / steps);
  }
  progress.end();
}

/** The first two runs must be ours, on one thread and on two. */
function formatRuns(runs: readonly EngineRun[], { steps, measureQuality }: EngineComparison): string {
  const [oneThread, twoThreads] = runs;
  const rows = runs.map((run) => {
    const formatRatio = (ours: EngineRun): string =>
      `${(getMsPerStep(run) / getMsPerStep(ours)).toFixed(1)}×`;
    return {
      Engine: run.stepsTaken < steps ? `${run.name} (stopped after ${run.stepsTaken} steps)` : run.name,
      "ms per step": formatNumber(getMsPerStep(run)),
      "Time vs ours": formatRatio(oneThread),
      "Time vs ours on two threads": formatRatio(twoThreads),
      ...measureQuality(run.engine.read(), run.recordedStates),
    };
  });
  return formatTable([Object.keys(rows[0]), ...rows.map(Object.values)]);
}

async function runComparison(comparison: EngineComparison): Promise<void> {
  const { scene, params, steps, note } = comparison;
  const peers = Object.entries(comparison.peers).filter(([name]) =>
    name.toLowerCase().includes(flags.only.toLowerCase()),
  );
  if (peers.length === 0) return;
  const bodies = Number(flags.bodies ?? comparison.bodies);
  const world = await createWorld({ scene, params, bodies });
  const threadedWorld = await createWorld({ scene, params, bodies, threads: 2 });
  const initialState = world.read();
  const runs = [
    createRun("Timestep Lab", adaptWorld(world)),
    createRun("Timestep Lab, two threads", adaptWorld(threadedWorld)),
  ];
  for (const [name, createEngine] of peers) runs.push(createRun(name, await createEngine(initialState)));

  stepInTurns(runs, comparison);

  console.log(
    `${scene}: ${formatInteger(bodies)} bodies for ${formatInteger(steps)} steps of 1/60 s, in Node ` +
      `${process.versions.node}. The other engines use one thread.\n`,
  );
  console.log(`${formatRuns(runs, comparison)}\n\n${note}\n`);
  world.dispose();
  threadedWorld.dispose();
}

const comparisons = [pile, fluid, cloth].filter(
  ({ scene }) => flags.scene === undefined || scene === flags.scene,
);
if (comparisons.length === 0) throw new Error("--scene must be pile, fluid or cloth.");
for (const comparison of comparisons) await runComparison(comparison);
