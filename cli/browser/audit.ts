// Runs an audit: it serves the page, starts a browser, and has the page diagnosed.
import { diagnosePage, type PageDiagnosis } from "../../web/diagnose/page/diagnose.ts";
import type { AuditOptions, Settings } from "../../web/diagnose/page/options.ts";
import { PageFailure } from "../../web/diagnose/page/trace.ts";
import type { AuditReport } from "../../web/diagnose/report/audit-report.ts";
import { createAuditReport, createFailureReport } from "../../web/diagnose/report/create-audit-report.ts";
import { prepareSettings, writeSarif } from "./audit-files.ts";
import type { PageGatherer } from "./gatherer.ts";
import { type AuditSession, createSessionGatherer, openSession } from "./session.ts";
import type { Site } from "./site.ts";

export interface Audit {
  readonly report: AuditReport;
  /** It is absent if the page could not be played. */
  readonly diagnosis?: PageDiagnosis;
  /** The page that was audited, which a menu may have led to, and the means to play it again. */
  readonly site: Site;
  readonly gather: PageGatherer;
}

async function auditPage(
  session: AuditSession,
  settings: Settings,
  screenshots: boolean,
  notes: readonly string[] = [],
): Promise<Audit> {
  const { site } = session;
  const gather = createSessionGatherer(session, settings, screenshots);
  try {
    const found = await diagnosePage(gather, settings);
    const diagnosis = { ...found, notes: [...notes, ...found.notes] };
    const origin = { origin: site.url.origin, isServed: site.root !== undefined };
    return { report: createAuditReport(diagnosis, settings, origin), diagnosis, site, gather };
  } catch (error) {
    if (!(error instanceof PageFailure)) throw error;
    return { report: createFailureReport(error.message), site, gather };
  }
}

/** A menu may be a page of its own. If the first page has no fault but opens another, that one is audited too. */
export async function auditInSession(
  session: AuditSession,
  settings: Settings,
  { screenshots = false } = {},
): Promise<Audit> {
  const first = await auditPage(session, settings, screenshots);
  const reference = first.diagnosis?.stretches[0].traces[0];
  const mayBeMenu =
    first.report.verdict === "inconclusive" ||
    (first.report.verdict === "close" && first.report.coverage.linesRun === 0);
  if (!mayBeMenu || !reference?.nextPage || !settings.playsItself) return first;
  const url = new URL(reference.nextPage);
  const note = `The page opens ${decodeURI(url.pathname)}, so that was audited. The inputs are for that page.`;
  const second = await auditPage({ ...session, site: { ...session.site, url } }, settings, screenshots, [
    note,
  ]).catch(() => undefined);
  return second?.diagnosis?.stretches[0].traces[0].usesAnimationFrames ? second : first;
}

/** Audits a URL or a path. The options and their files are validated before a browser starts. */
export async function auditTarget(
  target: string,
  options: AuditOptions,
  { screenshots = false } = {},
): Promise<Audit> {
  const settings = await prepareSettings(target, options);
  const session = await openSession(target, settings);
  const audit = await auditInSession(session, settings, { screenshots }).finally(session.close);
  if (options.sarif) writeSarif(options.sarif, audit.report, audit.site);
  return audit;
}
