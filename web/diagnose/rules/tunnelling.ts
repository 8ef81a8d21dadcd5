// A collision is tested only at the end of each frame, so a long frame carries an object right through a thin obstacle.
import { findIndexAt, getDifferences, median } from "../../util/statistics.ts";
import { formatDuration, formatNumber } from "../../util/text/index.ts";
import { matchesRatio } from "../core/thresholds.ts";
import type { Motion } from "../page/drawing/compare.ts";
import { findMainAxis, getAxis, getFrameLength, type Series } from "../page/drawing/series.ts";
import { describeDisplay } from "../page/trace.ts";
import { mentionsDt } from "./dt-missing.ts";
import type { Rule } from "./rule.ts";

/** An object has a steady course once it has made this many moves, each within `margin` of the speed of the last. */
const COURSE = { moves: 3, margin: 0.35 };
/** It has passed through if it goes on for this many of its own steps beyond where the other stopped. */
const STEPS_BEYOND = 2;
/** The stop comes at most this long before the runs are seen to diverge. In seconds. */
const MAX_DELAY = 0.5;
/** A function's collisions are found at this rate, whose steps are too short to miss one. */
const FINE_RATE = 960;
const SLOW_RATE = 30;

interface Path {
  readonly times: readonly number[];
  readonly positions: readonly number[];
}

interface Stop {
  readonly time: number;
  readonly position: number;
  readonly speed: number;
}

/** The places where something that moves at a steady speed stops, turns back or vanishes. `end` is when the watching stopped. */
function listStops({ times, positions }: Path, end: number): Stop[] {
  const speeds = getDifferences(positions).map((move, i) => move / (times[i + 1] - times[i]));
  return speeds.flatMap((_, i) => {
    // The last move before a stop may be cut short.
    const course = speeds.slice(Math.max(i - COURSE.moves, 0), i);
    const [speed] = course;
    const isSteady =
      course.length === COURSE.moves && course.every((each) => matchesRatio(each, speed, COURSE.margin));
    const hasEnded = i === speeds.length - 1 ? times[i + 1] < end : !(speeds[i + 1] / speed > COURSE.margin);
    return isSteady && hasEnded && speeds[i] * speed > 0
      ? { time: times[i + 1], position: positions[i + 1], speed }
      : [];
  });
}

/** Whether a path carries straight on through the place where another stopped. */
function passesThrough(
  { times, positions }: Path,
  { time, position, speed }: Stop,
  frameLength: number,
): boolean {
  const later = time + (STEPS_BEYOND + 1) * frameLength;
  const index = findIndexAt(times, later + 1e-9);
  return (
    matchesRatio(positions[index] - position, speed * (times[index] - time), COURSE.margin) &&
    times[index] >= later - frameLength
  );
}

/** How far an object moves in one frame of this length at its usual speed, in its own sizes. Only over 1 can it tunnel. */
export function getStepInSizes({ reference }: Motion, frameLength: number): number {
  const { property, type, track, times } = reference;
  if (property.name !== "position" || property.from > 0 || !track || type.properties[1].name !== "size")
    return 0;
  const axis = findMainAxis(reference);
  const speed = median(
    getDifferences(getAxis(reference, axis)).map((move, i) => Math.abs(move) / (times[i + 1] - times[i])),
  );
  return (speed * frameLength) / track.rows[0][2 + axis];
}

export const tunnelling: Rule = {
  cause: "tunnelling",
  explanation:
    "A collision is tested only at the end of each frame, so a long frame can carry an object past a thin obstacle.",
  advice:
    "Test the whole path that the object covers in a frame, or move it in steps that are shorter than the obstacle is thick.",
  canBlame: (syntax) => /update|sum/.test(syntax.kind) && mentionsDt(syntax),

  matchMotion(motion, { traces, lines, firstDivergence }) {
    const { reference, differences } = motion;
    if (reference.property.name !== "position" || !reference.track) return undefined;
    const axis = findMainAxis(reference);
    const toPath = (series: Series): Path => ({ times: series.times, positions: getAxis(series, axis) });
    const runs = [{ trace: traces[0], series: reference }, ...differences]
      .map(({ trace, series }) => ({
        trace,
        series,
        path: toPath(series),
        frameLength: getFrameLength(trace),
      }))
      .sort((a, b) => a.frameLength - b.frameLength);
    const [fastest] = runs;
    const stop = listStops(fastest.path, fastest.trace.end - fastest.series.from - MAX_DELAY).find(
      ({ time }) => fastest.series.from + time >= firstDivergence - MAX_DELAY,
    );
    if (!stop || fastest.series.from + stop.time > firstDivergence) return undefined;
    const passer = runs.find(
      ({ path, frameLength }) =>
        getStepInSizes(motion, frameLength) > 1 && passesThrough(path, stop, frameLength),
    );
    if (!passer) return undefined;
    const at = fastest.series.from + stop.time;
    const step = Math.abs(stop.speed) * passer.frameLength;
    const mover = lines.find(
      ({ updatesState, reference: run }) =>
        updatesState && matchesRatio(run.amount / run.interval, Math.abs(stop.speed)),
    );
    const predicate = `is stopped at ${formatDuration(at)} ${describeDisplay(fastest.trace.display)}, but passes through ${describeDisplay(passer.trace.display)}, where it moves ${Math.round(step)} px in a frame`;
    return {
      ratios: { [(passer.trace === traces[0] ? fastest : passer).trace.display.display]: NaN },
      predicate,
      at,
      site: mover?.site,
    };
  },

  matchField(experiments, spread) {
    const toPath = (rate: number): Path => ({
      times: experiments.traceAt(rate).times,
      positions: experiments.traceAt(rate).get(spread),
    });
    const [stop] = spread.field.kind === "number" ? listStops(toPath(FINE_RATE), 0) : [];
    const rate =
      stop && [2 * SLOW_RATE, SLOW_RATE].find((each) => passesThrough(toPath(each), stop, 1 / each));
    if (!rate) return undefined;
    const text = `Tunnelling: with short frames, ${spread.field.name} is stopped at ${formatNumber(stop.position)}. At ${rate} fps it moves ${formatNumber(Math.abs(stop.speed) / rate)} in a frame, and passes through. Test the whole path that it covers in a frame.`;
    return { cause: "tunnelling", spread, text };
  },
};
