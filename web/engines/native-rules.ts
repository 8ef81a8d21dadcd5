// The loops of Bevy, Unity and Unreal, at their default settings. LÖVE uses the base `Rule` unchanged, and
// Godot has its own folder.
import { clamp, type FrameUpdates, Rule } from "./rule.ts";

const NS_PER_MS = 1e6;

/** Clamps the delta, and then runs any number of fixed steps from an accumulator of whole nanoseconds. */
class ClampedFixedStep extends Rule {
  override readonly fixedStepMs: number;
  private readonly maxDeltaMs: number;
  private accumulatorNs = 0;

  constructor({ stepRate, maxDeltaMs }: { stepRate: number; maxDeltaMs: number }) {
    super();
    this.fixedStepMs = 1000 / stepRate;
    this.maxDeltaMs = maxDeltaMs;
  }

  override readTimer(timestampMs: number): number {
    return Math.round(timestampMs * NS_PER_MS) / NS_PER_MS;
  }

  override limitDelta(rawMs: number): number {
    return clamp(rawMs, 0, this.maxDeltaMs);
  }

  override advance(deltaMs: number): FrameUpdates {
    const availableNs = this.accumulatorNs + Math.round(deltaMs * NS_PER_MS);
    const stepNs = this.fixedStepMs * NS_PER_MS;
    this.accumulatorNs = availableNs % stepNs;
    this.pendingMs = this.accumulatorNs / NS_PER_MS;
    return {
      steps: Math.floor(availableNs / stepNs),
      stepMs: this.fixedStepMs,
      alpha: this.accumulatorNs / stepNs,
    };
  }
}

/** Bevy's `FixedUpdate` schedule. */
export class Bevy extends ClampedFixedStep {
  constructor() {
    super({ stepRate: 64, maxDeltaMs: 250 });
  }
}

/** Unity's `FixedUpdate`. */
export class Unity extends ClampedFixedStep {
  constructor() {
    super({ stepRate: 50, maxDeltaMs: 333.333333 });
  }
}

const UNREAL_MAX_PHYSICS_DELTA_MS = 1000 / 30;

/** Unreal's physics step, with substepping off. */
export class Unreal extends Rule {
  override limitDelta(rawMs: number): number {
    return clamp(rawMs, 0, UNREAL_MAX_PHYSICS_DELTA_MS);
  }
}
