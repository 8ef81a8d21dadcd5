// The engines that run in a browser.
import { clamp, NO_UPDATES, Rule, stepsFrom, type Updates } from "./rule.ts";

const SIXTIETH = 1000 / 60;

export class Three extends Rule {
  override count(rawMs: number): number {
    return rawMs;
  }
}

export class Pixi extends Rule {
  override count(rawMs: number): number {
    return clamp(rawMs, 0, 100);
  }

  override deal(ms: number): Updates {
    return ms > 0 ? super.deal(ms) : NO_UPDATES;
  }
}

export class Excalibur extends Rule {
  override readonly holdsOrigin = true;

  override start(): Updates {
    return this.deal(1);
  }

  override count(rawMs: number): number {
    return rawMs === 0 || rawMs > 200 ? 1 : rawMs;
  }
}

export class Gsap extends Rule {
  private timeMs = 0;
  private dueMs = 1000 / 240;

  /** It reads `Date.now`. */
  override read(timestampMs: number): number {
    return Math.floor(timestampMs);
  }

  override count(rawMs: number): number {
    return rawMs > 500 || rawMs < 0 ? 33 : rawMs;
  }

  override deal(ms: number): Updates {
    this.timeMs += ms;
    this.storedMs += ms;
    if (this.timeMs <= this.dueMs) return NO_UPDATES;
    this.dueMs = Math.max(this.dueMs + 1000 / 240, this.timeMs);
    const updates = super.deal(this.storedMs);
    this.storedMs = 0;
    return updates;
  }
}

export class Phaser extends Rule {
  private frames = 0;
  private readonly lastTen = new Array<number>(10).fill(SIXTIETH);

  override count(rawMs: number): number {
    const ms = clamp(rawMs, 0, this.frames < 120 ? SIXTIETH : Infinity);
    return ms > 200 ? this.lastTen[this.frames % 10] : ms;
  }

  override smooth(countedMs: number): number {
    this.lastTen[this.frames++ % 10] = countedMs;
    return this.lastTen.reduce((sum, ms) => sum + ms) / 10;
  }
}

export class Arcade extends Phaser {
  override readonly fixedMs = 1000 * (1 / 60);

  override deal(ms: number): Updates {
    const { steps, left } = stepsFrom(this.storedMs + ms, this.fixedMs);
    this.storedMs = left;
    return { steps, stepMs: this.fixedMs, alpha: left / this.fixedMs };
  }
}

export class MainLoop extends Rule {
  override readonly fixedMs = SIXTIETH;
  override readonly holdsOrigin = true;

  override deal(ms: number): Updates {
    const { steps, left } = stepsFrom(this.storedMs + ms, SIXTIETH, 240);
    this.storedMs = left;
    return { steps, stepMs: SIXTIETH, alpha: left / SIXTIETH };
  }
}

export class Cannon extends Rule {
  override readonly fixedMs = SIXTIETH;
  /** It works in seconds, which round differently. */
  private stored = 0;

  override count(rawMs: number): number {
    return rawMs;
  }

  override deal(ms: number): Updates {
    const { steps, left } = stepsFrom(this.stored + ms / 1000, 1 / 60, 10);
    this.stored = left % (1 / 60);
    this.storedMs = 1000 * this.stored;
    return { steps, stepMs: SIXTIETH, alpha: this.stored / (1 / 60), droppedMs: 1000 * (left - this.stored) };
  }
}

export class Matter extends Rule {
  override readonly fixedMs = SIXTIETH;
  private readonly history: number[] = [];
  private lastMs = SIXTIETH;
  /** It starts with a step in hand, and steps only while it has one and a half. */
  private bufferMs = SIXTIETH;

  override count(rawMs: number): number {
    return this.history.length === 0 || rawMs === 0 || rawMs > 1000 / 15 ? this.lastMs : rawMs;
  }

  override smooth(countedMs: number): number {
    const { history } = this;
    if (history.push(countedMs) > 100) history.shift();
    // The middle eight tenths by age, not by length, so a change of rate is felt ten frames late.
    const [from, to] = [Math.floor(0.1 * history.length), Math.floor(0.9 * history.length)];
    let sum = 0;
    for (let i = from; i < to; i++) sum += history[i];
    this.lastMs = 1000 / Math.round(1000 / (sum / (to - from) || countedMs));
    return this.lastMs;
  }

  override deal(ms: number): Updates {
    const offered = this.bufferMs + ms;
    this.bufferMs = clamp(offered, 0, ms + 1.5 * SIXTIETH);
    const droppedMs = offered - this.bufferMs;
    let steps = 0;
    for (; this.bufferMs >= 1.5 * SIXTIETH && steps < 2; steps++) this.bufferMs -= SIXTIETH;
    this.storedMs = this.bufferMs - SIXTIETH;
    return { steps, stepMs: SIXTIETH, alpha: clamp(this.bufferMs / SIXTIETH - 0.5, 0, 1), droppedMs };
  }
}
