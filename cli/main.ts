#!/usr/bin/env node
import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import packageFile from "../package.json" with { type: "json" };
import { addAudit } from "./commands/audit.ts";
import { addBench } from "./commands/bench.ts";
import { addCapture } from "./commands/capture.ts";
import { addCheck } from "./commands/check.ts";
import { addExport } from "./commands/export.ts";
import { addFix } from "./commands/fix.ts";
import { addServe } from "./commands/serve.ts";
import { addStress } from "./commands/stress.ts";
import { labelFlagError } from "./io/flag-errors.ts";
import { ExitCode, printMessage, toTerminalText } from "./io/terminal.ts";

const DESCRIPTION =
  "Shows, measures and fixes frame-rate dependence: a game that behaves differently at different frame rates. With no command, it serves the interactive playground.";

const HELP = `
Examples:
  timestep-lab                     serve the playground, and print its address
  timestep-lab audit index.html    test a whole web game
  timestep-lab fix index.html      repair it, and prove the repair
  timestep-lab check camera.js     test one update function
  timestep-lab help stress         list a command's options`;

/** Node would exit with 1 after a crash, which a script would read as the verdict `dependent`. */
function exitWithFailure(message: unknown): never {
  console.error(message);
  process.exit(ExitCode.BadInput);
}

process.on("uncaughtException", exitWithFailure);
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early, which is not a failure.
  if (error.code === "EPIPE") process.exit();
  exitWithFailure(`error: The output could not be written: ${error.message}`);
});

const program = new Command("timestep-lab")
  .description(DESCRIPTION)
  .version(packageFile.version, "-V, --version", "print the version")
  .helpOption("-h, --help", "print this help")
  .helpCommand("help [command]", "print a command's help")
  .addHelpText("after", HELP)
  .configureOutput({ outputError: (text, write) => write(toTerminalText(text)) })
  .enablePositionalOptions()
  .exitOverride();
for (const addCommand of [addStress, addCapture, addBench, addCheck, addAudit, addFix, addExport, addServe])
  addCommand(program);
for (const command of [program, ...program.commands])
  command.showHelpAfterError(`Options: ${command.options.map(({ long }) => long).join(", ")}`);

let runningCommand = program;
program.hook("preAction", (_program, command) => {
  runningCommand = command;
});

try {
  await program.parseAsync();
} catch (thrown) {
  const error = labelFlagError(thrown, runningCommand);
  // Commander prints its own errors, and also throws after --help and --version.
  const isFromCommander = error instanceof CommanderError;
  // A RangeError is bad input, and its message is written for the user. Anything else is a bug, so it gets a stack.
  if (!isFromCommander)
    printMessage(error instanceof RangeError ? `error: ${error.message}` : inspect(error));
  process.exitCode = isFromCommander && error.exitCode === 0 ? ExitCode.Success : ExitCode.BadInput;
}
