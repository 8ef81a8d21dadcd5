// Godot's jitter fix: it keeps the number of steps in any run of up to twelve frames at what has been typical, or one more.
import { clamp } from "../rule.ts";

const WINDOWS = 12;

/** At index k, for the last k + 1 frames: the steps that they had, and the typical count. */
export interface Cadence {
  readonly counts: number[];
  readonly typical: number[];
}

export function newCadence(): Cadence {
  const counts = Array.from({ length: WINDOWS }, (_, k) => k);
  return { counts, typical: [...counts] };
}

/** Chooses a frame's steps, within `slack` of the number that is `due`, and remembers the choice. */
export function keepCadence({ counts, typical }: Cadence, due: number, slack: number): number {
  // Each window allows two counts. They are intersected from the shortest, until one has nothing in common.
  let [least, most, agreed] = [typical[0], typical[0] + 1, 1];
  for (; agreed < WINDOWS; agreed++) {
    const wanted = typical[agreed] - counts[agreed - 1];
    if (wanted > most || wanted + 1 < least) break;
    least = Math.max(least, wanted);
    most = Math.min(most, wanted + 1);
  }
  const ideal = clamp(Math.floor(due), least, most);
  const allowed = clamp(ideal, Math.floor(due - slack), Math.floor(due + slack));
  const steps = Math.max(allowed, 0);

  for (let k = WINDOWS - 1; k >= 0; k--) counts[k] = (k > 0 ? counts[k - 1] : 0) + steps;
  if (agreed < WINDOWS || allowed !== ideal)
    for (let k = 0; k < WINDOWS; k++) typical[k] = clamp(typical[k], counts[k] - 1, counts[k]);
  return steps;
}

/** The steps a frame that the typical counts imply. It is any number, unless more than three windows agree. */
export function usualSteps({ typical }: Cadence): [least: number, most: number] {
  let [least, most, agreed] = [typical[0], typical[0] + 1, 1];
  for (; agreed < WINDOWS; agreed++) {
    const [low, high] = [typical[agreed] / (agreed + 1), (typical[agreed] + 1) / (agreed + 1)];
    if (low > most || high < least) break;
    least = Math.max(least, low);
    most = Math.min(most, high);
  }
  return agreed > 3 ? [least, most] : [-Infinity, Infinity];
}
