import { assertValid, isInRange } from "../time/assert.ts";
import type { Frame, Ledger } from "../time/index.ts";
import { ENGINE_NAMES, type EngineName, RULES } from "./catalogue.ts";
import { NO_UPDATES, type Rule, type Updates } from "./rule.ts";

/** An engine's loop, used as a `Clock` is. */
export interface EngineLoop {
  readonly engine: EngineName;
  /** Steps a second, or undefined where a step follows the frame. */
  readonly stepRate: number | undefined;
  /** Applied after the engine's clamp and smoothing, and before its steps. Default 1. */
  timeScale: number;
  /** `scaled` also holds what the engine's smoothing and rounding took, and is negative for what they added. */
  readonly ledger: Ledger;
  /** The first tick is the engine's start. */
  tick(timestampMs: number): Frame;
  clone(): EngineLoop;
}

/** Feeds timestamps to a rule, and keeps its books, in milliseconds. */
class Bookkeeper implements EngineLoop {
  readonly engine: EngineName;
  private readonly rule: Rule;
  private scale = 1;
  private books = { wall: 0, time: 0, smoothDelta: NaN, simulated: 0, clamped: 0, dropped: 0, scaled: 0 };
  private timestampMs = NaN;
  /** Stays as it is through a frame that the engine ignores. */
  private alpha = 0;
  /** The reading that the engine measures from. */
  private originMs = NaN;

  constructor(engine: EngineName) {
    this.engine = engine;
    this.rule = new RULES[engine]();
    // So that setting an option that only a Clock has is an error.
    Object.seal(this);
  }

  get stepRate(): number | undefined {
    return this.rule.fixedMs && Math.round(1000 / this.rule.fixedMs);
  }

  get timeScale(): number {
    return this.scale;
  }
  set timeScale(value: number) {
    assertValid(isInRange(value, 0, 100), "timeScale", "from 0 to 100", value);
    this.scale = value;
  }

  get ledger(): Ledger {
    const { wall, simulated, clamped, dropped, scaled } = this.books;
    return {
      wall: wall / 1000,
      simulated: simulated / 1000,
      pending: this.rule.storedMs / 1000,
      clamped: clamped / 1000,
      dropped: dropped / 1000,
      scaled: scaled / 1000,
    };
  }

  clone(): EngineLoop {
    const { rule, books } = this;
    const parts = {
      rule: Object.assign(new RULES[this.engine](), structuredClone(rule)),
      books: { ...books },
    };
    return Object.assign(new Bookkeeper(this.engine), this, parts);
  }

  tick(timestampMs: number): Frame {
    assertValid(Number.isFinite(timestampMs), "timestampMs", "a finite number", timestampMs);
    const { rule, books } = this;
    const wallMs = Math.max(timestampMs - this.timestampMs, 0) || 0;
    const readMs = rule.read(timestampMs);
    const rawMs = readMs - this.originMs;
    this.timestampMs = timestampMs;
    if (rawMs < 0 && rule.holdsOrigin) return this.enter(wallMs, 0, undefined);
    this.originMs = readMs;
    if (Number.isNaN(rawMs)) {
      const updates = this.scale > 0 ? rule.start() : NO_UPDATES;
      return this.enter(0, updates.steps * updates.stepMs, updates);
    }

    const countedMs = rule.count(rawMs);
    // Under a nanosecond is a timestamp's rounding, as when a 60 Hz frame meets a limit of 1/60 s.
    const clampedMs = rawMs > 0 && rawMs - countedMs > 1e-6 ? rawMs - countedMs : 0;
    books.clamped += clampedMs;
    books.scaled -= clampedMs;
    const gameMs = rule.smooth(countedMs) * this.scale;
    return this.enter(wallMs, gameMs, this.scale > 0 ? rule.deal(gameMs) : undefined);
  }

  private enter(wallMs: number, gameMs: number, updates: Updates | undefined): Frame {
    const { books, stepRate } = this;
    const { steps, stepMs, droppedMs = 0, deltaMs = gameMs } = updates ?? NO_UPDATES;
    books.wall += wallMs;
    books.simulated += steps * stepMs;
    books.dropped += Math.max(droppedMs, 0);
    books.scaled += wallMs - gameMs + Math.min(droppedMs, 0);
    books.time += deltaMs;
    if (wallMs > 0) books.smoothDelta += 0.2 * (deltaMs - books.smoothDelta);
    if (wallMs > 0 && Number.isNaN(books.smoothDelta)) books.smoothDelta = deltaMs;
    this.alpha = updates?.alpha ?? this.alpha;
    return {
      steps,
      stepSize: stepRate ? 1 / stepRate : stepMs / 1000,
      alpha: stepRate ? this.alpha : 1,
      delta: deltaMs / 1000,
      time: books.time / 1000,
      unscaledDelta: wallMs / 1000,
      unscaledTime: books.wall / 1000,
      smoothDelta: books.smoothDelta / 1000 || 0,
    };
  }
}

/** How an engine turns timestamps into updates, at its defaults. */
export function engineLoop(name: EngineName): EngineLoop {
  assertValid(ENGINE_NAMES.includes(name), "engine", `one of ${ENGINE_NAMES.join(", ")}`, name);
  return new Bookkeeper(name);
}
