import type { Cause } from "../core/cause.ts";
import { droppedRemainder } from "./dropped-remainder.ts";
import { dtClamped } from "./dt-clamped.ts";
import { dtMissing } from "./dt-missing.ts";
import { dtTwice } from "./dt-twice.ts";
import { impulseTimesDt } from "./impulse-times-dt.ts";
import { inputPerFrame } from "./input-per-frame.ts";
import { instability } from "./instability.ts";
import { integrationError } from "./integration-error.ts";
import { noCatchUp } from "./no-catch-up.ts";
import { perFrameChance } from "./per-frame-chance.ts";
import { perFrameDifference } from "./per-frame-difference.ts";
import { perFrameSmoothing } from "./per-frame-smoothing.ts";
import { rounding } from "./rounding.ts";
import type { Rule } from "./rule.ts";
import { tunnelling } from "./tunnelling.ts";
import { unknown } from "./unknown.ts";
import { wrongUnits } from "./wrong-units.ts";

/** The first rule that matches decides. The more particular ones come first. */
export const RULES: readonly Rule[] = [
  perFrameChance,
  perFrameSmoothing,
  wrongUnits,
  inputPerFrame,
  impulseTimesDt,
  noCatchUp,
  droppedRemainder,
  perFrameDifference,
  dtTwice,
  rounding,
  dtMissing,
  instability,
  integrationError,
  dtClamped,
  tunnelling,
  unknown,
];

export function getRule(cause: Cause): Rule {
  if (cause === "higher-order") return integrationError;
  return RULES.find((rule) => rule.cause === cause) ?? unknown;
}
