// A lesson defines a term in its text when it introduces it. Students can start at any lesson, so later
// lessons that use the term show its definition as a reminder.

export interface GlossaryEntry {
  term: string;
  /** Matches the term, in any of its forms, in a lesson's text. */
  pattern: RegExp;
  /** The number, from 1, of the lesson whose text defines the term. */
  introducedIn: number;
  definition: string;
}

export const GLOSSARY: readonly GlossaryEntry[] = [
  {
    term: "dt",
    pattern: /\bdt\b/,
    introducedIn: 1,
    definition: "Delta time: the time that one frame or step covers.",
  },
  {
    term: "Lane",
    pattern: /\blanes?\b/i,
    introducedIn: 1,
    definition: "One copy of the game, on its own simulated display and in its own colour.",
  },
  {
    term: "Lerp",
    pattern: /\blerp/i,
    introducedIn: 2,
    definition: "Linear interpolation: lerp(a, b, t) is the value a fraction t of the way from a to b.",
  },
  {
    term: "Decay",
    pattern: /\bdecay/i,
    introducedIn: 2,
    definition: "Smoothing that closes a fixed fraction of the remaining gap per second.",
  },
  {
    term: "Half-life",
    pattern: /\bhalf-life/i,
    introducedIn: 2,
    definition: "The time that decay takes to close half of the gap.",
  },
  {
    term: "Clamp",
    pattern: /\bclamp/i,
    introducedIn: 6,
    definition: "An upper limit on dt. The game never receives the time beyond the limit.",
  },
  {
    term: "Wall-clock time",
    pattern: /\bwall-clock\b/i,
    introducedIn: 6,
    definition: "Real time, as a stopwatch would measure it.",
  },
  {
    term: "Game time",
    pattern: /\bgame time\b/i,
    introducedIn: 6,
    definition: "The time that the game has simulated, which is the sum of every dt.",
  },
  {
    term: "Time ledger",
    pattern: /\bledger\b/i,
    introducedIn: 6,
    definition: "A lane's record of how much wall-clock time was simulated, and where the rest went.",
  },
  {
    term: "Fixed step",
    pattern: /\bfixed steps?\b/i,
    introducedIn: 8,
    definition: "An update that always simulates the same length of time, however long the frame took.",
  },
  {
    term: "Accumulator",
    pattern: /\baccumulator\b/i,
    introducedIn: 8,
    definition: "A variable that holds the time that has passed but has not been simulated yet.",
  },
];

/** Returns the terms in `text` that a lesson before `lessonNumber` introduced. */
export function findEarlierTerms(text: string, lessonNumber: number): GlossaryEntry[] {
  return GLOSSARY.filter(({ pattern, introducedIn }) => introducedIn < lessonNumber && pattern.test(text));
}
