// What `fix` found, as data and in words.
import { capitalise, formatCount, formatDuration } from "../../util/text/index.ts";
import type { Attempt, FixSearch } from "../fix/page/find-fix.ts";
import type { Strategy } from "../fix/page/patch.ts";
import { listFaults } from "../page/diagnose.ts";
import type { AuditFinding, AuditReport } from "./audit-report.ts";
import { capitaliseSentence, formatSourceLines, joinLines } from "./text.ts";

export interface FixReport {
  /** The audit's verdict on the game as it is. */
  before: AuditReport["verdict"];
  /** Its verdict with the patch. With no patch, it is the same as `before`. */
  after: AuditReport["verdict"];
  /** With the patch the displays agree, the game plays as before at 60 Hz, and nothing new throws. */
  proven: boolean;
  strategy: Strategy | null;
  /** A unified diff. It is empty if there is no patch. */
  diff: string;
  /** The findings before the patch, and those that it leaves. */
  findings: AuditFinding[];
  remaining: AuditFinding[];
  /** The explanation, as the command prints it. */
  message: string;
}

const countFaults = ({ trial }: Attempt): number =>
  trial?.after ? listFaults(trial.after).length : Infinity;

/** The proven attempt, or else the one that leaves the fewest faults, as long as it removes some. */
export function chooseAttempt({ attempts }: FixSearch, faultsBefore: number): Attempt | undefined {
  const proven = attempts.find(({ failure }) => !failure);
  const [best] = attempts.toSorted((a, b) => countFaults(a) - countFaults(b) || 0);
  const hasRewrittenSome = best.strategy === "lines" && best.trial && best.skipped.length > 0;
  return proven ?? (countFaults(best) < faultsBefore || hasRewrittenSome ? best : undefined);
}

function listFindings(findings: readonly AuditFinding[]): string[] {
  const lines = formatSourceLines(findings.flatMap((finding) => finding.lines.slice(0, 1)));
  const withNoLine = findings.filter((finding) => finding.lines.length === 0);
  return [...lines, ...withNoLine.map(({ finding }) => `  ${capitaliseSentence(finding)}`)];
}

function describeChoice({ reason, attempts }: FixSearch, chosen: Attempt): string {
  const [first] = attempts;
  return chosen === first
    ? `Strategy: ${chosen.strategy}, because ${reason}.`
    : `Strategy: ${chosen.strategy}, because ${first.strategy} did not work: ${first.failure?.replace(/\. .*/, "")}.`;
}

/** The report for a page that has no new finding, and so gets no patch. */
export function createNoFixReport({ verdict, passed, finding, findings, message }: AuditReport): FixReport {
  const reason = findings.length > 0 ? "the baseline accepts every finding." : finding;
  const text = passed
    ? `No fix is needed: ${reason}`
    : `${message}\nNo fault was found, so there is no patch.`;
  return {
    before: verdict,
    after: verdict,
    proven: false,
    strategy: null,
    diff: "",
    findings,
    remaining: findings,
    message: joinLines([text]),
  };
}

/** @param patched The chosen attempt, the audit of the game with its patch, and that patch as a diff. */
export function createFixReport(
  before: AuditReport,
  search: FixSearch,
  patched?: { attempt: Attempt; after: AuditReport; diff: string },
): FixReport {
  const { findings } = before;
  const { attempt, after = before, diff = "" } = patched ?? {};
  const proven = !!attempt && !attempt.failure;
  const lines = [`dependent: ${before.finding}`, ...listFindings(findings), ""];
  if (attempt?.trial) {
    const { summary, notes } = attempt.trial.patch;
    lines.push(describeChoice(search, attempt), [summary, ...notes].join(" "), "");
  }
  if (proven) {
    const { seconds, inputs } = after.coverage;
    lines.push(
      `The fix is proven, over ${formatDuration(seconds)} of play with ${inputs.length > 0 ? formatCount(inputs.length, "input") : "no input"}: every display now agrees, the game plays as before at 60 Hz, and nothing new throws.`,
    );
    const { ran, total } = attempt.trial?.after?.stretches.at(-1)?.traces[0].code.updates ?? {
      ran: 0,
      total: 0,
    };
    if (attempt.strategy === "lines" && ran < total)
      lines.push(
        `Of the ${total} lines that change a value, ${total - ran} never ran, so a fault there is not fixed. To cover them, play further with --record, or use --strategy loop.`,
      );
  } else if (attempt) {
    lines.push("This is only a partial fix. The game plays as before at 60 Hz, but this remains:");
    lines.push(
      ...(after.findings.length > 0
        ? listFindings(after.findings)
        : [`  ${capitaliseSentence(after.finding)}`]),
    );
    lines.push(...attempt.skipped.map((text) => `${text.replace(/^a /, capitalise)}.`));
  } else lines.push("No fix was found. timestep-lab audit has advice for each line.");
  if (!proven)
    for (const { strategy, failure } of search.attempts.filter((each) => each !== attempt))
      lines.push(`The ${strategy} strategy did not work: ${failure}.`);
  return {
    before: before.verdict,
    after: after.verdict,
    proven,
    strategy: attempt?.strategy ?? null,
    diff,
    findings,
    remaining: after.findings,
    message: joinLines(lines),
  };
}
