import { MAX_STRIDE } from "../../sim/index.ts";
import { median } from "../../util/statistics.ts";

/** How finely a picture is drawn. Every body is simulated whatever this is. */
export interface Quality {
  /** One body in this many is drawn. */
  readonly stride: number;
  /** With no glow. */
  readonly plain: boolean;
  /** The canvas's share of the screen's pixels, each way. */
  readonly sharpness: number;
}

export interface Workload {
  readonly bodies: number;
  /** Only some of them may be drawn. */
  readonly thins: boolean;
  /** The glow may not be left out, since trails are made with it. */
  readonly glows: boolean;
  readonly pixelRatio: number;
  /** Anything else that changes what a frame costs. */
  readonly rest: string;
}

/** In bodies a lane: the most drawn at first or in a still picture, the fewest with the glow, and the fewest at all. */
const FIRST_DRAWN = 250_000;
const FEWEST_GLOWING = 25_000;
const FEWEST_DRAWN = 5000;
/** A frame of a 60 Hz screen, and some noise. */
const GOOD_MS = 20;
/** A coarser picture must be this much quicker to be worth it. On a 30 Hz screen none is. */
const WORTH_IT = 1.25;
/** A level is judged after some frames, or a time, not counting those that were under way. */
const FRAMES_UNDER_WAY = 2;
const FRAMES_JUDGED = 7;
const JUDGED_MS = 300;
/** The machine may only have been busy, so a finer level is tried again after this long, and then ever more seldom. */
const FIRST_RETRY_MS = 15_000;

/** From the finest to the coarsest, giving up first what is missed least. */
function ladderFor({ bodies, thins, glows, pixelRatio }: Workload): Quality[] {
  const ladder: Quality[] = [{ stride: 1, plain: false, sharpness: 1 }];
  const last = (): Quality => ladder[ladder.length - 1];
  function thinTo(fewest: number): void {
    while (thins && bodies >= 2 * last().stride * fewest && last().stride < MAX_STRIDE)
      ladder.push({ ...last(), stride: 2 * last().stride });
  }
  thinTo(FEWEST_GLOWING);
  if (pixelRatio > 1.25) ladder.push({ ...last(), sharpness: 1 / pixelRatio });
  if (!glows) ladder.push({ ...last(), plain: true });
  thinTo(FEWEST_DRAWN);
  return [...ladder, { ...last(), sharpness: 0.6 * last().sharpness }];
}

/** Keeps the page responsive on a weak GPU, or with none, by finding the finest quality that it can draw in time. */
export class QualityFinder {
  #workload = "";
  #bodies = 0;
  #ladder: Quality[] = [];
  #level = 0;
  /** What a frame has cost at each level that has been tried. */
  #costs: number[] = [];
  #frames: number[] = [];
  #sinceRetryMs = 0;
  #retryMs = FIRST_RETRY_MS;

  get moving(): Quality {
    return this.#ladder[this.#level];
  }

  /** A still picture is drawn once, so it can afford more. */
  get still(): Quality {
    return this.#ladder[Math.min(this.#level, this.#firstLevel)];
  }

  expect(workload: Workload): void {
    const key = JSON.stringify(workload);
    if (key === this.#workload) return;
    const before: Quality | undefined = this.moving;
    const drawn = before?.stride > 1 ? this.#bodies / before.stride : FIRST_DRAWN;
    this.#workload = key;
    this.#bodies = workload.bodies;
    this.#ladder = ladderFor(workload);
    // It goes on about as coarsely as it was. One frame of millions could take seconds.
    const alike = this.#ladder.findIndex(
      ({ stride, plain }) => workload.bodies / stride <= drawn && (plain || !before?.plain),
    );
    this.#level = alike >= 0 ? alike : before?.plain ? this.#ladder.length - 2 : this.#firstLevel;
    // That the glow was too dear holds for other scenes too, until the next retry.
    this.#costs = this.moving.plain ? this.#ladder.flatMap(({ plain }) => (plain ? [] : Infinity)) : [];
    this.#frames = [];
  }

  /** Takes the time that a moving frame spent on anything but stepping. */
  observe(drawMs: number): void {
    const judged = this.#frames.slice(FRAMES_UNDER_WAY);
    this.#frames.push(drawMs);
    this.#sinceRetryMs += drawMs;
    if (
      judged.length < FRAMES_JUDGED &&
      !(judged.length > 1 && Math.min(...judged) * judged.length > JUDGED_MS)
    )
      return;
    this.#frames = [];
    const cost = median(judged);
    if (this.#sinceRetryMs > this.#retryMs && this.#level > 0) {
      delete this.#costs[this.#level - 1];
      this.#sinceRetryMs = 0;
      this.#retryMs *= 2;
    }
    this.#costs[this.#level] = cost;
    this.#level = this.#next(cost);
  }

  get #firstLevel(): number {
    return Math.max(
      this.#ladder.findIndex(({ stride }) => this.#bodies / stride <= FIRST_DRAWN),
      0,
    );
  }

  #next(cost: number): number {
    const [costs, level, coarsest] = [this.#costs, this.#level, this.#ladder.length - 1];
    const least = Math.min(...costs.filter(() => true));
    const explored = least <= GOOD_MS || coarsest in costs;
    if (!explored)
      return Math.min(Math.max(level + Math.ceil(Math.log2(cost / GOOD_MS)), costs.length), coarsest);
    const enough = Math.max(GOOD_MS, WORTH_IT * least);
    const finest = costs.findIndex((each) => each <= enough);
    if (level < finest && !(level + 1 in costs)) return level + 1;
    return finest > 0 && !(finest - 1 in costs) ? finest - 1 : finest;
  }
}
