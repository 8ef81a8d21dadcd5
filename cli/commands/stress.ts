import { type Command, InvalidArgumentError, Option } from "commander";
import { ENGINE_NAMES, type EngineName } from "../../web/engines/index.ts";
import {
  CLOCK_KEYS,
  type Experiment,
  type ExperimentInput,
  loadExperiment,
  parseExperiment,
  readJson,
  resolveStrategy,
  STEPPINGS,
  withSource,
} from "../../web/lab/experiment/index.ts";
import {
  buildLaneTable,
  describeRun,
  describeSpread,
  runExperiment,
  runMatrix,
  type StressOptions,
} from "../../web/lab/stress/index.ts";
import { isLesson } from "../../web/lessons/own-lesson.ts";
import {
  BACKENDS,
  getScene,
  getSceneName,
  INTEGRATORS,
  loadScene,
  type ParamValue,
  SCENE_NAMES,
  SMOOTHINGS,
} from "../../web/sim/index.ts";
import { renderStressReport } from "../../web/ui/reports/stress-report.ts";
import { LIMITS } from "../../web/util/limits.ts";
import { omit } from "../../web/util/objects.ts";
import { formatInteger, formatPercent, InputError } from "../../web/util/text/index.ts";
import { assertReportPath, readFileUpTo, readSource, replaceFile, withFileErrors } from "../io/files.ts";
import { createProgress, formatTable, getExitCode, printJson, repeated, toNumber } from "../io/terminal.ts";
import { readDisplays } from "./capture.ts";

interface Flags extends Omit<ExperimentInput, "engine"> {
  engine?: EngineName[];
  display?: string[];
  param?: [string, ParamValue][];
  process?: string;
  report?: string;
  matrix?: boolean;
  json?: boolean;
}

function toParam(text: string): [string, ParamValue] {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("It must be NAME=VALUE.");
  return [
    name,
    value === "true" ? true : value === "false" ? false : /^[-+.\d]/.test(value) ? toNumber(value) : value,
  ];
}

function toLimit(text: string): number {
  return /^(off|none|infinity)$/i.test(text) ? Infinity : toNumber(text);
}

function toEngine(text: string): EngineName {
  const engine = ENGINE_NAMES.find((name) => name === text.toLowerCase());
  if (!engine) throw new InvalidArgumentError(`It must be one of ${ENGINE_NAMES.join(", ")}.`);
  return engine;
}

/** One engine runs on every display. Several have a lane each, on each display. */
function withEngines(experiment: Experiment, engines: EngineName[] | undefined): Experiment {
  if (!engines) return experiment;
  const lanes = experiment.displays.map((lane) => omit(lane, ["engine", ...CLOCK_KEYS]));
  if (engines.length === 1) return parseExperiment({ ...experiment, engine: engines[0], displays: lanes });
  // A file that compares engines names its display once for each.
  const alike = lanes.every(({ display }) => display === lanes[0].display);
  const displays = (alike ? [lanes[0]] : lanes).flatMap((lane) =>
    engines.map((engine) => ({ ...lane, engine })),
  );
  if (displays.length > LIMITS.lanes)
    throw new InputError(
      `A lane for each engine on each display makes ${displays.length}, and the limit is ${LIMITS.lanes}. capture --engines tries them all on a log of frames.`,
    );
  return parseExperiment({ ...experiment, engine: null, displays });
}

/** Checked, but as it was written, with its defaults left open for flags to be laid over. */
async function readExperiment(path: string): Promise<ExperimentInput> {
  if (/\.m?js$/i.test(path))
    throw new InputError(
      `${path} is not an experiment's JSON. To run a scene of your own, put --source before it.`,
    );
  const written = readFileUpTo(path, LIMITS.experimentBytes, readJson);
  if (isLesson(written))
    throw new InputError(`${path} is a lesson, not an experiment. Drop it on the playground to play it.`);
  await loadScene(written);
  withFileErrors(path, () => parseExperiment(written));
  return written as ExperimentInput;
}

/** The file's experiment, with the flags laid over it. */
async function experimentFrom(path: string | undefined, flags: Flags, notes: string[]): Promise<Experiment> {
  const {
    display,
    engine: engines,
    param = [],
    process,
    source,
    report: _report,
    matrix: _matrix,
    json: _json,
    ...given
  } = flags;
  const changes: ExperimentInput =
    source === undefined ? given : { scene: "custom", ...given, source: await readSource(source) };
  const written = path === undefined ? {} : await readExperiment(path);
  const { backend: _backend, threads: _threads, tolerance: _tolerance, ...shaping } = changes;
  const reshaped = display || engines || flags.matrix || param.length > 0 || Object.keys(shaping).length > 0;
  const file = reshaped ? { ...written, recording: undefined } : written;
  if (reshaped && written.recording)
    notes.push(
      "The flags make this another run, so it starts on the file's first settings and leaves out its recorded frames, hitches and changes.",
    );
  // What belongs to the file's scene would be an error in another.
  const { params: _params, integrator: _integrator, input: _input, source: _source, ...sceneless } = file;
  const otherScene = changes.scene !== undefined && changes.scene !== getSceneName(file);
  const base: ExperimentInput = otherScene
    ? sceneless
    : {
        ...file,
        ...(changes.source !== undefined &&
          (withSource(parseExperiment(file), changes.source) as ExperimentInput)),
      };
  const merged = { ...base, ...changes, params: { ...base.params, ...Object.fromEntries(param) } };
  // Checked before any capture is read, so that a slip in a flag is told at once.
  const { smoothings, integrators } = getScene(
    await loadExperiment({ ...merged, displays: ["60"], recording: undefined }),
  ).physics;
  if (changes.smoothing && !smoothings)
    notes.push("This scene smooths nothing, so --smoothing has no effect.");
  if (changes.integrator && !integrators)
    notes.push("This scene integrates nothing, so --integrator has no effect.");
  const usual = engines && engines.length > 1 ? ["60"] : undefined;
  const displays = (await readDisplays(display, process, notes)) ?? base.displays ?? usual;
  const experiment = withEngines(parseExperiment({ ...merged, displays }), engines);
  const onEngines = experiment.displays.map((lane) => !!resolveStrategy(experiment, lane).engine);
  if (flags.matrix && onEngines.includes(true))
    notes.push("The matrix runs on our Clock, and leaves out the file's engines.");
  else if (!onEngines.includes(false) && CLOCK_KEYS.some((key) => key in changes))
    notes.push(
      "An engine has its own stepping, step rate, clamp and step cap, so the flags for those have no effect.",
    );
  return experiment;
}

async function printMatrix(
  experiment: Experiment,
  json: boolean,
  options: StressOptions,
  done: () => void,
): Promise<void> {
  const matrix = await runMatrix(experiment, options);
  done();
  if (json) return printJson({ matrix });
  const { smoothings } = getScene(experiment).physics;
  const rows = STEPPINGS.map((stepping) => [
    stepping,
    ...matrix
      .filter((cell) => cell.stepping === stepping)
      .slice(0, smoothings ? undefined : 1)
      .map(({ verdict, spread }) =>
        verdict === "identical" ? verdict : `${verdict} (${formatPercent(spread)})`,
      ),
  ]);
  console.log(
    `${experiment.scene}, ${formatInteger(experiment.bodies)} bodies, ${experiment.seconds} s: verdict (worst spread)\n`,
  );
  console.log(formatTable(smoothings ? [["", ...SMOOTHINGS], ...rows] : rows, 4));
}

async function run(path: string | undefined, flags: Flags): Promise<void> {
  const notes: string[] = [];
  const experiment = await experimentFrom(path, flags, notes);
  const target = flags.report;
  if (target !== undefined)
    assertReportPath(
      target,
      [path, flags.source, ...(flags.display ?? [])].filter((input) => input !== undefined),
    );
  const bar = createProgress("Running");
  if (flags.matrix) {
    for (const note of notes) console.error(`Note: ${note}`);
    return printMatrix(experiment, !!flags.json, { onProgress: bar.show }, bar.end);
  }

  const { report, charts } = await runExperiment(experiment, { onProgress: bar.show });
  bar.end();
  report.notes.unshift(...notes);
  process.exitCode = getExitCode(report.verdict);
  if (flags.json) printJson(report);
  else {
    console.log(
      `${describeRun(report)}\n\n${formatTable(buildLaneTable(report))}\n\n${describeSpread(report)}`,
    );
    for (const note of report.notes) console.log(`Note: ${note}`);
    console.log(`\n${report.verdict}: ${report.finding}\n${report.cause}`);
  }
  if (target === undefined) return;
  replaceFile(target, renderStressReport(report, charts));
  console.error(`Wrote ${target}`);
}

export function addStress(program: Command): void {
  program
    .command("stress")
    .description("run one scene on several displays, and say whether they agree")
    .argument("[experiment.json]", "an experiment file; flags override it")
    .option("--scene <name>", SCENE_NAMES.join(", "))
    .option("--source <file.js>", "your own scene: its start, force and update")
    .option("--bodies <n>", "how many bodies", toNumber)
    .option("--seconds <t>", "game time to run (default 10)", toNumber)
    .option("--seed <n>", "the seed (default 1)", toNumber)
    .option("--stepping <name>", `${STEPPINGS.join(", ")} (default fixed)`)
    .option(
      "--engine <name>",
      `an engine's loop in place of ours; repeat it to compare several: ${ENGINE_NAMES.join(", ")}`,
      repeated(toEngine),
    )
    .option("--smoothing <name>", `${SMOOTHINGS.join(", ")} (default decay)`)
    .option("--integrator <name>", INTEGRATORS.join(", "))
    .option("--step-rate <hz>", "fixed steps a second (default 60)", toNumber)
    .option("--max-delta <s>", "the clamp, or off (default 0.1)", toLimit)
    .option("--max-steps <n>", "the step cap, or off (default off)", toLimit)
    .option("--param <name=value>", "one of the scene's own controls; repeatable", repeated(toParam))
    .option("--backend <name>", BACKENDS.join(", "))
    .option("--threads <n>", "threads for each lane (default 1)", toNumber)
    .option(
      "--display <display>",
      "a rate such as 60,hitch=1000@2, or a capture's path; repeatable (default 30, 60, 144)",
      repeated(String),
    )
    .option("--process <name-or-pid>", "the application to take from a capture")
    .option("--tolerance <x>", "the largest spread that is close (default 0.01)", toNumber)
    .option("--report <file.html>", "also write a report with charts")
    .addOption(
      new Option("--matrix", "run every stepping with every smoothing").conflicts(["report", "engine"]),
    )
    .option("--json", "print JSON")
    .action(run);
}
