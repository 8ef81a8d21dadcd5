// Sorts the fields that differ into faults, and those with an innocent reason.
import { byBadness, type Comparison, type Gap } from "../runs/compare.ts";
import { Evidence, tentatively } from "../runs/evidence.ts";
import type { Setup } from "../runs/trial.ts";
import { restlessnessOf } from "./instants.ts";
import { gapOverSeeds } from "./samples.ts";
import { isOnlyTiming } from "./timing.ts";

export type Excuse = "timing" | "chance" | "noise";

export interface Judgement {
  /** Worst first. */
  readonly faults: Gap[];
  readonly excused: Map<Gap, Excuse>;
  readonly evidence: Evidence;
}

/** The worst few of each pattern, such as `bullets[i].x`, stand for the rest. */
function representatives(gaps: readonly Gap[], large: boolean): Gap[] {
  const counts = new Map<string, number>();
  const ranked = gaps.flatMap((gap) => {
    const { pattern } = gap.field;
    const rank = counts.get(pattern) ?? 0;
    counts.set(pattern, rank + 1);
    return rank < (large ? 1 : 3) ? [{ gap, rank }] : [];
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, 100)
    .map(({ gap }) => gap)
    .sort(byBadness);
}

export function judge(setup: Setup, { gaps, draws }: Pick<Comparison, "gaps" | "draws">): Judgement {
  const apart = gaps.filter(({ spread, broken }) => broken || spread > setup.tolerance);
  const most = Math.max(...draws);
  // A rare event may happen on no display in one run. So where the rolls follow the frames, every field is sampled.
  const rollsEachFrame = !setup.large && most > 1.2 * Math.min(...draws) + 10;
  const quiet = rollsEachFrame ? gaps.filter(({ moves, field }) => !moves && field.kind !== "text") : [];
  const evidence = new Evidence(setup, representatives([...apart, ...quiet], setup.large));
  const [faults, excused] = [[] as Gap[], new Map<Gap, Excuse>()];

  for (const gap of evidence.gaps) {
    const unseen = (): boolean => gap.field.name.includes("[") && evidence.at(60).of(gap).every(Number.isNaN);
    if (gap.broken) faults.push(gap);
    // An item that only a lucky run has cannot be looked into, and its list's length speaks for it.
    else if (evidence.gaps.some(({ field }) => field.kind === "length") && unseen()) continue;
    else if (gap.spread <= setup.tolerance) {
      const sampled = gapOverSeeds(evidence, gap, most, true);
      if (sampled?.spread) faults.push(sampled);
    } else {
      const restless = restlessnessOf(evidence, gap);
      const countsFrames = restless && !restless.noise;
      const rolls = setup.large && most > 1.2 * Math.min(...draws);
      if (!restless && !rolls && tentatively(() => isOnlyTiming(evidence, gap))) excused.set(gap, "timing");
      else if (restless?.noise && most === 0) excused.set(gap, "noise");
      else {
        const sampled =
          countsFrames && (most === 0 || setup.large) ? undefined : gapOverSeeds(evidence, gap, most);
        if (sampled?.spread === 0 && !countsFrames) excused.set(sampled, "chance");
        else faults.push(sampled?.spread ? sampled : gap);
      }
    }
  }
  return { faults: faults.sort(byBadness), excused, evidence };
}
