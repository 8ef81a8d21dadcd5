// Halves dt again and again, to see what shrinks with it: a field's whole motion, or only its error.
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";

export const HALVING_RATES = [120, 240, 480, 960];
export const SLOW_RATE = 30;
/** A field grows with time if, at a quarter of the time, it has moved less than this fraction as far. */
const MAX_EARLY_SHARE = 0.9;

/** Times at which a field differs, rounded to whole frames at every rate. */
export function listHalvingMoments(experiments: Experiments, { at, from }: FieldSpread): number[] {
  const finest = HALVING_RATES[HALVING_RATES.length - 1];
  const toFrames = (time: number): number =>
    Math.round(SLOW_RATE * experiments.getAffordableSeconds(finest, Math.min(time, experiments.horizon)));
  return [...new Set([at, from, at / 2, at / 4].map((time) => Math.max(toFrames(time), 1) / SLOW_RATE))];
}

/** Every run sees an input at the same moment, or the luck of its timing would drown the error. */
export function readHalvings(experiments: Experiments, spread: FieldSpread, time: number): number[] {
  return HALVING_RATES.map((rate) => experiments.getValueAt(spread, rate, time, true));
}

/** A field that merely stores dt halves too, but does not grow with time. */
export function growsWithTime(experiments: Experiments, spread: FieldSpread, time: number): boolean {
  const start = experiments.reference.get(spread).find(Number.isFinite) ?? NaN;
  const getMove = (until: number): number =>
    Math.abs(experiments.getValueAt(spread, HALVING_RATES[1], until, true) - start);
  return getMove(time / 4) < MAX_EARLY_SHARE * getMove(time);
}
