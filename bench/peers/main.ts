// npm run bench:peers [-- --scene NAME --bodies N --only ENGINE]: our scenes against other engines.
import { parseArgs } from "node:util";
import { createProgress, formatTable } from "../../cli/io/terminal.ts";
import { createWorld } from "../../web/index.ts";
import { formatInteger, formatNumber } from "../../web/util/text/index.ts";
import type { Discs } from "../pile-quality.ts";
import { cloth } from "./cloth.ts";
import { type Contest, DT, type Engine } from "./contest.ts";
import { fluid } from "./fluid.ts";
import { pile } from "./pile.ts";

const STEPS_A_TURN = 10;
/** An engine that has used this much is stopped where it is. */
const BUDGET_MS = 150_000;

const { values } = parseArgs({
  options: { scene: { type: "string" }, bodies: { type: "string" }, only: { type: "string", default: "" } },
});

async function hold({ scene, params, steps, watched = 0, judge, note, ...contest }: Contest): Promise<void> {
  const peers = Object.entries(contest.peers).filter(([name]) =>
    name.toLowerCase().includes(values.only.toLowerCase()),
  );
  if (peers.length === 0) return;
  const options = { scene, params, bodies: Number(values.bodies ?? contest.bodies) };
  const [world, threaded] = [await createWorld(options), await createWorld({ ...options, threads: 2 })];
  const start = world.read();
  const enter = (name: string, engine: Engine) => ({ name, engine, ms: 0, taken: 0, first: [] as Discs[] });
  const ours = [world, threaded].map((each) =>
    enter(each === world ? "Timestep Lab" : "Timestep Lab, two threads", {
      step: () => each.step(DT),
      read: each.read,
    }),
  );
  const entries = [...ours];
  for (const [name, create] of peers) entries.push(enter(name, await create(start)));

  // The engines take turns, so that the machine's moods fall on all alike.
  const bar = createProgress(scene);
  for (let step = 0; step < steps; step += STEPS_A_TURN) {
    for (const entry of entries.filter(({ ms }) => ms < BUDGET_MS)) {
      for (let i = 0; i < STEPS_A_TURN; i++) {
        const began = performance.now();
        entry.engine.step();
        entry.ms += performance.now() - began;
        if (entry.taken++ < watched) entry.first.push(entry.engine.read());
      }
    }
    bar.show(step / steps);
  }
  bar.end();

  const rows = entries.map(({ name, engine, ms, taken, first }) => ({
    Engine: taken < steps ? `${name} (stopped after ${taken} steps)` : name,
    "ms a step": formatNumber(ms / taken),
    "Against ours on one, two": ours
      .map((our) => `${(ms / taken / (our.ms / our.taken)).toFixed(1)}×`)
      .join(", "),
    ...judge(engine.read(), first),
  }));
  console.log(
    `${scene}: ${formatInteger(start.x.length)} bodies, ${formatInteger(steps)} steps of 1/60 s, the others on one thread, Node ${process.versions.node}\n`,
  );
  console.log(`${formatTable([Object.keys(rows[0]), ...rows.map(Object.values)])}\n\n${note}\n`);
  world.dispose();
  threaded.dispose();
}

const contests = [pile, fluid, cloth].filter(({ scene }) => scene === (values.scene ?? scene));
if (contests.length === 0) throw new Error("--scene must be pile, fluid or cloth.");
for (const contest of contests) await hold(contest);
