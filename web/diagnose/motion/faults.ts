// Makes the further runs that turn suspects into faults, or clear them.

import type { Settings } from "../page/options.ts";
import type { Plan, Run } from "../page/page-run.ts";
import type { Kind } from "../page/recording.ts";
import type { Series } from "./series.ts";
import { compare, near, type Suspect, worstOf } from "./suspects.ts";

export const BASE = { display: "60" };

/** Plays some plans, side by side where it can. */
export type Player = (doing: string, plans: readonly Plan[]) => Promise<Run[]>;

/** Things of one family that go wrong in one way. The first tells it best. */
export type Fault = readonly Suspect[];

export interface Comparison {
  readonly moving: readonly Series[];
  readonly faults: readonly Fault[];
  /** The first thing that differs between two runs at 60 Hz. */
  readonly unrepeatable?: Suspect;
  /** The first thing that parts, be it for a fault or not. */
  readonly parted?: Suspect;
  /** It ran slow on a slow display, but only in its first frames. */
  readonly slowStart?: boolean;
}

/** Phaser caps dt at 1/60 s for its first 120 frames. */
const CAUTIOUS_FRAMES = 130;
/** What parts this soon after the first thing did is not its consequence. */
const AT_ONCE = 0.15;
const TELLING = ["position", "angle", "size", "opacity", "births", "number", "picture", "colour"];

/** It parts on a display that is no slower than 60 Hz. */
function onFaster({ differences }: Suspect, surely = false): boolean {
  return differences.some(
    ({ grounds, rateRatio }) => grounds && !(surely && grounds === "unsure") && rateRatio >= 0.95,
  );
}

function grouped(suspects: readonly Suspect[]): Fault[] {
  const rank = ({ series, grounds }: Suspect): number =>
    (TELLING.indexOf(series.aspect.name) + 1 || 20) + (grounds === "rate" || grounds === "steady" ? 0 : 40);
  const faults: Suspect[][] = [];
  for (const suspect of suspects.toSorted((a, b) => rank(a) - rank(b) || a.partsAt - b.partsAt)) {
    const { ratio, run, grounds } = worstOf(suspect);
    const fault = faults.find(([first]) => {
      const theirs = first.differences.find((each) => each.run === run)?.ratio;
      const alike = !ratio || !theirs || grounds === "unsure" || near(ratio, theirs, 0.12);
      return first.series.kind.family === suspect.series.kind.family && alike;
    });
    if (fault) fault.push(suspect);
    else faults.push([suspect]);
  }
  return faults;
}

export async function faultsIn(
  runs: readonly Run[],
  counts: (kind: Kind) => boolean,
  { seconds, inputs }: Settings,
  player: Player,
): Promise<Comparison> {
  const presses = inputs.filter(({ down }) => down).map(({ at }) => at);
  const found = compare(runs, counts, presses);
  const { moving } = found;
  let { suspects } = found;
  if (suspects.length === 0) return { moving, faults: [] };
  const idsOf = (list: readonly Suspect[]): Set<string> => new Set(list.map(({ series }) => series.id));
  const isSure = ({ grounds }: Suspect): boolean => grounds === "rate" || grounds === "steady";

  // Frames of no length change nothing in a right game, not even a collision. So whatever they change counts frames.
  const padded = isSure(suspects[0]) ? [] : [{ lane: BASE, seconds, padding: 2 }];
  const [control, counted] = (
    await player("(repeating the 60 Hz run)", [{ lane: BASE, seconds }, ...padded])
  ).map((run) => compare([runs[0], run], counts, []).suspects);
  const [unrepeatable] = control;
  const loose = new Set(control.map(({ series }) => series.kind.family));
  suspects = suspects.filter(({ series }) => !loose.has(series.kind.family));

  const slow = suspects.filter(
    ({ differences, series }) =>
      differences.some(({ grounds, ratio = 1, rateRatio }) => grounds === "rate" && near(ratio, rateRatio)) &&
      !suspects.some((each) => each.series.kind.family === series.kind.family && onFaster(each, true)),
  );
  let slowStart = false;
  if (slow.length > 0) {
    const plans = [BASE, worstOf(slow[0]).run.lane].map((lane) => ({
      lane,
      seconds,
      runIn: CAUTIOUS_FRAMES,
    }));
    const later = compare(await player("(replaying without the start-up frames)", plans), counts, presses);
    const still = new Set(later.suspects.filter(isSure).map(({ series }) => series.kind.family));
    const stays = ({ series }: Suspect): boolean => still.has(series.kind.family);
    slowStart = later.moving.length > 0 && !slow.every(stays);
    if (slowStart)
      suspects = suspects.filter((each) => stays(each) || (!slow.includes(each) && onFaster(each)));
  }

  const confirmed = idsOf(counted ?? []);
  const firstSure = suspects.find(isSure)?.partsAt ?? Infinity;
  const firstCounted = suspects.find(({ series }) => confirmed.has(series.id))?.partsAt ?? Infinity;
  const guilty = suspects.filter((suspect) => {
    const { grounds, partsAt, series } = suspect;
    if (isSure(suspect)) return true;
    // The probe may lose sight of a thing and find it again, which is too little to add to a sure fault.
    if (series.aspect.name === "presence" && firstSure < Infinity) return false;
    if (confirmed.has(series.id)) return partsAt < Math.min(firstSure, firstCounted + AT_ONCE);
    return grounds !== "unsure" && partsAt < Math.min(firstSure, suspects[0].partsAt + AT_ONCE);
  });
  return {
    moving,
    faults: grouped(guilty.map((each) => ({ ...each, counted: confirmed.has(each.series.id) }))),
    unrepeatable,
    slowStart,
    parted: suspects[0],
  };
}
