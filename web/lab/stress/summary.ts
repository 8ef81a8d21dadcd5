// A stress report as sentences and a table, for the terminal and the HTML report alike.

import { sceneOf } from "../../sim/index.ts";
import { describeStepping } from "../experiment/index.ts";
import { counted, duration, percent, whole } from "../text/index.ts";
import type { StressReport } from "./report.ts";

export function describeRun({ experiment }: Pick<StressReport, "experiment">): string {
  const { scene, bodies, seconds, smoothing, integrator } = experiment;
  const { smoothings, integrators } = sceneOf(experiment).physics;
  const method = smoothings ? [smoothing] : integrators ? [integrator] : [];
  return [
    scene,
    counted(bodies, "body", "bodies"),
    duration(seconds),
    describeStepping(experiment),
    ...method,
  ].join(", ");
}

export function laneTable({ lanes }: StressReport): string[][] {
  return [
    ["Display", "Frames", "Steps", "Time lost", "Judder", "Error vs exact", "Hash"],
    ...lanes.map(({ label, frames, steps, timeLost, judder, error, hash }) => [
      label,
      whole(frames),
      whole(steps),
      duration(timeLost),
      percent(judder),
      error === null ? "n/a" : percent(error),
      hash,
    ]),
  ];
}

export function describeSpread({ verdict, spread, worstAt, partedAt, experiment }: StressReport): string {
  if (verdict === "inconclusive") return "No spread was measured.";
  if (verdict === "unstable" && partedAt === null)
    return "The lanes blow up alike, so this is no matter of frame rate.";
  if (spread === 0 && partedAt !== null)
    return `The positions compared never part, but the lanes' bits do, first at ${duration(partedAt)}.`;
  const worst = `Worst spread ${percent(spread)}${worstAt === null ? "" : ` at ${duration(worstAt)}`} (tolerance ${percent(experiment.tolerance)}).`;
  return `${worst} The lanes ${partedAt === null ? "never part" : `first part at ${duration(partedAt)}`}.`;
}
