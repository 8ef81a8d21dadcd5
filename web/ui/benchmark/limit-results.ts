// Shows the results of "Find my limit", as a sentence and as a table.
import type { GlossaryEntry } from "../../benchmark/index.ts";
import { getScene } from "../../sim/index.ts";
import { formatInteger, formatNumber, joinSentences } from "../../util/text/index.ts";
import { h } from "../dom/index.ts";
import { getTotalMs } from "./frame-cost.ts";
import { createExplainedTable, createGlossary } from "./glossary.ts";
import { type BodyLimit, getFrameBudgetMs } from "./limit-search.ts";

const COLUMNS: readonly GlossaryEntry[] = [
  ["Scene", "The scene that was timed."],
  ["Frame rate", "The frame rate to reach, in frames per second."],
  ["Bodies", "The largest number of bodies whose frame fitted in the budget."],
  ["Step", "The time to move every body by one step, on one thread."],
  ["Upload", "The time to send the bodies' positions to the GPU."],
  ["Draw", "The time that the GPU takes to draw every body."],
  ["Total", "The time for the whole frame: step, upload and draw."],
  ["Budget", "The longest that a frame can take at this frame rate."],
];

function describeLimit({ scene, fps, bodies, fits }: BodyLimit): string {
  const count = `${formatInteger(bodies)} bodies`;
  if (!fits) return `fewer than ${count} at ${fps} fps`;
  const isSceneMaximum = bodies === getScene({ scene }).physics.bodies.max;
  return `${count}${isSceneMaximum ? " (the scene's maximum)" : ""} at ${fps} fps`;
}

/** Sums up one scene's limits. */
export function describeLimits(limits: readonly BodyLimit[]): string {
  const { scene, plain: withoutGlow } = limits[0];
  return joinSentences([
    `In the ${scene} scene, this machine holds ${limits.map(describeLimit).join(", and ")}.`,
    withoutGlow && "The glow effect was turned off, because it was too slow even with few bodies.",
  ]);
}

function buildRow(limit: BodyLimit): string[] {
  const { scene, fps, bodies, fits, stepMs, uploadMs, drawMs } = limit;
  const times = [stepMs, uploadMs, drawMs, getTotalMs(limit), getFrameBudgetMs(fps)];
  return [
    scene,
    `${fps} fps`,
    fits ? formatInteger(bodies) : `fewer than ${formatInteger(bodies)}`,
    ...times.map((ms) => `${formatNumber(ms)} ms`),
  ];
}

export function renderLimitTable(limits: readonly BodyLimit[]): HTMLElement[] {
  return [
    createExplainedTable(COLUMNS, limits.map(buildRow), "A frame at the limit"),
    createGlossary(COLUMNS),
    h(
      "p",
      { class: "secondary" },
      "The step, upload and draw are timed one after another. A real frame overlaps them, so it can handle slightly more bodies.",
    ),
  ];
}
