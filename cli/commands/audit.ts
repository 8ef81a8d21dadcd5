import type { Command } from "commander";
import type { Audit } from "../browser/audit.ts";
import { DISPLAYS_HELP } from "../io/displays.ts";
import { writeReport } from "../io/report-file.ts";
import { createProgress, ExitCode, print, printJson } from "../io/terminal.ts";
import { type AuditFlags, addAuditFlags, readAuditFlags } from "./audit-flags.ts";

const HELP = `
It plays the game in an installed Chrome, Chromium or Edge (or the browser at
CHROME_PATH), and compares each frame rate with a 60 Hz run. With no inputs it
finds the controls itself.

${DISPLAYS_HELP}

Verdicts, and their exit codes:
  close         0  everything moves at the same speed at every frame rate
  dependent     1  something does not; its cause and its source lines follow
  inconclusive  3  no fault was found, but the game was not fully tested
  With --baseline, it exits with 1 only for a new finding.
  Bad input exits with 2.

Example:
  timestep-lab audit index.html --report audit.html`;

export async function writeHtmlReport(
  path: string,
  target: string,
  { report, diagnosis }: Audit,
): Promise<void> {
  const { renderAuditReport } = await import("../../web/ui/reports/audit-report.ts");
  writeReport(path, renderAuditReport(target, report, diagnosis));
}

async function runAudit(target: string, flags: AuditFlags): Promise<void> {
  const progress = createProgress("Auditing");
  const options = await readAuditFlags(target, flags, progress);
  // The audit is loaded on demand, so that the other commands start quickly.
  const { auditTarget } = await import("../browser/audit.ts");
  const audit = await auditTarget(target, options, { screenshots: !!flags.report }).finally(progress.end);
  const { report } = audit;
  if (flags.json) printJson(report);
  else print(report.message);
  if (flags.report) await writeHtmlReport(flags.report, target, audit);
  const hasNewFinding = report.findings.some(({ isNew = true }) => isNew);
  if (!report.passed) process.exitCode = hasNewFinding ? ExitCode.Dependent : ExitCode.Inconclusive;
}

export function addAudit(program: Command): void {
  const command = program
    .command("audit")
    .description(
      "play a web game, unmodified, at several frame rates, and find what runs at the wrong speed and on which line",
    );
  addAuditFlags(
    command,
    "the folder to serve, if the page loads files from above its own (default: the page's folder)",
  )
    .addHelpText("after", HELP)
    .action(runAudit);
}
