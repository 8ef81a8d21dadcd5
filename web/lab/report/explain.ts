// Puts a comparison's result into words: what happened, the likely cause, and a fix.
import type { WorldSettings } from "../../sim/index.ts";
import {
  formatDuration,
  formatNumber,
  formatPercent,
  formatPercentBound,
  joinSentences,
} from "../../util/text/index.ts";
import type { BlowUp, Verdict } from "../comparison/index.ts";
import { nameLane, STRATEGY_KEYS } from "../experiment/index.ts";
import { explainInstability, type RunView } from "../run/index.ts";
import { diagnoseDivergence, type SuggestedChange } from "./divergence.ts";
import { describeDifference } from "./measure.ts";
import type { Dependency } from "./verdict-label.ts";

export interface VerdictExplanation {
  verdict: Verdict;
  /** Given when the verdict is `dependent`. */
  dependsOn?: Dependency;
  /** What happened, with the measured figure. */
  finding: string;
  cause: string;
  /** The one change that is most likely to make the lanes agree. */
  fix?: SuggestedChange;
  /** If the lanes are close, the change that would make them identical. */
  nextStep?: SuggestedChange;
}

type Details = Omit<VerdictExplanation, "verdict">;

const USE_EXACT_INTEGRATOR: SuggestedChange = {
  label: "Fix it with the exact step",
  changes: { integrator: "exact" },
};
const TRY_FIXED_STEP: SuggestedChange = { label: "Now try a fixed step", changes: { stepping: "fixed" } };

/** Two lanes' means of a field may differ by this share by chance alone. */
const MIN_FIELD_GAP = 0.05;

function getWorldSettings({ lanes }: RunView, lane: number): Readonly<WorldSettings> {
  return lanes[lane].worlds.world.settings;
}

/** A name that has a comma or an "and" in it is quoted, so that a sentence about two lanes can be read. */
function quoteLaneName({ experiment }: RunView, lane: number): string {
  const name = nameLane(experiment.displays, lane);
  return /, | and /.test(name) ? `“${name}”` : name;
}

function explainBlowUp(run: RunView, { lane, at, inherited }: BlowUp): Details {
  const { earlierInstability, scene } = run;
  const finding = inherited
    ? `The bodies had blown up by ${formatDuration(at)}.`
    : `${quoteLaneName(run, lane)} blew up at ${formatDuration(at)}.`;
  const currentInstability = inherited ? undefined : explainInstability(run.lanes[lane]);
  if (currentInstability) {
    const fix = scene.physics.integrators?.includes("exact") ? USE_EXACT_INTEGRATOR : undefined;
    return { finding, fix, ...currentInstability };
  }
  if (!earlierInstability)
    return { finding, cause: "The cause is unknown: these settings should be stable at this step size." };
  const { until, cause } = earlierInstability;
  return {
    finding,
    cause: `The settings before ${formatDuration(until)} caused it. ${cause} Reset starts again with the current settings.`,
  };
}

function explainInconclusive({ lanes, resyncPending }: RunView): Details {
  const finding = "Nothing was compared.";
  if (lanes.length === 1) return { finding, cause: "There is only one lane, and a comparison needs two." };
  const cause = resyncPending
    ? "When the game plays on, all lanes continue from the first lane's state and are compared again."
    : "One lane has not taken a step yet.";
  return { finding, cause };
}

/** Why the lanes' agreement may prove less than it seems to. */
function findCaveat(run: RunView): string | undefined {
  const variableLane = run.lanes.find(({ pacer }) => pacer.timing.stepping !== "fixed");
  const hiddenBug = run.scene.explanation.findHiddenBug?.(getWorldSettings(run, variableLane?.index ?? 0));
  if (hiddenBug) return `${variableLane ? "But" : "The fixed step hides a bug:"} ${hiddenBug}`;
  if (run.comparison.result.moved) return undefined;
  return run.comparisonIndex > 0
    ? "But nothing has moved since the last change, so this proves little. Reset starts again."
    : "But nothing has moved, so this proves little.";
}

/** Lanes are compared at equal game time, but each is drawn as of its own last frame. */
function describeFrameLag({ experiment }: RunView): string | undefined {
  const displays = experiment.displays.map(({ display }) => display);
  return new Set(displays).size > 1
    ? "A slower display shows them a little later, so fast bodies can look apart."
    : undefined;
}

function explainIdentical(run: RunView): Details {
  const cause = run.lanes.every(({ pacer }) => pacer.timing.stepping === "fixed")
    ? joinSentences([
        "With a fixed step, the game takes the same steps at any frame rate.",
        describeFrameLag(run),
      ])
    : "So far, different steps have led to the same state.";
  return { finding: "The lanes match exactly, bit for bit.", cause: findCaveat(run) ?? cause };
}

/** A fixed step makes the lanes identical, unless an engine or a lane's own settings override it. */
function suggestNextStep({ experiment }: RunView): SuggestedChange | undefined {
  const hasOverrides = experiment.displays.some((lane) =>
    STRATEGY_KEYS.some((key) => lane[key] !== undefined),
  );
  return hasOverrides || experiment.engine || experiment.stepping === "fixed" ? undefined : TRY_FIXED_STEP;
}

function explainClose(run: RunView): Details {
  const { spread, worstPair, measure } = run.comparison.result;
  const [reasonA, reasonB] = worstPair.map((lane) =>
    run.scene.explanation.explainAgreement?.(getWorldSettings(run, lane)),
  );
  const sharedReason = reasonA === reasonB ? reasonA : undefined;
  const withinTolerance = `They are not identical, but that is within the tolerance of ${formatPercent(run.experiment.tolerance)}.`;
  return {
    finding: `The lanes differ ${describeDifference(run.scene, measure, `at most ${formatPercentBound(spread)}`)}.`,
    cause: findCaveat(run) ?? sharedReason ?? withinTolerance,
    nextStep: suggestNextStep(run),
  };
}

/** In a chaotic scene any two lanes diverge body by body, so this says how they differ as a whole. */
function compareAggregates({ scene, comparison }: RunView): string | undefined {
  const { aggregate } = scene.explanation;
  const { meanAggregates, meanFields, worstPair } = comparison.result;
  if (!aggregate || meanAggregates.some(Number.isNaN)) return undefined;
  const getGap = ([a, b]: readonly number[]): number => Math.abs(a - b) / Math.max(a, b) || 0;
  const [field] = (scene.physics.comparedFields ?? [])
    .map(({ name }, index) => ({ name, means: worstPair.map((lane) => meanFields[lane]?.[index]) }))
    .filter(
      ({ name, means }) =>
        !/^b\.v[xy]$/.test(name) &&
        getGap(means) > Math.max(MIN_FIELD_GAP, getGap(worstPair.map((lane) => meanAggregates[lane]))),
    )
    .sort((a, b) => getGap(b.means) - getGap(a.means));
  if (field)
    return `Over the run, the size of ${field.name} averaged ${field.means.map((mean) => formatNumber(mean)).join(" and ")}.`;
  const [a, b] = worstPair.map((lane) => Math.max(meanAggregates[lane], 0).toFixed(aggregate.decimals));
  return `Over the run, their ${aggregate.name} averaged ${a} and ${b} ${aggregate.unit}.`;
}

function explainDependent(run: RunView): Details {
  const { spread, worstAt, worstPair, measure, failedShare } = run.comparison.result;
  const { failure, explainDivergence } = run.scene.explanation;
  if (failure && spread <= run.experiment.tolerance) {
    const finding = `The lanes agree, but ${formatPercent(failedShare)} of the bodies ${failure.description}.`;
    return { finding, dependsOn: "step-rate", cause: "", ...explainDivergence?.(getWorldSettings(run, 0)) };
  }
  const [a, b] = worstPair.map((lane) => quoteLaneName(run, lane));
  const finding = joinSentences([
    `${a} and ${b.replace(/^This screen/, "this screen")} diverge ${describeDifference(run.scene, measure, formatPercent(spread))} (at ${formatDuration(worstAt ?? 0)}).`,
    compareAggregates(run),
  ]);
  return { finding, ...diagnoseDivergence(run) };
}

export function explainVerdict(run: RunView): VerdictExplanation {
  const { blowUp } = run.comparison.result;
  const verdict = run.comparison.getVerdict(run.experiment.tolerance);
  if (blowUp) return { verdict, ...explainBlowUp(run, blowUp) };
  if (verdict === "identical") return { verdict, ...explainIdentical(run) };
  if (verdict === "close") return { verdict, ...explainClose(run) };
  if (verdict === "dependent") return { verdict, ...explainDependent(run) };
  return { verdict, ...explainInconclusive(run) };
}
