import { constants } from "node:os";
import type { Command } from "commander";
import type { AuditOptions } from "../../web/diagnose/page/options.ts";
import { DISPLAYS_HELP, type DisplayFlags, PROCESS_HELP, readDisplays } from "../io/displays.ts";
import { assertReportPath, writeReport } from "../io/report-file.ts";
import {
  collectRepeats,
  createProgress,
  getExitCode,
  printJson,
  printNotes,
  toNumber,
} from "../io/terminal.ts";

interface AuditFlags
  extends Pick<AuditOptions, "seconds" | "ignore" | "offline" | "root" | "play" | "tolerance">,
    DisplayFlags {
  key?: string[];
  click?: string[];
  move?: string[];
  tap?: string[];
  button?: string[];
  report?: string;
  json?: boolean;
}

const HELP = `
It plays the game in an installed Chrome, Chromium or Edge (or the browser at
CHROME_PATH), and compares each frame rate with a 60 Hz run. With no inputs it
finds the controls itself, and prints the flags that repeat its play.

${DISPLAYS_HELP}

Verdicts, and their exit codes:
  close         0  everything moves at the same speed at every frame rate
  dependent     1  something does not; its cause and its source lines follow
  inconclusive  3  no fault was found, but the game was not fully tested
  Bad input exits with 2.

Example:
  timestep-lab audit index.html --report audit.html`;

async function runAudit(target: string, flags: AuditFlags): Promise<void> {
  const { displays, notes } = await readDisplays(flags);
  const reportPath = flags.report;
  // A game's folder is full of HTML files, and a typo must not overwrite one.
  if (reportPath)
    assertReportPath(reportPath, { inputs: [target, ...(flags.display ?? [])], replaceAnyHtml: false });
  // The audit is loaded on demand, so that the other commands start quickly.
  const { auditTarget } = await import("../browser/audit.ts");
  // Exiting also kills the browser. If the browser were closed first, the audit would report that as a crash.
  process.once("SIGTERM", () => process.exit(128 + constants.signals.SIGTERM));
  const progress = createProgress("Auditing");
  const options: AuditOptions = {
    displays,
    seconds: flags.seconds,
    keys: flags.key,
    clicks: flags.click,
    moves: flags.move,
    taps: flags.tap,
    buttons: flags.button,
    play: flags.play,
    tolerance: flags.tolerance,
    ignore: flags.ignore,
    offline: flags.offline,
    root: flags.root,
    onProgress: progress.show,
  };
  const audit = await auditTarget(target, options, { screenshots: Boolean(reportPath) }).finally(
    progress.end,
  );

  printNotes(notes);
  if (flags.json) printJson(audit.report);
  else console.log(audit.report.message);
  if (reportPath) {
    const { renderAuditReport } = await import("../../web/ui/reports/audit-report.ts");
    writeReport(reportPath, renderAuditReport(target, audit.report, audit.diagnosis));
  }
  process.exitCode = getExitCode(audit.report.verdict);
}

export function addAudit(program: Command): void {
  program
    .command("audit")
    .description(
      "play a web game, unmodified, at several frame rates, and find what runs at the wrong speed and on which line",
    )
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
      "--click <x,y@second>",
      "click at a pixel of the 1280 by 720 window, as in 640,360@0.5; repeatable",
      collectRepeats(String),
    )
    .option("--move <x,y@second>", "move the mouse without clicking; repeatable", collectRepeats(String))
    .option("--tap <x,y@second>", "touch the screen; repeatable", collectRepeats(String))
    .option(
      "--button <button@second>",
      "press A, B, X, Y, Start, Up, Down, Left or Right on a gamepad; repeatable",
      collectRepeats(String),
    )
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
    .option(
      "--root <folder>",
      "the folder to serve, if the page loads files from above its own (default: the page's folder)",
    )
    .option("--report <file.html>", "also write an HTML report with screenshots")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .action(runAudit);
}
