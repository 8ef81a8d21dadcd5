// Engines in words, for the terminal and the page alike.
import { ENGINES, type Engine, type EngineName } from "../../engines/index.ts";
import { formatDuration, formatInteger, formatList, formatPercent } from "../../util/text/index.ts";
import type { EngineResult } from "../run/index.ts";

const BASES: Record<Engine["basis"], string> = {
  run: "checked by running it",
  source: "read from its source",
  manual: "taken from its manual, and not verified",
};

/** Which release a rule follows, and how sure it is. */
export function describeBasis(name: EngineName): string {
  const { title, version, basis } = ENGINES[name];
  return `${title} ${version}, ${BASES[basis]}`;
}

export function describeEngine(name: EngineName): string {
  return `${describeBasis(name)}. ${ENGINES[name].summary}`;
}

export function buildSurveyTable(survey: readonly EngineResult[]): string[][] {
  const share = (judder: number): string => formatPercent(Number(judder.toFixed(2)));
  return [
    ["Engine", "Time lost", "Most steps", "No step", "Judder", "Interpolated", "Game time", "Known by"],
    ...survey.map((each) => [
      `${each.title} ${each.version}`,
      formatDuration(Number(each.timeLost.toFixed(4))),
      formatInteger(each.mostSteps),
      formatInteger(each.framesWithNoStep),
      share(each.judder),
      each.judderInterpolated === null ? "n/a" : share(each.judderInterpolated),
      formatDuration(each.ledger.simulated),
      each.basis,
    ]),
  ];
}

/** The worst by each measure. */
export function describeSurvey(survey: readonly EngineResult[]): string {
  function worst(measure: (each: EngineResult) => number): [names: string, value: number] {
    const most = Math.max(...survey.map(measure));
    return [formatList(survey.filter((each) => measure(each) === most).map(({ title }) => title)), most];
  }
  const [losers, lost] = worst(({ timeLost }) => Number(timeLost.toFixed(4)));
  const [shakers, judder] = worst((each) => Number(each.judder.toFixed(2)));
  const [hurriers, gain] = worst(({ ledger }) => Number((-ledger.scaled / ledger.wall).toFixed(2)));
  return [
    lost > 0
      ? `${losers} would lose the most time, ${formatDuration(lost)}.`
      : "No engine would lose any time.",
    judder > 0 ? `${shakers} would judder the most, by ${formatPercent(judder)}.` : "None would judder.",
    ...(gain > 0 ? [`Smoothing would add ${formatPercent(gain)} to the game time of ${hurriers}.`] : []),
  ].join(" ");
}

export const SURVEY_LEGEND = [
  "Each engine is at its defaults, and starts with the first frame. Its rule is known by running it, from its source, or only from its manual.",
  "Time lost is what a clamp or a step cap takes. Game time also has what smoothing adds or takes.",
  "Most steps is in one frame, and No step counts the frames with none.",
  "Judder is how far a frame's motion is from even, leaving out frames that lose time or last over 0.1 s. Interpolated is the same if the game draws between steps.",
];
