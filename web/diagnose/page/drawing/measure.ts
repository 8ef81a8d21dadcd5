// Compares one series between two runs: when they diverge, and how much faster one goes than the other.
import { findIndexAt, getDifferences, median, sum } from "../../../util/statistics.ts";
import { findWindow, getDistanceOutside } from "../../core/divergence.ts";
import { matchesRatio, REFERENCE_RATE } from "../../core/thresholds.ts";
import { getDistance, getRanges, type Series, SPAWNS } from "./series.ts";

/** An input, a fixed step and the drawing can each wait for a frame. An engine that averages dt loses `minSeconds`. */
const SLACK = { frames: 3, minSeconds: 0.06 };
/** A change this many times those on either side is a jump, as at a wrap or a respawn, and is not motion. */
const JUMP_FACTOR = 4;
/** Besides a property's resolution, a difference must exceed this fraction of its range to be seen. */
const VISIBLE_SHARE = 0.01;
/** An object may be left ahead for good by about one frame's motion, as when a key is held for a frame longer. */
const LASTING_LEAD_FRAMES = 1.25;
/** Two changes within this many seconds are continuous motion, whose speed can be measured. */
export const MAX_CONTINUOUS_GAP = 0.09;
/** The ratio is sought over the first 2 s of motion, then over less in case a collision follows, and then over all of it. */
const WINDOW_SECONDS = [2, 0.7, 0.25, Infinity];
/** The path is cut into this many stretches. A ratio holds if `share` of them agree on it, each to within `margin`. */
const STRETCHES = { count: 6, share: 0.65, margin: 0.07 };
/** Motion that dies away can take any time over the end of its path, so only this much of a long path is used. */
const USED_PATH = 0.95;
const MIN_PATH_RESOLUTIONS = 3;

/** How far ahead or behind a correct game may be, in seconds. */
export const getSlack = (frameLength: number): number =>
  Math.max(SLACK.frames * frameLength, SLACK.minSeconds);

/** Replaces each jump by the size of the step beside it. */
export function removeJumps(steps: readonly number[]): number[] {
  return steps.map((step, i) => {
    const beside = Math.max(steps[i - 1] ?? 0, steps[i + 1] ?? 0);
    return beside > 0 && step > JUMP_FACTOR * beside ? beside : step;
  });
}

/** How far each change went. The first value has none. */
function listSteps({ values, property }: Series): number[] {
  const steps = values.slice(1).map((value, i) => getDistance(value, values[i]));
  return [0, ...(property === SPAWNS ? steps : removeJumps(steps))];
}

/**
 * When `other` first has a value that `reference` has at no time near it. The lag that is allowed grows by `tolerance`
 * of the time that the object has been moving. `frames` are the times at which `other` could be seen.
 */
export function findDivergence(
  reference: Series,
  other: Series,
  frames: readonly number[],
  frameLength: number,
  tolerance: number,
): number | undefined {
  const { times, values } = reference;
  const steps = listSteps(reference);
  const margin = reference.property.resolution + VISIBLE_SHARE * Math.max(...getRanges(reference));
  const onset = Math.min(times[1] ?? Infinity, other.times[1] ?? Infinity);
  let topSpeed = 0;
  let nextStep = 2;
  for (let frame = findIndexAt(frames, other.from + onset); frame < frames.length; frame++) {
    const time = frames[frame] - other.from;
    const slack = getSlack(frameLength) + tolerance * (time - onset);
    if (time < onset) continue;
    if (frames[frame] > other.until || time + slack > reference.until - reference.from) break;
    const value = other.values[findIndexAt(other.times, time + 1e-9)];
    const { first, last } = findWindow(times, time, slack);
    for (; nextStep <= last; nextStep++) {
      const span = times[nextStep] - times[nextStep - 2];
      const speed = Math.min(steps[nextStep], steps[nextStep - 1]) / Math.max(span / 2, 1 / REFERENCE_RATE);
      if (span < MAX_CONTINUOUS_GAP) topSpeed = Math.max(topSpeed, speed);
    }
    if (
      getDistance(value, values[findIndexAt(times, time)]) <=
      margin + LASTING_LEAD_FRAMES * frameLength * topSpeed
    )
      continue;
    const nearby = values.slice(first, last + 1);
    // A longer frame carries an object further past the point where it turns back.
    const overshoot = (frameLength - 1 / REFERENCE_RATE) * topSpeed;
    if (
      value.some(
        (each, axis) =>
          getDistanceOutside(
            each,
            nearby.map((row) => row[axis]),
          ) >
          margin + overshoot,
      )
    )
      return Math.min(reference.from, other.from) + time;
  }
  return undefined;
}

/** The distance travelled by each change, counted from the first. */
interface Odometer {
  readonly times: readonly number[];
  readonly distances: readonly number[];
}

function createOdometer(series: Series): Odometer {
  const distances = [0];
  for (const step of listSteps(series).slice(2)) distances.push(distances[distances.length - 1] + step);
  return { times: series.times.slice(1), distances };
}

function findTimeAt({ times, distances }: Odometer, distance: number): number {
  const i = Math.min(findIndexAt(distances, distance), distances.length - 2);
  return (
    times[i] + ((distance - distances[i]) / (distances[i + 1] - distances[i])) * (times[i + 1] - times[i])
  );
}

export interface SpeedRatio {
  /** The time that the reference takes over a path, divided by the time that the other run takes. */
  readonly ratio: number;
  /** How long the other run takes over it, and how many changes it has in the run with fewer. */
  readonly seconds: number;
  readonly changes: number;
}

/** The time scale that maps one run onto the other, if a single one does for most of the path. */
export function measureSpeedRatio(reference: Series, other: Series): SpeedRatio | undefined {
  const odometers = [reference, other].map(createOdometer);
  if (odometers.some(({ distances }) => distances.length < 3)) return undefined;
  const [own, theirs] = odometers;
  for (const seconds of WINDOW_SECONDS) {
    const path = Math.min(
      own.distances[findIndexAt(own.times, own.times[0] + seconds)],
      theirs.distances.at(-1) as number,
    );
    const changes = Math.min(...odometers.map(({ distances }) => findIndexAt(distances, path * (1 + 1e-9))));
    if (changes < 2 || path < MIN_PATH_RESOLUTIONS * reference.property.resolution) continue;
    const count = Math.min(STRETCHES.count, changes);
    const usedPath = changes > 2 * STRETCHES.count ? USED_PATH * path : path;
    const marks = Array.from({ length: count + 1 }, (_, i) => (usedPath * i) / count);
    const [ownTimes, theirTimes] = odometers.map((odometer) =>
      getDifferences(marks.map((mark) => findTimeAt(odometer, mark))),
    );
    const ratios = ownTimes.map((time, i) => time / theirTimes[i]);
    const agrees = (_: number, i: number): boolean =>
      matchesRatio(ratios[i], median(ratios), STRETCHES.margin);
    if (ratios.filter(agrees).length < Math.max(STRETCHES.share * count, 2)) continue;
    const theirTotal = sum(theirTimes.filter(agrees));
    return { ratio: sum(ownTimes.filter(agrees)) / theirTotal, seconds: theirTotal, changes };
  }
  return undefined;
}

/** How far it travels between two times of the run. */
export function measureTravel(series: Series, from: number, to: number): number {
  return sum(
    listSteps(series).filter(
      (_, i) => series.from + series.times[i] >= from && series.from + series.times[i] <= to,
    ),
  );
}
