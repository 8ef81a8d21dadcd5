// Faults that show in the drawing, where no line's measurements explain them: in WASM, in a library, or in the method.
import { groupBy } from "../../util/objects.ts";
import { getDifferences, median } from "../../util/statistics.ts";
import { matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import { dtMissing } from "../rules/dt-missing.ts";
import { RULES } from "../rules/index.ts";
import { perFrameSmoothing } from "../rules/per-frame-smoothing.ts";
import type { MotionContext } from "../rules/rule.ts";
import { writeScaledFraction } from "../source/write.ts";
import { createTrial, isMany } from "./confirm.ts";
import { diverges, type Motion } from "./drawing/compare.ts";
import { getFrameLength } from "./drawing/series.ts";
import { type Candidate, getDrawnRatios, type PageFault, rankProperty } from "./fault.ts";
import type { ComparedLine } from "./lines/compared-line.ts";
import type { ObjectType, Wash } from "./recording.ts";
import { haveSameSteps } from "./sensitivity.ts";
import type { Trace } from "./trace.ts";
import type { TrialRunner } from "./trials.ts";

/** What diverges within this many seconds of the first thing is not merely a consequence of it. */
const SIMULTANEOUS = 0.15;
/** An untracked object must move this many pixels in its first second for its speed to be compared. */
const MIN_DISTANCE = 5;
/** A wash must last for this many frames. A shorter one is a flash. */
const MIN_WASH_FRAMES = 20;
/** This many lines and calls are tried, to find what moves an object. */
const MAX_LOCATING_TRIALS = 8;
/** These need frames of different lengths, or frames with no step. A locked game sees neither. */
const UNEVEN_STEP_CAUSES = [
  "first-order",
  "tunnelling",
  "input-per-frame",
  "impulse-times-dt",
  "instability",
];
const MOVING_CALL =
  /rotate|translate|move|lerp|add|multiply|scale|step|update|tick|advance|apply|scroll|integrate|simulate/i;

/** When anything first diverges, with a little leeway. */
export const findFirstDivergence = (motions: readonly Motion[]): number =>
  (motions[0]?.divergesAt ?? Infinity) + SIMULTANEOUS;

export function findMotionFaults(
  motions: readonly Motion[],
  context: MotionContext,
  rules = RULES,
): PageFault[] {
  const isLocked = haveSameSteps(context.traces);
  const possible = rules.filter(({ cause }) => !isLocked || !UNEVEN_STEP_CAUSES.includes(cause));
  const faults = motions.flatMap((motion): PageFault | [] => {
    for (const rule of possible) {
      const match = rule.matchMotion?.(motion, context);
      if (!match) continue;
      const { type, property } = motion.reference;
      const { site, ratios = getDrawnRatios(motion), at = motion.divergesAt, ...words } = match;
      const many =
        property.name === "spawns" ||
        isMany(motions.filter((other) => other.reference.type.group === type.group && diverges(other)));
      return {
        ...words,
        rule,
        type,
        property: property.name,
        isMany: many,
        motion,
        ratios,
        at,
        sites: site ? [site] : [],
        isSeenDirectly: true,
      };
    }
    return [];
  });
  const isUnknown = ({ rule }: PageFault): number => Number(rule.cause === "unknown");
  faults.sort(
    (a, b) =>
      isUnknown(a) - isUnknown(b) || rankProperty(a.property) - rankProperty(b.property) || a.at - b.at,
  );
  const oneForEachGroup = [...groupBy(faults, ({ type }) => type.group).values()].map(([first]) => first);
  // One line, such as a clamp on dt, is one finding however many objects it slows.
  return [...groupBy(oneForEachGroup, (fault) => fault.sites[0] ?? fault).values()].map(([first]) => first);
}

const getRateRatio = (trace: Trace): number => 1 / (getFrameLength(trace) * REFERENCE_RATE);

/** Objects beyond those that are tracked, whose distance in their first second of motion follows the frame rate. */
export function findUntrackedFaults(
  [reference, ...others]: readonly Trace[],
  isCompared: (type: ObjectType) => boolean,
): PageFault[] {
  const bySerial = others.map(({ firstSeconds }) => new Map(firstSeconds.map((each) => [each.serial, each])));
  const faults = reference.firstSeconds.flatMap(({ type, serial, from, distance }): PageFault | [] => {
    const ratios = bySerial.map((all) => (all.get(serial)?.distance ?? NaN) / distance);
    const followsRate =
      others.every((trace, i) => matchesRatio(ratios[i], getRateRatio(trace))) &&
      ratios.some((ratio) => !matchesRatio(ratio, 1));
    if (distance < MIN_DISTANCE || !followsRate || !isCompared(reference.types[type])) return [];
    const named = Object.fromEntries(others.map(({ display }, i) => [display.display, ratios[i]]));
    return {
      rule: dtMissing,
      type: reference.types[type],
      property: "position",
      isMany: false,
      ratios: named,
      at: from,
      sites: [],
      isSeenDirectly: true,
    };
  });
  return [...groupBy(faults, ({ type }) => type.group).values()].map(([first]) => first);
}

/** How fast a wash fades what is under it, as a decay rate per second. */
function getFadeRate({ times, alphas }: Wash): number {
  return (
    -Math.log(1 - median(alphas)) /
    median(getDifferences(times).filter(Boolean)) /
    (new Set(times).size / times.length)
  );
}

/** A translucent fill that has the same opacity in every frame fades a trail faster on a faster display. */
export function findWashFaults(
  [reference, ...others]: readonly Trace[],
  isCompared: (type: ObjectType) => boolean,
  tolerance: number,
): PageFault[] {
  return reference.washes.flatMap((wash): PageFault | [] => {
    const type = reference.types.find((each) => each.surface === wash.surface && isCompared(each));
    const pairs = others.flatMap(({ display, washes }) => {
      const other = washes.find(({ surface }) => surface === wash.surface);
      const hasSameAlpha = other && matchesRatio(median(other.alphas), median(wash.alphas));
      return other && other.times.length >= MIN_WASH_FRAMES / 2
        ? [{ name: display.display, ratio: hasSameAlpha ? getFadeRate(other) / getFadeRate(wash) : 1 }]
        : [];
    });
    // Over a picture that stands still there is no trail to fade.
    const isMovingUnder = reference.tracks.some(
      (track) =>
        reference.types[track.type].surface === wash.surface &&
        (track.times.at(-1) as number) > wash.times[0],
    );
    if (
      !type ||
      wash.times.length < MIN_WASH_FRAMES ||
      !isMovingUnder ||
      pairs.every(({ ratio }) => matchesRatio(ratio, 1, 2 * tolerance))
    )
      return [];
    return {
      rule: perFrameSmoothing,
      type: { ...type, shape: "trail", label: "", stack: [] },
      property: "opacity",
      isMany: false,
      ratios: Object.fromEntries(pairs.map(({ name, ratio }) => [name, ratio])),
      at: wash.times[0],
      sites: [reference.sites[wash.site] ?? []].flat(),
      explanation:
        "A translucent fill fades the old picture by the same fraction in each frame, whatever the frame's length.",
      advice: `Set its alpha from dt, in seconds: ${writeScaledFraction(median(wash.alphas).toFixed(2), { name: "dt", unitsPerSecond: 1 })}.`,
      isSeenDirectly: true,
    };
  });
}

/** The user's own calls that run in every frame and could move something, deepest first. */
function listMovingCalls(lines: readonly ComparedLine[]): ComparedLine[] {
  const calls = lines.filter(
    ({ syntax, runs, others }) =>
      syntax.kind === "call" &&
      syntax.isStatement &&
      MOVING_CALL.test(syntax.target) &&
      others.length > 0 &&
      runs.every((run) => run.runsEveryTick),
  );
  const isOnContext = ({ syntax }: ComparedLine): number =>
    Number(/^(this\.)?(ctx|context|c|g|pen)\./.test(syntax.target));
  return calls.sort(
    (a, b) =>
      isOnContext(a) - isOnContext(b) ||
      b.reference.log.depth - a.reference.log.depth ||
      b.syntax.numbers.length - a.syntax.numbers.length,
  );
}

/** Gives a line to each fault that has none, by holding back a library's lines and the user's calls until its object is affected. */
export async function locateFaults(
  faults: readonly PageFault[],
  inLibraries: readonly Candidate[],
  lines: readonly ComparedLine[],
  trials: TrialRunner,
): Promise<PageFault[]> {
  const canBeLocated = ({ sites, rule }: PageFault): boolean =>
    sites.length === 0 && /dt-missing|dt-twice|unknown/.test(rule.cause);
  if (!faults.some(canBeLocated)) return [...faults];
  const suspects = [
    ...inLibraries
      .filter(({ line }) => !line.isCounter)
      .slice(0, MAX_LOCATING_TRIALS / 2)
      .map((candidate) => ({ line: candidate.line, candidate })),
    ...listMovingCalls(lines).map((line) => ({ line, candidate: undefined })),
  ].slice(0, MAX_LOCATING_TRIALS);
  const effects = await trials.run(suspects.map(({ line }) => createTrial([line])));
  const located = faults.map((fault) => {
    const suspect =
      canBeLocated(fault) &&
      suspects.find((_, i) =>
        effects[i].some(
          ({ type, property }) => type.group === fault.type.group && property === fault.property,
        ),
      );
    if (!suspect) return fault;
    const { line, candidate } = suspect;
    return {
      ...fault,
      rule: candidate?.rule ?? fault.rule,
      sites: line.caller ? [line.caller, line.site] : [line.site],
    };
  });
  return [...groupBy(located, (fault) => fault.sites[0] ?? fault).values()].map(([first]) => first);
}
