// One frame's change is taken for a speed, without dividing it by dt: `lean = 3 * (look - lastLook)`.
import { getRange, median } from "../../util/statistics.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import { Experiments } from "../function/runs/experiments.ts";
import type { Setup } from "../function/runs/subject-run.ts";
import { findMainAxis, getAxis, type Series } from "../page/drawing/series.ts";
import type { Rule } from "./rule.ts";

/** The last frame is given these two lengths, at these fractions of the run. */
const TEST = { dts: [1 / 480, 1 / 240], moments: [0.13, 0.37, 0.61, 0.83] };
/** At this many of the moments the value must double with dt. At the others it may be near zero. */
const MIN_DOUBLINGS = 3;
/** An object's swing is compared only if it is this many times its resolution. */
const MIN_SWING = 5;

/** Whether a field is proportional to the length of the last frame, without being dt itself. */
function followsLastFrame(experiments: Experiments, spread: FieldSpread): boolean {
  if (spread.field.kind !== "number") return false;
  const rest = experiments.reference.get(spread)[0] || 0;
  const readings = TEST.moments.map((share) => {
    const time = Math.ceil(share * experiments.horizon * REFERENCE_RATE) / REFERENCE_RATE;
    return TEST.dts.map(
      (dt) =>
        experiments.cache(`last frame ${time} ${dt}`, () =>
          experiments.readAfter([time + dt], experiments.startAt(time)),
        )(spread) - rest,
    );
  });
  const doubling = readings.filter(([short, long]) => matchesRatio(long, 2 * short));
  const isDt = doubling.every(([short]) =>
    [1, REFERENCE_RATE, 1000].some((unit) => isNear(short, unit * TEST.dts[0], 1e-9)),
  );
  // An accumulator holds exactly the short frame after a whole number of steps, and so counts as dt.
  return doubling.length >= MIN_DOUBLINGS && !isDt;
}

/**
 * The first comparison cuts the last frame short at each checkpoint. If one rate is a multiple of the other, that frame is
 * then equally long on both, and hides this fault. So whole frames are compared here.
 */
export function findPerFrameDifferences(setup: Setup, spreads: readonly FieldSpread[]): FieldSpread[] {
  const experiments = new Experiments(setup, spreads);
  return spreads
    .filter((spread) => spread.moves && followsLastFrame(experiments, spread))
    .flatMap((spread) => {
      const traces = setup.displays.map((display) =>
        experiments.cache(`whole ${display.name}`, () =>
          experiments.trace(display.listFrames(setup.seconds)),
        ),
      );
      const peaks = traces.map((trace) =>
        trace.get(spread).reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0),
      );
      const range = Math.max(...traces.map((trace) => getRange(trace.get(spread))));
      const size = getRange(peaks.map(Math.abs)) / range;
      const at = traces[0].times[traces[0].get(spread).indexOf(peaks[0])];
      return size > setup.tolerance ? { ...spread, spread: size, range, values: peaks, at, from: at } : [];
    });
}

const getSwing = (series: Series, axis: number): number => getRange(getAxis(series, axis).slice(2));

export const perFrameDifference: Rule = {
  cause: "per-frame-difference",
  explanation: "One frame's change is used as a speed, so it is smaller after a shorter frame.",
  advice: "Divide the change by dt, and scale the result by 1/60 to keep its size at 60 fps.",
  canBlame: ({ kind }) => kind === "sum" || kind === "set",

  matchMotion({ reference, differences, divergesAt }, { firstDivergence }) {
    if (divergesAt > firstDivergence || !reference.track || differences.length === 0) return undefined;
    const axis = findMainAxis(reference);
    const swing = getSwing(reference, axis);
    const getCentre = (series: Series): number => median(getAxis(series, axis));
    // Something that only moves more slowly covers less ground too, but it does not swing about the same place.
    const swingsInPlace = (series: Series): boolean =>
      isNear(getCentre(series), getCentre(reference), swing / 4);
    const ratios = differences.map(({ series }) => getSwing(series, axis) / swing);
    const followsDt = differences.every(
      ({ series, rateRatio }, i) =>
        !matchesRatio(rateRatio, 1) && matchesRatio(ratios[i], 1 / rateRatio) && swingsInPlace(series),
    );
    if (!followsDt || swing < MIN_SWING * reference.property.resolution) return undefined;
    return {
      ratios: Object.fromEntries(differences.map(({ trace }, i) => [trace.display.display, ratios[i]])),
      comparative: "far",
    };
  },

  matchField(experiments, spread) {
    if (!followsLastFrame(experiments, spread)) return undefined;
    const text = `A frame's change is taken for a speed: ${spread.field.name} is proportional to the length of the last frame, so it is half as large at twice the frame rate. Divide the change by dt.`;
    return { cause: "per-frame-difference", spread, text };
  },
};
