// Puts a page's fault into words.
import { formatDuration, formatList, toPrintable } from "../../util/text/index.ts";
import { matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import type { PageDiagnosis, Stretch } from "../page/diagnose.ts";
import type { PageFault } from "../page/fault.ts";
import { mergeByLine } from "../page/fixes.ts";
import { describeDisplay, type Trace } from "../page/trace.ts";
import { USE_FIXED_STEPS } from "../rules/rule.ts";
import { applyToLine, type Site, toSourceLine } from "../source/site.ts";
import type { AuditFinding } from "./audit-report.ts";
import { nameFault } from "./names.ts";

const MAX_LINES = 5;

const VERBS: Record<string, string> = {
  position: "moves",
  scroll: "scrolls",
  size: "changes size",
  angle: "rotates",
  opacity: "fades",
  colour: "changes colour",
  "sprite frame": "animates",
  number: "counts",
  visibility: "appears and disappears",
  spawns: "spawns",
};

const WHOLE_GAME_ADVICE = `Nothing in it uses dt, so every frame advances it by the same amount, and the fix belongs at its loop. ${USE_FIXED_STEPS}`;

const formatRatio = (ratio: number): string => `${ratio.toFixed(2)}×`;
const at = (display: string): string => describeDisplay({ display });

/** Twice as fast and half as fast are equally wrong. A display where no single ratio fits counts as worse than any. */
const getSeverity = (ratio: number): number =>
  Number.isNaN(ratio) ? Number.MAX_VALUE : Math.abs(Math.log(ratio));

function describeRatios(
  subject: string,
  verb: string,
  comparative: string,
  ranked: [string, number][],
  tolerance: number,
): string {
  const [[display, ratio], ...others] = ranked;
  const measured = others.filter(([, each]) => Number.isFinite(each));
  const faster = measured.filter(([name]) => Number(name) > REFERENCE_RATE);
  const isOnlySlow =
    Number(display) < REFERENCE_RATE &&
    faster.length > 0 &&
    faster.every(([, each]) => matchesRatio(each, 1, tolerance));
  const clause = `${formatRatio(ratio)} as ${comparative} ${at(display)}`;
  if (isOnlySlow) return `${subject} ${verb} correctly at 60 Hz and above, but ${clause}`;
  const rest =
    measured.length > 0
      ? `, and ${formatList(measured.map(([name, each]) => `${formatRatio(each)} ${at(name)}`))}`
      : "";
  return `${subject} ${verb} ${clause} as at 60 Hz${rest}`;
}

function describeFault(
  fault: PageFault,
  what: string,
  ranked: [string, number][],
  tolerance: number,
): string {
  const { predicate, candidate, property, isSeenDirectly, isWholeGame } = fault;
  if (predicate) return `${what} ${predicate}.`;
  const verb = isWholeGame ? "runs" : (VERBS[property] ?? `changes ${property}`);
  if (!Number.isFinite(ranked[0][1]))
    return `${what} ${verb} differently ${at(ranked[0][0])} than at 60 Hz, starting at ${formatDuration(fault.at)}.`;
  if (isSeenDirectly || !candidate)
    return `${describeRatios(what, verb, fault.comparative ?? (verb === "spawns" ? "often" : "fast"), ranked, tolerance)}.`;
  // The clause names the variable as it is served, which a source map may know better.
  const [clause, comparative] = candidate.measured;
  const { served, authored } = candidate.line.site;
  const subject =
    candidate.sites[0] === candidate.line.site
      ? clause.replace(served.syntax.target, () => authored.syntax.target)
      : `${candidate.sites[0].authored.syntax.target} acts`;
  return `${describeRatios(subject, "", comparative, ranked, tolerance).replace("  ", " ")}. That affects ${what}.`;
}

function writeAdvice({ rule, explanation, advice, replacement, isWholeGame, sites }: PageFault): string {
  if (isWholeGame) return WHOLE_GAME_ADVICE;
  if (replacement)
    return `${explanation ?? rule.explanation} Replace the line as shown${replacement.needsDt ? ", where dt is the frame's length in seconds" : ""}.`;
  const isHitch = rule.cause === "dt-clamped" && sites.length === 0;
  return isHitch ? (explanation ?? "") : `${explanation ?? rule.explanation} ${advice ?? rule.advice}`;
}

/** The lines of a fault, with the loop first if the whole game counts frames. */
export function listFaultSites({ sites, isWholeGame }: PageFault, [reference]: readonly Trace[]): Site[] {
  const all = [
    ...(isWholeGame && reference.code.loop ? [reference.code.loop] : []),
    ...sites.map(({ authored }) => authored),
  ];
  return [...new Map(all.map((site) => [`${site.file}:${site.line}:${site.code}`, site])).values()].slice(
    0,
    MAX_LINES,
  );
}

export function createFinding(fault: PageFault, { traces, from }: Stretch, tolerance: number): AuditFinding {
  const what = nameFault(fault, traces[0].surfaces);
  const ranked = Object.entries(fault.ratios).sort(([, a], [, b]) => getSeverity(b) - getSeverity(a));
  // A display with a ratio describes the fault better than one without, unless that ratio is right.
  const hasWrongRatio = ranked.some(
    ([, ratio]) => Number.isFinite(ratio) && !matchesRatio(ratio, 1, tolerance),
  );
  if (hasWrongRatio) ranked.sort(([, a], [, b]) => Number(Number.isFinite(b)) - Number(Number.isFinite(a)));
  const round = (ratio: number | undefined): number | null =>
    Number.isFinite(ratio) ? Number(ratio?.toFixed(3)) : null;
  const finding = describeFault(fault, what, ranked, tolerance);
  const namesTime = from > 0 && /\d m?s\b/.test(finding);
  return {
    what,
    display: ranked[0][0],
    ratio: round(ranked[0][1]),
    ratios: Object.fromEntries(
      traces.slice(1).map(({ display: { display } }) => [display, round(fault.ratios[display])]),
    ),
    at: Number((from + fault.at).toFixed(3)),
    cause: fault.rule.cause,
    finding: toPrintable(
      namesTime ? `${finding} That is counted from ${from} s into the recording.` : finding,
    ),
    advice: writeAdvice(fault),
    lines: listFaultSites(fault, traces).map(toSourceLine),
    ...(fault.replacement && { replacement: applyToLine(fault.sites[0].authored, fault.replacement.edits) }),
  };
}

export interface StretchFault {
  readonly fault: PageFault;
  readonly stretch: Stretch;
}

/** One fault for each finding, in order. A line that is faulty in several stretches counts once. */
export function listReportedFaults({ stretches }: PageDiagnosis): StretchFault[] {
  const all = stretches.flatMap((stretch) =>
    mergeByLine(stretch.faults).map((fault) => ({ fault, stretch })),
  );
  function getKey({ fault: { isWholeGame, rule, sites, type } }: StretchFault): string {
    const { file, line, code } = sites[0]?.authored ?? {};
    return isWholeGame ? "" : `${rule.cause} ${file === undefined ? type.group : [file, line, code]}`;
  }
  const distinct = all.filter((each, i) =>
    all.slice(0, i).every((other) => other.stretch === each.stretch || getKey(other) !== getKey(each)),
  );
  const wholeGame = distinct.find(({ fault }) => fault.isWholeGame);
  return wholeGame ? [wholeGame] : distinct;
}
