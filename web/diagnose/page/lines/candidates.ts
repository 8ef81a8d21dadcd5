// Asks the rules about every line, and orders the matches by how much they matter to a player.
import { groupBy } from "../../../util/objects.ts";
import { findIndexAt } from "../../../util/statistics.ts";
import { matchesRatio, REFERENCE_RATE } from "../../core/thresholds.ts";
import { RULES } from "../../rules/index.ts";
import { isMotionName, isPositionName, METER_NAME, PLAYER_NAME } from "../../source/vocabulary.ts";
import type { Candidate } from "../fault.ts";
import type { ComparedLine } from "./compared-line.ts";

/** A line responds to an input if it starts within this many frames of it. */
const RESPONSE_FRAMES = 2.5;
/** It is controlled by the player if this share of its bursts, and at least two, are responses. */
const MIN_RESPONSE_SHARE = 0.6;
/** Lines whose object has no name are siblings only within a stretch of this many characters. */
const SIBLING_DISTANCE = 2000;

/** 2 if the line starts with the player's inputs again and again, 1 if it did once, and 0 if not. */
export function rateResponse({ reference }: ComparedLine): number {
  const times = reference.trace.presses.map(({ at }) => at);
  const starts = reference.listBurstStarts();
  const isResponse = (start: number): boolean => {
    const delay = start - times[findIndexAt(times, start)];
    return delay >= 0 && delay < RESPONSE_FRAMES / REFERENCE_RATE;
  };
  const responses = starts.filter(isResponse).length;
  return responses < MIN_RESPONSE_SHARE * starts.length ? 0 : Math.min(responses, 2);
}

/** What the player controls comes first, then other motion, and counters last. */
export function rateImportance({ line, sites: [{ authored }] }: Candidate): number {
  const { target, owner = "" } = authored.syntax;
  const isPlayers = PLAYER_NAME.test(owner) || PLAYER_NAME.test(target);
  const motion = Number(isMotionName(target)) + Number(isPositionName(target));
  return 3 * rateResponse(line) + 3 * Number(isPlayers) + motion - Number(line.isCounter && motion === 0);
}

function matchLine(line: ComparedLine, tolerance: number): Candidate | undefined {
  // Any other kind of line may only be reading a constant named FPS.
  if (/update|sum|append/.test(line.syntax.kind) && METER_NAME.test(line.syntax.target)) return undefined;
  for (const rule of RULES) {
    const match = rule.matchLine?.(line, tolerance);
    if (!match) continue;
    const sites =
      line.caller && (line.syntax.isHelper || line.syntax.kind === "append")
        ? [line.caller, line.site]
        : [line.site];
    return { ...match, rule, line, sites, held: [line] };
  }
  return undefined;
}

const hasSameCadence = (a: ComparedLine, b: ComparedLine): boolean =>
  a.runs.every((run) =>
    b.runs.every((other) => other.trace !== run.trace || matchesRatio(other.interval, run.interval)),
  );

/**
 * A timer that fires every tick is a frame limiter. It is to blame if everything that it runs counts ticks. If other
 * lines use dt, it only drops frames, and the lines that count ticks are to blame.
 */
function blameLimiters(candidates: readonly Candidate[], lines: readonly ComparedLine[]): Candidate[] {
  const isLimiter = ({ line }: Candidate): boolean =>
    /timer|call/.test(line.syntax.kind) && line.reference.runsEveryTick;
  let others = candidates.filter((candidate) => !isLimiter(candidate));
  const limiters = candidates.filter(isLimiter).flatMap((limiter) => {
    const driven = others.filter(({ isPerTick, line }) => isPerTick && hasSameCadence(line, limiter.line));
    const usesDt = lines.some(
      (line) =>
        line.updatesState &&
        line.usesDt &&
        isMotionName(line.syntax.target) &&
        hasSameCadence(line, limiter.line),
    );
    if (driven.length === 0 || usesDt) return [];
    others = others.filter((candidate) => !driven.includes(candidate));
    return {
      ...limiter,
      sites: [...limiter.sites, ...driven.map(({ sites }) => sites[0])],
      held: driven.map(({ line }) => line),
    };
  });
  return [...limiters, ...others];
}

/** The lines that a rule matches, most important first. */
export function findCandidates(lines: readonly ComparedLine[], tolerance: number): Candidate[] {
  const matches = lines.flatMap((line) => matchLine(line, tolerance) ?? []);
  return blameLimiters(
    matches.sort((a, b) => rateImportance(b) - rateImportance(a)),
    lines,
  );
}

/** Lines that do the same to the x and the y of one object, or in two directions, are tried together. */
export function groupSiblings(candidates: readonly Candidate[]): Candidate[][] {
  function getKey({ rule, sites: [{ served }] }: Candidate): string {
    const { kind, target, whole } = served.syntax;
    const name = /update|sum/.test(kind)
      ? target.replace(/(?<=^|[.\w])[xyzXYZ](?=$|[A-Z_.[])|\[\d\]$/g, "")
      : whole.start;
    // In one file, `this.x` may belong to many classes.
    return `${rule.cause} ${served.file} ${served.syntax.owner ?? Math.floor(whole.start / SIBLING_DISTANCE)} ${name}`;
  }
  return [...groupBy(candidates, getKey).values()];
}
