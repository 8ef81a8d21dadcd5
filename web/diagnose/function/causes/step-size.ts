// Faults that shrink with the step: dt used twice, a method's error, and instability.
import { formatNumber } from "../../../util/text/index.ts";
import { motionLine } from "../advice/motion.ts";
import type { Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, near } from "../runs/evidence.ts";
import { lengthsOf, steady } from "../runs/frames.ts";
import type { Setup } from "../runs/trial.ts";
import type { Finding } from "./finding.ts";

const HALVINGS = [120, 240, 480, 960];
/** A run has blown up when it strays this many times as far as one with fine steps. */
const BLOWN_UP = 10;

/** Halves the step again and again, and sees what shrinks with it: the whole motion, or only the error. */
export function byStepSize(evidence: Evidence, gap: Gap): Finding | undefined {
  const { setup } = evidence;
  if (gap.field.isLabel) return undefined;
  // Every run sees an input at the same moment, or that luck would drown the error.
  const restarts = setup.inputs.map(([time]) => time);
  const valueAt = (rate: number, time: number): number =>
    evidence.once(`${rate} to ${time} by inputs`, () => evidence.after(steady(rate, time, restarts)))(gap);
  const { name } = gap.field;
  const line = (): ReturnType<typeof motionLine> => motionLine(evidence, gap);
  const moments = [gap.at, gap.from, gap.at / 2, gap.at / 4].map(
    (time) => Math.max(Math.round(30 * evidence.affordable(960, Math.min(time, evidence.horizon))), 1) / 30,
  );

  for (const time of new Set(moments)) {
    const values = HALVINGS.map((rate) => valueAt(rate, time));
    const start = evidence.at(60).of(gap).find(Number.isFinite) ?? NaN;
    const [, coarse, middle, fine] = values.map((value) => value - start);
    // A field that merely stores dt halves too, but does not grow with time.
    const grows = (): boolean => Math.abs(valueAt(240, time / 4) - start) < 0.9 * Math.abs(coarse);
    if (near(middle / coarse, 0.5, 0.12) && near(fine / middle, 0.5, 0.06) && grows())
      return {
        kind: "dt-twice",
        gap,
        line,
        text: `dt is applied twice: ${name} moves half as far at twice the frame rate.`,
      };

    const errors = changesIn(values);
    const orders = [0, 1].map((i) => Math.log2(errors[i] / errors[i + 1]));
    if (!near(orders[0], orders[1], 0.35) || !(Math.abs(errors[2]) > 1e-12 * gap.scale)) continue;
    // The same law must account for the slow display, or something else is at work there.
    const seen = Math.abs(valueAt(30, time) - values[3]);
    const expected = (Math.abs(errors[0]) * 4 ** orders[1]) / (1 - 2 ** -orders[1]);
    const slight = seen < 0.3 * setup.tolerance * gap.scale && evidence.affordable(960) === evidence.horizon;
    const stored =
      near(
        Math.abs(valueAt(120, time / 2) - valueAt(240, time / 2)),
        Math.abs(errors[0]),
        1e-6 * Math.abs(errors[0]),
      ) && !grows();
    if (slight || stored || !(seen < 5 * expected && seen > expected / 5)) continue;
    if (near(orders[1], 1, 0.3))
      return {
        kind: "first-order",
        gap,
        line,
        text: `First-order integration error: dt is used, but the error in ${name} is proportional to dt, as with Euler integration or lerp(a, b, k * dt).`,
      };
    if (orders[1] > 1.6 && orders[1] < 5)
      return {
        kind: "higher-order",
        gap,
        text: `Integration error: the error in ${name} falls quickly as dt shrinks, but dt is too large on the slowest display.`,
      };
  }
  return undefined;
}

/** How far from its start a field gets, in steps of `dt`. */
export function reach(
  evidence: Evidence,
  { field }: Gap,
  dt: number,
  seconds: number,
  changes?: Partial<Setup>,
): number {
  const trial = evidence.begin(changes);
  let [start] = trial.get([field]);
  let furthest = 0;
  for (let step = 0; step < Math.min(seconds / dt, evidence.setup.budget) && furthest < Infinity; step++) {
    const [value] = trial.step(dt).get([field]);
    if (Number.isNaN(start)) start = value;
    else furthest = Math.max(furthest, Math.abs(value - start));
  }
  return Number.isNaN(furthest) ? Infinity : furthest;
}

/** The longest dt under which a field stays in bounds, where it does so with steps of `fineDt` and not with the displays' longest. */
export function safeDtOf(evidence: Evidence, gap: Gap, fineDt = 1 / 2000): number | undefined {
  const { displays, seconds: run, large } = evidence.setup;
  const longest = displays.reduce(
    (most, { until }) => lengthsOf(until(run)).reduce((a, b) => Math.max(a, b), most),
    0,
  );
  const seconds = Math.min(Math.max(run, 200 * longest), 20);
  const calm = reach(evidence, gap, fineDt, seconds);
  // With dt applied twice, the reach grows with dt too, but only in proportion. So it does where the fine run was cut short.
  const covered = Math.min(seconds, evidence.setup.budget * fineDt);
  const strays = (dt: number): boolean =>
    reach(evidence, gap, dt, seconds) >
    calm *
      Math.max(BLOWN_UP, (3 * dt) / fineDt) *
      (Math.min(seconds, evidence.setup.budget * dt) / covered) ** 2;
  // A backlog grows too, but steadily, and a motion that dies down only later is no danger. A blow-up feeds on itself.
  const feedsOnItself = (dt: number): boolean => {
    const length = Math.min(seconds, evidence.setup.budget * dt);
    const [halfway, end] = [length / 2, length].map((time) => reach(evidence, gap, dt, time));
    return end >= 5 * halfway || end >= 1e30;
  };
  const blowsUp = (dt: number): boolean => strays(dt) && feedsOnItself(dt);
  if (!(calm > 0 && calm < Infinity) || !blowsUp(longest)) return undefined;
  let [safe, unsafe] = [fineDt, longest];
  while (unsafe > (large ? 1.2 : 1.01) * safe) {
    const dt = Math.sqrt(safe * unsafe);
    if (blowsUp(dt)) unsafe = dt;
    else safe = dt;
  }
  return safe;
}

export function instability(gap: Gap, safeDt: number): Finding {
  const text = `Instability: ${gap.field.name} blows up on long frames. The largest safe dt is about ${formatNumber(1000 * safeDt)} ms (${formatNumber(1 / safeDt)} fps).`;
  // Steps of 60 a second keep what it does now, unless that too is a blow-up.
  return {
    kind: "instability",
    gap,
    safeDt,
    text,
    steps: { rate: safeDt > 1 / 55 ? 60 : 60 * Math.ceil(2 / safeDt / 60) },
  };
}
