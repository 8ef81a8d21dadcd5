import type { Command } from "commander";
import { summariseCapture } from "../../web/displays/captures/index.ts";
import { buildSurveyTable, describeSurvey, SURVEY_LEGEND } from "../../web/lab/report/index.ts";
import { surveyEngines } from "../../web/lab/run/index.ts";
import { formatCount, formatDuration, formatInteger, formatNumber } from "../../web/util/text/index.ts";
import { PROCESS_HELP, readCaptureFile } from "../io/displays.ts";
import { createProgress, formatTable, print, printJson } from "../io/terminal.ts";

interface CaptureFlags {
  process?: string;
  engines?: boolean;
  json?: boolean;
}

type Summary = ReturnType<typeof summariseCapture>;

const HELP = `
It prints the average frame rate, percentiles of the frame time, and the hitches
(frames that took over twice the median time). To replay the same frames, give
the log to stress, check or audit as --display.

Example:
  timestep-lab capture presentmon.csv --process game.exe --engines`;

function describeHitches({ hitches, worstHitches }: Summary): string {
  if (hitches === 0) return "none";
  const worst = worstHitches.map(
    ({ ms, atSecond }) => `${formatNumber(ms)} ms at ${formatDuration(atSecond)}`,
  );
  return `${formatInteger(hitches)}. The worst: ${worst.join(", ")}`;
}

function printSummary(summary: Summary): void {
  const { frames, seconds, fps, percentilesMs, notes } = summary;
  const origin = [summary.format, summary.process].filter(Boolean).join(", ");
  const percentiles = formatTable([
    ["Percentile", "50th", "95th", "99th", "99.9th", "longest"],
    ["Frame (ms)", ...Object.values(percentilesMs).map(formatNumber)],
  ]);
  print(
    `${formatCount(frames, "frame")} in ${seconds.toFixed(3)} s, ${formatNumber(fps)} fps on average (format: ${origin}).`,
  );
  print(`\n${percentiles}\n`);
  print(`Hitches (frames over twice the median): ${describeHitches(summary)}.`);
  for (const note of notes) print(`Note: ${note}`);
}

async function runCapture(path: string, flags: CaptureFlags): Promise<void> {
  const capture = await readCaptureFile(path, flags.process);
  const summary = summariseCapture(capture);
  const progress = createProgress("Simulating the engines");
  const engines =
    flags.engines && (await surveyEngines(capture.frameMs, progress.show).finally(progress.end));
  if (flags.json) return printJson({ ...summary, engines });
  printSummary(summary);
  if (!engines) return;
  print(`\n${describeSurvey(engines)}`);
  print(`\n${formatTable(buildSurveyTable(engines))}`);
  print(`\n${SURVEY_LEGEND.join("\n")}`);
}

export function addCapture(program: Command): void {
  program
    .command("capture")
    .description("summarise a log of frame times from a real machine")
    .argument(
      "<file>",
      "a Chrome trace; a log from PresentMon, OCAT, CapFrameX, FrameView, MangoHud, FRAPS, Unreal or gfxinfo; or a plain list of frame times",
    )
    .option("--process <name-or-pid>", PROCESS_HELP)
    .option("--engines", "also show how each game engine's loop would handle these frames")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .action(runCapture);
}
