// Puts a comparison's findings into words: what happened, the likely cause, and a cure.

import { ENGINES } from "../../engines/index.ts";
import type { WorldSettings } from "../../sim/index.ts";
import { formatDuration, formatList, formatPercent, formatPercentBound } from "../../util/text/index.ts";
import type { ComparisonResult, Verdict } from "../comparison/index.ts";
import { describeLane, STRATEGY_KEYS, type Strategy } from "../experiment/index.ts";
import { explainInstability, type RunView } from "../run/index.ts";

export interface VerdictExplanation {
  verdict: Verdict;
  /** What happened, with its figure. */
  finding: string;
  cause: string;
  /** The one change most likely to make the lanes agree. */
  fix?: { label: string; changes: Partial<Strategy & Pick<WorldSettings, "params">> };
  /** Where the lanes are close, the change that would leave no difference at all. */
  nextStep?: VerdictExplanation["fix"];
}

/** Each verdict has a sign and a word, so that none is told by colour alone. */
export const VERDICT_SIGNS: Record<Verdict, string> = {
  identical: "=",
  close: "≈",
  dependent: "≠",
  unstable: "!",
  inconclusive: "?",
};

type Diagnosis = Pick<VerdictExplanation, "cause" | "fix">;

const USE_FIXED: VerdictExplanation["fix"] = {
  label: "Fix it with a fixed step",
  changes: { stepping: "fixed" },
};
const USE_ONE_CLOCK: VerdictExplanation["fix"] = {
  label: "Fix it with one fixed step",
  changes: { stepping: "fixed", engine: null },
};
const USE_EXACT: VerdictExplanation["fix"] = {
  label: "Fix it with the exact step",
  changes: { integrator: "exact" },
};

function settingsOf({ lanes }: RunView, lane: number): Readonly<WorldSettings> {
  return lanes[lane].worlds.world.settings;
}

function whyApart(run: RunView, a: Strategy, b: Strategy): Diagnosis {
  const { physics, explanation } = run.scene;
  const either = (test: (strategy: Strategy) => boolean): boolean => test(a) || test(b);
  if (either(({ stepping }) => stepping === "per-frame")) {
    return {
      cause: "One step a frame ignores dt, so the game runs at the speed of the display.",
      fix: USE_FIXED,
    };
  }
  const method = physics.smoothings ? "smoothing" : physics.integrators && "integrator";
  if (method && a[method] !== b[method])
    return { cause: `One lane uses ${a[method]} and the other ${b[method]}.` };
  if (!either(({ stepping }) => stepping === "variable")) {
    return {
      cause: `Fixed steps agree only at one step rate, and these are ${a.stepRate} and ${b.stepRate} a second.`,
      fix: either(({ engine }) => !!engine) ? USE_FIXED : undefined,
    };
  }
  const cause =
    a.integrator === "exact"
      ? "Each step is exact, but bounces and curved paths are only seen at a step's ends."
      : `The error of ${a.integrator} depends on the length of a step, and that follows the frame rate.`;
  return {
    cause,
    fix: USE_FIXED,
    ...explanation.explainDivergence?.(settingsOf(run, run.comparison.result.worstPair[0])),
  };
}

/** Engines ignore `stepping`, so the fixed step must take their place. */
function forEngines({ lanes }: RunView, { cause, fix: cure }: Diagnosis, pair: Strategy[]): Diagnosis {
  const varying = pair.flatMap(({ engine, stepping }) =>
    engine && stepping === "variable" ? ENGINES[engine].title : [],
  );
  const names = [...new Set(varying)];
  const lead =
    names.length > 0 ? `${formatList(names)} ${names.length > 1 ? "update" : "updates"} once a frame. ` : "";
  const replaces = cure === USE_FIXED && lanes.some(({ pacer }) => pacer.timing.engine);
  return {
    cause: lead + cause,
    fix: replaces ? USE_ONE_CLOCK : cure,
  };
}

function blame(
  run: RunView,
  { lane, at, inherited }: NonNullable<ComparisonResult["blowUp"]>,
  name: string,
): Omit<VerdictExplanation, "verdict"> {
  const { earlierInstability: damage, scene } = run;
  const finding = inherited
    ? `The bodies had blown up by ${formatDuration(at)}.`
    : `${name} blew up at ${formatDuration(at)}.`;
  const present = inherited ? undefined : explainInstability(run.lanes[lane]);
  if (present)
    return {
      finding,
      fix: scene.physics.integrators?.includes("exact") ? USE_EXACT : undefined,
      ...present,
    };
  const cause = damage
    ? `The settings before ${formatDuration(damage.until)} did it. ${damage.cause} Reset starts afresh with the present ones.`
    : "The lab cannot tell why: these settings are stable at the steps taken.";
  return { finding, cause };
}

function whyNoVerdict({ lanes, resyncPending: rejoining }: RunView): string {
  if (lanes.length === 1) return "One lane has nothing to disagree with.";
  return rejoining
    ? "The lanes rejoin and are compared afresh when time moves."
    : "A lane has yet to take a step, up to a checkpoint that all have reached.";
}

/** Why agreement may count for less than it seems. */
function doubtOn(run: RunView): string | undefined {
  const varies = run.lanes.find(({ pacer }) => pacer.timing.stepping !== "fixed");
  const fault = varies && run.scene.explanation.findHiddenBug?.(settingsOf(run, varies.index));
  if (fault) return `That is only where the bodies are: ${fault}`;
  if (run.comparison.result.moved) return undefined;
  return run.comparisonIndex > 0
    ? "But nothing has moved since the last change, so that says little. Reset starts afresh."
    : "But nothing has moved, so that says little.";
}

/** A fixed step gives every lane the same bits, unless an engine or a lane's own strategy stands in its way. */
function stepBeyond({ experiment }: RunView): VerdictExplanation["nextStep"] {
  const own = experiment.displays.some((lane) => STRATEGY_KEYS.some((key) => lane[key] !== undefined));
  if (own || experiment.engine || experiment.stepping === "fixed") return undefined;
  return { label: "Now try a fixed step", changes: { stepping: "fixed" } };
}

/** Chaos parts any two lanes body by body, so this says how they differ as wholes. */
function inBulk({ scene, comparison }: RunView): string {
  const { aggregate: bulk } = scene.explanation;
  const { meanAggregates: bulks, worstPair } = comparison.result;
  if (!bulk || bulks.some(Number.isNaN)) return "";
  const [first, second] = worstPair.map((lane) => Math.max(bulks[lane], 0).toFixed(bulk.decimals));
  return ` Over the run, their ${bulk.name} averaged ${first} and ${second} ${bulk.unit}.`;
}

export function explainVerdict(run: RunView): VerdictExplanation {
  const { experiment, comparison } = run;
  const { spread, worstAt, worstPair, blowUp: blownUp } = comparison.result;
  const verdict = comparison.verdict(experiment.tolerance);
  // A name such as "60 fps, uneven" needs quotes to stand in a sentence.
  const name = (lane: number): string => describeLane(experiment.displays[lane]).replace(/^.*, .*$/, "“$&”");
  if (blownUp) return { verdict, ...blame(run, blownUp, name(blownUp.lane)) };
  if (verdict === "inconclusive")
    return { verdict, finding: "Nothing was compared.", cause: whyNoVerdict(run) };

  const [a, b] = worstPair.map((lane) => run.lanes[lane].pacer.timing);
  if (verdict === "identical") {
    const cause = run.lanes.every(({ pacer }) => pacer.timing.stepping === "fixed")
      ? "A fixed step takes the same steps on any display."
      : "So far they have come to the same state.";
    return {
      verdict,
      finding: "The lanes had the same bits at every checkpoint.",
      cause: doubtOn(run) ?? cause,
    };
  }
  if (verdict === "close") {
    const [first, second] = worstPair.map((lane) =>
      run.scene.explanation.explainAgreement?.(settingsOf(run, lane)),
    );
    const cause =
      doubtOn(run) ||
      (first === second && first) ||
      `That is inside the tolerance of ${formatPercent(experiment.tolerance)}, though the bits differ.`;
    return {
      verdict,
      finding: `The lanes stay within ${formatPercentBound(spread)} of one another.`,
      cause,
      nextStep: stepBeyond(run),
    };
  }
  const finding = `${name(worstPair[0])} and ${name(worstPair[1])} were ${formatPercent(spread)} apart at ${formatDuration(worstAt ?? 0)}.${inBulk(run)}`;
  return { verdict, finding, ...forEngines(run, whyApart(run, a, b), [a, b]) };
}
