// npm run bench:peers [-- --bodies N --only NAME]: the pile against general rigid-body engines.
import { parseArgs } from "node:util";
import { formatTable, progress } from "../cli/terminal.ts";
import { createWorld } from "../web/index.ts";
import { figure, percent, whole } from "../web/lab/text/index.ts";
import { box2d, type Engine, matter, rapier } from "./peer-engines.ts";
import { pileQuality } from "./pile-quality.ts";

const STEPS = 600;
const STEPS_A_TURN = 10;
/** An engine that has used this much is stopped where it is. */
const BUDGET_MS = 75_000;

const { values } = parseArgs({
  options: { bodies: { type: "string", default: "10000" }, only: { type: "string", default: "" } },
});
const world = await createWorld({ scene: "pile", bodies: Number(values.bodies) });
const start = world.read();
const engines: { name: string; engine: Engine; ms: number; steps: number }[] = [
  { name: "Timestep Lab", engine: { step: () => world.step(1 / 60), read: world.read }, ms: 0, steps: 0 },
];
for (const [name, create] of Object.entries({
  "Box2D v3 SIMD": box2d,
  "Rapier SIMD": rapier,
  "Matter.js": matter,
})) {
  if (name.toLowerCase().includes(values.only.toLowerCase()))
    engines.push({ name, engine: await create(start), ms: 0, steps: 0 });
}

// The engines take turns, so that the machine's moods fall on all alike.
const bar = progress("Settling");
for (let step = 0; step < STEPS; step += STEPS_A_TURN) {
  for (const entry of engines.filter(({ ms }) => ms < BUDGET_MS)) {
    const began = performance.now();
    for (let i = 0; i < STEPS_A_TURN; i++) entry.engine.step();
    entry.ms += performance.now() - began;
    entry.steps += STEPS_A_TURN;
  }
  bar.show(step / STEPS);
}
bar.end();

const rows = engines.map(({ name, engine, ms, steps }) => {
  const { meanOverlap, worstOverlap, rmsSpeed, escaped } = pileQuality(engine.read());
  return [
    steps < STEPS ? `${name} (stopped after ${steps} steps)` : name,
    figure(ms / steps),
    `${(ms / steps / (engines[0].ms / engines[0].steps)).toFixed(1)}×`,
    percent(meanOverlap),
    percent(worstOverlap),
    rmsSpeed.toFixed(3),
    whole(escaped),
  ];
});
console.log(
  `${whole(start.x.length)} discs, ${STEPS} steps of 1/60 s, one thread, Node ${process.versions.node}\n`,
);
console.log(
  formatTable([
    ["Engine", "ms a step", "Against ours", "Mean overlap", "Worst overlap", "RMS speed", "Escaped"],
    ...rows,
  ]),
);
console.log(
  "\nThe others are general rigid-body engines, with rotation, joints and any shape. Ours handles only discs.",
);
