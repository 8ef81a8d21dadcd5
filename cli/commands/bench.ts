import type { Command } from "commander";
import {
  describeCase,
  describeEnvironment,
  METHOD,
  planCases,
  resultTable,
  runBench,
} from "../../web/benchmark/index.ts";
import { resolveWorldOptions } from "../../web/lab/experiment/index.ts";
import { SCENE_NAMES } from "../../web/sim/index.ts";
import { InputError } from "../../web/util/text/index.ts";
import { readSource } from "../io/files.ts";
import { createProgress, formatTable, printJson, repeated, toNumber } from "../io/terminal.ts";

interface Flags {
  scene?: string[];
  source?: string;
  bodies?: number[];
  integrator?: string[];
  threads?: number;
  rounds?: number;
  full?: boolean;
  frame?: boolean;
  json?: boolean;
}

const INTERRUPTED = 130;

async function run({
  scene,
  source: path,
  bodies,
  integrator,
  threads,
  rounds,
  full,
  frame,
  json,
}: Flags): Promise<void> {
  const source = path === undefined ? undefined : await readSource(path);
  const cases = await planCases({ scenes: scene, source, bodies, integrators: integrator, full, frame });
  resolveWorldOptions({ threads });
  if (rounds !== undefined && !(Number.isInteger(rounds) && rounds >= 3 && rounds <= 1000)) {
    throw new InputError(`--rounds must be a whole number from 3 to 1000, not ${rounds}.`);
  }
  const cancel = new AbortController();
  process.once("SIGINT", () => cancel.abort());
  const bar = createProgress("Timing");
  const { thisMachine } = await import("../io/machine.ts");
  // A short list of cases can afford more care.
  const care = cases.length <= 12 ? { rounds: 11, roundMs: 20 } : {};
  const report = await runBench(cases, {
    ...thisMachine(),
    ...care,
    ...(rounds && { rounds }),
    threads,
    signal: cancel.signal,
    onProgress: (done, next) => next && bar.show(done, describeCase(next)),
  });
  bar.end();
  if (report.cancelled) process.exitCode = INTERRUPTED;
  if (json) return printJson(report);
  console.log(`${describeEnvironment(report)}\n${METHOD}\n\n${formatTable(resultTable(report.results))}`);
  for (const note of [
    ...report.notes,
    ...(report.cancelled ? ["Cancelled; these are the cases that finished."] : []),
  ])
    console.log(`Note: ${note}`);
}

export function addBench(program: Command): void {
  program
    .command("bench")
    .description("time WASM against JavaScript")
    .option("--scene <name>", `${SCENE_NAMES.join(", ")}; repeatable (default all)`, repeated(String))
    .option("--source <file.js>", "time your own scene")
    .option("--bodies <n>", "a count; repeatable", repeated(toNumber))
    .option("--integrator <name>", "an integrator; repeatable", repeated(String))
    .option("--threads <n>", "for simd-threads (default: the cores, up to 8)", toNumber)
    .option("--rounds <n>", "timed rounds for each contender", toNumber)
    .option("--full", "every integrator at every count, which takes minutes")
    .option("--frame", "time whole frames: the step, and packing the bodies for drawing")
    .option("--json", "print JSON")
    .action(run);
}
