import type { Command } from "commander";
import { type CheckOptions, type CheckReport, checkFrameRate, type Subject } from "../../web/check.ts";
import { InputError } from "../../web/util/text/index.ts";
import { loadSubject, placeOf } from "../io/subject-module.ts";
import { createProgress, ExitCode, getExitCode, printJson, repeated, toNumber } from "../io/terminal.ts";
import { readDisplays } from "./capture.ts";

interface Flags extends Omit<CheckOptions, "displays"> {
  display?: string[];
  process?: string;
  json?: boolean;
}

function checked(path: string, subject: Subject, options: CheckOptions): CheckReport {
  const bar = createProgress("Checking");
  try {
    return checkFrameRate(subject, { ...options, onProgress: bar.show });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${path}: ${error.message}${placeOf(error.cause)}`);
  } finally {
    bar.end();
  }
}

async function run(path: string, { display, process: wanted, json, ...flags }: Flags): Promise<void> {
  const notes: string[] = [];
  const displays = await readDisplays(display, wanted, notes);
  // Whatever the module prints must not end up in the JSON.
  const { write } = process.stdout;
  if (json) process.stdout.write = process.stderr.write.bind(process.stderr);
  const giveUp = (): never => {
    console.error(`error: ${path} never finished loading. Does it await something that never comes?`);
    process.exit(ExitCode.BadInput);
  };
  process.once("beforeExit", giveUp);
  let judged = false;
  process.once("exit", (status) => {
    if (judged || status === ExitCode.BadInput) return;
    console.error(`error: ${path} ended the process before there was a verdict.`);
    process.exitCode = ExitCode.BadInput;
  });
  const { subject, options } = await loadSubject(path).finally(() => process.off("beforeExit", giveUp));
  const report = checked(path, subject, { ...options, ...flags, ...(displays && { displays }) });
  process.stdout.write = write;
  judged = true;

  for (const note of notes) console.error(`Note: ${note}`);
  if (json) printJson(report);
  else console.log(report.message);
  // The module may have left a timer or a game loop running.
  process.exitCode = getExitCode(report.verdict);
  process.stdout.write("", () => setImmediate(() => process.exit()));
}

export function addCheck(program: Command): void {
  program
    .command("check")
    .description("check that your own update function is frame-rate independent")
    .argument(
      "<module>",
      "a JavaScript or TypeScript module whose default export is { init, update, read?, input? }",
    )
    .option(
      "--display <display>",
      "a rate with its faults, or a capture's path; repeatable",
      repeated(String),
    )
    .option("--process <name-or-pid>", "the application to take from a capture")
    .option("--seconds <t>", "how long to run (default 2)", toNumber)
    .option("--tolerance <x>", "the largest spread that is close (default 0.01)", toNumber)
    .option("--milliseconds", "pass dt in milliseconds")
    .option("--json", "print JSON")
    .action(run);
}
