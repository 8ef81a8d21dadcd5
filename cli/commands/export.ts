import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import type { Command } from "commander";
import type { Integrator } from "../../web/sim/index.ts";
import { InputError, labelError } from "../../web/util/text/index.ts";
import { readSource, withFileErrors } from "../io/files.ts";
import { writeOutput } from "../io/report-file.ts";
import { print, printMessage } from "../io/terminal.ts";

/** No exported file is this large, so a larger one is not read to look for its checksum. */
const MAX_EXPORTED_BYTES = 16 * 2 ** 20;

async function runExportCommand(
  file: string,
  { out, integrator }: { out: string; integrator?: Integrator },
): Promise<void> {
  const source = await readSource(file);
  const { exportScene, isUnchangedExport } = await import("../../web/export/index.ts");
  const { files, warnings } = await exportScene(parse(file).name, { source, integrator }).catch(
    (error: unknown) => {
      throw labelError(error, ([key]) => (key === "integrator" ? "--integrator" : undefined));
    },
  );
  const outputs = [...files].map(([name, contents]) => ({ path: join(out, name), contents }));
  // Every file is checked before any is written.
  for (const { path } of outputs)
    withFileErrors(path, () => {
      const existing = lstatSync(path, { throwIfNoEntry: false });
      if (
        !existing ||
        (existing.isFile() && existing.size < MAX_EXPORTED_BYTES && isUnchangedExport(readFileSync(path)))
      )
        return;
      throw new InputError(
        "It was not written by an export, or has been changed since, so nothing was written. Move it away, or give --out another folder.",
      );
    });
  for (const { path } of outputs)
    withFileErrors(dirname(path), () => mkdirSync(dirname(path), { recursive: true }));
  for (const { path, contents } of outputs) {
    writeOutput(path, contents);
    print(`Wrote ${path}`);
  }
  for (const warning of warnings) printMessage(`warning: ${warning}`);
}

export function addExport(program: Command): void {
  program
    .command("export")
    .description("turn your own scene into a JavaScript module with no dependencies")
    .argument("<scene.js>", "the scene's source")
    .requiredOption(
      "--out <folder>",
      "where to write the module, its types, its WebAssembly and its AssemblyScript",
    )
    .option(
      "--integrator <name>",
      "for a scene with force: semi-implicit (the default), euler, verlet or rk4",
    )
    .action(runExportCommand);
}
