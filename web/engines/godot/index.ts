import { clamp, Rule, type Updates } from "../rule.ts";
import { keepCadence, newCadence, usualSteps } from "./cadence.ts";
import { newVsync, smoothToVsync } from "./vsync.ts";

// Seconds, as in Godot, whose rounding decides whole steps.
const RATE = 60;
const STEP = 1 / RATE;
/** How far, in steps, it may bend time to keep its cadence. */
const JITTER_FIX = 0.5;
const MOST_STEPS = 8;

export class Godot extends Rule {
  override readonly fixedMs = 1000 / RATE;
  private readonly vsync = newVsync();
  private readonly cadence = newCadence();
  private stored = 0;
  /** Time that was held back from the last frame's delta. */
  private deficit = 0;

  override read(timestampMs: number): number {
    return Math.round(timestampMs * 1000) / 1000;
  }

  override smooth(countedMs: number): number {
    return smoothToVsync(this.vsync, Math.round(countedMs * 1000)) / 1000;
  }

  override deal(ms: number): Updates {
    const seconds = Math.round(ms * 1e6) / 1e9;
    const given = seconds + this.deficit;
    const steps = keepCadence(this.cadence, (this.stored + given) * RATE, JITTER_FIX);

    // The frame's delta is bent to fit those steps. `shortest` is the one that would leave nothing stored.
    const shortest = given - (this.stored + given - steps * STEP);
    const [least, most] = usualSteps(this.cadence);
    let delta = clamp(given, least * STEP, most * STEP);
    delta = clamp(delta, given - JITTER_FIX * STEP, given + JITTER_FIX * STEP);
    delta = clamp(delta, shortest, shortest + STEP);
    delta = Math.max(delta, Math.fround(Math.max(seconds / 8, 1e-6)));

    const overflow = delta - shortest > STEP ? Math.floor((delta - shortest) * RATE) : 0;
    this.stored = delta - shortest - overflow * STEP;
    this.deficit = given - delta;
    this.storedMs = 1000 * (this.stored + this.deficit);
    const droppedMs = Math.max(steps + overflow - MOST_STEPS, 0) * this.fixedMs;
    return {
      steps: Math.min(steps + overflow, MOST_STEPS),
      stepMs: this.fixedMs,
      alpha: clamp(this.stored / STEP, 0, 1),
      droppedMs,
      deltaMs: 1000 * delta - droppedMs,
    };
  }
}
