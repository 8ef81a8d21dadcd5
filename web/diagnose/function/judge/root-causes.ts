// Asks the rules for each fault's cause, and keeps the causes that are independent of one another.
import { groupBy } from "../../../util/objects.ts";
import type { Cause } from "../../core/cause.ts";
import { RULES } from "../../rules/index.ts";
import { findBlowUp } from "../../rules/instability.ts";
import { describeUnknown } from "../../rules/unknown.ts";
import { findSaturation } from "../../rules/wrong-units.ts";
import type { FieldFault } from "../fault.ts";
import type { FieldSpread } from "../runs/compare.ts";
import { type Experiments, tryExperiment } from "../runs/experiments.ts";
import { findZeroDtChange, isChangedByExtraFrames } from "./zero-dt.ts";

/** These are what any other fault looks like in the fields that it drives. */
const VAGUE_CAUSES: Cause[] = ["dt-twice", "first-order", "higher-order", "unknown"];
/** Of two fields that drive each other, the one whose cause comes first here is blamed. */
const PRECEDENCE: Cause[] = [
  "wrong-units",
  "instability",
  "per-frame-chance",
  "rounding",
  "dt-missing",
  "per-frame-smoothing",
  "input-per-frame",
  "impulse-times-dt",
  "dropped-remainder",
  "no-catch-up",
  "dt-clamped",
  "per-frame-difference",
  "tunnelling",
  ...VAGUE_CAUSES,
];
const MAX_FIELDS = { small: 24, large: 4 };
/** A field with a larger range than this has been blown up by another. */
const BLOWN_UP_RANGE = 1e12;

const getRank = ({ cause }: FieldFault): number => PRECEDENCE.indexOf(cause);
const isVague = ({ cause }: FieldFault): boolean => VAGUE_CAUSES.includes(cause);

/** Whether one fault accounts for another. */
function explains(experiments: Experiments, cause: FieldFault, effect: FieldFault): boolean {
  const comesFirst = cause.spread.field.index < effect.spread.field.index;
  if (cause.includes?.some(({ field }) => field === effect.spread.field))
    return !effect.includes || comesFirst;
  if (cause === effect || cause.cause === "unknown" || (effect.isOwn && cause.cause !== "wrong-units"))
    return false;
  // A speed that has been multiplied by dt is half of having dt twice.
  if (cause.cause === "dt-twice" && effect.cause === "per-frame-difference") return true;
  const drives = experiments.drives(cause.spread, effect.spread);
  const isDriven = experiments.drives(effect.spread, cause.spread);
  // A field that cannot be pushed gets the benefit of the doubt, so that an effect is not named as a cause.
  if (drives === undefined) return isVague(effect) && getRank(cause) < getRank(effect);
  if (effect.cause === "unknown")
    return drives || isDriven !== false || !experiments.drives(effect.spread, effect.spread);
  if (isDriven && isVague(effect) && !isVague(cause)) return true;
  const winsTie = cause.isOwn || (cause.isIndirect === effect.isIndirect ? comesFirst : !cause.isIndirect);
  const takesPrecedence = getRank(cause) < getRank(effect) || (getRank(cause) === getRank(effect) && winsTie);
  return drives && (takesPrecedence || (!isDriven && !isVague(cause)));
}

function askRules(ask: (rule: (typeof RULES)[number]) => FieldFault | undefined): FieldFault | undefined {
  for (const rule of RULES) {
    const fault = tryExperiment(() => ask(rule));
    if (fault) return fault;
  }
  return undefined;
}

function findFrameCounting(experiments: Experiments, spread: FieldSpread): FieldFault | undefined {
  const change = spread.isBroken ? undefined : findZeroDtChange(experiments, spread);
  return change && !change.isNoise
    ? askRules((rule) => rule.matchZeroDt?.(experiments, spread, change))
    : undefined;
}

/** `isUnstable` is true if the worst field blows up. The faults are returned worst first. */
export function findRootCauses(
  experiments: Experiments,
  faulty: readonly FieldSpread[],
): { isUnstable: boolean; faults: FieldFault[] } {
  const firstOfEachList = [...groupBy(faulty, ({ field }) => field.pattern).values()].map(([first]) => first);
  const spreads = firstOfEachList.slice(0, experiments.setup.isLarge ? MAX_FIELDS.large : MAX_FIELDS.small);
  const counting = spreads.map((spread) => findFrameCounting(experiments, spread));
  const blowUp = counting[0] ? undefined : tryExperiment(() => findBlowUp(experiments, spreads[0]));
  if (!blowUp && spreads[0].isBroken)
    return { isUnstable: true, faults: [describeUnknown(experiments, spreads[0])] };

  const all = spreads.flatMap((spread, index): FieldFault | [] => {
    if (index === 0 && blowUp) return blowUp;
    // A lower limit on dt also moves a field in a zero-dt frame.
    const found = counting[index];
    if (found)
      return (spread.magnitude > 0 && tryExperiment(() => findSaturation(experiments, spread))) || found;
    if (counting.some(Boolean) && isChangedByExtraFrames(experiments, spread)) return [];
    if (
      blowUp &&
      (spread.isBroken ||
        spread.range > BLOWN_UP_RANGE ||
        (experiments.drives(blowUp.spread, spread) ?? true))
    )
      return [];
    return askRules((rule) => rule.matchField?.(experiments, spread)) ?? describeUnknown(experiments, spread);
  });
  const roots = all.filter(
    (effect) => effect === blowUp || !all.some((cause) => explains(experiments, cause, effect)),
  );
  const faults = roots.length > 0 ? roots : [all.reduce((a, b) => (getRank(b) < getRank(a) ? b : a))];
  // A cause is as bad as the worst field that it drives. One that is known comes before any that is not.
  const getOrder = (fault: FieldFault): number =>
    fault.cause === "unknown"
      ? spreads.length
      : spreads.findIndex((spread) => spread === fault.spread || experiments.drives(fault.spread, spread));
  return {
    isUnstable: !!blowUp,
    faults: faults.length > 1 ? faults.sort((a, b) => getOrder(a) - getOrder(b)) : faults,
  };
}
