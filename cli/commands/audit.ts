import type { Command } from "commander";
import type { AuditOptions } from "../../web/diagnose/page/options.ts";
import { assertReportPath, replaceFile } from "../io/files.ts";
import { createProgress, getExitCode, printJson, repeated, toNumber } from "../io/terminal.ts";
import { readDisplays } from "./capture.ts";

interface Flags extends Pick<AuditOptions, "seconds" | "ignore" | "offline" | "root"> {
  display?: string[];
  process?: string;
  key?: string[];
  click?: string[];
  report?: string;
  json?: boolean;
}

async function run(
  target: string,
  { display, process: wanted, key, click, report: path, json, ...flags }: Flags,
): Promise<void> {
  const notes: string[] = [];
  const displays = await readDisplays(display, wanted, notes);
  // A game's folder is full of HTML files, and none of them may be lost to a slip.
  if (path) assertReportPath(path, [target, ...(display ?? [])], false);
  const { investigate } = await import("../browser/audit.ts");
  const bar = createProgress("Auditing");
  const options = { ...flags, displays, keys: key, clicks: click, onProgress: bar.show };
  const audit = await investigate(target, options, !!path).finally(bar.end);

  for (const note of notes) console.error(`Note: ${note}`);
  if (json) printJson(audit.report);
  else console.log(audit.report.message);
  if (path) {
    replaceFile(
      path,
      (await import("../../web/ui/reports/audit-report.ts")).renderAuditReport(target, audit),
    );
    console.error(`Wrote ${path}`);
  }
  process.exitCode = getExitCode(audit.report.verdict);
}

export function addAudit(program: Command): void {
  program
    .command("audit")
    .description("find what runs at the wrong speed in a web game, unmodified, and on which line")
    .argument("<url-or-path>", "an HTML file, a folder with an index.html, or a URL such as a dev server's")
    .option(
      "--display <display>",
      "a rate with its faults, or a capture's path, to compare with 60; repeatable (default 30 and 144)",
      repeated(String),
    )
    .option("--process <name-or-pid>", "the application to take from a capture")
    .option("--seconds <t>", "how long to play (default 5)", toNumber)
    .option(
      "--key <key@second[+held]>",
      "press a key, as in Space@0.5 or ArrowLeft@1+2; repeatable",
      repeated(String),
    )
    .option("--click <x,y@second>", "click in a window of 1280 by 720; repeatable", repeated(String))
    .option(
      "--ignore <what>",
      "a CSS selector, or words from a thing's name, to leave out; repeatable",
      repeated(String),
    )
    .option("--offline", "block every request beyond the page's origin")
    .option("--root <dir>", "the folder to serve a file from (default its own)")
    .option("--report <file.html>", "write a report with pictures")
    .option("--json", "print JSON")
    .action(run);
}
