#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import packageFile from "../package.json" with { type: "json" };
import { InputError, messageOf } from "../web/lab/text/index.ts";
import { addBench } from "./bench.ts";
import { addCapture } from "./capture.ts";
import { addCheck } from "./check.ts";
import { addServe } from "./serve.ts";
import { addStress } from "./stress.ts";
import { Exit } from "./terminal.ts";

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());

const program = new Command("timestep-lab")
  .description("Shows, measures and fixes frame-rate dependence. With no command, serves the playground.")
  .version(packageFile.version)
  .enablePositionalOptions()
  .exitOverride();
for (const add of [addStress, addCapture, addBench, addCheck, addServe]) add(program);
for (const command of [program, ...program.commands]) {
  command.showHelpAfterError(`Options: ${command.options.map(({ long }) => long).join(", ")}`);
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? Exit.Fine : Exit.BadInput;
  } else {
    // Status 1 is a verdict, so no failure may end with it.
    console.error(
      error instanceof InputError || error instanceof RangeError ? `error: ${messageOf(error)}` : error,
    );
    process.exitCode = Exit.BadInput;
  }
}
