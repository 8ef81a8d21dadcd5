// Sorts the fields that differ into faults, and those that differ for a harmless reason.
import { groupBy } from "../../../util/objects.ts";
import { findPerFrameDifferences } from "../../rules/per-frame-difference.ts";
import { compareSeverity, type FieldComparison, type FieldSpread } from "../runs/compare.ts";
import { Experiments, tryExperiment } from "../runs/experiments.ts";
import type { Setup } from "../runs/subject-run.ts";
import { compareDistributions } from "./distributions.ts";
import { isOnlyTiming } from "./timing.ts";
import { isInTrail } from "./trails.ts";
import { findZeroDtChange } from "./zero-dt.ts";

export type HarmlessReason = "timing" | "chance" | "noise" | "trail";

export interface Classification {
  /** Worst first. */
  readonly faults: FieldSpread[];
  readonly harmless: Map<FieldSpread, HarmlessReason>;
  readonly experiments: Experiments;
}

/** The worst few items of a list, such as `bullets[i].x`, stand for the rest. */
const EXAMINED = { ofAList: 3, ofALargeList: 1, inAll: 100 };
/** Math.random is called once a frame if one display calls it `factor` times as often as another, and `count` more times. */
const PER_FRAME_DRAWS = { factor: 1.2, count: 10 };

function pickRepresentatives(spreads: readonly FieldSpread[], isLarge: boolean): FieldSpread[] {
  const lists = [...groupBy(spreads, ({ field }) => field.pattern).values()];
  const ranks = Array.from({ length: isLarge ? EXAMINED.ofALargeList : EXAMINED.ofAList }, (_, rank) =>
    lists.flatMap((list) => list[rank] ?? []),
  );
  return ranks.flat().slice(0, EXAMINED.inAll).sort(compareSeverity);
}

export function classifySpreads(
  setup: Setup,
  { spreads, draws }: Pick<FieldComparison, "spreads" | "draws">,
): Classification {
  const { isLarge, tolerance } = setup;
  const maxDraws = Math.max(...draws);
  const drawsEachFrame = maxDraws > PER_FRAME_DRAWS.factor * Math.min(...draws) + PER_FRAME_DRAWS.count;
  const differing = spreads.filter(({ spread, isBroken }) => isBroken || spread > tolerance);
  // A rare event may happen on no display in one run. So if there is a roll in each frame, still fields are sampled too.
  const still =
    drawsEachFrame && !isLarge ? spreads.filter(({ moves, field }) => !moves && field.kind !== "text") : [];
  const experiments = new Experiments(setup, pickRepresentatives([...differing, ...still], isLarge));
  const hasListLength = experiments.spreads.some(({ field }) => field.kind === "length");

  /** Returns the fault, or the harmless reason with the spread that it applies to. */
  function classify(spread: FieldSpread): { result: FieldSpread; reason?: HarmlessReason } | undefined {
    if (spread.isBroken) return { result: spread };
    if (isInTrail(experiments, spread.field)) return { result: spread, reason: "trail" };
    // An item that only a lucky run has cannot be looked into, and its list's length speaks for it.
    if (
      hasListLength &&
      spread.field.name.includes("[") &&
      experiments.reference.get(spread).every(Number.isNaN)
    )
      return undefined;
    if (spread.spread <= tolerance) {
      const sampled = compareDistributions(experiments, spread, maxDraws, true);
      return sampled?.spread ? { result: sampled } : undefined;
    }
    const change = findZeroDtChange(experiments, spread);
    const countsFrames = change && !change.isNoise;
    const mayBeTiming = !change && !(isLarge && drawsEachFrame);
    if (mayBeTiming && tryExperiment(() => isOnlyTiming(experiments, spread)))
      return { result: spread, reason: "timing" };
    if (change?.isNoise && maxDraws === 0) return { result: spread, reason: "noise" };
    const sampled =
      countsFrames && (maxDraws === 0 || isLarge)
        ? undefined
        : compareDistributions(experiments, spread, maxDraws);
    if (sampled?.spread === 0 && !countsFrames) return { result: sampled, reason: "chance" };
    return { result: sampled?.spread ? sampled : spread };
  }

  const faults: FieldSpread[] = [];
  const harmless = new Map<FieldSpread, HarmlessReason>();
  for (const { result, reason } of experiments.spreads.flatMap((spread) => classify(spread) ?? [])) {
    if (reason) harmless.set(result, reason);
    else faults.push(result);
  }
  if (faults.length > 0 || isLarge) return { faults: faults.sort(compareSeverity), harmless, experiments };
  const hidden =
    tryExperiment(() => findPerFrameDifferences(setup, pickRepresentatives(spreads, isLarge))) ?? [];
  return {
    faults: hidden,
    harmless,
    experiments: hidden.length > 0 ? new Experiments(setup, hidden) : experiments,
  };
}
