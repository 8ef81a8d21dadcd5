import type { Command } from "commander";
import {
  type BenchmarkCase,
  type BenchmarkReport,
  buildCauseRows,
  buildResultTable,
  CAUSE_COLUMNS,
  CAUSE_TABLE_CAPTION,
  DEFAULT_ROUNDS,
  describeCase,
  describeEnvironment,
  describeHeadline,
  explainResultColumns,
  explainResultTerms,
  planCases,
  RESULT_TABLE_CAPTION,
  runBenchmark,
  UserCodeError,
} from "../../web/benchmark/index.ts";
import { resolveOptions, SCENE_NAMES } from "../../web/sim/index.ts";
import { integerBetween, validate } from "../../web/util/schema.ts";
import { decodeText, InputError, labelError } from "../../web/util/text/index.ts";
import { readFileUpTo, readSource } from "../io/files.ts";
import { collectRepeats, createProgress, formatTable, print, printJson, toNumber } from "../io/terminal.ts";

interface BenchFlags {
  scene?: string[];
  source?: string;
  against?: string;
  showJs?: boolean;
  bodies?: number[];
  integrator?: string[];
  threads?: number;
  rounds?: number;
  full?: boolean;
  frame?: boolean;
  json?: boolean;
}

/** The status that shells give to a program stopped by Ctrl+C. */
const INTERRUPTED_EXIT_CODE = 130;
/** A median needs three values to ignore one outlier. */
const MIN_ROUNDS = 3;
/** This many rounds already take minutes for each case, so a larger number is probably a typing mistake. */
const MAX_ROUNDS = 1000;
/** A run of up to this many cases still ends within half a minute when it uses `SHORT_RUN_TIMING`. */
const MAX_SHORT_RUN_CASES = 12;
/** More and longer rounds than the harness's default, for steadier figures. */
const SHORT_RUN_TIMING = { rounds: 11, roundMs: 20 };

async function readUsersModule({
  against,
  source,
  scene,
  frame,
  integrator = [],
}: BenchFlags): Promise<string | undefined> {
  if (against === undefined) return undefined;
  if (source === undefined && !scene?.includes("custom"))
    throw new InputError("--against needs --source, the scene that your JavaScript computes.");
  if (frame) throw new InputError("--against times steps, so it cannot be used with --frame.");
  if (integrator.length > 1)
    throw new InputError("--against takes one --integrator: the one that your JavaScript uses.");
  const { MAX_MODULE_CHARACTERS, toScript } = await import("../../web/benchmark/step-module.ts");
  return readFileUpTo(against, MAX_MODULE_CHARACTERS, (bytes) => {
    const text = decodeText(bytes);
    // This reports a syntax error before any thread starts.
    toScript(text);
    return text;
  });
}

/** Validates the flags and lists the cases to time. An error names the flag at fault. */
async function planFromFlags(flags: BenchFlags): Promise<BenchmarkCase[]> {
  const { scene, bodies, integrator, threads, rounds, full, frame } = flags;
  if (rounds !== undefined) validate(integerBetween(MIN_ROUNDS, MAX_ROUNDS), rounds, "--rounds");
  const source = flags.source === undefined ? undefined : await readSource(flags.source);
  const against = await readUsersModule(flags);
  try {
    resolveOptions({ threads });
    return await planCases({ scenes: scene, source, against, bodies, integrators: integrator, full, frame });
  } catch (error) {
    // Each of these flags has the same name as the world option that it sets.
    throw labelError(error, ([key]) => (key in flags ? `--${key}` : undefined));
  }
}

function printReport(report: BenchmarkReport): void {
  const { results, notes, cancelled } = report;
  print(describeEnvironment(report));
  if (results.length > 0) {
    // The first two columns of both tables need no explanation.
    const glossary = [
      ...explainResultColumns(results).slice(2),
      ...explainResultTerms(results),
      ...CAUSE_COLUMNS.slice(2),
    ];
    const causes = [CAUSE_COLUMNS.map(([heading]) => heading), ...buildCauseRows(results)];
    print(`${RESULT_TABLE_CAPTION}\n\n${formatTable(buildResultTable(results))}\n`);
    print(`${CAUSE_TABLE_CAPTION}\n\n${formatTable(causes)}\n`);
    print(`${formatTable(glossary, 2)}\n\n${describeHeadline(results)}`);
  }
  for (const note of notes) print(`Note: ${note}`);
  if (cancelled) print("Note: The benchmark was cancelled. Only the cases that finished are shown.");
}

/** Prints the code for each scene's first case, and times nothing. */
async function printRivalCode(cases: readonly BenchmarkCase[]): Promise<void> {
  const { getRivalCode } = await import("../../web/benchmark/rival-code.ts");
  const firstCases = cases.filter(({ scene }, index) => scene !== cases[index - 1]?.scene);
  const texts = firstCases.flatMap((benchmarkCase) => getRivalCode(benchmarkCase) ?? []);
  if (texts.length === 0) throw new InputError(`There is no tuned JavaScript for ${describeCase(cases[0])}.`);
  print(texts.join("\n").trimEnd());
}

async function runBenchCommand(flags: BenchFlags): Promise<void> {
  const cases = await planFromFlags(flags);
  if (flags.showJs) return printRivalCode(cases);
  const cancellation = new AbortController();
  process.once("SIGINT", () => cancellation.abort());
  const progress = createProgress("Timing");
  // This module holds the workers' whole script, so the other commands start faster without it.
  const { getNodeHarnessOptions } = await import("../io/machine.ts");
  const report = await runBenchmark(cases, {
    ...getNodeHarnessOptions(),
    ...(cases.length <= MAX_SHORT_RUN_CASES && SHORT_RUN_TIMING),
    ...(flags.rounds && { rounds: flags.rounds, addsRoundsIfNoisy: false }),
    threads: flags.threads,
    signal: cancellation.signal,
    onProgress(fractionDone, nextCase) {
      if (nextCase) progress.show(fractionDone, describeCase(nextCase));
    },
  })
    .catch((error: unknown) => {
      throw error instanceof UserCodeError ? new InputError(`${flags.against}: ${error.message}`) : error;
    })
    .finally(() => progress.end());
  if (report.cancelled) process.exitCode = INTERRUPTED_EXIT_CODE;
  if (flags.json) printJson(report);
  else printReport(report);
}

export function addBench(program: Command): void {
  program
    .command("bench")
    .description("compare the speed of WebAssembly and JavaScript on this machine")
    .option(
      "--scene <name>",
      `scene to time: ${SCENE_NAMES.join(", ")}; can be repeated (default: all)`,
      collectRepeats(String),
    )
    .option("--source <file.js>", "time your own scene, from this JavaScript file")
    .option(
      "--against <file.js>",
      "also time your own JavaScript for that scene: a default export (fields, count, dt, time)",
    )
    .option(
      "--show-js",
      "print the code of js-tuned instead of timing; for --source it is a valid --against file",
    )
    .option(
      "--bodies <n>",
      "number of bodies; can be repeated (default: several, from small to large)",
      collectRepeats(toNumber),
    )
    .option("--integrator <name>", "time only this integrator; can be repeated", collectRepeats(String))
    .option(
      "--threads <n>",
      "number of threads for the simd-threads column (default: one per core, from 2 to 8)",
      toNumber,
    )
    .option(
      "--rounds <n>",
      `how many times to time each implementation (default: ${DEFAULT_ROUNDS}, or ${SHORT_RUN_TIMING.rounds} in a short run)`,
      toNumber,
    )
    .option("--full", "time every integrator at every number of bodies, which takes several minutes")
    .option("--frame", "time whole frames: a step, plus interpolating and packing the positions for drawing")
    .option("--json", "print the results as JSON")
    .action(runBenchCommand);
}
