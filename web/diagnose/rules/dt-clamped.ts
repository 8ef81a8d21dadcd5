// dt is limited to less than a slow display's frame, so the game runs in slow motion there: `Math.min(dt, 0.02)`.
import { getDifferences, getShare, median } from "../../util/statistics.ts";
import { formatNumber } from "../../util/text/index.ts";
import { matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import { getFrameLength } from "../page/drawing/series.ts";
import type { Trace } from "../page/trace.ts";
import type { ServedSite } from "../source/scripts.ts";
import type { MotionMatch, Rule } from "./rule.ts";

/** dt may be in seconds, in frames at 60 fps or in milliseconds. */
const UNITS = [1, REFERENCE_RATE, 1000];
/** A frame that is surely under the clamp, and two that are surely over it, in seconds. */
const TEST_FRAMES = { short: 1e-4, long: 0.2, longer: 0.3 };
/** A shorter limit, in seconds, would stop every display, and is something else. */
const MIN_CLAMP = 0.001;

/** The line that cuts most frames of a run short, and the fraction of each that it leaves. */
function findClamp(trace: Trace, tolerance: number): { site: ServedSite; kept: number } | undefined {
  const frameLength = getFrameLength(trace);
  for (const { site, before, after } of trace.lines) {
    const isDt = UNITS.some((unit) => matchesRatio(median(before), unit * frameLength));
    const kept = median(after) / median(before);
    const cutsMost = getShare(before, (value, i) => after[i] < (1 - tolerance) * value) > 0.5;
    if (trace.sites[site].served.syntax.kind === "limit" && isDt && cutsMost && kept > 0)
      return { site: trace.sites[site], kept };
  }
  return undefined;
}

/** The longest dt that a field responds to, in seconds, if it moves equally far in any longer frame. */
function measureClamp(experiments: Experiments, spread: FieldSpread, time: number): number | undefined {
  const [short, long, longer] = Object.values(TEST_FRAMES).map(
    (dt) =>
      getDifferences(
        experiments
          .cache(`one frame ${time} ${dt}`, () => experiments.trace([time + dt], experiments.startAt(time)))
          .get(spread),
      )[0],
  );
  const clamp = (TEST_FRAMES.short * long) / short;
  return long === longer && clamp > MIN_CLAMP && clamp < TEST_FRAMES.long ? clamp : undefined;
}

export const dtClamped: Rule = {
  cause: "dt-clamped",
  explanation: "dt is clamped to less than a frame of this display, so the game runs in slow motion there.",
  advice: "Raise the clamp to about 0.1 s, or take several shorter steps in a long frame.",
  canBlame: ({ kind }) => kind === "limit",

  matchMotion({ differences, divergesAt }, { tolerance, firstDivergence }): MotionMatch | undefined {
    if (divergesAt > firstDivergence) return undefined;
    const clamps = differences.flatMap(({ trace, divergesAt: at }) => {
      const clamp = at !== undefined && findClamp(trace, tolerance);
      return clamp ? { ...clamp, display: trace.display.display } : [];
    });
    if (clamps.length > 0) {
      const unclamped = Object.fromEntries(differences.map(({ trace }) => [trace.display.display, 1]));
      return {
        ratios: { ...unclamped, ...Object.fromEntries(clamps.map(({ display, kept }) => [display, kept])) },
        site: clamps[0].site,
      };
    }
    const explanation =
      "Game time is lost during the hitch. If you clamp dt on purpose, this is expected and there is nothing to fix.";
    return differences.some(({ evidence }) => evidence === "hitch") ? { explanation } : undefined;
  },

  matchField(experiments, spread) {
    const clamp = [0, spread.from]
      .filter(Number.isFinite)
      .map((time) => measureClamp(experiments, spread, time))
      .find(Boolean);
    if (!clamp || spread.field.kind !== "number") return undefined;
    const text = `dt is clamped to about ${formatNumber(1000 * clamp)} ms: ${spread.field.name} moves no further in a longer frame, so it is in slow motion under ${formatNumber(1 / clamp)} fps. Raise the clamp to about 0.1 s.`;
    return { cause: "dt-clamped", spread, text };
  },
};
