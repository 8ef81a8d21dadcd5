// A trail that keeps the last so many seconds has more points on a faster display, and is right. One that keeps the last
// so many frames is shorter there, and is not.
import { matchesRatio } from "../../core/thresholds.ts";
import { type Experiments, tryExperiment } from "../runs/experiments.ts";
import type { Field } from "../runs/fields.ts";
import { listSteadyFrames } from "../runs/frames.ts";

const RATES = [60, 240];

/** How many seconds a list covers, if it gains a point in each frame, drops old ones, and never changes one. */
function measureTrail(experiments: Experiments, list: Field, rate: number): number {
  const frames = listSteadyFrames(rate, experiments.getAffordableSeconds(rate));
  const run = experiments.start().play(frames);
  const readPoints = (): string[] =>
    (experiments.setup.fields.getRaw(run.state, list) as unknown[]).map((point) => JSON.stringify(point));
  const before = readPoints();
  run.step(1 / rate);
  const kept = new Set(before);
  const added = readPoints().filter((point) => !kept.has(point));
  return added.length === 1 && before.length > 2 && before.length < frames.length
    ? before.length / rate
    : NaN;
}

/** Whether a field belongs to a list that is a trail of the same length in time at any frame rate. */
export function isInTrail(experiments: Experiments, field: Field): boolean {
  const list = field.parent;
  if (!list || experiments.setup.isLarge) return false;
  if (!list.items) return isInTrail(experiments, list);
  return experiments.cache(`trail ${list.index}`, () => {
    const [slow, fast] = RATES.map(
      (rate) => tryExperiment(() => measureTrail(experiments, list, rate)) ?? NaN,
    );
    // Each end of the trail may be a frame out.
    return matchesRatio(slow, fast, 2 / (RATES[0] * fast));
  });
}
