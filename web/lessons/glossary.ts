// Students can start at any lesson, so each lesson defines a term above the first of its screens that uses it.
import { TERMS } from "../lab/report/index.ts";

export interface GlossaryEntry {
  readonly term: string;
  /** Matches the term, in any of its forms, in a lesson's text. */
  readonly pattern: RegExp;
  readonly definition: string;
}

/** A term comes before any whose definition uses it. */
const ENTRIES: readonly (readonly [term: string, pattern: RegExp, definition: string])[] = [
  ["dt", /\bdt\b/, "Delta time: the seconds that one frame or step covers."],
  ["Lane", /\blanes?\b/i, TERMS.Lane],
  [
    "Lerp",
    /\blerp/i,
    "Linear interpolation: lerp(a, b, t) is the value a fraction t of the way from a to b.",
  ],
  [
    "Smoothing",
    /\bsmooth(ing|ed)\b/i,
    "Moving a value gradually toward its target, so that it does not jump.",
  ],
  ["Decay", /\bdecay/i, "Smoothing that closes a fixed fraction of the remaining gap each second."],
  ["Half-life", /\bhalf-?life/i, "The time that decay takes to close half of the gap."],
  ["Wall time", /\bwall time\b/i, TERMS["Wall time"]],
  ["Game time", /\bgame time\b/i, "The time that the game has simulated."],
  ["Clamp", /\bclamp/i, "An upper limit on dt. The game never receives the time beyond the limit."],
  ["Hitch", /\bhitch/i, TERMS.Hitch],
  [
    "Time ledger",
    /\bledger\b/i,
    "A lane's record of how much wall time was simulated, and where the rest went.",
  ],
  [
    "Fixed step",
    /\bfixed steps?\b/i,
    "An update that always simulates the same length of time, however long the frame took.",
  ],
  [
    "Accumulator",
    /\baccumulator\b/i,
    "A variable that holds the time that has passed but has not been simulated yet.",
  ],
  ["Integrator", /\bintegrat(or|ion)/i, "The method that turns forces into motion, one step at a time."],
];

export const GLOSSARY: readonly GlossaryEntry[] = ENTRIES.map(([term, pattern, definition]) => ({
  term,
  pattern,
  definition,
}));

/** Returns the terms in `text`, and those in their definitions. */
export function findTerms(text: string): GlossaryEntry[] {
  const found: GlossaryEntry[] = [];
  for (const entry of GLOSSARY.toReversed())
    if (entry.pattern.test(text) || found.some(({ definition }) => entry.pattern.test(definition)))
      found.unshift(entry);
  return found;
}
