// Compares what is drawn on each display with the 60 Hz run, and weighs the evidence for each difference.
import { groupBy } from "../../../util/objects.ts";
import { findIndexAt, getDifferences, getShare, median } from "../../../util/statistics.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../../core/thresholds.ts";
import type { ObjectType } from "../recording.ts";
import type { Trace } from "../trace.ts";
import {
  findDivergence,
  getSlack,
  MAX_CONTINUOUS_GAP,
  measureSpeedRatio,
  measureTravel,
  type SpeedRatio,
} from "./measure.ts";
import {
  getFrameLength,
  getOnset,
  getStillSeries,
  isMoving,
  isNoise,
  listSeries,
  type Series,
  SPAWNS,
} from "./series.ts";

/**
 * - `frame-rate`: its speed is proportional to the frame rate, or inversely so.
 * - `speed`: it has some other speed from its first move.
 * - `press`: it stood still, and then an input had a different effect on it.
 * - `hitch`: it diverges at a long frame.
 *
 * A difference may have none. Any game can diverge once a frame's timing has decided a collision.
 */
export type Evidence = "frame-rate" | "speed" | "press" | "hitch";

/** How one series on one display compares with the 60 Hz run. */
export interface Difference {
  readonly trace: Trace;
  readonly series: Series;
  readonly divergesAt?: number;
  readonly ratio?: number;
  /** The display's frame rate divided by 60, while the ratio was measured. */
  readonly rateRatio: number;
  readonly evidence?: Evidence;
  /** For a `press`, when that was. */
  readonly pressedAt?: number;
}

export interface Motion {
  /** The series in the 60 Hz run. */
  readonly reference: Series;
  /** One for each display on which the object was found. */
  readonly differences: readonly Difference[];
  /** It is Infinity if the object never diverges. */
  readonly divergesAt: number;
}

/** Motion is only this well matched to the frame rate by a count of frames. A looser match could be chance. */
const FRAME_RATE_MATCH = 0.06;
/** A frame is a hitch if it is this long, in seconds, and several times the usual. */
const MIN_HITCH = 0.09;
/** An object responds to a press within this many seconds. It responded differently if its travel differs by `change`. */
const RESPONSE = { seconds: 0.3, change: 0.4 };
/** A speed needs this many changes. Separate events, such as spawns, need one more, since only their gaps count. */
const MIN_CHANGES = 3;
/** Events are regular if `share` of their gaps are within `margin` of the usual. Random ones must differ by `sigmas`. */
const EVENT_TEST = { share: 0.8, margin: 0.2, sigmas: 4 };
/** Two spawned objects are the same if, after this many pixels, their headings have at least this cosine. */
const SAME_HEADING = { pixels: 12, cosine: 0.9 };
/** Short-lived sparks agree by luck on a ratio near 1. So either `count` agree on one beyond `margin`, or one lives for `seconds`. */
const CROWD = { count: 3, margin: 0.15, seconds: 0.6 };

/** Objects that spawn within this many seconds of each other, a frame at 30 Hz, are one burst. */
const BURST_SECONDS = 0.04;
/** An object that is seen for no longer than this, in seconds, has had too few frames at 30 Hz to be followed surely. */
const MAX_GLIMPSE_SECONDS = 0.2;
/** A layout that goes on changing for longer than this, in seconds, is being animated. */
const MAX_SETTLING_SECONDS = 0.2;

function isBeyondLuck({ property, times }: Series, { ratio, changes }: SpeedRatio): boolean {
  const gaps = getDifferences(times.slice(1));
  const usual = median(gaps);
  if (property !== SPAWNS && usual < MAX_CONTINUOUS_GAP) return changes >= MIN_CHANGES;
  const isRegular = getShare(gaps, (gap) => matchesRatio(gap, usual, EVENT_TEST.margin)) > EVENT_TEST.share;
  return (
    changes > MIN_CHANGES && (isRegular || Math.abs(Math.log(ratio)) > EVENT_TEST.sigmas / Math.sqrt(changes))
  );
}

function haveSameHeading(reference: Series, other: Series): boolean {
  if (!reference.isSpawned || reference.property.name !== "position" || reference.property.from > 0)
    return true;
  const [a, b] = [reference, other].map(
    ({ values }) =>
      values.find(([x, y]) => Math.hypot(x, y) > SAME_HEADING.pixels) ?? values[values.length - 1],
  );
  return a[0] * b[0] + a[1] * b[1] > SAME_HEADING.cosine * Math.hypot(...a) * Math.hypot(...b);
}

function findSpeedEvidence(
  reference: Series,
  { series, rateRatio }: Difference,
  speed: SpeedRatio,
  slack: number,
  tolerance: number,
): Evidence | undefined {
  if (matchesRatio(speed.ratio, 1, tolerance) || !isBeyondLuck(reference, speed)) return undefined;
  if ([rateRatio, 1 / rateRatio].some((expected) => matchesRatio(speed.ratio, expected, FRAME_RATE_MATCH)))
    return "frame-rate";
  // Objects that start to move at different times may be doing different things. A slow clock may delay one in proportion.
  const allowedDelay = slack + Math.abs(1 / speed.ratio - 1) * (getOnset(reference) - reference.from);
  const startTogether = Math.abs(getOnset(series) - getOnset(reference)) < allowedDelay;
  return startTogether || reference.isSpawned || reference.property === SPAWNS ? "speed" : undefined;
}

function findPress(reference: Series, { trace, series, divergesAt = 0 }: Difference): number | undefined {
  if (reference.isSpawned) return undefined;
  return trace.presses.findLast(({ at, type }) => {
    if (type === "move" || at > divergesAt || at < divergesAt - RESPONSE.seconds) return false;
    const [own, theirs] = [reference, series].map((each) => measureTravel(each, at, at + RESPONSE.seconds));
    return (
      measureTravel(reference, at - RESPONSE.seconds, at - 1 / REFERENCE_RATE) === 0 &&
      !matchesRatio(theirs, own, RESPONSE.change)
    );
  })?.at;
}

function followsHitch({ frames }: Trace, time: number, slack: number): boolean {
  const frame = findIndexAt(frames, time + 1e-9);
  return getDifferences(frames.slice(Math.max(frame - 4, 0), frame + 1)).some(
    (length) => length > Math.max(MIN_HITCH, slack),
  );
}

function compareSeries(
  reference: Series,
  series: Series,
  trace: Trace,
  frameLength: number,
  tolerance: number,
): Difference {
  const { frames } = trace;
  const longerFrame = Math.max(frameLength, 1 / REFERENCE_RATE);
  const divergesAt = findDivergence(reference, series, frames, longerFrame, tolerance);
  const speed = haveSameHeading(reference, series) ? measureSpeedRatio(reference, series) : undefined;
  const first = findIndexAt(frames, getOnset(series) + 1e-9);
  const last = findIndexAt(frames, getOnset(series) + (speed?.seconds ?? 1) + 1e-9);
  const rate = (last - first) / (frames[last] - frames[first]) || 1 / frameLength;
  const difference = { trace, series, divergesAt, ratio: speed?.ratio, rateRatio: rate / REFERENCE_RATE };
  if (divergesAt === undefined) return difference;

  const slack = getSlack(longerFrame);
  const evidence = speed && findSpeedEvidence(reference, difference, speed, slack, tolerance);
  if (evidence) return { ...difference, evidence };
  const pressedAt = findPress(reference, difference);
  if (pressedAt !== undefined) return { ...difference, evidence: "press", pressedAt };
  return followsHitch(trace, divergesAt, slack) ? { ...difference, evidence: "hitch" } : difference;
}

/** Objects that were paired by their order may be different ones. So most of their type must agree on the ratio. */
function isSupported(reference: Series, difference: Difference, ofItsType: readonly Difference[]): boolean {
  const { trace, ratio = NaN, evidence, series } = difference;
  if (evidence === "hitch") return true;
  const onDisplay = ofItsType.filter((each) => each.trace === trace && each.ratio !== undefined);
  const agreeing = onDisplay.filter((each) => matchesRatio(each.ratio ?? NaN, ratio)).length;
  const spawnedTogether =
    Math.abs(series.from - reference.from) <
    getSlack(1 / (REFERENCE_RATE * Math.min(difference.rateRatio, 1)));
  const lasts = Math.min(reference.until - reference.from, series.until - series.from) > CROWD.seconds;
  const isCrowd = agreeing >= CROWD.count && !matchesRatio(ratio, 1, CROWD.margin);
  return (
    agreeing > onDisplay.length / 2 && (isCrowd || (lasts && (spawnedTogether || evidence === "frame-rate")))
  );
}

const vanishesWithin = (seconds: number, { track, from }: Series): boolean =>
  !!track?.rows.some((row, i) => !row.at(-1) && track.times[i] - from < seconds);

/** Whether two spawned objects, paired by their order, are likely to be different ones. */
function isMistakenIdentity(
  reference: Series,
  { trace, series }: Difference,
  ofItsType: readonly Difference[],
): boolean {
  const pair = [reference, series];
  const onDisplay = ofItsType.filter((each) => each.trace === trace);
  // The particles of a burst lie on top of each other, and have no order.
  const isInBurst = onDisplay.some(
    (other) => other.series !== series && isNear(other.series.from, series.from, BURST_SECONDS),
  );
  if (isInBurst && pair.every((each) => vanishesWithin(CROWD.seconds, each))) return true;
  // The probe may have lost sight of one, unless most of its type do the same.
  return (
    pair.some((each) => vanishesWithin(MAX_GLIMPSE_SECONDS, each)) &&
    getShare(onDisplay, ({ divergesAt }) => divergesAt !== undefined) <= 0.5
  );
}

/** Every series that moves in any run, in the order in which they diverge. */
export function compareDrawing(
  traces: readonly Trace[],
  isCompared: (type: ObjectType) => boolean,
  tolerance: number,
): Motion[] {
  const [referenceTrace, ...others] = traces;
  const [referenceSeries, ...otherSeries] = traces.map((trace) => listSeries(trace, isCompared));
  const frameLengths = others.map(getFrameLength);
  const end = Math.max(...others.map((trace) => trace.end));
  const moving = new Map(
    [...otherSeries, referenceSeries].flatMap((all) =>
      [...all].filter(([, series]) => getOnset(series) < end && isMoving(series)),
    ),
  );
  const motions = [...moving].flatMap(([id, anywhere]) => {
    const reference = referenceSeries.get(id) ?? getStillSeries(referenceTrace, anywhere);
    if (!reference || isNoise(reference, 1 / REFERENCE_RATE)) return [];
    const differences = others.flatMap((trace, i) => {
      const series = otherSeries[i].get(id) ?? getStillSeries(trace, reference);
      return series ? compareSeries(reference, series, trace, frameLengths[i], tolerance) : [];
    });
    return { reference, differences };
  });

  const getKey = ({ type, property }: Series): string => `${type.key} ${property.from}`;
  const spawnedByType = groupBy(
    motions.filter(({ reference }) => reference.isSpawned),
    ({ reference }) => getKey(reference),
  );
  return motions
    .map(({ reference, differences }) => {
      const ofItsType = spawnedByType.get(getKey(reference))?.flatMap((each) => each.differences) ?? [];
      const weighed = differences.map((each): Difference => {
        if (!reference.isSpawned || (each.evidence && isSupported(reference, each, ofItsType))) return each;
        const divergesAt = isMistakenIdentity(reference, each, ofItsType) ? undefined : each.divergesAt;
        return { ...each, divergesAt, evidence: undefined };
      });
      return {
        reference,
        differences: weighed,
        divergesAt: Math.min(Infinity, ...weighed.map(({ divergesAt = Infinity }) => divergesAt)),
      };
    })
    .sort((a, b) => a.divergesAt - b.divergesAt || 0);
}

export const diverges = ({ divergesAt }: Motion): boolean => divergesAt < Infinity;
export const hasEvidence = ({ differences }: Pick<Motion, "differences">, ...kinds: Evidence[]): boolean =>
  differences.some(({ evidence }) => evidence && (kinds.length === 0 || kinds.includes(evidence)));

/** A page's layout often takes a few frames to settle, once. That depends on the frame rate, but is no part of the game. */
export function isLayoutSettling({ reference: { type, property, times } }: Motion): boolean {
  const isBox = type.surface === 0 && (property.name === "position" || property.name === "size");
  // One that moves only once has been placed by the game.
  return isBox && times.length > 2 && times[times.length - 1] - times[1] < MAX_SETTLING_SECONDS;
}
