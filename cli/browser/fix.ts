// Audits a page and, if it has faults, looks for a patch and proves it. It changes no file.
import { realpathSync } from "node:fs";
import { findFix } from "../../web/diagnose/fix/page/find-fix.ts";
import type { Strategy } from "../../web/diagnose/fix/page/patch.ts";
import { listFaults } from "../../web/diagnose/page/diagnose.ts";
import type { AuditOptions, Settings } from "../../web/diagnose/page/options.ts";
import type { Gatherer } from "../../web/diagnose/page/trace.ts";
import { createAuditReport } from "../../web/diagnose/report/create-audit-report.ts";
import {
  chooseAttempt,
  createFixReport,
  createNoFixReport,
  type FixReport,
} from "../../web/diagnose/report/fix-report.ts";
import { createDiff } from "../io/apply-changes.ts";
import { withFileErrors } from "../io/files.ts";
import { isInside } from "../io/paths.ts";
import { type FileChange, ProjectFiles } from "../io/project-files.ts";
import { type Audit, auditInSession } from "./audit.ts";
import { prepareSettings, writeSarif } from "./audit-files.ts";
import { type AuditSession, openSession } from "./session.ts";
import { isUrl } from "./site.ts";

export interface Fix {
  readonly report: FixReport;
  /** The audit of the game as it is. */
  readonly audit: Audit;
  readonly changes: readonly FileChange[];
  readonly diff: Buffer;
  /** The folder that may be edited, and the one that the diff's paths start from. */
  readonly root: string;
  readonly base: string;
}

interface FixChoices {
  readonly strategy?: Strategy;
  readonly screenshots?: boolean;
}

/** @param root The game's folder, with no links in its path. */
export async function fixInSession(
  session: AuditSession,
  given: Settings,
  root: string,
  { strategy, screenshots }: FixChoices = {},
): Promise<Fix> {
  const settings = { ...given, triesReplacements: false, listsEveryLine: strategy === "lines" };
  const audit = await auditInSession(session, settings, { screenshots });
  const { report: before, diagnosis, site, gather } = audit;
  const cwd = realpathSync(".");
  const unpatched = {
    audit,
    changes: [],
    diff: Buffer.alloc(0),
    root,
    base: isInside(cwd, root) ? cwd : root,
  };
  if (!diagnosis || before.findings.length === 0 || before.passed)
    return { ...unpatched, report: createNoFixReport(before) };

  const project = new ProjectFiles(root, site.root !== undefined);
  const scripts = gather.getScripts();
  // Screenshots are only for the report on the game as it is.
  const gatherUnseen: Gatherer = (activity, plans) =>
    gather(
      activity,
      plans.map((plan) => ({ ...plan, isShown: false })),
    );
  const page = {
    url: site.url,
    gather: gatherUnseen,
    scripts,
    project,
    settings: { ...settings, baseline: undefined },
    diagnosis,
  };
  const search = await findFix(page, strategy);
  const attempt = chooseAttempt(search, listFaults(diagnosis).length);
  if (!attempt?.trial?.after) return { ...unpatched, report: createFixReport(before, search) };

  const changes = attempt.trial.patch.files.map((edits) => project.createChange(edits));
  const diff = createDiff(changes, unpatched.base);
  const after = createAuditReport(attempt.trial.after, page.settings, {
    origin: site.url.origin,
    isServed: project.isServedAsItIs,
  });
  return {
    ...unpatched,
    changes,
    diff,
    report: createFixReport(before, search, { attempt, after, diff: diff.toString() }),
  };
}

/** For a URL, `root` is the folder that its server reads the game from. The default is the working folder. */
export async function fixTarget(target: string, options: AuditOptions, choices: FixChoices): Promise<Fix> {
  const { root = "." } = options;
  const sourceRoot = withFileErrors(root, () => realpathSync(root));
  const settings = await prepareSettings(target, isUrl(target) ? { ...options, root: undefined } : options);
  const session = await openSession(target, settings);
  const fix = await fixInSession(session, settings, session.site.root ?? sourceRoot, choices).finally(
    session.close,
  );
  if (options.sarif) writeSarif(options.sarif, fix.audit.report, { ...fix.audit.site, root: fix.root });
  return fix;
}
