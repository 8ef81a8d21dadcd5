// Works out why two lanes diverged, and which change of settings would make them agree.
import { ENGINES } from "../../engines/index.ts";
import type { WorldSettings } from "../../sim/index.ts";
import { formatList, joinSentences } from "../../util/text/index.ts";
import type { Strategy } from "../experiment/index.ts";
import type { RunView } from "../run/index.ts";
import type { Dependency } from "./verdict-label.ts";

/** A change of settings, and the label of the button that makes it. */
export interface SuggestedChange {
  readonly label: string;
  readonly changes: Partial<Strategy & Pick<WorldSettings, "params"> & { source: string }>;
}

interface Diagnosis {
  readonly dependsOn: Dependency;
  readonly cause: string;
  readonly fix?: SuggestedChange;
}

const USE_FIXED_STEP: SuggestedChange = {
  label: "Fix it with a fixed step",
  changes: { stepping: "fixed" },
};
/** An engine ignores `stepping`, so the engines have to go too. */
const REPLACE_ENGINES: SuggestedChange = {
  label: "Fix it with one fixed step",
  changes: { stepping: "fixed", engine: null },
};

/** Lanes on the same display with different loops cannot have diverged because of the frame rate. */
function differOnlyInLoop({ experiment, lanes, comparison }: RunView): boolean {
  const { worstPair } = comparison.result;
  const [displayA, displayB] = worstPair.map((lane) => experiment.displays[lane]);
  const [a, b] = worstPair.map((lane) => lanes[lane].pacer.timing);
  const isSameDisplay = displayA.display === displayB.display && displayA.frameMs === displayB.frameMs;
  return isSameDisplay && (a.stepping !== b.stepping || (a.engine ?? null) !== (b.engine ?? null));
}

function diagnosePair(run: RunView, a: Strategy, b: Strategy): Diagnosis {
  const { physics, explanation } = run.scene;
  const steppings = [a.stepping, b.stepping];
  const dependsOn = differOnlyInLoop(run) ? "game-loop" : "frame-rate";
  const method = physics.smoothings ? "smoothing" : physics.integrators && "integrator";
  if (method && a[method] !== b[method])
    return { dependsOn: method, cause: `One lane uses ${a[method]} and the other ${b[method]}.` };
  if (steppings.includes("per-frame")) {
    const cause = "One step a frame ignores dt, so the game runs at the speed of the display.";
    return { dependsOn, cause, fix: USE_FIXED_STEP };
  }
  if (!steppings.includes("variable")) {
    return {
      dependsOn: "step-rate",
      cause: `Fixed steps agree only at the same step rate, and these lanes take ${a.stepRate} and ${b.stepRate} steps a second.`,
      fix: a.engine || b.engine ? USE_FIXED_STEP : undefined,
    };
  }
  const cause =
    a.integrator === "exact"
      ? "Each step is exact, but bounces and curved paths are only checked at the end of a step."
      : `The error of the ${a.integrator} integrator depends on dt, and dt follows the frame rate.`;
  const { settings } = run.lanes[run.comparison.result.worstPair[0]].worlds.world;
  const diagnosis = {
    dependsOn,
    cause,
    fix: USE_FIXED_STEP,
    ...explanation.explainDivergence?.(settings),
  } as const;
  const { source } = diagnosis.fix.changes;
  if (!source || !physics.coupled) return diagnosis;
  // Bodies that act on one another would diverge under variable steps even with right code.
  return {
    ...diagnosis,
    fix: { label: "Fix the code and the step", changes: { ...REPLACE_ENGINES.changes, source } },
  };
}

/** Such as "PixiJS updates once a frame." It is empty if no lane uses such an engine. */
function describeVariableStepEngines(strategies: readonly Strategy[]): string {
  const titles = new Set(
    strategies.flatMap(({ engine, stepping }) =>
      engine && stepping === "variable" ? ENGINES[engine].title : [],
    ),
  );
  if (titles.size === 0) return "";
  return `${formatList([...titles])} ${titles.size > 1 ? "update" : "updates"} once a frame.`;
}

/** Diagnoses the two lanes that were furthest apart. */
export function diagnoseDivergence(run: RunView): Diagnosis {
  const [a, b] = run.comparison.result.worstPair.map((lane) => run.lanes[lane].pacer.timing);
  const { dependsOn, cause, fix } = diagnosePair(run, a, b);
  const usesEngine = run.lanes.some(({ pacer }) => pacer.timing.engine);
  return {
    dependsOn,
    cause: joinSentences([describeVariableStepEngines([a, b]), cause]),
    fix: fix === USE_FIXED_STEP && usesEngine ? REPLACE_ENGINES : fix,
  };
}
