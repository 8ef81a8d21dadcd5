import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { type Command, Option } from "commander";
import type { Strategy } from "../../web/diagnose/fix/page/patch.ts";
import { formatList } from "../../web/util/text/index.ts";
import type { Fix } from "../browser/fix.ts";
import { createProgress, ExitCode, printJson, printMessage, toTerminalText } from "../io/terminal.ts";
import { writeHtmlReport } from "./audit.ts";
import { type AuditFlags, addAuditFlags, readAuditFlags } from "./audit-flags.ts";

interface FixFlags extends AuditFlags {
  strategy?: Strategy;
  write?: boolean;
}

const HELP = `
It audits the game, writes a patch, and plays the patched game from memory to
prove it. The patch goes to standard output, and the explanation to standard error.

Strategies:
  loop   lock the game to 60 frames a second on every display
  lines  rewrite each faulty line to use the frame's length, which keeps the
         game smooth on a fast screen

Exit codes:
  0  the fix is proven, or none is needed
  1  there is no fix, or only a partial one
  3  no fault was found, but the game was not fully tested
  Bad input exits with 2.

Examples:
  timestep-lab fix index.html                     show the patch
  timestep-lab fix http://localhost:5173 --write  edit a Vite project's source`;

/** Writes the patch if it is proven and that was asked for. It returns the files written, and what to do next. */
async function conclude(
  { report, changes, diff, root, base }: Fix,
  write: boolean,
): Promise<{ written: string[]; advice: string }> {
  if (changes.length === 0) return { written: [], advice: "" };
  const where = base === realpathSync(".") ? "" : ` in ${base}`;
  if (!report.proven)
    return {
      written: [],
      advice: `Nothing was written${write ? ", because the fix is not proven" : ""}. To keep this much, pipe the patch to git apply${where}.`,
    };
  if (!write)
    return {
      written: [],
      advice: `Nothing was written. Add --write to apply the patch, or pipe it to git apply${where}.`,
    };
  const { writeChanges } = await import("../io/apply-changes.ts");
  const undoPath = relative(base, writeChanges(changes, root, diff));
  const written = changes.map(({ path }) => relative(base, path));
  const quoted = /^[\w./-]+$/.test(undoPath) ? undoPath : `'${undoPath.replaceAll("'", "'\\''")}'`;
  return {
    written,
    advice: `Wrote ${formatList(written)}. To undo that, run this${where}: git apply -R ${quoted}`,
  };
}

async function runFix(target: string, flags: FixFlags): Promise<void> {
  const progress = createProgress("Fixing");
  const options = await readAuditFlags(target, flags, progress);
  const { fixTarget } = await import("../browser/fix.ts");
  const choices = { strategy: flags.strategy, screenshots: !!flags.report };
  const fix = await fixTarget(target, options, choices).finally(progress.end);
  const { report, audit, diff } = fix;
  if (flags.report) await writeHtmlReport(flags.report, target, audit);
  const { written, advice } = await conclude(fix, !!flags.write);
  const message = [report.message, advice].filter(Boolean).join("\n");
  if (flags.json) printJson({ ...report, written, message });
  else {
    // The bytes must reach a pipe as they are, but a game's text must not be able to drive a terminal.
    process.stdout.write(process.stdout.isTTY ? `${toTerminalText(report.diff)}\n` : diff);
    printMessage(message);
  }
  if (!report.proven && !audit.report.passed)
    process.exitCode = report.before === "inconclusive" ? ExitCode.Inconclusive : ExitCode.Dependent;
}

export function addFix(program: Command): void {
  const command = program
    .command("fix")
    .description("repair a web game's frame-rate bugs, prove the repair, and print it as a patch")
    .addOption(
      new Option("--strategy <strategy>", "how to repair it (default: whichever suits the game)").choices([
        "loop",
        "lines",
      ]),
    )
    .option("--write", "apply the patch, if it is proven");
  addAuditFlags(
    command,
    "the only folder that may be edited (default: the page's folder, or for a URL the working folder)",
  )
    .addHelpText("after", HELP)
    .action(runFix);
}
