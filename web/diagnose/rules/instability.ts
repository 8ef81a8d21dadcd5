// A long frame makes a value blow up, as with a stiff spring.
import { formatNumber } from "../../util/text/index.ts";
import { BLOW_UP_FACTOR, REFERENCE_RATE } from "../core/thresholds.ts";
import type { FieldFault } from "../function/fault.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import { getFrameLengths } from "../function/runs/frames.ts";
import { getRanges } from "../page/drawing/series.ts";
import { describeDisplay } from "../page/trace.ts";
import { mentionsDt } from "./dt-missing.ts";
import { type Rule, USE_FIXED_STEPS } from "./rule.ts";
import { findBlowUpByUnits, measureReach } from "./wrong-units.ts";

/** A field whose displays differ by less than this fraction of its range has not blown up on one of them. */
const MIN_SPREAD = 0.4;
const FINE_DT = 1 / 2000;
/** A blow-up is given this many frames to show, but at most this many seconds. */
const WATCH = { frames: 200, maxSeconds: 20 };
/** A blow-up grows by this factor in the second half of a run. A backlog only doubles. */
const MIN_GROWTH = 5;
const OVERFLOW = 1e30;
/** With dt applied twice the reach grows in proportion to dt, so a blow-up must exceed that by this factor. */
const PROPORTIONAL_FACTOR = 3;
/** The safe dt is searched for until it is known to within this factor. */
const PRECISION = { small: 1.01, large: 1.2 };
/** Steps at 60 Hz are stable if a dt this long is, which leaves a margin. */
const MIN_SAFE_DT = 1 / 55;
/** On a page, an object must fly this many pixels. */
const MIN_PIXELS = 10_000;

export const isStableAtReferenceRate = (safeDt: number): boolean => safeDt > MIN_SAFE_DT;

/** The longest dt that keeps a field in bounds, if very short frames do and the displays' longest does not. */
function findSafeDt(experiments: Experiments, spread: FieldSpread): number | undefined {
  const { displays, seconds: runSeconds, isLarge, frameBudget } = experiments.setup;
  const longest = displays
    .flatMap((display) => getFrameLengths(display.listFrames(runSeconds)))
    .reduce((a, b) => Math.max(a, b));
  const seconds = Math.min(Math.max(runSeconds, WATCH.frames * longest), WATCH.maxSeconds);
  const getAffordable = (dt: number): number => Math.min(seconds, frameBudget * dt);
  const calmReach = measureReach(experiments, spread, FINE_DT, seconds);
  function blowsUp(dt: number): boolean {
    const reach = measureReach(experiments, spread, dt, seconds);
    // The fine run may have been cut short, and a falling body's reach grows with the square of the time.
    const allowed =
      calmReach *
      Math.max(BLOW_UP_FACTOR, (PROPORTIONAL_FACTOR * dt) / FINE_DT) *
      (getAffordable(dt) / getAffordable(FINE_DT)) ** 2;
    return (
      reach > allowed &&
      (reach >= OVERFLOW ||
        reach >= MIN_GROWTH * measureReach(experiments, spread, dt, getAffordable(dt) / 2))
    );
  }
  if (!(calmReach > 0 && calmReach < Infinity) || !blowsUp(longest)) return undefined;
  let safe = FINE_DT;
  for (let unsafe = longest; unsafe > (isLarge ? PRECISION.large : PRECISION.small) * safe; ) {
    const dt = Math.sqrt(safe * unsafe);
    if (blowsUp(dt)) unsafe = dt;
    else safe = dt;
  }
  return safe;
}

/** A blow-up spoils every field, so it is looked for once, in the worst. */
export function findBlowUp(experiments: Experiments, spread: FieldSpread): FieldFault | undefined {
  if (spread.spread <= MIN_SPREAD || spread.field.isCategory || spread.sampleCount) return undefined;
  const safeDt = findSafeDt(experiments, spread);
  const byUnits = findBlowUpByUnits(experiments, spread, safeDt);
  if (byUnits || safeDt === undefined) return byUnits;
  const text = `Instability: ${spread.field.name} blows up on long frames. The largest safe dt is about ${formatNumber(1000 * safeDt)} ms (${formatNumber(1 / safeDt)} fps).`;
  // Steps at 60 Hz keep what it does now, unless that blows up too. Then they are made at most half the safe length.
  const rate =
    REFERENCE_RATE * (isStableAtReferenceRate(safeDt) ? 1 : Math.ceil(2 / safeDt / REFERENCE_RATE));
  return { cause: "instability", spread, safeDt, text, fixedStep: { rate } };
}

export const instability: Rule = {
  cause: "instability",
  explanation: "A step is too long for a stiff force, so each one overshoots further than the last.",
  advice: USE_FIXED_STEPS,
  canBlame: (syntax) => syntax.kind === "update" && mentionsDt(syntax),

  matchMotion({ reference, differences }) {
    const limit = Math.max(BLOW_UP_FACTOR ** 2 * Math.max(...getRanges(reference)), MIN_PIXELS);
    const blown = differences.find(
      ({ series, rateRatio }) => rateRatio < 1 && Math.max(...getRanges(series)) > limit,
    );
    if (!blown || reference.property.name !== "position") return undefined;
    return {
      ratios: { [blown.trace.display.display]: NaN },
      predicate: `flies off the screen ${describeDisplay(blown.trace.display)}, but not at 60 Hz`,
    };
  },
};
