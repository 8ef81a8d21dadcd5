// Runs an audit: it serves the page, starts a browser, and has the page diagnosed.
import type { Browser } from "playwright-core";
import { diagnosePage, type PageDiagnosis } from "../../web/diagnose/page/diagnose.ts";
import { type AuditOptions, parseSettings, type Settings } from "../../web/diagnose/page/options.ts";
import { type Gatherer, PageFailure } from "../../web/diagnose/page/trace.ts";
import type { AuditReport } from "../../web/diagnose/report/audit-report.ts";
import { createAuditReport, createFailureReport } from "../../web/diagnose/report/create-audit-report.ts";
import { createGatherer } from "./gatherer.ts";
import { launchBrowser } from "./launch.ts";
import { startOfflineProxy } from "./offline.ts";
import { openSite, type Site } from "./site.ts";
import { Watchdog } from "./watchdog.ts";

const BROWSER_FLAGS = [
  // A game may wait for its audio to start.
  "--autoplay-policy=no-user-gesture-required",
  // On a machine with no GPU, compositing through an emulated one would be most of the work.
  "--disable-gpu-compositing",
  "--disable-smooth-scrolling",
];

export interface Audit {
  readonly report: AuditReport;
  /** It is absent if the page could not be played. */
  readonly diagnosis?: PageDiagnosis;
}

/** A browser and a served page, which can be audited any number of times. */
export interface AuditSession {
  readonly browser: Browser;
  readonly watchdog: Watchdog;
  readonly site: Site;
  close(): Promise<void>;
}

export async function openSession(
  target: string,
  { root, offline }: Pick<AuditOptions, "root" | "offline">,
): Promise<AuditSession> {
  const site = await openSite(target, root);
  const proxy = offline ? await startOfflineProxy(site.url) : undefined;
  function closeServers(): void {
    proxy?.close();
    site.close();
  }
  try {
    const browser = await launchBrowser([...BROWSER_FLAGS, ...(proxy?.flags ?? [])], { sandbox: true });
    return {
      browser,
      watchdog: new Watchdog(browser),
      site,
      close: () => browser.close().finally(closeServers),
    };
  } catch (error) {
    closeServers();
    throw error;
  }
}

/** `screenshots` is for the HTML report. It makes the runs slower. */
export function createSessionGatherer(
  { browser, watchdog, site }: AuditSession,
  { ignore, onProgress }: Settings,
  screenshots = false,
): Gatherer {
  return createGatherer(
    { browser, watchdog, url: site.url, ignore, takesScreenshots: screenshots },
    site.root === undefined,
    onProgress,
  );
}

async function auditPage(
  session: AuditSession,
  settings: Settings,
  screenshots: boolean,
  notes: readonly string[] = [],
): Promise<Audit> {
  const { url, root } = session.site;
  try {
    const found = await diagnosePage(createSessionGatherer(session, settings, screenshots), settings);
    const diagnosis = { ...found, notes: [...notes, ...found.notes] };
    return {
      report: createAuditReport(diagnosis, settings, { origin: url.origin, isServed: root !== undefined }),
      diagnosis,
    };
  } catch (error) {
    if (!(error instanceof PageFailure)) throw error;
    return { report: createFailureReport(error.message) };
  }
}

/** A menu may be a page of its own. If the first page has no fault but opens another, that one is audited too. */
export async function auditInSession(
  session: AuditSession,
  settings: Settings,
  { screenshots = false } = {},
): Promise<Audit> {
  const first = await auditPage(session, settings, screenshots);
  const [reference] = first.diagnosis?.traces ?? [];
  const mayBeMenu =
    first.report.verdict === "inconclusive" ||
    (first.report.verdict === "close" && first.report.coverage.linesRun === 0);
  if (!mayBeMenu || !reference?.nextPage || !settings.playsItself) return first;
  const url = new URL(reference.nextPage);
  const note = `The page opens ${decodeURI(url.pathname)}, so that was audited. The inputs are for that page.`;
  const second = await auditPage({ ...session, site: { ...session.site, url } }, settings, screenshots, [
    note,
  ]).catch(() => undefined);
  return second?.diagnosis?.traces[0].usesAnimationFrames ? second : first;
}

/** Audits a URL or a path in a browser of its own. The options are validated before the browser starts. */
export async function auditTarget(
  target: string,
  options: AuditOptions,
  { screenshots = false } = {},
): Promise<Audit> {
  const settings = parseSettings(options);
  const session = await openSession(target, settings);
  try {
    return await auditInSession(session, settings, { screenshots });
  } finally {
    await session.close();
  }
}
