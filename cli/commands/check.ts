import type { Command } from "commander";
import { type CheckOptions, type CheckReport, checkFrameRate, type Subject } from "../../web/check.ts";
import { pick } from "../../web/util/objects.ts";
import { InputError } from "../../web/util/text/index.ts";
import { DISPLAYS_HELP, type DisplayFlags, PROCESS_HELP, readDisplays } from "../io/displays.ts";
import { labelFlagError } from "../io/flag-errors.ts";
import { formatErrorLocation, loadSubject } from "../io/subject-module.ts";
import {
  collectRepeats,
  createProgress,
  ExitCode,
  getExitCode,
  print,
  printJson,
  printMessage,
  printNotes,
  toNumber,
} from "../io/terminal.ts";

interface CheckFlags extends Pick<CheckOptions, "seconds" | "tolerance" | "milliseconds">, DisplayFlags {
  json?: boolean;
}

const HELP = `
The module says how to create a state and how to update it:
  export default {
    init: () => ({ x: 0 }),
    update(state, dt) { state.x += 100 * dt; },
  };

${DISPLAYS_HELP}

Verdicts, and their exit codes:
  identical     0  every value is exactly the same at every frame rate
  close         0  values differ within the tolerance, or by timing or chance
  dependent     1  a value depends on the frame rate; the cause and a fix follow
  unstable      1  a value blows up, or two runs at the same frame rate differ
  inconclusive  3  nothing moved, or a line that looks per-frame never ran
  Bad input, or an error thrown by the module, exits with 2.`;

/** Sends standard output to standard error, and returns a function that undoes this. */
function redirectStdout(): () => void {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return () => {
    process.stdout.write = write;
  };
}

/** If a module awaits a promise that never resolves, Node would exit quietly once nothing else is left to run. */
function loadOrExit(path: string): ReturnType<typeof loadSubject> {
  function onEmptyEventLoop(): never {
    printMessage(`error: ${path} never finished loading. Does it await a promise that never resolves?`);
    process.exit(ExitCode.BadInput);
  }
  process.once("beforeExit", onEmptyEventLoop);
  return loadSubject(path).finally(() => process.off("beforeExit", onEmptyEventLoop));
}

/** The module may call process.exit with a code that reads as a verdict. This returns a function that lifts the guard. */
function guardAgainstExit(path: string): () => void {
  function onExit(code: number): void {
    if (code === ExitCode.BadInput) return;
    printMessage(`error: ${path} ended the process before there was a verdict.`);
    process.exitCode = ExitCode.BadInput;
  }
  process.once("exit", onExit);
  return () => process.off("exit", onExit);
}

function checkSubject(path: string, subject: Subject, options: CheckOptions, command: Command): CheckReport {
  const progress = createProgress("Checking");
  try {
    return checkFrameRate(subject, { ...options, onProgress: progress.show });
  } catch (error) {
    const isAboutFlag = labelFlagError(error, command) !== error;
    if (isAboutFlag || !(error instanceof InputError)) throw error;
    throw new InputError(`${path}: ${error.message}${formatErrorLocation(error.cause)}`);
  } finally {
    progress.end();
  }
}

async function runCheck(path: string, flags: CheckFlags, command: Command): Promise<void> {
  const { displays, notes } = await readDisplays(flags);
  const overrides = pick({ ...flags, displays }, ["seconds", "tolerance", "milliseconds", "displays"]);
  // Whatever the module prints must not end up in the JSON.
  const restoreStdout = flags.json ? redirectStdout() : undefined;
  const liftExitGuard = guardAgainstExit(path);
  const { subject, options } = await loadOrExit(path);
  const report = checkSubject(path, subject, { ...options, ...overrides }, command);
  liftExitGuard();
  restoreStdout?.();

  printNotes(notes);
  if (flags.json) printJson(report);
  else print(report.message);
  process.exitCode = getExitCode(report.verdict);
  // The module may have left a timer or a game loop running, so exit as soon as the output is flushed.
  process.stdout.write("", () => setImmediate(() => process.exit()));
}

export function addCheck(program: Command): void {
  program
    .command("check")
    .description("test whether one of your update functions depends on the frame rate, and suggest a fix")
    .argument("<module>", "a JavaScript or TypeScript module that exports init and update, as shown below")
    .option(
      "--display <display>",
      "a frame rate or a frame-time log to run on; repeatable (default 30, 60 and 144 fps, and 60 fps with 6 ms of jitter)",
      collectRepeats(String),
    )
    .option("--process <name-or-pid>", PROCESS_HELP)
    .option(
      "--seconds <seconds>",
      "game time to run for (default 2, or longer if something starts later)",
      toNumber,
    )
    .option(
      "--tolerance <fraction>",
      "the largest difference that counts as close, as a fraction of the range that the value covers (default 0.01)",
      toNumber,
    )
    .option("--milliseconds", "pass dt and time in milliseconds, not seconds")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .action(runCheck);
}
