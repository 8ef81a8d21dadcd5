// A canvas is drawn afresh in each frame, with nothing to say which draw call is which object. This matches each
// frame's draws with the objects of the frame before.
import { clock } from "./clock.ts";
import { type DrawnObject, isSameRow, objects } from "./objects.ts";
import { run } from "./shared.ts";

/** The cost of a match is the distance from where the object was expected, in diagonals of the canvas, plus penalties. */
const COST = {
  /** No match costs more. */
  max: 0.1,
  /** For a draw that comes from other code. */
  otherGroup: 0.05,
  /** For each number, such as a size or a colour channel, that is wholly different. At most four count. */
  otherLook: 0.01,
  /** For each place that it is out of order. At most five count. */
  outOfOrder: 0.001,
  /** An object that blinks must come back this near to where it vanished. */
  maxBlink: 0.01,
  blink: 0.025,
};
const MAX_LOOK_PENALTIES = 4;
const MAX_ORDER_PENALTIES = 5;
/** How long, and for how many objects, a vanished one is remembered in case it is only blinking. */
const BLINK_SECONDS = 0.7;
const MAX_HIDDEN = 50;
/** With more pairs than this to try, a draw is compared only with the objects near its place in the order. */
const MAX_PAIRS = 4000;
const NEARBY_PLACES = 6;
/** With more unmatched draws than this, the searches for blinks and wraps are left out. */
const MAX_SEARCHED = 100;
/** The quick pass skips at most this many objects that have gone. */
const MAX_SKIPPED = 2;
/** In pixels. A draw this near to where an object was expected is that object. */
const EXACT_MATCH = 0.01;
/** An object that has stood still for longer has stopped. Until then it may be between two fixed steps. In seconds. */
const LONGEST_STEP = 0.02;
const MAX_DRAWS = 20_000;

interface Known {
  readonly object: DrawnObject;
  vx: number;
  vy: number;
  /** When its velocity was last measured. */
  time: number;
  isMatched: boolean;
}

export interface Draw {
  readonly type: number;
  readonly row: number[];
}

/** Follows the draws of one shape on one canvas. */
export class Matcher {
  /** The draws of the last finished picture. */
  lastDraws: readonly Draw[] = [];
  #draws: Draw[] = [];
  #visible: Known[] = [];
  #hidden: Known[] = [];

  add(type: number, row: number[]): void {
    if (this.#draws.length < MAX_DRAWS && Number.isFinite(row[0] + row[1])) this.#draws.push({ type, row });
  }

  /** Forgets the draws so far, which have been painted over. */
  restartPicture(): void {
    this.#draws = [];
  }

  /** Returns true if any object changed, appeared or vanished. */
  endPicture(diagonal: number): boolean {
    this.lastDraws = this.#draws;
    const hasChanged = !run.isBrief && this.#updateObjects(diagonal);
    this.#draws = [];
    return hasChanged;
  }

  #updateObjects(diagonal: number): boolean {
    const { time } = clock;
    for (const known of this.#visible) known.isMatched = false;
    const matches = this.#matchInOrder();
    this.#matchByCost(matches, diagonal);

    const visible = this.#draws.map(({ type, row }, i): Known => {
      const known = matches[i];
      if (!known) return { object: objects.add(type, row), vx: 0, vy: 0, time, isMatched: true };
      const dx = row[0] - known.object.row[0];
      const dy = row[1] - known.object.row[1];
      const elapsed = time - known.time;
      if (elapsed > (dx === 0 && dy === 0 ? LONGEST_STEP : 0))
        Object.assign(known, { vx: dx / elapsed, vy: dy / elapsed, time });
      objects.change(known.object, row);
      return known;
    });
    const vanished = this.#visible.filter(({ isMatched }) => !isMatched);
    for (const { object } of vanished) objects.change(object, object.row, false);
    this.#hidden = [...this.#hidden, ...vanished]
      .filter((known) => !known.isMatched && time - known.time < BLINK_SECONDS)
      .slice(-MAX_HIDDEN);
    this.#visible = visible;
    return vanished.length > 0 || visible.some(({ object }) => object.changedAt === time);
  }

  /** Most draws come in the same order as before, and stand still, keep their velocity, or scroll with the one before. */
  #matchInOrder(): (Known | undefined)[] {
    const visible = this.#visible;
    let next = 0;
    let scrollX = 0;
    let scrollY = 0;
    return this.#draws.map(({ row }) => {
      for (let i = next; i <= next + MAX_SKIPPED && i < visible.length; i++) {
        const { object, vx, vy, time } = visible[i];
        const dx = row[0] - object.row[0];
        const dy = row[1] - object.row[1];
        const elapsed = clock.time - time;
        const keepsVelocity = Math.abs(dx - vx * elapsed) + Math.abs(dy - vy * elapsed) < EXACT_MATCH;
        const scrolls = Math.abs(dx - scrollX) + Math.abs(dy - scrollY) < EXACT_MATCH;
        if (!(keepsVelocity || scrolls) || !isSameRow(row, object.row, 2)) continue;
        next = i + 1;
        scrollX = dx;
        scrollY = dy;
        visible[i].isMatched = true;
        return visible[i];
      }
      if (visible.length === this.#draws.length) next++;
      return undefined;
    });
  }

  #listPairs(unmatched: readonly number[], diagonal: number): [cost: number, draw: number, Known][] {
    const free = this.#visible.filter(({ isMatched }) => !isMatched);
    const pairs: [number, number, Known][] = [];
    const reach = unmatched.length * free.length < MAX_PAIRS ? Infinity : NEARBY_PLACES;
    // How far the last best match was from its own place in the order.
    let shift = 0;
    for (const [rank, draw] of unmatched.entries()) {
      const expected = rank + shift;
      let bestCost = COST.max;
      for (let i = Math.max(expected - reach, 0); i <= expected + reach && i < free.length; i++) {
        const baseCost = this.#getCost(this.#draws[draw], free[i], diagonal);
        const cost = baseCost + COST.outOfOrder * Math.min(Math.abs(i - expected), MAX_ORDER_PENALTIES);
        if (baseCost < COST.max) pairs.push([cost, draw, free[i]]);
        if (cost >= bestCost) continue;
        bestCost = cost;
        shift = i - rank;
      }
      if (unmatched.length > MAX_SEARCHED) continue;
      for (const known of this.#hidden)
        if (this.#getCost(this.#draws[draw], known, diagonal) < COST.maxBlink)
          pairs.push([COST.blink, draw, known]);
    }
    return pairs.sort((a, b) => a[0] - b[0]);
  }

  #matchByCost(matches: (Known | undefined)[], diagonal: number): void {
    const unmatched = [...matches.keys()].filter((i) => !matches[i]);
    function match(draw: number, known: Known | undefined): void {
      if (matches[draw] || !known || known.isMatched) return;
      matches[draw] = known;
      known.isMatched = true;
    }
    const pairs = this.#listPairs(unmatched, diagonal);
    for (const [cost, draw, known] of pairs) if (cost < COST.otherGroup) match(draw, known);
    if (unmatched.length <= MAX_SEARCHED)
      for (const draw of unmatched)
        if (!matches[draw]) match(draw, this.#findWrapped(draw, matches[draw - 1]));
    for (const [, draw, known] of pairs) match(draw, known);
  }

  /** An object that wraps around the screen keeps its look and its place in the order, however far it jumps. */
  #findWrapped(draw: number, previous: Known | undefined): Known | undefined {
    const { type, row } = this.#draws[draw];
    const next = previous && this.#visible[this.#visible.indexOf(previous) + 1];
    const isFirstOfType = next?.object.type !== type && this.#draws[draw - 1]?.type !== type;
    const known = isFirstOfType ? this.#visible.find(({ object }) => object.type === type) : next;
    // One that spawned may be a bullet that vanished just as the next was fired, so it never counts as wrapping.
    const wasThereAtStart = known?.object.type === type && !known.object.spawn;
    return wasThereAtStart && isSameRow(row, known.object.row, 2) ? known : undefined;
  }

  #getCost({ type, row }: Draw, { object, vx, vy, time }: Known, diagonal: number): number {
    const dx = row[0] - object.row[0];
    const dy = row[1] - object.row[1];
    const elapsed = clock.time - time;
    // With fixed steps it may not have moved at all, though that is a little less likely.
    const squaredError = Math.min(
      (dx - vx * elapsed) ** 2 + (dy - vy * elapsed) ** 2,
      1.5 * (dx * dx + dy * dy),
    );
    let lookChange = 0;
    for (let i = 2; i < row.length; i++)
      if (row[i] !== object.row[i])
        lookChange += Math.abs(row[i] - object.row[i]) / (Math.abs(row[i]) + Math.abs(object.row[i]) + 0.1);
    const isOtherGroup = objects.types[type].group !== objects.types[object.type].group;
    return (
      Math.sqrt(squaredError) / diagonal +
      COST.otherLook * Math.min(lookChange, MAX_LOOK_PENALTIES) +
      (isOtherGroup ? COST.otherGroup : 0)
    );
  }
}
