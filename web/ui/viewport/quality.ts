import { MAX_STRIDE } from "../../sim/index.ts";
import { median } from "../../util/statistics.ts";

/** How much detail is drawn. Every body is simulated at any quality. */
export interface Quality {
  /** One body in this many is drawn. */
  readonly stride: number;
  /** The bodies are drawn without their glow. */
  readonly withoutGlow: boolean;
  /** The canvas's width and height, as a fraction of the screen's own resolution. */
  readonly resolutionScale: number;
}

/** What has to be drawn. */
export interface Workload {
  readonly bodies: number;
  /** Drawing only some of the bodies would leave no holes. */
  readonly canSkipBodies: boolean;
  /** The most that may ever be drawn in each lane, even if that leaves holes. There is no limit with a GPU. */
  readonly maxDrawn?: number;
  /** Trails are drawn by the glow pass, so it cannot be turned off. */
  readonly needsGlow: boolean;
  readonly pixelRatio: number;
  /** Stands for everything else that changes the cost of a frame, such as the scene and the window's size. */
  readonly otherFactors: string;
}

// These count the bodies drawn in each lane.
/** Any GPU draws this many in a moment, so it is the start, and the limit for a still picture on a slow one. */
const INITIAL_DRAWN = 250_000;
/** With fewer bodies than this, the glow is the better thing to give up. */
const MIN_DRAWN_WITH_GLOW = 25_000;
/** With fewer than this, the scene's shape is lost. */
const MIN_DRAWN = 5000;

/** Below this pixel ratio, drawing at CSS resolution saves too little to be a level of its own. */
const MIN_HIGH_DPI_RATIO = 1.25;
/** The last resort, which is visibly blurred. */
const LOWEST_RESOLUTION_SCALE = 0.6;

/** One frame of a 60 Hz screen, with an allowance for noise. */
const TARGET_FRAME_MS = 20;
/** A lower quality must be this many times faster to be used. On a 30 Hz screen none is, so none is lost there. */
const MIN_SPEEDUP = 1.25;
/** The first frames after a change of quality were already queued on the GPU, so they are not measured. */
const WARM_UP_FRAMES = 2;
/** A level is measured for this many frames or, if they are very slow, for about this long. */
const MEASURED_FRAMES = 7;
const MAX_MEASURING_MS = 300;
/** The machine may only have been busy, so a higher quality is tried again after this long, and then at doubling intervals. */
const FIRST_RETRY_MS = 15_000;

/** The smallest stride that draws no more than `maxDrawn` bodies. */
export function chooseMinStride(bodies: number, maxDrawn: number): number {
  return Math.min(2 ** Math.ceil(Math.log2(Math.max(bodies / maxDrawn, 1))), MAX_STRIDE);
}

/** The levels from best to worst. What is least missed is given up first. */
function listLevels({
  bodies,
  maxDrawn = Infinity,
  canSkipBodies,
  needsGlow,
  pixelRatio,
}: Workload): Quality[] {
  const stride = chooseMinStride(bodies, maxDrawn);
  let lowest: Quality = { stride, withoutGlow: false, resolutionScale: 1 };
  const levels = [lowest];
  function addLevel(change: Partial<Quality>): void {
    lowest = { ...lowest, ...change };
    levels.push(lowest);
  }
  function halveBodiesDownTo(minDrawn: number): void {
    while (canSkipBodies && bodies >= 2 * lowest.stride * minDrawn && lowest.stride < MAX_STRIDE)
      addLevel({ stride: 2 * lowest.stride });
  }
  halveBodiesDownTo(MIN_DRAWN_WITH_GLOW);
  if (pixelRatio > MIN_HIGH_DPI_RATIO) addLevel({ resolutionScale: 1 / pixelRatio });
  if (!needsGlow) addLevel({ withoutGlow: true });
  halveBodiesDownTo(MIN_DRAWN);
  addLevel({ resolutionScale: LOWEST_RESOLUTION_SCALE * lowest.resolutionScale });
  return levels;
}

/** Times frames to find the best quality that the GPU can draw in time. It keeps the page responsive on a weak GPU. */
export class AdaptiveQuality {
  #workloadKey = "";
  #bodies = 0;
  #levels: Quality[] = [];
  #level = 0;
  /** The measured frame time at each level. It is a sparse array, with a hole for each level not yet tried. */
  #frameMsByLevel: number[] = [];
  #samplesMs: number[] = [];
  #sinceRetryMs = 0;
  #retryIntervalMs = FIRST_RETRY_MS;

  get whileMoving(): Quality {
    return this.#levels[this.#level];
  }

  /** A still picture is drawn only once, so it can afford more detail. */
  get whileStill(): Quality {
    return this.#levels[Math.min(this.#level, this.#initialLevel)];
  }

  setWorkload(workload: Workload): void {
    const key = JSON.stringify(workload);
    if (key === this.#workloadKey) return;
    const previous: Quality | undefined = this.whileMoving;
    const previouslyDrawn = previous?.stride > 1 ? this.#bodies / previous.stride : INITIAL_DRAWN;
    this.#workloadKey = key;
    this.#bodies = workload.bodies;
    this.#levels = listLevels(workload);
    // It continues at a similar quality, since one full-quality frame of millions of bodies could take seconds.
    const similarLevel = this.#levels.findIndex(
      ({ stride, withoutGlow }) =>
        workload.bodies / stride <= previouslyDrawn && (withoutGlow || !previous?.withoutGlow),
    );
    if (similarLevel >= 0) this.#level = similarLevel;
    else this.#level = previous?.withoutGlow ? this.#levels.length - 2 : this.#initialLevel;
    // If the glow was too slow before, it is assumed to be too slow here, until the next retry.
    const glowLevels = this.#levels.filter(({ withoutGlow }) => !withoutGlow);
    this.#frameMsByLevel = this.whileMoving.withoutGlow ? glowLevels.map(() => Infinity) : [];
    this.#samplesMs = [];
  }

  /** @param drawMs The time that a moving frame spent on everything but simulation. */
  addFrame(drawMs: number): void {
    const measured = this.#samplesMs.slice(WARM_UP_FRAMES);
    this.#samplesMs.push(drawMs);
    this.#sinceRetryMs += drawMs;
    const isOutOfTime = measured.length > 1 && Math.min(...measured) * measured.length > MAX_MEASURING_MS;
    if (measured.length < MEASURED_FRAMES && !isOutOfTime) return;

    this.#samplesMs = [];
    if (this.#sinceRetryMs > this.#retryIntervalMs && this.#level > 0) {
      delete this.#frameMsByLevel[this.#level - 1];
      this.#sinceRetryMs = 0;
      this.#retryIntervalMs *= 2;
    }
    this.#frameMsByLevel[this.#level] = median(measured);
    this.#level = this.#chooseNextLevel();
  }

  get #initialLevel(): number {
    const level = this.#levels.findIndex(({ stride }) => this.#bodies / stride <= INITIAL_DRAWN);
    return Math.max(level, 0);
  }

  #chooseNextLevel(): number {
    const frameMsByLevel = this.#frameMsByLevel;
    const level = this.#level;
    const worstLevel = this.#levels.length - 1;
    const wasTried = (index: number): boolean => index in frameMsByLevel;
    const fastestMs = Math.min(...Object.values(frameMsByLevel));
    if (fastestMs > TARGET_FRAME_MS && !wasTried(worstLevel)) {
      // Each level roughly halves the frame time, so this jumps to one that should be fast enough.
      const halvings = Math.ceil(Math.log2(frameMsByLevel[level] / TARGET_FRAME_MS));
      return Math.min(Math.max(level + halvings, frameMsByLevel.length), worstLevel);
    }
    const acceptableMs = Math.max(TARGET_FRAME_MS, MIN_SPEEDUP * fastestMs);
    const bestAcceptable = frameMsByLevel.findIndex((ms) => ms <= acceptableMs);
    // A jump may have skipped a level that would do.
    if (level < bestAcceptable && !wasTried(level + 1)) return level + 1;
    return bestAcceptable > 0 && !wasTried(bestAcceptable - 1) ? bestAcceptable - 1 : bestAcceptable;
  }
}
