// A canvas is drawn afresh each time, with nothing to say which mark is which. This follows them from picture to picture.
import { sameRow, type Thing, type Tracks } from "./tracks.ts";

/** In diagonals of the canvas: the furthest that a thing is taken to move, the cost of being drawn by other code, and how far it may blink back from. */
const REACH = 0.1;
const STRANGER = 0.05;
const BLINK_REACH = 0.01;
const BLINK_SECONDS = 0.7;
/** In a long list, a mark is looked for only this far from its place in the order. */
const NEIGHBOURS = 6;
/** With more marks than this astray, the dearer searches are left out. */
const CROWD = 100;
const BETWEEN_STEPS = 0.02;
const MOST_MARKS = 5000;

interface Followed {
  readonly thing: Thing;
  /** Its speed, and when it was last drawn. */
  vx: number;
  vy: number;
  time: number;
  taken: boolean;
}

/** The marks of one shape on one canvas. */
export class Layer {
  readonly #tracks: Tracks;
  #kinds: number[] = [];
  #rows: number[][] = [];
  #shown: Followed[] = [];
  #hidden: Followed[] = [];

  constructor(tracks: Tracks) {
    this.#tracks = tracks;
  }

  mark(kind: number, row: number[]): void {
    if (this.#rows.length >= MOST_MARKS || !Number.isFinite(row[0] + row[1])) return;
    this.#kinds.push(kind);
    this.#rows.push(row);
  }

  endPicture(diagonal: number): void {
    const { time } = this.#tracks;
    for (const each of this.#shown) each.taken = false;
    const matches = this.#inOrder();
    this.#byLikeness(matches, diagonal);

    const shown = this.#rows.map((row, i): Followed => {
      const match = matches[i];
      if (!match) return { thing: this.#tracks.add(this.#kinds[i], row), vx: 0, vy: 0, time, taken: true };
      const [x, y, elapsed] = [row[0] - match.thing.row[0], row[1] - match.thing.row[1], time - match.time];
      // A frame that falls between two fixed steps is no sign that it has stopped.
      if (elapsed > (x === 0 && y === 0 ? BETWEEN_STEPS : 1e-4))
        [match.vx, match.vy, match.time] = [x / elapsed, y / elapsed, time];
      this.#tracks.change(match.thing, row);
      return match;
    });
    const gone = this.#shown.filter(({ taken }) => !taken);
    for (const { thing } of gone) this.#tracks.change(thing, thing.row, false);
    this.#hidden = [...this.#hidden, ...gone]
      .filter((each) => !each.taken && time - each.time < BLINK_SECONDS)
      .slice(-50);
    [this.#shown, this.#kinds, this.#rows] = [shown, [], []];
  }

  /** Most marks come in the last picture's order, and stand still, keep their speed, or scroll with the one before. */
  #inOrder(): (Followed | undefined)[] {
    const [shown, { time }] = [this.#shown, this.#tracks];
    let [next, dx, dy] = [0, 0, 0];
    return this.#rows.map((row) => {
      for (let i = next; i < Math.min(next + 3, shown.length); i++) {
        const { thing, vx, vy, time: then } = shown[i];
        const [x, y] = [row[0] - thing.row[0], row[1] - thing.row[1]];
        const kept = Math.abs(x - vx * (time - then)) + Math.abs(y - vy * (time - then)) < 0.01;
        if (!(kept || Math.abs(x - dx) + Math.abs(y - dy) < 0.01) || !sameRow(row, thing.row, 2)) continue;
        [next, dx, dy] = [i + 1, x, y];
        shown[i].taken = true;
        return shown[i];
      }
      if (shown.length === this.#rows.length) next++;
      return undefined;
    });
  }

  #byLikeness(matches: (Followed | undefined)[], diagonal: number): void {
    const marks = [...matches.keys()].filter((i) => !matches[i]);
    if (marks.length === 0) return;
    const left = this.#shown.filter(({ taken }) => !taken);
    const pairs: [cost: number, mark: number, Followed][] = [];
    const span = marks.length * left.length < 4000 ? Infinity : NEIGHBOURS;
    let shift = 0;
    for (const [rank, mark] of marks.entries()) {
      let [best, bestShift] = [REACH, shift];
      for (
        let i = Math.max(rank + shift - span, 0);
        i < Math.min(rank + shift + span + 1, left.length);
        i++
      ) {
        const unlike = this.#unlikeness(mark, left[i], diagonal);
        const cost = unlike + 0.001 * Math.min(Math.abs(i - rank - shift), 5);
        if (unlike < REACH) pairs.push([cost, mark, left[i]]);
        if (cost < best) [best, bestShift] = [cost, i - rank];
      }
      shift = bestShift;
      if (marks.length > CROWD) continue;
      for (const each of this.#hidden)
        if (this.#unlikeness(mark, each, diagonal) < BLINK_REACH) pairs.push([REACH / 4, mark, each]);
    }
    const pair = (mark: number, followed: Followed): void => {
      if (matches[mark] || followed.taken) return;
      matches[mark] = followed;
      followed.taken = true;
    };
    pairs.sort((a, b) => a[0] - b[0]);
    for (const [cost, mark, followed] of pairs) if (cost < STRANGER) pair(mark, followed);
    for (const mark of marks.length > CROWD ? [] : marks) {
      const wrapped = !matches[mark] && this.#inPlaceOf(mark, matches[mark - 1]);
      if (wrapped) pair(mark, wrapped);
    }
    for (const [, mark, followed] of pairs) pair(mark, followed);
  }

  /** One that wraps round the screen keeps its looks and its place in the order, however far it jumps. */
  #inPlaceOf(mark: number, before: Followed | undefined): Followed | undefined {
    const [kind, shown] = [this.#kinds[mark], this.#shown];
    const next = before && shown[shown.indexOf(before) + 1];
    const leads = next?.thing.kind !== kind && this.#kinds[mark - 1] !== kind;
    const followed = leads ? shown.find(({ thing }) => thing.kind === kind) : next;
    // A latecomer may be a bullet that went just as the next came, so its wraps count as births at every rate.
    const lasting = followed?.thing.kind === kind && !followed.thing.life;
    return lasting && sameRow(this.#rows[mark], followed.thing.row, 2) ? followed : undefined;
  }

  #unlikeness(mark: number, { thing, vx, vy, time }: Followed, diagonal: number): number {
    const [row, last, elapsed] = [this.#rows[mark], thing.row, this.#tracks.time - time];
    const [x, y] = [row[0] - last[0], row[1] - last[1]];
    // Under fixed steps a thing may not move at all in a frame.
    const off = Math.min((x - vx * elapsed) ** 2 + (y - vy * elapsed) ** 2, 1.5 * (x * x + y * y));
    let looks = 0;
    for (let i = 2; i < row.length; i++)
      if (row[i] !== last[i])
        looks += Math.abs(row[i] - last[i]) / (Math.abs(row[i]) + Math.abs(last[i]) + 0.1);
    const { kinds } = this.#tracks;
    const stranger = kinds[this.#kinds[mark]].family !== kinds[thing.kind].family;
    return Math.sqrt(off) / diagonal + 0.01 * Math.min(looks, 4) + (stranger ? STRANGER : 0);
  }
}
