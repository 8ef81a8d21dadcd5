// The flags that `audit` and `fix` share.
import { constants } from "node:os";
import type { Command } from "commander";
import type { AuditOptions } from "../../web/diagnose/page/options.ts";
import { type DisplayFlags, PROCESS_HELP, readDisplays } from "../io/displays.ts";
import { assertReportPath } from "../io/report-file.ts";
import { collectRepeats, type Progress, printNotes, toNumber } from "../io/terminal.ts";

type SameAsOptions = "seconds" | "ignore" | "offline" | "root" | "play" | "tolerance" | "record" | "inputs";

export interface AuditFlags extends Pick<AuditOptions, SameAsOptions | "baseline" | "sarif">, DisplayFlags {
  key?: string[];
  click?: string[];
  move?: string[];
  tap?: string[];
  button?: string[];
  report?: string;
  json?: boolean;
}

/** Checks what can be checked before the browser starts, and returns the options. */
export async function readAuditFlags(
  target: string,
  flags: AuditFlags,
  progress: Progress,
): Promise<AuditOptions> {
  const { displays, notes } = await readDisplays(flags);
  const { seconds, play, tolerance, ignore, offline, root, record, inputs, baseline, sarif, report } = flags;
  // A game's folder is full of HTML files, and a typo must not overwrite one.
  if (report) assertReportPath(report, { inputs: [target, ...(flags.display ?? [])], replaceAnyHtml: false });
  // Exiting also kills the browser. If the browser were closed first, the audit would report that as a crash.
  process.once("SIGTERM", () => process.exit(128 + constants.signals.SIGTERM));
  printNotes(notes);
  return {
    ...{ displays, seconds, play, tolerance, ignore, offline, root, record, inputs, baseline, sarif },
    keys: flags.key,
    clicks: flags.click,
    moves: flags.move,
    taps: flags.tap,
    buttons: flags.button,
    onProgress: progress.show,
  };
}

export function addAuditFlags(command: Command, rootHelp: string): Command {
  return command
    .argument("<url-or-path>", "an HTML file, a folder with an index.html, or a URL such as a dev server's")
    .option(
      "--display <display>",
      "a frame rate or a frame-time log to compare with 60 Hz; repeatable (default 30 and 144)",
      collectRepeats(String),
    )
    .option("--process <name-or-pid>", PROCESS_HELP)
    .option(
      "--seconds <seconds>",
      "how long to play (default: until it finds nothing new; with inputs, 5 or until 2 s after the last)",
      toNumber,
    )
    .option(
      "--key <key@second[+held]>",
      "press a key: Space@0.5 taps Space at 0.5 s, and ArrowLeft@1+2 holds that key from 1 s for 2 s; repeatable",
      collectRepeats(String),
    )
    .option(
      "--click <where@second>",
      "click an element or a pixel of the 1280 by 720 window, as in '#play@0.5' or 640,360@0.5; repeatable",
      collectRepeats(String),
    )
    .option("--move <where@second>", "move the mouse without clicking; repeatable", collectRepeats(String))
    .option("--tap <where@second>", "touch the screen; repeatable", collectRepeats(String))
    .option(
      "--button <button@second>",
      "press A, B, X, Y, Start, Up, Down, Left or Right on a gamepad; repeatable",
      collectRepeats(String),
    )
    .option("--record <file>", "play the game yourself in a window, save your inputs, and use those")
    .option("--inputs <file>", "replay the inputs of a recording, or of a report from --json")
    .option("--no-play", "with no inputs given, only watch")
    .option(
      "--tolerance <fraction>",
      "the largest error in a speed or a distance that passes (default 0.05)",
      toNumber,
    )
    .option(
      "--ignore <selector-or-name>",
      "skip objects that match a CSS selector, or words from their name in a finding; repeatable",
      collectRepeats(String),
    )
    .option("--offline", "block every request to another origin")
    .option("--root <folder>", rootHelp)
    .option("--baseline <file>", "accept the findings of an earlier report from audit --json")
    .option("--sarif <file>", "also write the findings as SARIF, for GitHub or an editor")
    .option("--report <file.html>", "also write an HTML report with screenshots")
    .option("--json", "print the result as JSON");
}
