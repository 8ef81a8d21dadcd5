import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Command } from "commander";
import { type Capture, readCapture, summarise } from "../../web/displays/captures/index.ts";
import { SCREEN } from "../../web/displays/index.ts";
import type { LaneSpec } from "../../web/lab/experiment/index.ts";
import { buildSurveyTable, describeSurvey, SURVEY_LEGEND } from "../../web/lab/report/index.ts";
import { surveyEngines } from "../../web/lab/run/index.ts";
import { LIMITS } from "../../web/util/limits.ts";
import { formatDuration, formatInteger, formatNumber } from "../../web/util/text/index.ts";
import { streamFileUpTo } from "../io/files.ts";
import { createProgress, formatTable, printJson } from "../io/terminal.ts";

function load(path: string, process?: string): Promise<Capture> {
  return streamFileUpTo(path, LIMITS.fileBytes, (bytes) => readCapture(bytes, process));
}

/** A `--display`: a rate with its faults, or a capture's path. What was decided in reading it goes to `notes`. */
async function displayFrom(text: string, process: string | undefined, notes: string[]): Promise<LaneSpec> {
  const rate = text === SCREEN || /^[\d.]+($|,\w+=)/.test(text);
  const path = existsSync(text) || /[/\\]|\.[a-z]+$/i.test(text);
  if (rate || !path) return { display: text };
  const capture = await load(text, process);
  notes.push(...capture.notes.map((note) => `${basename(text)}: ${note}`));
  return { display: basename(text), frameMs: capture.frameMs };
}

export async function readDisplays(
  texts: string[] | undefined,
  process: string | undefined,
  notes: string[],
): Promise<LaneSpec[] | undefined> {
  const lanes: LaneSpec[] = [];
  for (const text of texts ?? []) lanes.push(await displayFrom(text, process, notes));
  return texts && lanes;
}

export function addCapture(program: Command): void {
  program
    .command("capture")
    .description("summarise a frame-time log")
    .argument(
      "<file>",
      "a Chrome trace; a log from PresentMon, OCAT, CapFrameX, FrameView, MangoHud, FRAPS, Unreal or gfxinfo; or a list of frame times",
    )
    .option("--process <name-or-pid>", "the application to take, in a log of several")
    .option("--engines", "also say what each engine's loop would do with these frames")
    .option("--json", "print JSON")
    .action(async (path: string, options: { process?: string; engines?: boolean; json?: boolean }) => {
      const capture = await load(path, options.process);
      const summary = summarise(capture);
      const bar = createProgress("Trying the engines");
      const engines = options.engines && (await surveyEngines(capture.frameMs, bar.show).finally(bar.end));
      if (options.json) return printJson({ ...summary, engines });
      const { format, process, frames, seconds, fps, percentilesMs, hitches, worstHitches, notes } = summary;
      const worst = worstHitches.map(
        ({ ms, atSecond }) => `${formatNumber(ms)} ms at ${formatDuration(atSecond)}`,
      );
      console.log(
        `${formatInteger(frames)} frames in ${seconds.toFixed(3)} s, ${formatNumber(fps)} fps on average (${[format, process].filter(Boolean).join(", ")}).\n`,
      );
      console.log(
        formatTable([
          ["Percentile", "50th", "95th", "99th", "99.9th", "longest"],
          ["Frame (ms)", ...Object.values(percentilesMs).map(formatNumber)],
        ]),
      );
      console.log(
        `\nHitches (frames over twice the median): ${hitches === 0 ? "none" : `${formatInteger(hitches)}. The worst: ${worst.join(", ")}`}.`,
      );
      for (const note of notes) console.log(`Note: ${note}`);
      if (engines)
        console.log(
          `\n${describeSurvey(engines)}\n\n${formatTable(buildSurveyTable(engines))}\n\n${SURVEY_LEGEND.join("\n")}`,
        );
    });
}
