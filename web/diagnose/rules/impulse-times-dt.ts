// A one-off change is multiplied by dt, so its size depends on the length of one frame: `if (jump) vy = 600 * dt`.
import { getDifferences } from "../../util/statistics.ts";
import { formatDuration, formatNumber } from "../../util/text/index.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import { type FieldFault, type LineFix, writePath, writeSeconds } from "../function/fault.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments, FieldTrace } from "../function/runs/experiments.ts";
import { listSteadyFrames } from "../function/runs/frames.ts";
import type { Setup } from "../function/runs/subject-run.ts";
import { getFrameLength } from "../page/drawing/series.ts";
import type { LineRun } from "../page/lines/line-run.ts";
import { writeNumber } from "../source/write.ts";
import { mentionsDt } from "./dt-missing.ts";
import { replaceDtByConstant } from "./dt-twice.ts";
import type { Rule } from "./rule.ts";

const RATE = { coarse: 120, fine: 240, exact: 960 };
/** A spike stands out by `factor` from the changes after it, and by `resolutions` from nothing. The first `count` are tried. */
const SPIKE = { factor: 4, resolutions: 100, count: 8 };
/** At twice the rate the spike must be half the size to within `size`, and at the same time to within `frames`. */
const HALVED = { size: 0.03, frames: 2.5 };
/** This many frames later, a run that changed rate must be within `share` of the gap from the one that it started as. That gap must be `minGap` of the spike. */
const AFTERMATH = { frames: 4, share: 0.25, minGap: 0.2 };
/** A line that runs this rarely, in frames, is an event. */
const MIN_FRAMES_BETWEEN = 3;

/** A frame whose change stands out from those on both sides, and by how much. */
interface Spike {
  readonly frame: number;
  readonly size: number;
}

function findSpikes(values: readonly number[], minSize: number): Spike[] {
  const changes = getDifferences(values);
  return changes.flatMap((change, frame) => {
    const overNext = change - changes[frame + 1];
    const overLast = change - (changes[frame - 1] ?? changes[frame + 1]);
    const usual = Math.abs(changes[frame + 1] - changes[frame + 2]);
    const size = Math.abs(overNext) < Math.abs(overLast) ? overNext : overLast;
    return overNext * overLast > 0 && Math.abs(size) > Math.max(SPIKE.factor * usual, minSize)
      ? [{ frame, size }]
      : [];
  });
}

/** `factor` is what the code multiplies dt by. */
function writeImpulseFix(experiments: Experiments, spread: FieldSpread, factor: number): LineFix {
  const listSpikes = (rate: number): (Spike & { time: number })[] =>
    findSpikes(experiments.traceAt(rate).get(spread), experiments.getResolution(spread)).map((spike) => ({
      ...spike,
      time: (spike.frame + 0.5) / rate,
    }));
  const coarse = listSpikes(RATE.coarse);
  // A landing mirrors its jump, but comes at a different time at each rate.
  const impulses = listSpikes(RATE.exact).filter(
    ({ size, time }) =>
      matchesRatio(size * RATE.exact, factor) &&
      coarse.some((each) => isNear(each.time, time, 1 / RATE.coarse)),
  );
  const aroundUpdate: Setup["aroundUpdate"] = (run, dt, update) => {
    if (impulses.some(({ time }) => time < run.time && time >= run.time - dt))
      run.set(spread.field, run.get([spread.field])[0] + factor * (1 / REFERENCE_RATE - dt));
    update();
  };
  return {
    code: `${writePath(experiments.setup, spread)} ${factor < 0 ? "-" : "+"}= ${writeNumber(Math.abs(factor) / REFERENCE_RATE, 4)};`,
    where: `in place of the impulse of ${writeNumber(Math.abs(factor), 3)} * ${writeSeconds(experiments.setup)}`,
    imitation: { aroundUpdate },
  };
}

/** With `inSlope`, it looks in a speed that shows only as the field's slope. */
function findImpulse(
  experiments: Experiments,
  spread: FieldSpread,
  inSlope: boolean,
): FieldFault | undefined {
  const read = (trace: FieldTrace, rate: number): readonly number[] =>
    inSlope ? [0, ...getDifferences(trace.get(spread)).map((change) => change * rate)] : trace.get(spread);
  const [coarse, fine] = [RATE.coarse, RATE.fine].map((rate) => read(experiments.traceAt(rate), rate));
  const [coarseSpikes, fineSpikes] = [coarse, fine].map((values) =>
    findSpikes(values, SPIKE.resolutions * experiments.getResolution(spread)),
  );
  const spike = coarseSpikes
    .slice(0, SPIKE.count)
    .find(({ frame, size }) =>
      fineSpikes.some(
        (other) =>
          isNear(other.frame, 2 * frame + 0.5, HALVED.frames) && isNear(other.size / size, 0.5, HALVED.size),
      ),
    );
  if (!spike) return undefined;

  // If it is an impulse, the length of that one frame decides what follows, and the later ones hardly matter.
  const spikeEnd = (spike.frame + 1) / RATE.coarse;
  const endFrame = spike.frame + 1 + AFTERMATH.frames;
  const laterFrames = listSteadyFrames(RATE.fine, endFrame / RATE.coarse).filter(
    (time) => time > spikeEnd + 1e-6,
  );
  const mixed = read(
    experiments.trace([...listSteadyFrames(RATE.coarse, spikeEnd), ...laterFrames]),
    RATE.fine,
  ).at(-1) as number;
  const gap = Math.abs(fine[2 * endFrame] - coarse[endFrame]);
  if (
    !(
      Math.abs(mixed - coarse[endFrame]) < AFTERMATH.share * gap &&
      gap > AFTERMATH.minGap * Math.abs(spike.size)
    )
  )
    return undefined;

  const factor = RATE.coarse * spike.size;
  const text = `A one-off impulse is multiplied by dt: at ${formatDuration(spike.frame / RATE.coarse)}, ${inSlope ? "the speed of " : ""}${spread.field.name} jumps by ${formatNumber(factor / 30)} at 30 fps but ${formatNumber(factor / 144)} at 144 fps. An impulse is applied once, so it must not be scaled by dt.`;
  return {
    cause: "impulse-times-dt",
    isIndirect: inSlope,
    spread,
    text,
    writeFix: () => (inSlope ? undefined : writeImpulseFix(experiments, spread, factor)),
  };
}

export const impulseTimesDt: Rule = {
  cause: "impulse-times-dt",
  explanation: "A one-off impulse is multiplied by dt, so it is weaker after a shorter frame.",
  advice: "An impulse is applied once, so use a constant in place of dt there.",
  canBlame: (syntax) => /update|set/.test(syntax.kind) && mentionsDt(syntax),
  rewrite: replaceDtByConstant,

  matchLine({ syntax, reference, allOthers }) {
    if (!/update|set/.test(syntax.kind) || syntax.operands.length === 0 || allOthers.length === 0)
      return undefined;
    const isEvent = ({ log }: LineRun): boolean =>
      getDifferences(log.frames).every((frames) => frames >= MIN_FRAMES_BETWEEN);
    if (![reference, ...allOthers].every(isEvent)) return undefined;
    const getSize = ({ log, changes }: LineRun): number =>
      syntax.kind === "set" ? log.after[0] : changes[0];
    const getDtRatio = (run: LineRun): number => getFrameLength(run.trace) / getFrameLength(reference.trace);
    const followsDt = allOthers.every((run) =>
      matchesRatio(getSize(run) / getSize(reference), getDtRatio(run)),
    );
    if (!followsDt || allOthers.every((run) => matchesRatio(getDtRatio(run), 1))) return undefined;
    const ratios = Object.fromEntries(
      allOthers.map((run) => [run.trace.display.display, getSize(run) / getSize(reference)]),
    );
    // Undoing a frame's move after a collision looks the same, and is right.
    return { ratios, proof: "evidence", measured: [`an impulse changes ${syntax.target}`, "much"] };
  },

  matchField(experiments, spread) {
    return spread.field.isCategory
      ? undefined
      : (findImpulse(experiments, spread, false) ?? findImpulse(experiments, spread, true));
  },
};
