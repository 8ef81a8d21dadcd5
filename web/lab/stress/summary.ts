// A stress report as sentences and a table, for the terminal and the HTML report alike.

import { getScene } from "../../sim/index.ts";
import { formatCount, formatDuration, formatInteger, formatPercent } from "../../util/text/index.ts";
import { describeStepping } from "../experiment/index.ts";
import type { StressReport } from "./report.ts";

export function describeRun({ experiment }: Pick<StressReport, "experiment">): string {
  const { scene, bodies, seconds, smoothing, integrator } = experiment;
  const { smoothings, integrators } = getScene(experiment).physics;
  const method = smoothings ? [smoothing] : integrators ? [integrator] : [];
  return [
    scene,
    formatCount(bodies, "body", "bodies"),
    formatDuration(seconds),
    describeStepping(experiment),
    ...method,
  ].join(", ");
}

export function buildLaneTable({ lanes }: StressReport): string[][] {
  return [
    ["Display", "Frames", "Steps", "Time lost", "Judder", "Error vs exact", "Hash"],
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

export function describeSpread({ verdict, spread, worstAt, partedAt, experiment }: StressReport): string {
  if (verdict === "inconclusive") return "No spread was measured.";
  if (verdict === "unstable" && partedAt === null)
    return "The lanes blow up alike, so this is no matter of frame rate.";
  if (spread === 0 && partedAt !== null)
    return `The positions compared never part, but the lanes' bits do, first at ${formatDuration(partedAt)}.`;
  const worst = `Worst spread ${formatPercent(spread)}${worstAt === null ? "" : ` at ${formatDuration(worstAt)}`} (tolerance ${formatPercent(experiment.tolerance)}).`;
  return `${worst} The lanes ${partedAt === null ? "never part" : `first part at ${formatDuration(partedAt)}`}.`;
}
