#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import packageFile from "../package.json" with { type: "json" };
import { getMessage } from "../web/util/text/index.ts";
import { addAudit } from "./commands/audit.ts";
import { addBench } from "./commands/bench.ts";
import { addCapture } from "./commands/capture.ts";
import { addCheck } from "./commands/check.ts";
import { addServe } from "./commands/serve.ts";
import { addStress } from "./commands/stress.ts";
import { ExitCode } from "./io/terminal.ts";

// Statuses 0 and 1 are verdicts, so no failure may end with either.
function fail(message: unknown): never {
  console.error(message);
  process.exit(ExitCode.BadInput);
}
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (error.code === "EPIPE") process.exit();
  fail(`error: The output could not be written: ${error.message}`);
});
process.on("uncaughtException", fail);

const program = new Command("timestep-lab")
  .description("Shows, measures and fixes frame-rate dependence. With no command, serves the playground.")
  .version(packageFile.version)
  .enablePositionalOptions()
  .exitOverride();
for (const add of [addStress, addCapture, addBench, addCheck, addAudit, addServe]) add(program);
for (const command of [program, ...program.commands]) {
  command.showHelpAfterError(`Options: ${command.options.map(({ long }) => long).join(", ")}`);
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? ExitCode.Success : ExitCode.BadInput;
  } else {
    console.error(error instanceof RangeError ? `error: ${getMessage(error)}` : error);
    process.exitCode = ExitCode.BadInput;
  }
}
