// Runs a page on each display, finds what differs, and then why.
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
import { launchBrowser } from "./launch.ts";
import { startOfflineProxy } from "./offline.ts";
import { play } from "./run.ts";
import { openSite } from "./site.ts";
import { PageFailure } from "./tab.ts";

const PICTURES = 25;
/** A game may wait for its sound. With no GPU, compositing through one that is emulated is most of the work. */
const FLAGS = ["--autoplay-policy=no-user-gesture-required", "--disable-gpu-compositing"];

function playerFor(browser: Browser, url: URL, settings: Settings): Player {
  // Nobody knows how many rounds there will be, so each takes a share of what is left.
  let left = 1;
  return async (doing, plans) => {
    const [runs, done, share] = [[] as Run[], plans.map(() => 0), 0.55 * left];
    const queue = plans.entries();
    const work = async (): Promise<void> => {
      for (const [i, plan] of queue)
        runs[i] = await play(browser, url, settings, plan, (fraction) => {
          done[i] = fraction / plans.length;
          settings.onProgress?.(1 - left + share * done.reduce((a, b) => a + b), doing);
        });
    };
    await Promise.all(Array.from({ length: Math.min(availableParallelism(), 3) }, work));
    left -= share;
    return runs;
  };
}

const badness = ({ ratio }: AuditFinding): number => (ratio ? Math.round(10 * Math.abs(Math.log(ratio))) : 0);

export async function investigate(
  target: string,
  options: AuditOptions,
  withPictures = false,
): Promise<Audit> {
  const settings = settingsFrom(options);
  const { seconds, lanes, ignore, offline } = settings;
  const times = withPictures
    ? Array.from({ length: PICTURES }, (_, i) => (seconds * (i + 1)) / PICTURES)
    : [];
  const site = await openSite(target, settings.root);
  const proxy = offline ? await startOfflineProxy(site.url) : undefined;
  let browser: Browser | undefined;
  try {
    browser = await launchBrowser([...FLAGS, ...(proxy?.flags ?? [])], true);
    const player = playerFor(browser, site.url, settings);
    const runs = await player(
      "on each display",
      [BASE, ...lanes].map((lane) => ({ lane, seconds, pictures: times })),
    );
    const [{ surfaces }, isMeter] = [runs[0], metersIn(runs)];
    const isIgnored = (name: string): boolean =>
      ignore.some((words) => name.toLowerCase().includes(words.toLowerCase()));
    const counts = (kind: Kind): boolean =>
      runs.some((run) => run.surfaces[kind.surface]?.seen) &&
      !isMeter(kind) &&
      !isIgnored(nameOf(kind, surfaces));

    const comparison = await faultsIn(runs, counts, settings, player);
    const found = (await blame(comparison.faults, settings, new Scripts(site.url), player))
      .map((blamed) => ({ blamed, finding: findingOf(blamed, surfaces) }))
      .filter(({ finding }) => !isIgnored(finding.what))
      .sort((a, b) => badness(b.finding) - badness(a.finding));
    const report = judge(
      runs,
      comparison,
      found.map(({ finding }) => finding),
      settings,
      site,
    );
    return {
      report,
      runs,
      times,
      blamed: found.slice(0, report.findings.length).map(({ blamed }) => blamed),
    };
  } catch (error) {
    if (!(error instanceof PageFailure)) throw error;
    return { report: reportOf("inconclusive", error.message), runs: [], blamed: [], times: [] };
  } finally {
    await browser?.close();
    proxy?.close();
    site.close();
  }
}
