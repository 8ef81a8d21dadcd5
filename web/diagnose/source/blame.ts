// Gives each fault its cause and its lines, and makes one of those that share them.
import { median } from "../../util/statistics.ts";
import { BASE, type Fault, type Player } from "../motion/faults.ts";
import { onsetOf } from "../motion/series.ts";
import { near, worstOf } from "../motion/suspects.ts";
import type { Settings } from "../page/options.ts";
import type { Cause } from "../report/report.ts";
import { type Clue, cluesFromPace, cluesFromTrials, FITS, RESTLESS, SHOWN } from "./clues.ts";
import type { Place, Scripts } from "./scripts.ts";

export interface Blamed {
  readonly fault: Fault;
  readonly cause: Cause;
  /** Likeliest first. */
  readonly lines: readonly Place[];
  /** The first line was seen to move it. */
  readonly shown: boolean;
  /** It is beyond a mix-up: the thing is easy to follow, or in step with the rate, or a line bears it out. */
  readonly proven: boolean;
}

const MOST_FAULTS = 12;
const MOST_MOMENTS = 4;
const MOST_LINES = 5;
const LONGEST_SPAN = 150;

/** When it is under way at 60 Hz, and for how much longer. */
function momentOf([{ series }]: Fault, seconds: number): [from: number, to: number] {
  const from = Math.min(onsetOf(series) + 2.5 / 60, seconds);
  const rests = series.times.findIndex((time, i) => i > 1 && time - series.times[i - 1] > 0.7);
  const last = series.born + (series.times.at(rests < 0 ? -1 : rests - 1) as number);
  return [from, Math.max(from, Math.min(last - 0.2, from + 0.5))];
}

/** How many frames a counter needs to change it once. */
function spanOf([{ series }]: Fault): number {
  const waits = series.times.slice(1).map((time, i) => time - series.times[i]);
  return Math.min(Math.ceil(75 * median(waits.slice(waits.length > 1 ? 1 : 0)) || 0) + 1, LONGEST_SPAN);
}

function blamed(fault: Fault, clues: readonly Clue[], placeOf: (site: number) => Place): Blamed {
  // A library's line is run from one of the user's, which is the one to change.
  const ranked = clues
    .flatMap((clue) =>
      clue.site % 2
        ? clue
        : [
            { ...clue, weight: clue.weight - 60 },
            ...(clue.caller < 0 ? [] : [{ ...clue, site: clue.caller, weight: clue.weight - 1 }]),
          ],
    )
    .sort(
      (a, b) => (b.site % 2) - (a.site % 2) || Math.round(b.weight) - Math.round(a.weight) || a.site - b.site,
    );
  const best = clues.toSorted((a, b) => b.weight - a.weight);
  const shown = best[0]?.weight >= SHOWN;
  const least = shown && ranked[0].site % 2 ? 40 : 0;
  const places = ranked.filter(({ weight }) => weight >= least).map(({ site }) => placeOf(site));
  const lines = places.filter((place, i) => places.findIndex((other) => isSameLine(other, place)) === i);
  const { ratio = NaN, rateRatio, grounds } = worstOf(fault[0]);
  const inStep = grounds === "rate" && near(ratio, rateRatio);
  const told = (shown ? best : ranked).find(
    ({ cause, weight }) => cause && (weight > 50 || inStep || grounds === "unsure"),
  )?.cause;
  const cause = told ?? (inStep || grounds === "unsure" ? "dt-missing" : "unknown");
  const proven =
    best[0]?.weight >= (fault[0].counted ? RESTLESS : FITS) ||
    fault.some(({ grounds, crowded }) => !crowded || /rate|hitch/.test(grounds));
  return { fault, cause, lines: lines.slice(0, MOST_LINES), shown, proven };
}

const isSameLine = (a: Place, b: Place): boolean => a.file === b.file && a.line === b.line;

/** Drops what only follows from an earlier fault, and joins what has one cause on one line. */
function distinct(all: readonly Blamed[]): Blamed[] {
  const kept: Blamed[] = [];
  const firstOf = ({ fault }: Blamed): number => Math.min(...fault.map(({ partsAt }) => partsAt));
  for (const each of all.toSorted((a, b) => Number(b.shown) - Number(a.shown))) {
    const { ratio = NaN, run, grounds } = worstOf(each.fault[0]);
    const twin = kept.findIndex((other) => {
      const [mine, theirs] = [each.lines[0], other.lines[0]];
      const alike = near(
        ratio,
        other.fault[0].differences.find((difference) => difference.run === run)?.ratio ?? NaN,
        0.1,
      );
      const follows =
        !each.shown && alike && firstOf(other) <= firstOf(each) && /dt-missing|unknown/.test(each.cause);
      const sameLine = mine && theirs && isSameLine(mine, theirs) && mine.code === theirs.code;
      // A line that moves another thing at another speed is only a guess.
      return follows || (sameLine && (each.shown || alike || grounds !== "steady"));
    });
    if (twin < 0) kept.push(each);
    else kept[twin] = { ...kept[twin], fault: [...kept[twin].fault, ...each.fault] };
  }
  // The likeliest line of one fault is no runner-up for another.
  const causes = kept.flatMap(({ proven, lines }) => (proven ? lines.slice(0, 1) : []));
  return kept.map((each) => ({
    ...each,
    lines: each.lines.filter((line, i) => i === 0 || !causes.some((cause) => isSameLine(cause, line))),
  }));
}

export async function blame(
  all: readonly Fault[],
  { seconds }: Settings,
  scripts: Scripts,
  player: Player,
): Promise<Blamed[]> {
  const faults = all.slice(0, MOST_FAULTS);
  const places = new Map<number, Place>();
  const placeOf = (site: number): Place =>
    places.get(site) ?? (places.set(site, scripts.placeOf(site)).get(site) as Place);

  const moments: { from: number; to: number; faults: Fault[] }[] = [];
  for (const fault of faults) {
    const [from, to] = momentOf(fault, seconds);
    const shared = moments.find((each) => from <= each.to && to >= each.from);
    if (shared)
      Object.assign(shared, { from: Math.max(from, shared.from), to: Math.min(to, shared.to) }).faults.push(
        fault,
      );
    else if (moments.length < MOST_MOMENTS) moments.push({ from, to, faults: [fault] });
  }
  const plans = moments.map(({ from, faults: these }) => ({
    lane: BASE,
    seconds: from,
    scripts,
    trialSpan: Math.max(...these.map(spanOf)),
  }));
  const trials = await player("(testing source lines)", plans);
  const clues = new Map(
    moments.flatMap(({ faults: these }, i) =>
      these.map((fault) => [fault, cluesFromTrials(trials[i], fault, placeOf)]),
    ),
  );

  const judged = (): Blamed[] =>
    distinct(faults.map((fault) => blamed(fault, clues.get(fault) ?? [], placeOf)));
  const open = faults.filter((fault) => judged().some((each) => !each.shown && each.fault[0] === fault[0]));
  if (open.length === 0) return judged();
  const lanes = [...new Set(open.map(([first]) => worstOf(first).run.lane))];
  const until = Math.min(Math.max(...open.map(([{ series }]) => onsetOf(series))) + 3, seconds);
  const [base, ...others] = await player(
    "(tracing source lines)",
    [BASE, ...lanes].map((lane) => ({ lane, seconds: until, scripts })),
  );
  const taken = new Set(
    [...clues.values()].flat().flatMap(({ site, weight }) => (weight >= SHOWN ? site : [])),
  );
  for (const fault of open) {
    const worst = worstOf(fault[0]);
    const found = cluesFromPace(base, others[lanes.indexOf(worst.run.lane)], fault[0].series, worst, placeOf);
    // A line that merely counts frames is no clue once another is known to fit, or if it is another fault's cause.
    const weak = found.some(({ weight }) => weight >= FITS) ? [] : (clues.get(fault) ?? []);
    clues.set(fault, [...weak.filter(({ site }) => !taken.has(site)), ...found]);
  }
  return judged().filter(({ proven }) => proven);
}
