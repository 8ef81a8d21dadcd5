// A stress report as sentences and a table, for both the terminal and the HTML report.
import { getScene } from "../../sim/index.ts";
import { formatCount, formatDuration, formatInteger, formatPercent } from "../../util/text/index.ts";
import { describeStepping } from "../experiment/index.ts";
import { describeDifference, TERMS } from "../report/index.ts";
import type { StressReport } from "./report.ts";

/** Such as "swarm, 100,000 bodies, 10 s, variable steps, lerp". */
export function describeRun({ experiment }: Pick<StressReport, "experiment">): string {
  const { scene, bodies, seconds, smoothing, integrator } = experiment;
  const { smoothings, integrators } = getScene(experiment).physics;
  const parts = [
    scene,
    formatCount(bodies, "body", "bodies"),
    formatDuration(seconds),
    describeStepping(experiment),
  ];
  if (smoothings) parts.push(smoothing);
  else if (integrators) parts.push(integrator);
  return parts.join(", ");
}

const EXPLAINED_COLUMNS = ["Time lost", "Judder", "Error vs exact", "State hash"] as const;

export const LANE_TABLE_LEGEND = EXPLAINED_COLUMNS.map((term) => `${term}: ${TERMS[term]}`);

export function buildLaneTable({ lanes }: StressReport): string[][] {
  return [
    ["Display", "Frames", "Steps", ...EXPLAINED_COLUMNS],
    ...lanes.map(({ label, frames, steps, timeLost, judder, error, hash }) => [
      label,
      formatInteger(frames),
      formatInteger(steps),
      formatDuration(timeLost),
      formatPercent(judder),
      error === null ? "n/a" : formatPercent(error),
      hash,
    ]),
  ];
}

export function describeSpread({
  verdict,
  measure,
  spread,
  worstAt,
  partedAt,
  experiment,
}: StressReport): string {
  if (verdict === "inconclusive") return "No distance between lanes was measured.";
  if (partedAt === null) {
    return verdict === "unstable"
      ? "Every lane blows up in the same way, so the frame rate is not the cause."
      : "The lanes never diverge.";
  }
  const divergence = `The lanes first diverge at ${formatDuration(partedAt)}`;
  if (spread === 0) return `${divergence}, but only in state other than what was compared.`;
  const worst = `${describeDifference(getScene(experiment), measure, formatPercent(spread))}, at ${formatDuration(worstAt ?? partedAt)}`;
  return `${divergence}, and at worst differ ${worst}. The tolerance is ${formatPercent(experiment.tolerance)}.`;
}
