// The loops of the engines that run in a browser. Every constant here is that engine's own default.
import { clamp, drainAccumulator, type FrameUpdates, NO_UPDATES, Rule } from "./rule.ts";

const STEP_60_HZ_MS = 1000 / 60;

/** three.js's `Timer`, which passes on even a negative delta. */
export class Three extends Rule {
  override limitDelta(rawMs: number): number {
    return rawMs;
  }
}

const PIXI_MAX_DELTA_MS = 100;

/** PixiJS's `Ticker`. */
export class Pixi extends Rule {
  override limitDelta(rawMs: number): number {
    return clamp(rawMs, 0, PIXI_MAX_DELTA_MS);
  }

  override advance(deltaMs: number): FrameUpdates {
    return deltaMs > 0 ? super.advance(deltaMs) : NO_UPDATES;
  }
}

const EXCALIBUR_MAX_DELTA_MS = 200;
/** The dt of the first update, and of any frame that is too long or has a delta of 0. */
const EXCALIBUR_FALLBACK_DELTA_MS = 1;

/** Excalibur's `StandardClock`. */
export class Excalibur extends Rule {
  override readonly ignoresBackwardTime = true;

  override start(): FrameUpdates {
    return this.advance(EXCALIBUR_FALLBACK_DELTA_MS);
  }

  override limitDelta(rawMs: number): number {
    return rawMs === 0 || rawMs > EXCALIBUR_MAX_DELTA_MS ? EXCALIBUR_FALLBACK_DELTA_MS : rawMs;
  }
}

/** GSAP's lag smoothing replaces a frame longer than the threshold with the adjusted lag. */
const GSAP_LAG_THRESHOLD_MS = 500;
const GSAP_ADJUSTED_LAG_MS = 33;
const GSAP_MIN_INTERVAL_MS = 1000 / 240;

/** GSAP's ticker. */
export class Gsap extends Rule {
  private timeMs = 0;
  private nextUpdateMs = GSAP_MIN_INTERVAL_MS;

  /** GSAP reads `Date.now()`, which has whole milliseconds. */
  override readTimer(timestampMs: number): number {
    return Math.floor(timestampMs);
  }

  override limitDelta(rawMs: number): number {
    return rawMs > GSAP_LAG_THRESHOLD_MS || rawMs < 0 ? GSAP_ADJUSTED_LAG_MS : rawMs;
  }

  override advance(deltaMs: number): FrameUpdates {
    this.timeMs += deltaMs;
    this.pendingMs += deltaMs;
    if (this.timeMs <= this.nextUpdateMs) return NO_UPDATES;
    this.nextUpdateMs = Math.max(this.nextUpdateMs + GSAP_MIN_INTERVAL_MS, this.timeMs);
    const updates = super.advance(this.pendingMs);
    this.pendingMs = 0;
    return updates;
  }
}

/** The delta is the mean of this many frames. */
const PHASER_HISTORY_FRAMES = 10;
/** For this many frames after startup, the delta is clamped to 1/60 s. */
const PHASER_STARTUP_FRAMES = 120;
/** A longer frame is replaced by the oldest one in the history. */
const PHASER_MAX_DELTA_MS = 200;

/** Phaser's `TimeStep`. */
export class Phaser extends Rule {
  private frames = 0;
  /** A ring buffer of recent deltas. */
  private readonly historyMs = new Array<number>(PHASER_HISTORY_FRAMES).fill(STEP_60_HZ_MS);

  override limitDelta(rawMs: number): number {
    const clampedMs = clamp(rawMs, 0, this.frames < PHASER_STARTUP_FRAMES ? STEP_60_HZ_MS : Infinity);
    return clampedMs > PHASER_MAX_DELTA_MS ? this.historyMs[this.frames % PHASER_HISTORY_FRAMES] : clampedMs;
  }

  override smoothDelta(limitedMs: number): number {
    this.historyMs[this.frames % PHASER_HISTORY_FRAMES] = limitedMs;
    this.frames++;
    return this.historyMs.reduce((sum, ms) => sum + ms) / PHASER_HISTORY_FRAMES;
  }
}

/** Phaser's Arcade Physics, which runs fixed steps from Phaser's smoothed delta. */
export class Arcade extends Phaser {
  /** This is written as Arcade computes it, so that it has the same rounding. */
  override readonly fixedStepMs = 1000 * (1 / 60);

  override advance(deltaMs: number): FrameUpdates {
    const { steps, remainder } = drainAccumulator(this.pendingMs + deltaMs, this.fixedStepMs);
    this.pendingMs = remainder;
    return { steps, stepMs: this.fixedStepMs, alpha: remainder / this.fixedStepMs };
  }
}

const MAINLOOP_MAX_STEPS = 240;

/** MainLoop.js, which keeps the backlog when it reaches its step limit. */
export class MainLoop extends Rule {
  override readonly fixedStepMs = STEP_60_HZ_MS;
  override readonly ignoresBackwardTime = true;

  override advance(deltaMs: number): FrameUpdates {
    const { steps, remainder } = drainAccumulator(
      this.pendingMs + deltaMs,
      STEP_60_HZ_MS,
      MAINLOOP_MAX_STEPS,
    );
    this.pendingMs = remainder;
    return { steps, stepMs: STEP_60_HZ_MS, alpha: remainder / STEP_60_HZ_MS };
  }
}

const CANNON_STEP_SECONDS = 1 / 60;
const CANNON_MAX_STEPS = 10;

/** cannon-es's `world.step(1 / 60, dt, 10)`, which drops the backlog when it reaches its step limit. */
export class Cannon extends Rule {
  override readonly fixedStepMs = STEP_60_HZ_MS;
  /** cannon-es accumulates seconds, which round differently from milliseconds. */
  private accumulatorSeconds = 0;

  override limitDelta(rawMs: number): number {
    return rawMs;
  }

  override advance(deltaMs: number): FrameUpdates {
    const availableSeconds = this.accumulatorSeconds + deltaMs / 1000;
    const { steps, remainder } = drainAccumulator(availableSeconds, CANNON_STEP_SECONDS, CANNON_MAX_STEPS);
    this.accumulatorSeconds = remainder % CANNON_STEP_SECONDS;
    this.pendingMs = 1000 * this.accumulatorSeconds;
    return {
      steps,
      stepMs: STEP_60_HZ_MS,
      alpha: this.accumulatorSeconds / CANNON_STEP_SECONDS,
      droppedMs: 1000 * (remainder - this.accumulatorSeconds),
    };
  }
}

/** A longer frame is replaced by the previous smoothed delta. */
const MATTER_MAX_DELTA_MS = 1000 / 15;
const MATTER_HISTORY_FRAMES = 100;
/** The mean is taken over the history between these two fractions of its length. */
const MATTER_MEAN_START = 0.1;
const MATTER_MEAN_END = 0.9;
/** A step runs only while the accumulator holds at least this much, which is one and a half steps. */
const MATTER_STEP_THRESHOLD_MS = 1.5 * STEP_60_HZ_MS;
const MATTER_MAX_STEPS = 2;

/** Matter.js's `Runner`. */
export class Matter extends Rule {
  override readonly fixedStepMs = STEP_60_HZ_MS;
  private readonly historyMs: number[] = [];
  private smoothedMs = STEP_60_HZ_MS;
  /** The accumulator starts with one step in it, which `pendingMs` leaves out. */
  private accumulatorMs = STEP_60_HZ_MS;

  override limitDelta(rawMs: number): number {
    const isUnusable = this.historyMs.length === 0 || rawMs === 0 || rawMs > MATTER_MAX_DELTA_MS;
    return isUnusable ? this.smoothedMs : rawMs;
  }

  override smoothDelta(limitedMs: number): number {
    const { historyMs } = this;
    historyMs.push(limitedMs);
    if (historyMs.length > MATTER_HISTORY_FRAMES) historyMs.shift();
    // The history is trimmed without being sorted, so the oldest and newest frames are left out, not the
    // outliers. A change of frame rate therefore takes effect ten frames late.
    const start = Math.floor(MATTER_MEAN_START * historyMs.length);
    const end = Math.floor(MATTER_MEAN_END * historyMs.length);
    let sumMs = 0;
    for (let i = start; i < end; i++) sumMs += historyMs[i];
    const meanMs = sumMs / (end - start) || limitedMs;
    const wholeFps = Math.round(1000 / meanMs);
    this.smoothedMs = 1000 / wholeFps;
    return this.smoothedMs;
  }

  override advance(deltaMs: number): FrameUpdates {
    const availableMs = this.accumulatorMs + deltaMs;
    this.accumulatorMs = clamp(availableMs, 0, deltaMs + MATTER_STEP_THRESHOLD_MS);
    const droppedMs = availableMs - this.accumulatorMs;
    let steps = 0;
    while (this.accumulatorMs >= MATTER_STEP_THRESHOLD_MS && steps < MATTER_MAX_STEPS) {
      this.accumulatorMs -= STEP_60_HZ_MS;
      steps++;
    }
    this.pendingMs = this.accumulatorMs - STEP_60_HZ_MS;
    // The accumulator normally ends a frame holding between 0.5 and 1.5 steps.
    const alpha = clamp(this.accumulatorMs / STEP_60_HZ_MS - 0.5, 0, 1);
    return { steps, stepMs: STEP_60_HZ_MS, alpha, droppedMs };
  }
}
