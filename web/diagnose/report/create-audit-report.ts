// Turns a page's diagnosis into its report.
import { capitalise, formatCount, formatDuration, formatList, quote } from "../../util/text/index.ts";
import { decideVerdict, formatShortList } from "../core/verdict.ts";
import type { PageDiagnosis } from "../page/diagnose.ts";
import { describeError } from "../page/obstacles.ts";
import type { Settings } from "../page/options.ts";
import { formatPress } from "../page/presses.ts";
import { BLOCKED_WRITE, describeDisplay, type Trace } from "../page/trace.ts";
import { toSourceLine } from "../source/site.ts";
import type { AuditReport } from "./audit-report.ts";
import { createFinding, listReportedFaults } from "./findings.ts";
import { capitaliseSentence, formatAuditReport } from "./text.ts";

/** Where the page came from. `isServed` is true if the audit serves it from a folder. */
export interface PageOrigin {
  readonly origin: string;
  readonly isServed: boolean;
}

const MAX_PATH_LENGTH = 80;

function listLoadingNotes(
  { failedRequests }: Trace,
  { origin, isServed }: PageOrigin,
  offline = false,
): string[] {
  const blocked = Object.keys(failedRequests).filter((url) => failedRequests[url] === BLOCKED_WRITE);
  const urls = Object.keys(failedRequests).filter((url) => !blocked.includes(url));
  const getPath = (url: string): string => new URL(url).pathname.slice(1, MAX_PATH_LENGTH);
  const own = urls.filter((url) => url.startsWith(`${origin}/`));
  const unbuilt = own.filter((url) => failedRequests[url] === "unbuilt").map(getPath);
  const missing = own.filter((url) => failedRequests[url] !== "unbuilt").map(getPath);
  const hosts = urls.filter((url) => !own.includes(url)).map((url) => new URL(url).host);
  const notes: string[] = [];
  if (blocked.length > 0)
    notes.push(
      `Blocked, since they could change data on a server: requests to ${formatShortList(blocked.map((url) => `${new URL(url).host}/${getPath(url)}`))}. With inputs of your own, they are sent.`,
    );
  if (unbuilt.length > 0)
    notes.push(
      `A browser cannot run ${formatShortList(unbuilt)} without a build step. Audit your dev server's URL, or your build output.`,
    );
  if (missing.length > 0)
    notes.push(
      `Not found: ${formatShortList(missing)}.${isServed ? " If the page loads files from above its own folder, set --root." : ""}`,
    );
  if (hosts.length > 0)
    notes.push(`${offline ? "Blocked by --offline" : "Failed"}: requests to ${formatShortList(hosts)}.`);
  return notes;
}

function listNotes(
  { stretches, obstacles, notes: explanations }: PageDiagnosis,
  shown: string,
  settings: Settings,
  origin: PageOrigin,
): string[] {
  const { traces, from } = stretches[stretches.length - 1];
  const [reference] = traces;
  const notes = [
    ...obstacles.filter((obstacle) => obstacle !== shown).map(capitaliseSentence),
    ...explanations,
  ];
  notes.push(...listLoadingNotes(reference, origin, settings.offline));
  const error = describeError(traces);
  if (error && !obstacles.some((obstacle) => obstacle.startsWith(error))) notes.push(capitalise(error));
  const [ended] = traces.filter(({ hasLeft }) => hasLeft).sort((a, b) => a.end - b.end);
  if (ended)
    notes.push(
      `The run ${describeDisplay(ended.display)} ended early, at ${formatDuration(from + ended.end)}, because the page reloaded or navigated away.`,
    );
  const { uninstrumented } = reference.code;
  if (uninstrumented.length > 0)
    notes.push(
      `The lines of ${formatShortList(uninstrumented)} could not be measured, so only what they draw was compared.`,
    );
  if (from > 0) {
    const parts = stretches.map((each) => `${each.from} to ${formatDuration(each.from + each.seconds)}`);
    notes.push(
      `The displays were compared from ${formatList(parts)} of the recording: at its start, wherever new code ran, and at its end.`,
    );
  }
  if (settings.ignore.length > 0)
    notes.push(`Excluded by --ignore: ${formatShortList(settings.ignore.map((words) => quote(words)))}.`);
  return notes;
}

export function createAuditReport(
  diagnosis: PageDiagnosis,
  settings: Settings,
  origin: PageOrigin,
): AuditReport {
  const { stretches, obstacles, presses } = diagnosis;
  const { traces, from } = stretches[stretches.length - 1];
  const { baseline, tolerance } = settings;
  const found = listReportedFaults(diagnosis).map(({ fault, stretch }) =>
    createFinding(fault, stretch, tolerance),
  );
  const findings = baseline?.markNew(found) ?? found;
  const verdict = decideVerdict(findings, obstacles);
  const untried = stretches.flatMap((stretch) => stretch.untried.map(({ sites }) => sites[0].authored));
  const objects = Math.max(
    ...stretches.map(
      ({ motions }) => new Set(motions.map(({ reference }) => reference.track ?? reference.id)).size,
    ),
  );
  const displays = traces
    .toSorted((a, b) => a.frames.length / a.end - b.frames.length / b.end)
    .map(({ display }) => describeDisplay(display));
  const subject =
    objects === 1 ? "the only moving object has" : `all ${formatCount(objects, "tracked object")} have`;
  const finding =
    findings[0]?.finding ?? obstacles[0] ?? `${subject} the same speed ${formatList(displays)}.`;
  const { ran, total } = traces[0].code.updates;
  const seconds = Math.min(diagnosis.seconds, ...traces.map(({ end }) => from + end));
  const coverage = {
    seconds: Number(seconds.toFixed(3)),
    objects,
    lines: total,
    linesRun: ran,
    inputs: presses.map(formatPress),
  };
  const report = {
    verdict,
    passed: obstacles.length === 0 && findings.every(({ isNew }) => isNew === false),
    finding,
    findings,
    unconfirmed: findings.length > 0 ? untried.map(toSourceLine) : [],
    coverage,
    notes: listNotes(diagnosis, finding, settings, origin),
  };
  return {
    ...report,
    message: formatAuditReport(report, settings.playsItself ? diagnosis.seconds : undefined),
  };
}

/** The report for a page that could not be played at all. */
export function createFailureReport(reason: string): AuditReport {
  const coverage = { seconds: 0, objects: 0, lines: 0, linesRun: 0, inputs: [] };
  const report = {
    verdict: decideVerdict([], [reason]),
    passed: false,
    finding: reason,
    findings: [],
    unconfirmed: [],
    coverage,
    notes: [],
  };
  return { ...report, message: formatAuditReport(report) };
}
