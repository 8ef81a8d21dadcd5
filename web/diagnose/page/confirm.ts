// A line's measurements only make it a candidate. It is a fault once a trial shows that it changes what is drawn.
import { matchesRatio } from "../core/thresholds.ts";
import { dtMissing } from "../rules/dt-missing.ts";
import { isMotionName } from "../source/vocabulary.ts";
import { diverges, hasEvidence, type Motion } from "./drawing/compare.ts";
import { type Candidate, getDrawnRatios, type PageFault, rankProperty } from "./fault.ts";
import { groupSiblings, rateImportance } from "./lines/candidates.ts";
import type { ComparedLine } from "./lines/compared-line.ts";
import type { HeldLine } from "./protocol.ts";
import { MAX_TRACKED_OF_A_TYPE, type ObjectType } from "./recording.ts";
import type { Effect, Trial, TrialRunner } from "./trials.ts";

/** Each trial is a run of the page. This many groups of lines get one of their own, and the rest share one. */
const MAX_TRIALS = 16;
/** With this many separate faults and nothing that uses dt, the whole game counts frames. */
const WHOLE_GAME_FAULTS = 4;
/** More objects than this with one fault are called "each". */
const MAX_NAMED_OBJECTS = 2;

/** A line that runs more often than this in a frame moves several objects. */
const MIN_RUNS_FOR_MANY = 1.2;

/** A trial waits this many seconds after a line's last sample for its effect. A counter may be timing something slow. */
const EFFECT_DELAY = { counter: 8, other: 3 };

export interface Confirmation {
  readonly faults: PageFault[];
  /** Candidates that had no trial of their own, though together they change what is drawn. */
  readonly untested: readonly Candidate[];
  /** All the candidates that are neither a fault of their own nor shown to be harmless. */
  readonly untried: readonly Candidate[];
}

export function holdLines(lines: readonly ComparedLine[]): HeldLine[] {
  return lines.map(({ id, reference }) => ({ ...id, always: !reference.runsEveryTick }));
}

export function createTrial(lines: readonly ComparedLine[]): Trial {
  const isCounter = lines.every((line) => line.isCounter && !isMotionName(line.syntax.target));
  const lastSample = Math.max(...lines.map(({ reference }) => reference.log.times.at(-1) as number));
  return {
    held: holdLines(lines),
    ignoresLateness: isCounter,
    until: lastSample + (isCounter ? EFFECT_DELAY.counter : EFFECT_DELAY.other),
  };
}

function createGroupTrial(candidates: readonly Candidate[], motions: readonly Motion[]): Trial {
  return {
    ...createTrial(candidates.flatMap(({ held }) => held)),
    // The first effect may be on a title screen, which is gone before it has time to diverge.
    isDecisive: ({ type }) => candidates.some((each) => isProven(each, listMotionsOf(type, motions))),
  };
}

export function listMotionsOf(type: ObjectType, motions: readonly Motion[]): Motion[] {
  return motions.filter(({ reference }) => reference.type.group === type.group);
}

export const isMany = (motions: readonly Motion[]): boolean =>
  new Set(motions.map(({ reference }) => reference.track)).size > MAX_NAMED_OBJECTS;

function isProven({ proof }: Candidate, ofType: readonly Motion[]): boolean {
  if (proof === "evidence") return ofType.some((motion) => hasEvidence(motion));
  // Where only some objects are tracked, those that agree say nothing about the rest.
  const isPartlyTracked =
    new Set(ofType.map(({ reference }) => reference.track)).size >= MAX_TRACKED_OF_A_TYPE;
  return proof === "effect" || ofType.some(diverges) || isPartlyTracked;
}

function createFault(
  candidate: Candidate,
  effects: readonly Effect[],
  motions: readonly Motion[],
): PageFault | undefined {
  const proven = effects.filter(({ type }) => isProven(candidate, listMotionsOf(type, motions)));
  const findMotion = ({ type, property }: Effect): Motion | undefined => {
    const same = listMotionsOf(type, motions).filter(({ reference }) => reference.property.name === property);
    return same.find((motion) => hasEvidence(motion)) ?? same[0];
  };
  const rateEvidence = (effect: Effect): number =>
    Number(hasEvidence(findMotion(effect) ?? { differences: [] }));
  const [effect] = proven.toSorted(
    (a, b) =>
      a.at - b.at || rateEvidence(b) - rateEvidence(a) || rankProperty(a.property) - rankProperty(b.property),
  );
  if (!effect) return undefined;
  const { type, property } = effect;
  const motion = findMotion(effect);
  const drawn = motion && hasEvidence(motion, "frame-rate", "speed") ? getDrawnRatios(motion) : {};
  const agrees = Object.entries(drawn).some(
    ([display, ratio]) => !matchesRatio(ratio, 1) && matchesRatio(ratio, candidate.ratios[display]),
  );
  return {
    rule: candidate.rule,
    type,
    property,
    isMany:
      property === "spawns" ||
      candidate.held.every(({ reference }) => reference.runsPerSample > MIN_RUNS_FOR_MANY),
    motion,
    ratios: candidate.ratios,
    at: Math.min(motion?.divergesAt ?? Infinity, effect.at),
    sites: candidate.sites,
    candidate,
    isSeenDirectly: agrees,
  };
}

/** If a game has only one fault, its object has a speed ratio of its own, which says more than the line's does. */
function preferDrawnRatios(faults: readonly PageFault[]): PageFault[] {
  return faults.map((fault) => {
    const { motion, type, isSeenDirectly } = fault;
    const isOnlyFault = faults.every((other) => other.rule === fault.rule && other.type.group === type.group);
    if (isSeenDirectly || !isOnlyFault || !motion || !hasEvidence(motion, "frame-rate", "speed"))
      return fault;
    const ratios = getDrawnRatios(motion);
    return Object.values(ratios).every(Number.isFinite) ? { ...fault, ratios, isSeenDirectly: true } : fault;
  });
}

/** An impulse that is scaled by dt gives a speed that is too, so the line that applies that speed looks as if it had dt twice. */
function dropConsequences(faults: readonly PageFault[]): PageFault[] {
  const isExplained = ({ rule, type }: PageFault): boolean =>
    rule.cause === "dt-twice" &&
    faults.some((other) => other.type.group === type.group && other.rule.cause !== "dt-twice");
  return faults.filter((fault) => !isExplained(fault));
}

/** Among equally important lines, one whose wrong speed is plain to see comes first. */
function rateFault({ candidate, isSeenDirectly, property }: PageFault): number {
  return (candidate ? rateImportance(candidate) : 0) + 2 * Number(isSeenDirectly && property === "position");
}

/** With `mayBeWholeGame`, it stops as soon as there are enough faults to say that the whole game counts frames. */
export async function confirmCandidates(
  candidates: readonly Candidate[],
  motions: readonly Motion[],
  trials: TrialRunner,
  mayBeWholeGame: boolean,
): Promise<Confirmation> {
  // Where nothing diverges, a candidate that needs a divergence cannot be proven.
  const provable = candidates.filter((candidate) => isProven(candidate, motions));
  const groups = groupSiblings(provable);
  const faults: PageFault[] = [];
  let perTickGroups = 0;
  for (let tried = 0; groups.length > 0 && tried < MAX_TRIALS; ) {
    const batch = groups.splice(0, mayBeWholeGame ? WHOLE_GAME_FAULTS : MAX_TRIALS);
    tried += batch.length;
    const results = await trials.run(batch.map((group) => createGroupTrial(group, motions)));
    for (const [index, effects] of results.entries()) {
      const found = batch[index].flatMap((candidate) => createFault(candidate, effects, motions) ?? []);
      faults.push(...found);
      if (found[0]?.candidate?.isPerTick) perTickGroups++;
    }
    if (mayBeWholeGame && perTickGroups >= WHOLE_GAME_FAULTS) {
      // A line that runs in every frame shows the loop's own rate.
      const steady =
        faults.find(({ candidate }) => candidate?.line.runs.every((run) => run.framesPerRun === 1)) ??
        faults[0];
      const first = { ...steady, rule: dtMissing, ratios: steady.candidate?.ratios ?? steady.ratios };
      return {
        faults: [
          { ...first, isWholeGame: true, isSeenDirectly: true, sites: faults.map(({ sites }) => sites[0]) },
        ],
        untested: [],
        untried: [...faults.flatMap(({ candidate }) => candidate ?? []), ...groups.flat()],
      };
    }
  }
  const rest = groups.flat();
  const [effects] =
    rest.length > 0 && faults.length === 0 ? await trials.run([createGroupTrial(rest, motions)]) : [[]];
  const untested = rest.filter((candidate) => createFault(candidate, effects, motions));
  return {
    faults: preferDrawnRatios(dropConsequences(faults)).sort((a, b) => rateFault(b) - rateFault(a)),
    untested,
    untried: rest,
  };
}
