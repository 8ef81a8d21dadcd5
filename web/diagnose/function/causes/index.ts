// Finds each fault's cause by experiment, and keeps the causes that are independent of one another.
import { formatDuration, formatList } from "../../../util/text/index.ts";
import type { Gap } from "../runs/compare.ts";
import { type Evidence, tentatively } from "../runs/evidence.ts";
import { steady } from "../runs/frames.ts";
import { countsFrames } from "../verdict/instants.ts";
import { droppedRemainder, impulse } from "./events.ts";
import type { Finding, Kind } from "./finding.ts";
import { hiddenSpeed, perFrame } from "./per-frame.ts";
import { inputPerFrame, missedTap, pressPerFrame } from "./presses.ts";
import { rounded } from "./rounding.ts";
import { byStepSize, instability, safeDtOf } from "./step-size.ts";
import { blowsUpByUnits, saturatedByUnits } from "./units.ts";

export type { Finding, Kind, Line } from "./finding.ts";
export { inputPerFrame } from "./presses.ts";
export { idleByUnits } from "./units.ts";

/** The most particular first. Each makes runs of its own, and gives nothing unless they turn out as it predicts. */
const TESTS = [
  hiddenSpeed,
  saturatedByUnits,
  inputPerFrame,
  impulse,
  droppedRemainder,
  pressPerFrame,
  byStepSize,
  rounded,
  missedTap,
];

/** Of fields that drive each other, the cause is the one that comes first here. The later ones are what any fault looks like further on. */
const PRECEDENCE: Kind[] = [
  "wrong-units",
  "instability",
  "per-frame-chance",
  "rounding",
  "dt-missing",
  "per-frame-smoothing",
  "input-per-frame",
  "impulse-times-dt",
  "dropped-remainder",
  "dt-twice",
  "first-order",
  "higher-order",
  "unknown",
];
const VAGUE = PRECEDENCE.indexOf("dt-twice");
const MOST_FIELDS = 24;

function unknown(evidence: Evidence, gap: Gap): Finding {
  const { name } = gap.field;
  if (gap.broken)
    return {
      kind: "unknown",
      gap,
      text: `${name} becomes NaN or infinite, and a smaller dt does not help. Look for a division by zero or an undefined value.`,
    };
  // A whole number of frames at each.
  const at = Math.ceil(6 * gap.at) / 6;
  const rates = [30, 60, 144, 480].filter((rate) => evidence.affordable(rate, at) === at);
  const values = rates.map((rate) => tentatively(() => evidence.after(steady(rate, at))(gap)));
  const shown = values.map((value) =>
    evidence.setup.fields.show(gap.field, Number.isNaN(value) ? undefined : value),
  );
  const seen =
    gap.seeds || rates.length < 2
      ? ""
      : ` At ${formatList(rates.map(String))} fps it is ${formatList(shown)} after ${formatDuration(at)}.`;
  const frames =
    tentatively(() => countsFrames(evidence, gap)) && !gap.seeds
      ? " It also changes when extra frames with a dt of 0 are added."
      : "";
  return {
    kind: "unknown",
    gap,
    text: `The checker cannot tell why ${name} differs: it matches none of the common mistakes.${seen}${frames} Look for a threshold, a collision or a clamp that is tested once a frame. If it is only a frame counter or a frame timer, exclude it with read().`,
  };
}

function blowUp(evidence: Evidence, gap: Gap): Finding | undefined {
  if (gap.spread <= 0.4 || gap.field.isLabel || gap.seeds) return undefined;
  const safeDt = safeDtOf(evidence, gap);
  return (
    blowsUpByUnits(evidence, gap, safeDt) ?? (safeDt === undefined ? undefined : instability(gap, safeDt))
  );
}

/** Whether one finding accounts for another's field. */
function accountsFor(evidence: Evidence, cause: Finding, effect: Finding): boolean {
  if (cause.includes?.some(({ field }) => field === effect.gap.field))
    return !effect.includes || cause.gap.field.index < effect.gap.field.index;
  if (cause === effect || cause.kind === "unknown" || (effect.own && cause.kind !== "wrong-units"))
    return false;
  const [rank, otherRank] = [cause, effect].map(({ kind }) => PRECEDENCE.indexOf(kind));
  const [drives, driven] = [evidence.drives(cause.gap, effect.gap), evidence.drives(effect.gap, cause.gap)];
  const first =
    cause.indirect === effect.indirect ? cause.gap.field.index < effect.gap.field.index : !cause.indirect;
  const ahead = rank < otherRank || (rank === otherRank && first);
  // A field that cannot be pushed is given the benefit of the doubt, so as not to name a cause that is only an effect.
  if (drives === undefined) return otherRank >= VAGUE && rank < otherRank;
  if (effect.kind === "unknown")
    return drives || driven !== false || !evidence.drives(effect.gap, effect.gap);
  if (driven && otherRank >= VAGUE && rank < VAGUE) return true;
  return drives && (ahead || (!driven && rank < VAGUE));
}

/** `unstable` if the worst field blows up. The findings are in the order of their faults. */
export function causesOf(
  evidence: Evidence,
  faults: readonly Gap[],
): { unstable: boolean; findings: Finding[] } {
  const patterns = new Set<string>();
  const gaps = faults
    .filter(({ field }) => !patterns.has(field.pattern) && patterns.add(field.pattern))
    .slice(0, evidence.setup.large ? 4 : MOST_FIELDS);
  const counted = new Map(
    gaps.map((gap) => [gap, gap.broken ? undefined : tentatively(() => perFrame(evidence, gap))]),
  );
  const anyCounted = [...counted.values()].some(Boolean);
  const blown = counted.get(gaps[0]) ? undefined : tentatively(() => blowUp(evidence, gaps[0]));
  if (!blown && gaps[0].broken) return { unstable: true, findings: [unknown(evidence, gaps[0])] };

  const all = gaps.flatMap((gap, index): Finding | [] => {
    if (index === 0 && blown) return blown;
    const found = counted.get(gap);
    // A floor under dt also moves a field in a frame of no length.
    if (found) return (gap.size > 0 && tentatively(() => saturatedByUnits(evidence, gap))) || found;
    if (anyCounted && countsFrames(evidence, gap)) return [];
    if (blown && (gap.broken || gap.scale > 1e12 || (evidence.drives(blown.gap, gap) ?? true))) return [];
    for (const test of TESTS) {
      const finding = tentatively(() => test(evidence, gap));
      if (finding) return finding;
    }
    return unknown(evidence, gap);
  });
  const roots = all.filter(
    (effect) => effect === blown || !all.some((cause) => accountsFor(evidence, cause, effect)),
  );
  const findings =
    roots.length > 0
      ? roots
      : [all.reduce((a, b) => (PRECEDENCE.indexOf(b.kind) < PRECEDENCE.indexOf(a.kind) ? b : a))];
  // A cause is as bad as the worst field that it spoils. One that is known comes before any that is not.
  const worst = (finding: Finding): number =>
    finding.kind === "unknown"
      ? gaps.length
      : gaps.findIndex((gap) => gap === finding.gap || evidence.drives(finding.gap, gap));
  return {
    unstable: !!blown,
    findings: findings.length > 1 ? findings.sort((a, b) => worst(a) - worst(b)) : findings,
  };
}
