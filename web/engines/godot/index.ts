import { clamp, type FrameUpdates, Rule } from "../rule.ts";
import { createDeltaSmoother, smoothToRefreshRate } from "./delta-smoothing.ts";
import { chooseStepCount, createStepHistory, estimateStepsPerFrame } from "./jitter-fix.ts";

// These are Godot's defaults. Times are in seconds, as in Godot, because other units would round differently
// and change the step counts.
const STEP_RATE = 60;
const STEP_SIZE = 1 / STEP_RATE;
const MAX_STEPS = 8;
/** How far game time may drift from wall-clock time to keep the step pattern steady, in steps. */
const JITTER_FIX = 0.5;
/** The adjusted delta is never less than this fraction of the measured one, nor less than `MIN_DELTA` seconds. */
const MIN_DELTA_FRACTION = 1 / 8;
const MIN_DELTA = 1e-6;

/** Godot's main loop with vsync on: delta smoothing, followed by fixed steps with the physics jitter fix. */
export class Godot extends Rule {
  override readonly fixedStepMs = 1000 / STEP_RATE;
  private readonly smoother = createDeltaSmoother();
  private readonly stepHistory = createStepHistory();
  private accumulator = 0;
  /** The seconds that were withheld from the last frame's delta, to be added to the next. */
  private deficit = 0;

  /** Godot's timer has whole microseconds. */
  override readTimer(timestampMs: number): number {
    return Math.round(timestampMs * 1000) / 1000;
  }

  override smoothDelta(limitedMs: number): number {
    return smoothToRefreshRate(this.smoother, Math.round(limitedMs * 1000)) / 1000;
  }

  override advance(deltaMs: number): FrameUpdates {
    const measured = Math.round(deltaMs * 1e6) / 1e9;
    const available = measured + this.deficit;
    const steps = chooseStepCount(this.stepHistory, (this.accumulator + available) * STEP_RATE, JITTER_FIX);

    // The delta is then adjusted to fit those steps. `exactFit` is the delta that would empty the accumulator.
    const exactFit = available - (this.accumulator + available - steps * STEP_SIZE);
    const stepsPerFrame = estimateStepsPerFrame(this.stepHistory);
    let delta = clamp(available, stepsPerFrame.min * STEP_SIZE, stepsPerFrame.max * STEP_SIZE);
    delta = clamp(delta, available - JITTER_FIX * STEP_SIZE, available + JITTER_FIX * STEP_SIZE);
    delta = clamp(delta, exactFit, exactFit + STEP_SIZE);
    delta = Math.max(delta, Math.fround(Math.max(measured * MIN_DELTA_FRACTION, MIN_DELTA)));

    // Raising the delta to its minimum can put more than a whole step in the accumulator.
    const extraSteps = delta - exactFit > STEP_SIZE ? Math.floor((delta - exactFit) * STEP_RATE) : 0;
    this.accumulator = delta - exactFit - extraSteps * STEP_SIZE;
    this.deficit = available - delta;
    this.pendingMs = 1000 * (this.accumulator + this.deficit);
    const droppedMs = Math.max(steps + extraSteps - MAX_STEPS, 0) * this.fixedStepMs;
    return {
      steps: Math.min(steps + extraSteps, MAX_STEPS),
      stepMs: this.fixedStepMs,
      alpha: clamp(this.accumulator / STEP_SIZE, 0, 1),
      droppedMs,
      deltaMs: 1000 * delta - droppedMs,
    };
  }
}
