// Runs an audit: plays the page on each display, finds what diverges, and traces that to its source lines.
import { availableParallelism } from "node:os";
import type { Browser } from "playwright-core";
import { BASE, faultsIn, type Player } from "../../web/diagnose/motion/faults.ts";
import { metersIn } from "../../web/diagnose/motion/meters.ts";
import { type AuditOptions, type Settings, settingsFrom } from "../../web/diagnose/page/options.ts";
import type { Run } from "../../web/diagnose/page/page-run.ts";
import type { Kind } from "../../web/diagnose/page/recording.ts";
import type { Audit } from "../../web/diagnose/report/audit-result.ts";
import { findingOf } from "../../web/diagnose/report/findings.ts";
import { nameOf } from "../../web/diagnose/report/names.ts";
import { type AuditFinding, reportOf } from "../../web/diagnose/report/report.ts";
import { judge } from "../../web/diagnose/report/verdict.ts";
import { blame } from "../../web/diagnose/source/blame.ts";
import { Scripts } from "../../web/diagnose/source/scripts.ts";
import { sum } from "../../web/util/statistics.ts";
import { launchBrowser } from "./launch.ts";
import { startOfflineProxy } from "./offline.ts";
import { playPage } from "./run.ts";
import { openSite, type Site } from "./site.ts";
import { PageFailure } from "./tab.ts";

/** Enough for the HTML report's slider to feel continuous, while the file stays small. */
const SCREENSHOTS_PER_RUN = 25;
/** The default audit has three displays, and each run needs a renderer process of its own. */
const MAX_PARALLEL_RUNS = 3;
/** The number of rounds of runs is not known in advance, so each fills this fraction of the progress that is left. */
const PROGRESS_PER_ROUND = 0.55;

const BROWSER_FLAGS = [
  // A game may wait for its audio to start.
  "--autoplay-policy=no-user-gesture-required",
  // On a machine with no GPU, compositing through an emulated one would be most of the work.
  "--disable-gpu-compositing",
];

/** A browser and a served page, which can be audited any number of times. */
export interface AuditSession {
  readonly browser: Browser;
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
    return { browser, site, close: () => browser.close().finally(closeServers) };
  } catch (error) {
    closeServers();
    throw error;
  }
}

/** Makes the function through which the analysis asks for runs. It plays them in parallel, and reports progress. */
function createPlayer({ browser, site }: AuditSession, settings: Settings): Player {
  let progressLeft = 1;
  return async (activity, plans) => {
    const runs: Run[] = [];
    const fractionsPlayed = plans.map(() => 0);
    const roundShare = PROGRESS_PER_ROUND * progressLeft;
    // The workers share this iterator, so each plan is played once.
    const queue = plans.entries();
    async function playQueued(): Promise<void> {
      for (const [index, plan] of queue) {
        runs[index] = await playPage(browser, site.url, settings, plan, (fraction) => {
          fractionsPlayed[index] = fraction;
          const roundFraction = sum(fractionsPlayed) / plans.length;
          settings.onProgress?.(1 - progressLeft + roundShare * roundFraction, activity);
        });
      }
    }
    await Promise.all(
      Array.from({ length: Math.min(availableParallelism(), MAX_PARALLEL_RUNS) }, playQueued),
    );
    progressLeft -= roundShare;
    return runs;
  };
}

/** Twice as fast and half as fast are equally severe. Rounding makes ratios within about 10% tie, and keep their order. */
function rankSeverity({ ratio }: AuditFinding): number {
  return ratio ? Math.round(10 * Math.abs(Math.log(ratio))) : 0;
}

async function playAndAnalyse(
  session: AuditSession,
  settings: Settings,
  screenshotTimes: number[],
): Promise<Audit> {
  const { seconds, lanes, ignore } = settings;
  const player = createPlayer(session, settings);
  const plans = [BASE, ...lanes].map((lane) => ({ lane, seconds, pictures: screenshotTimes }));
  const runs = await player("(playing on each display)", plans);

  const { surfaces } = runs[0];
  const isFpsMeter = metersIn(runs);
  const isIgnored = (name: string): boolean =>
    ignore.some((words) => name.toLowerCase().includes(words.toLowerCase()));
  const isVisible = (kind: Kind): boolean => runs.some((run) => run.surfaces[kind.surface]?.seen);
  const shouldCompare = (kind: Kind): boolean =>
    isVisible(kind) && !isFpsMeter(kind) && !isIgnored(nameOf(kind, surfaces));
  const comparison = await faultsIn(runs, shouldCompare, settings, player);

  const faults = await blame(comparison.faults, settings, new Scripts(session.site.url), player);
  // Tracing can give an object a better name, such as "the cloud", so ignored names are filtered again.
  const results = faults
    .map((fault) => ({ fault, finding: findingOf(fault, surfaces) }))
    .filter(({ finding }) => !isIgnored(finding.what))
    .sort((a, b) => rankSeverity(b.finding) - rankSeverity(a.finding));
  const findings = results.map(({ finding }) => finding);
  const report = judge(runs, comparison, findings, settings, session.site);
  // An inconclusive report has no findings, even if faults were traced.
  const blamed = results.slice(0, report.findings.length).map(({ fault }) => fault);
  return { report, runs, blamed, times: screenshotTimes };
}

/** `screenshots` is for the HTML report. It makes the runs slower. */
export async function auditInSession(
  session: AuditSession,
  settings: Settings,
  { screenshots = false } = {},
): Promise<Audit> {
  const count = screenshots ? SCREENSHOTS_PER_RUN : 0;
  const screenshotTimes = Array.from({ length: count }, (_, i) => (settings.seconds * (i + 1)) / count);
  try {
    return await playAndAnalyse(session, settings, screenshotTimes);
  } catch (error) {
    if (!(error instanceof PageFailure)) throw error;
    return { report: reportOf("inconclusive", error.message), runs: [], blamed: [], times: [] };
  }
}

/** Audits a URL or a path in a browser of its own. The options are validated before the browser starts. */
export async function auditTarget(
  target: string,
  options: AuditOptions,
  { screenshots = false } = {},
): Promise<Audit> {
  const settings = settingsFrom(options);
  const session = await openSession(target, settings);
  try {
    return await auditInSession(session, settings, { screenshots });
  } finally {
    await session.close();
  }
}
