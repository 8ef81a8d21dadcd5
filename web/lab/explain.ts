// Puts a comparison's findings into words: what happened, the likely cause, and a cure.
import type { Verdict } from "./comparison.ts";
import { describeLane, type Strategy, strategyOf } from "./experiment.ts";
import { duration, percent, percentBound } from "./format.ts";
import type { Rig } from "./rig.ts";

export interface Explanation {
  verdict: Verdict;
  /** What happened, with its figure. */
  finding: string;
  cause: string;
  /** The one change most likely to make the lanes agree. */
  cure?: { label: string; changes: Partial<Strategy> };
}

/** Each verdict has a sign and a word, so that none is told by colour alone. */
export const VERDICT_SIGNS: Record<Verdict, string> = {
  identical: "=",
  close: "≈",
  dependent: "≠",
  unstable: "!",
};

type Diagnosis = Pick<Explanation, "cause" | "cure">;

const USE_FIXED: Explanation["cure"] = { label: "Fix it with a fixed step", changes: { stepping: "fixed" } };
const USE_DECAY: Explanation["cure"] = { label: "Fix it with decay", changes: { smoothing: "decay" } };

function whyApart({ scene, experiment }: Rig, a: Strategy, b: Strategy): Diagnosis {
  const either = (test: (strategy: Strategy) => boolean): boolean => test(a) || test(b);
  if (either(({ stepping }) => stepping === "per-frame")) {
    return {
      cause: "One step a frame ignores dt, so the game runs at the speed of the display.",
      cure: USE_FIXED,
    };
  }
  const method = scene.smoothed ? "smoothing" : "integrator";
  if (a[method] !== b[method]) return { cause: `One lane uses ${a[method]} and the other ${b[method]}.` };
  if (!either(({ stepping }) => stepping === "variable")) {
    return {
      cause: `Fixed steps agree only at one step rate, and these are ${a.stepRate} and ${b.stepRate} a second.`,
    };
  }
  if (scene.smoothed && a.smoothing === "lerp") {
    return {
      cause: "Lerp closes the same share of the gap each frame, so more frames follow faster.",
      cure: USE_DECAY,
    };
  }
  if (scene.smoothed && a.smoothing === "lerp-dt") {
    return {
      cause: "Lerp × dt is only the first term of the exponential, so long frames overshoot it.",
      cure: USE_DECAY,
    };
  }
  const cause =
    scene.cause?.(experiment.params) ??
    (scene.smoothed || a.integrator === "exact"
      ? "Each step is exact, but bounces and curved paths are only seen at a step's ends."
      : `The error of ${a.integrator} depends on the length of a step, and that follows the frame rate.`);
  return { cause, cure: USE_FIXED };
}

function whyBlownUp({ scene, lanes }: Rig, lane: number): Diagnosis {
  const { settings } = lanes[lane].world;
  if (scene.smoothed) {
    return {
      cause: "Once factor × dt passes 2, each frame overshoots the target by more than it was short.",
      cure: USE_DECAY,
    };
  }
  return {
    cause:
      scene.instability?.(settings) ??
      `The step is too long for ${settings.integrator}, so each one adds energy.`,
    cure: scene.integrators.includes("exact")
      ? { label: "Fix it with the exact step", changes: { integrator: "exact" } }
      : undefined,
  };
}

export function explain(rig: Rig): Explanation {
  const { experiment, comparison } = rig;
  const { spread, worstAt, worstPair, blownUp } = comparison.findings;
  const verdict = comparison.verdict(experiment.tolerance);
  // A name such as "60 fps, uneven" needs quotes to stand in a sentence.
  const name = (lane: number): string => describeLane(experiment.displays[lane]).replace(/^.*, .*$/, "“$&”");
  if (blownUp) {
    return {
      verdict,
      finding: `${name(blownUp.lane)} blew up at ${duration(blownUp.at)}.`,
      ...whyBlownUp(rig, blownUp.lane),
    };
  }

  const [a, b] = worstPair.map((lane) => strategyOf(experiment, experiment.displays[lane]));
  if (verdict === "identical") {
    const cause =
      a.stepping === "fixed"
        ? "A fixed step takes the same steps on any display."
        : "So far they have taken the same steps.";
    return { verdict, finding: "Every lane has the same bits at every checkpoint.", cause };
  }
  if (verdict === "close") {
    const exact = rig.scene.smoothed && a.smoothing === "decay" && b.smoothing === "decay";
    const cause = exact
      ? "Decay closes the same share of the gap each second, however that second is cut up."
      : `That is inside the tolerance of ${percent(experiment.tolerance)}, though the bits differ.`;
    return { verdict, finding: `The lanes stay within ${percentBound(spread)} of one another.`, cause };
  }
  const finding = `${name(worstPair[0])} and ${name(worstPair[1])} were ${percent(spread)} apart at ${duration(worstAt ?? 0)}.`;
  return { verdict, finding, ...whyApart(rig, a, b) };
}
