// Chooses a strategy for a faulty page, and tries patches until one is proven.
import { formatCount } from "../../../util/text/index.ts";
import { matchesRatio, PAGE_TOLERANCE, REFERENCE_RATE } from "../../core/thresholds.ts";
import { diagnosePage, listFaults, type PageDiagnosis } from "../../page/diagnose.ts";
import type { PageFault } from "../../page/fault.ts";
import { compareLines } from "../../page/lines/compared-line.ts";
import { isOwnUpdate, takesFixedSteps } from "../../page/obstacles.ts";
import type { Settings } from "../../page/options.ts";
import type { Gatherer } from "../../page/trace.ts";
import { createFinding, listReportedFaults } from "../../report/findings.ts";
import type { Scripts, ServedPatch } from "../../source/scripts.ts";
import { describePlace, LinePatcher } from "./line-patch.ts";
import { isTimeoutLimiter, writeLoopPatch } from "./loop-patch.ts";
import { NoPatch, type Patch, type Project, type Strategy } from "./patch.ts";
import { isProven, Prover, type Trial } from "./prove.ts";

/** An audit tests only so many lines, and one fault can hide another. Each round of rewriting costs a whole audit. */
const MAX_ROUNDS = 4;

export interface FaultyPage {
  readonly url: URL;
  readonly gather: Gatherer;
  readonly scripts: Scripts;
  readonly project: Project;
  readonly settings: Settings;
  readonly diagnosis: PageDiagnosis;
}

/** What came of one strategy. */
export interface Attempt {
  readonly strategy: Strategy;
  /** Its best patch that breaks nothing, with the audit of the patched game. */
  readonly trial?: Trial;
  /** Why it is not proven, as the end of a sentence. It is undefined if it is. */
  readonly failure?: string;
  /** The lines that it could not rewrite, each in a sentence. */
  readonly skipped: readonly string[];
}

export interface FixSearch {
  /** Why the first strategy came first, as the end of a sentence. */
  readonly reason: string;
  readonly attempts: readonly Attempt[];
}

function describeFailure({ after, harm }: Trial): string | undefined {
  if (!after) return `with its patch, ${harm}`;
  const [first, ...others] = listReportedFaults(after);
  if (!first) return after.obstacles[0] && `with its patch, ${after.obstacles[0].replace(/\.$/, "")}`;
  const { finding } = createFinding(first.fault, first.stretch, PAGE_TOLERANCE);
  const more = others.length > 0 ? `, and the audit has ${formatCount(others.length, "more finding")}` : "";
  return `with its patch, ${finding.replace(/\.$/, "")}${more}`;
}

/** A timer that paces the whole loop. The audit tests one by holding back the lines that it runs. */
const isLimiter = ({ candidate }: PageFault): boolean =>
  !!candidate && !candidate.held.includes(candidate.line);

/** 60, and the rate at which a game's own limiter lets it run on a 60 Hz display. */
function listLockRates(diagnosis: PageDiagnosis): number[] {
  const limiter = listFaults(diagnosis).find(isLimiter);
  const rate = Math.round(1 / (limiter?.candidate?.line.reference.interval ?? 1 / REFERENCE_RATE));
  // Where the limiter stays in the game, it goes on dividing 60 as it does on a 60 Hz display.
  if (limiter && isTimeoutLimiter(limiter)) return [rate];
  return matchesRatio(rate, REFERENCE_RATE, 0.02) ? [REFERENCE_RATE] : [REFERENCE_RATE, rate];
}

async function tryLoop({ url, scripts, project, diagnosis }: FaultyPage, prover: Prover): Promise<Attempt> {
  const trials: Trial[] = [];
  for (const rate of listLockRates(diagnosis))
    if (!trials.some(isProven))
      trials.push(await prover.try(writeLoopPatch(url, scripts, project, listFaults(diagnosis), rate)));
  const trial = trials.find(isProven) ?? trials.find(({ after }) => after) ?? trials[0];
  return { strategy: "loop", trial: trial.after && trial, failure: describeFailure(trial), skipped: [] };
}

/** With `mayGiveUp`, another strategy is waiting, so a patch that is known to be partial is not worth an audit. */
async function tryLines(page: FaultyPage, prover: Prover, mayGiveUp: boolean): Promise<Attempt> {
  const { gather, scripts, project, settings, diagnosis: first } = page;
  const { presses, seconds } = first;
  const diagnosis = listFaults(first).some(({ isWholeGame }) => isWholeGame)
    ? await diagnosePage(gather, { ...settings, presses, seconds, playsItself: false, listsEveryLine: true })
    : first;
  const patcher = new LinePatcher(scripts, project, diagnosis);
  const listSkipped = (): string[] => [
    ...new Set(
      [...patcher.skipped].map(
        ([fault, reason]) => `${describePlace(fault)} cannot be rewritten, because ${reason}`,
      ),
    ),
  ];
  let keepsIntervals = false;
  let firstFrameGuard: ServedPatch | undefined;
  function write(): Patch {
    const patch = patcher.write(keepsIntervals, firstFrameGuard);
    if (mayGiveUp && patcher.skipped.size > 0) throw new NoPatch(listSkipped()[0]);
    if (mayGiveUp && patch.notes.length > 0)
      throw new NoPatch("the page runs a build, which an edit to its source does not change");
    return patch;
  }
  let safe: Trial | undefined;
  let trial = await prover.try(write());
  for (let round = 1; ; round++) {
    if (trial.after) safe = trial;
    if (isProven(trial) || round === MAX_ROUNDS) break;
    const newGuard = trial.harm && !firstFrameGuard && patcher.findFirstFrameGuard();
    if (newGuard) firstFrameGuard = newGuard;
    else if (trial.harm && patcher.hasTimers && !keepsIntervals) keepsIntervals = true;
    else if (!trial.after || patcher.addFaults(trial.after) === 0) break;
    trial = await prover.try(write());
  }
  return { strategy: "lines", trial: safe, failure: describeFailure(safe ?? trial), skipped: listSkipped() };
}

function chooseFirst({ stretches }: PageDiagnosis): { strategy: Strategy; reason: string } {
  if (stretches.some(({ faults }) => faults.some(isLimiter)))
    return {
      strategy: "loop",
      reason: "the game tries to limit its own frame rate, and a lock does that correctly",
    };
  const own = stretches.flatMap(({ traces }) => compareLines(traces)).filter(isOwnUpdate);
  const isWholeGame = stretches.some(({ faults }) => faults[0]?.isWholeGame);
  return !isWholeGame && (own.some(({ usesDt }) => usesDt) || takesFixedSteps(own))
    ? {
        strategy: "lines",
        reason: "the rest of the game already uses dt, and this keeps it smooth on a fast screen",
      }
    : {
        strategy: "loop",
        reason: "none of the game's lines uses dt, so a lock also covers the parts that were not played",
      };
}

/** With no `strategy`, the one that suits the game is tried first, and the other if that is not proven. */
export async function findFix(page: FaultyPage, strategy: Strategy | undefined): Promise<FixSearch> {
  const prover = new Prover(page.gather, page.settings, page.diagnosis);
  const first = strategy ? { strategy, reason: "you asked for it" } : chooseFirst(page.diagnosis);
  async function attempt(which: Strategy, mayGiveUp: boolean): Promise<Attempt> {
    try {
      return await (which === "loop" ? tryLoop(page, prover) : tryLines(page, prover, mayGiveUp));
    } catch (error) {
      if (!(error instanceof NoPatch)) throw error;
      return { strategy: which, failure: error.message, skipped: [] };
    }
  }
  const attempts = [await attempt(first.strategy, !strategy)];
  if (!strategy && attempts[0].failure)
    attempts.push(await attempt(first.strategy === "loop" ? "lines" : "loop", false));
  // With no lock to fall back on, even some of the lines are worth having.
  if (!strategy && first.strategy === "lines" && attempts[1]?.failure && !attempts[0].trial)
    attempts[0] = await attempt("lines", false);
  return { reason: first.reason, attempts };
}
