import type { Verdict } from "../comparison/index.ts";

/** What a `dependent` result depends on: the way in which the two lanes that are furthest apart differ. */
export type Dependency = "frame-rate" | "integrator" | "smoothing" | "step-rate" | "game-loop";

/** Each verdict has a sign and a word, so that none is shown by colour alone. */
export const VERDICT_SIGNS: Record<Verdict, string> = {
  identical: "=",
  close: "≈",
  dependent: "≠",
  unstable: "!",
  inconclusive: "?",
};

/** A verdict as people read it, such as "close" or "frame-rate dependent". */
export function describeVerdict(verdict: Verdict, dependsOn?: Dependency | null): string {
  return verdict === "dependent" ? `${dependsOn ?? "frame-rate"} dependent` : verdict;
}
