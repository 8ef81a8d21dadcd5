// Bevy, Unity and Unreal. LÖVE's loop is the plain `Rule`, and Godot's has files of its own.
import { clamp, Rule, type Updates } from "./rule.ts";

/** A clamp, and then an accumulator of whole nanoseconds with no cap on steps. */
class ClampedSteps extends Rule {
  override readonly fixedMs: number;
  private readonly longestMs: number;
  private storedNs = 0;

  constructor(stepRate: number, longestMs: number) {
    super();
    this.fixedMs = 1000 / stepRate;
    this.longestMs = longestMs;
  }

  override read(timestampMs: number): number {
    return Math.round(timestampMs * 1e6) / 1e6;
  }

  override count(rawMs: number): number {
    return clamp(rawMs, 0, this.longestMs);
  }

  override deal(ms: number): Updates {
    const [ns, stepNs] = [this.storedNs + Math.round(ms * 1e6), this.fixedMs * 1e6];
    this.storedNs = ns % stepNs;
    this.storedMs = this.storedNs / 1e6;
    return { steps: Math.floor(ns / stepNs), stepMs: this.fixedMs, alpha: this.storedNs / stepNs };
  }
}

export class Bevy extends ClampedSteps {
  constructor() {
    super(64, 250);
  }
}

export class Unity extends ClampedSteps {
  constructor() {
    super(50, 333.333333);
  }
}

export class Unreal extends Rule {
  override count(rawMs: number): number {
    return clamp(rawMs, 0, 1000 / 30);
  }
}
