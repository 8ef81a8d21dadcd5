// Describes game engines' loops, and a survey of them, for both the terminal and the page.
import { ENGINES, type Engine, type EngineName } from "../../engines/index.ts";
import type { Ledger } from "../../time/index.ts";
import {
  formatDuration,
  formatInteger,
  formatList,
  formatPercent,
  formatWholePercent,
  joinSentences,
} from "../../util/text/index.ts";
import type { EngineResult } from "../run/index.ts";

const BASIS_DESCRIPTIONS: Record<Engine["basis"], string> = {
  run: "checked by running it",
  source: "read from its source",
  manual: "taken from its manual, and not verified",
};

/** Which version of an engine is modelled, and how we know what it does. */
export function describeBasis(name: EngineName): string {
  const { title, version, basis } = ENGINES[name];
  return `${title} ${version}, ${BASIS_DESCRIPTIONS[basis]}`;
}

export function describeEngine(name: EngineName): string {
  return `${describeBasis(name)}. ${ENGINES[name].summary}`;
}

/** How far a game has fallen behind the wall clock, in seconds. An engine that smooths dt loses time that way too. */
export function measureLag({ wall, simulated, pending }: Ledger): number {
  return wall - simulated - pending;
}

export function buildSurveyTable(survey: readonly EngineResult[]): string[][] {
  return [
    ["Engine", "Time lost", "Max steps", "No step", "Judder", "Interpolated", "Game time", "Based on"],
    ...survey.map((result) => [
      `${result.title} ${result.version}`,
      formatDuration(Number(result.timeLost.toFixed(4))),
      formatInteger(result.mostSteps),
      formatInteger(result.framesWithNoStep),
      formatWholePercent(result.judder),
      result.judderInterpolated === null ? "n/a" : formatWholePercent(result.judderInterpolated),
      formatDuration(result.ledger.simulated),
      result.basis,
    ]),
  ];
}

/** The engines with the largest value. Values are rounded first, so that engines which look equal are named together. */
function findWorst(
  survey: readonly EngineResult[],
  measure: (result: EngineResult) => number,
  decimals: number,
): { names: string; value: number } {
  const values = survey.map((result) => Number(measure(result).toFixed(decimals)));
  const value = Math.max(...values);
  const titles = survey.filter((_, index) => values[index] === value).map(({ title }) => title);
  return { names: formatList(titles), value };
}

/** Names the worst engine by each measure. */
export function describeSurvey(survey: readonly EngineResult[]): string {
  const lost = findWorst(survey, ({ timeLost }) => timeLost, 4);
  const judder = findWorst(survey, (result) => result.judder, 2);
  const gained = findWorst(survey, ({ ledger }) => -ledger.scaled / ledger.wall, 2);
  return joinSentences([
    lost.value > 0
      ? `${lost.names} would lose the most time, ${formatDuration(lost.value)}.`
      : "No engine would lose any time.",
    judder.value > 0
      ? `${judder.names} would judder the most, by ${formatPercent(judder.value)} of a frame's motion.`
      : "None would judder.",
    gained.value > 0 &&
      `Smoothing dt would add ${formatPercent(gained.value)} to the game time of ${gained.names}.`,
  ]);
}

export const SURVEY_LEGEND = [
  "Each engine has its default settings, and starts at the first frame. The last column says whether our model of its loop was checked by running it, read from its source, or only taken from its manual.",
  "Time lost is wall time that its clamp or step cap discards. Game time is the total time that it simulates. An engine that smooths dt may gain or lose some more of that.",
  "Max steps is the most that it takes in one frame. No step counts the frames in which it takes none.",
  "Judder is the typical error in a frame's motion, as a percentage of that motion, leaving out frames that lose time or last over 0.1 s. Interpolated is the judder if the game interpolates between steps.",
];
