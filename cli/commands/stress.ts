import { type Command, InvalidArgumentError, Option } from "commander";
import { ENGINE_NAMES, type EngineName } from "../../web/engines/index.ts";
import { buildAccuracyTable, explainAccuracy, measureAccuracy } from "../../web/lab/accuracy/index.ts";
import { type Experiment, STEPPINGS } from "../../web/lab/experiment/index.ts";
import { describeVerdict } from "../../web/lab/report/index.ts";
import {
  buildLaneTable,
  describeRun,
  describeSpread,
  LANE_TABLE_LEGEND,
  runExperiment,
  runMatrix,
} from "../../web/lab/stress/index.ts";
import {
  BACKENDS,
  getScene,
  INTEGRATORS,
  type ParamValue,
  SCENE_NAMES,
  SMOOTHINGS,
} from "../../web/sim/index.ts";
import { renderStressReport } from "../../web/ui/reports/stress-report.ts";
import { formatCount, formatPercent } from "../../web/util/text/index.ts";
import { DISPLAYS_HELP, PROCESS_HELP } from "../io/displays.ts";
import { buildExperiment, type ExperimentFlags } from "../io/experiment.ts";
import { assertReportPath, writeReport } from "../io/report-file.ts";
import {
  collectRepeats,
  createProgress,
  formatTable,
  getExitCode,
  print,
  printJson,
  printNotes,
  toNumber,
} from "../io/terminal.ts";

interface StressFlags extends ExperimentFlags {
  accuracy?: boolean;
  report?: string;
  json?: boolean;
}

const HELP = `
Each display gets a lane: its own copy of the scene. Lanes are compared at equal
game time. Their spread is the RMS distance between the same bodies in two
lanes, as a fraction of the scene's size. Corrected fluid and cloth are
compared by their energy and sag. With --source every field counts, and steps
are variable unless you choose otherwise.

${DISPLAYS_HELP}

Verdicts, and their exit codes:
  identical     0  every lane has the same state, bit for bit
  close         0  the spread is within the tolerance
  dependent     1  the spread is larger: the result depends on the frame rate
  unstable      1  the simulation blew up in at least one lane
  inconclusive  3  a lane took no step, so nothing was compared
  Bad input exits with 2. Otherwise, --matrix and --accuracy exit with 0.

Examples:
  timestep-lab stress --stepping variable --smoothing lerp
  timestep-lab stress --scene springs --accuracy
  timestep-lab stress --scene pile --display 60,hitch=1000@2 --report run.html`;

function parseParam(text: string): [name: string, value: ParamValue] {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("It must be NAME=VALUE, as in gravity=5.");
  if (value === "true" || value === "false") return [name, value === "true"];
  const looksNumeric = /^[-+.\d]/.test(value);
  return [name, looksNumeric ? toNumber(value) : value];
}

function parseLimit(text: string): number {
  return /^(off|none|infinity)$/i.test(text) ? Infinity : toNumber(text);
}

function parseEngine(text: string): EngineName {
  const engine = ENGINE_NAMES.find((name) => name === text.toLowerCase());
  if (!engine) throw new InvalidArgumentError(`It must be one of ${ENGINE_NAMES.join(", ")}.`);
  return engine;
}

async function runAndPrintMatrix(experiment: Experiment, flags: StressFlags): Promise<void> {
  const progress = createProgress("Running");
  const matrix = await runMatrix(experiment, { onProgress: progress.show }).finally(progress.end);
  if (flags.json) return printJson({ matrix });
  const hasSmoothing = Boolean(getScene(experiment).physics.smoothings);
  const columns = hasSmoothing ? SMOOTHINGS.length : 1;
  const rows = STEPPINGS.map((stepping) => {
    const cells = matrix.filter((cell) => cell.stepping === stepping).slice(0, columns);
    const verdicts = cells.map(({ verdict, spread }) =>
      verdict === "identical" ? verdict : `${verdict} (${formatPercent(spread)})`,
    );
    return [stepping, ...verdicts];
  });
  print(
    `${experiment.scene}, ${formatCount(experiment.bodies, "body", "bodies")}, ${experiment.seconds} s\n`,
  );
  print(formatTable(hasSmoothing ? [["", ...SMOOTHINGS], ...rows] : rows, 1 + columns));
  print(
    `\nEach row is a stepping mode (--stepping)${hasSmoothing ? ", and each column a smoothing mode (--smoothing)" : ""}.`,
  );
  print("A percentage is how far apart the displays get at worst, relative to the scene's size.");
}

async function measureAndPrintAccuracy(experiment: Experiment, flags: StressFlags): Promise<void> {
  const report = await measureAccuracy(experiment);
  if (flags.json) return printJson(report);
  print(`${formatTable(buildAccuracyTable(report))}\n`);
  for (const line of explainAccuracy(report)) print(line);
}

async function runAndPrintReport(experiment: Experiment, flags: StressFlags, notes: string[]): Promise<void> {
  const progress = createProgress("Running");
  const { report, charts } = await runExperiment(experiment, { onProgress: progress.show }).finally(
    progress.end,
  );
  report.notes.unshift(...notes);
  process.exitCode = getExitCode(report.verdict);
  if (flags.json) {
    printJson(report);
  } else {
    print(`${describeRun(report)}\n\n${formatTable(buildLaneTable(report))}\n`);
    print(`${LANE_TABLE_LEGEND.join("\n")}\n\n${describeSpread(report)}`);
    for (const note of report.notes) print(`Note: ${note}`);
    print(`\n${describeVerdict(report.verdict, report.dependsOn)}: ${report.finding}\n${report.cause}`);
  }
  if (flags.report !== undefined) writeReport(flags.report, renderStressReport(report, charts));
}

async function runStress(path: string | undefined, flags: StressFlags): Promise<void> {
  const { experiment, notes } = await buildExperiment(path, flags);
  if (flags.matrix || flags.accuracy) {
    printNotes(notes);
    return (flags.matrix ? runAndPrintMatrix : measureAndPrintAccuracy)(experiment, flags);
  }
  if (flags.report !== undefined) {
    const inputs = [path, flags.source, ...(flags.display ?? [])].filter((input) => input !== undefined);
    assertReportPath(flags.report, { inputs, replaceAnyHtml: true });
  }
  return runAndPrintReport(experiment, flags, notes);
}

export function addStress(program: Command): void {
  program
    .command("stress")
    .description("run a physics scene at several frame rates, and measure how far the results diverge")
    .argument(
      "[experiment.json]",
      "an experiment file, such as one saved from the playground; flags override it",
    )

    .optionsGroup("Scene:")
    .option("--scene <name>", `one of ${SCENE_NAMES.join(", ")} (default swarm)`)
    .option("--source <file.js>", "a custom scene, with your own start, force and update functions")
    .option(
      "--bodies <count>",
      "the number of bodies, such as 5000 or 1M (the default depends on the scene)",
      toNumber,
    )
    .option("--seconds <seconds>", "game time to run for (default 10)", toNumber)
    .option("--seed <n>", "the random seed of the starting state (default 1)", toNumber)
    .option(
      "--param <name=value>",
      "one of the scene's own settings, such as gravity=5; repeatable",
      collectRepeats(parseParam),
    )

    .optionsGroup("Game loop:")
    .option(
      "--stepping <name>",
      "per-frame ignores dt, variable uses each frame's dt, and fixed uses an accumulator (default fixed)",
    )
    .option("--step-rate <hz>", "fixed steps per second (default 60)", toNumber)
    .option("--max-delta <seconds>", "clamp each frame's dt to this, or off (default 0.1)", parseLimit)
    .option("--max-steps <count>", "the most fixed steps in one frame, or off (default off)", parseLimit)
    .option(
      "--smoothing <name>",
      `how the swarm's bodies ease toward their targets: ${SMOOTHINGS.join(", ")} (default decay)`,
    )
    .option(
      "--integrator <name>",
      `how forces move the bodies: ${INTEGRATORS.join(", ")} (the default depends on the scene)`,
    )
    .option(
      "--engine <name>",
      `use a game engine's loop; repeat it to compare engines: ${ENGINE_NAMES.join(", ")}`,
      collectRepeats(parseEngine),
    )

    .optionsGroup("Comparison:")
    .option(
      "--display <display>",
      "a frame rate or a frame-time log to run on; repeatable (default 30, 60 and 144)",
      collectRepeats(String),
    )
    .option("--process <name-or-pid>", PROCESS_HELP)
    .option(
      "--tolerance <fraction>",
      "the largest divergence between displays that counts as close (default 0.01)",
      toNumber,
    )
    .addOption(
      new Option("--matrix", "print a table of verdicts, for every stepping with every smoothing").conflicts([
        "report",
        "engine",
      ]),
    )
    .addOption(
      new Option(
        "--accuracy",
        "print each integrator's order of error, and the step size at which it turns unstable",
      ).conflicts(["matrix", "report", "engine", "integrator", "display"]),
    )

    .optionsGroup("Options:")
    .option(
      "--backend <name>",
      `the code that steps the bodies: ${BACKENDS.join(", ")}; all give the same result (default simd)`,
    )
    .option("--threads <count>", "threads for each display (default 1)", toNumber)
    .option("--report <file.html>", "also write an HTML report with charts")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .action(runStress);
}
