import { afterAll, describe, expect } from "vitest";
import { auditInSession } from "../../../cli/browser/audit.ts";
import { findBrowser } from "../../../cli/browser/launch.ts";
import { openSession } from "../../../cli/browser/session.ts";
import { Watchdog } from "../../../cli/browser/watchdog.ts";
import { parseSettings } from "../../../web/diagnose/page/options.ts";
import { scratch } from "../../cli/helpers.ts";

/**
 * Skips its tests where no browser is installed, except in CI, where they must fail instead. The tests run
 * concurrently, because most of an audit is one run at a time, which leaves cores idle.
 */
export const describeWithBrowser = describe.skipIf(!findBrowser() && !process.env.CI).concurrent;

/** A comment that marks the line which a test expects the audit to blame. */
export const BUG = "// the bug";

export function findBugLine(source) {
  const index = source.split("\n").findIndex((line) => line.includes(BUG));
  expect(index, "the source has no marked line").not.toBe(-1);
  return index + 1;
}

export { canvasGame } from "./games.ts";

/**
 * Gives a test file a scratch folder, and one offline browser for all its audits. Starting a browser for
 * each would take much of their time, and every run has a fresh browser context anyway.
 */
export function createAuditor() {
  const { file } = scratch();
  let opening: ReturnType<typeof openSession> | undefined;
  let pageCount = 0;
  afterAll(async () => (await opening)?.close());

  /** Audits `html` for 2 s, with only the inputs given. Each page gets a file name of its own, so that tests can run concurrently. */
  async function auditPage(html, { hangSeconds, ...options } = {}) {
    const name = `page-${++pageCount}.html`;
    const path = file(name, html);
    opening ??= openSession(path, { offline: true });
    const session = await opening;
    const site = { ...session.site, url: new URL(name, session.site.url) };
    const watchdog = hangSeconds ? new Watchdog(session.browser, hangSeconds) : session.watchdog;
    const settings = parseSettings({ seconds: 2, offline: true, play: false, ...options });
    return (await auditInSession({ ...session, site, watchdog }, settings)).report;
  }
  return { file, auditPage };
}

const RATIO_TOLERANCE = 0.03;

/** Expects exactly one finding, with this cause and these speed ratios, that blames the marked line of `source` first. */
export function expectBug(
  report,
  source,
  {
    cause = "dt-missing",
    ratios = { 30: 0.5, 144: 2.4 },
    file = expect.stringMatching(/^page-\d+\.html$/),
  } = {},
) {
  const { verdict, findings, message } = report;
  expect(verdict, message).toBe("dependent");
  expect(findings, message).toHaveLength(1);
  expect(findings[0].cause, message).toBe(cause);
  expect(findings[0].lines[0], message).toMatchObject({ file, line: findBugLine(source), library: false });
  for (const [display, ratio] of Object.entries(ratios))
    expect(Math.abs(findings[0].ratios[display] / ratio - 1), message).toBeLessThan(RATIO_TOLERANCE);
}
