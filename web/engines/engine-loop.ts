import { assertValid, isInRange } from "../time/assert.ts";
import type { Frame, Ledger } from "../time/index.ts";
import { ENGINE_NAMES, type EngineName, RULES } from "./catalogue.ts";
import { type FrameUpdates, NO_UPDATES, type Rule } from "./rule.ts";

/** A nanosecond. Losing less is rounding error and not clamping, as when a 60 Hz frame meets a 1/60 s limit. */
const ROUNDING_ERROR_MS = 1e-6;
/** The weight of the newest frame in `Frame.smoothDelta`. It is the same as a `Clock` uses. */
const SMOOTHING_WEIGHT = 0.2;

/**
 * A model of a game engine's main loop, which is ticked like a `Clock`. Create one with {@link engineLoop}.
 *
 * Engines disagree about what a slow frame means. After a 500 ms stall, Bevy runs 16 steps, Godot runs 8, and
 * Excalibur runs a single update of 1 ms. Feed the same timestamps to several loops to see how a game would
 * behave in each engine, and how much time it would lose.
 *
 * @example
 * const loop: EngineLoop = engineLoop("godot");
 * loop.tick(0);
 * loop.tick(500).steps; // 8
 */
export interface EngineLoop {
  /** The name of the engine that this loop models. */
  readonly engine: EngineName;
  /** Fixed steps per second, or undefined if the engine has a variable timestep. */
  readonly stepRate: number | undefined;
  /**
   * Seconds of game time per second of wall-clock time, from 0 to 100. It is applied after the engine's clamp
   * and smoothing, and never changes the size of a fixed step. Default 1.
   */
  timeScale: number;
  /**
   * Where the wall-clock time has gone, in seconds. `scaled` also includes the time that the engine's
   * smoothing and rounding removed, and is negative if they added time.
   */
  readonly ledger: Ledger;
  /**
   * Advances the loop to a new frame, and returns the updates that the engine would run in it. The first tick
   * is the engine's startup.
   *
   * @param timestampMs The frame's timestamp, in milliseconds.
   */
  tick(timestampMs: number): Frame;
  /** Returns an independent copy of the loop in its current state, for rollback or rewind. */
  clone(): EngineLoop;
}

/** Runs each timestamp through the stages of a `Rule`, and keeps the ledger. */
class RuleRunner implements EngineLoop {
  readonly engine: EngineName;
  private readonly rule: Rule;
  private scale = 1;
  private totalsMs = { wall: 0, time: 0, simulated: 0, clamped: 0, dropped: 0, scaled: 0 };
  private smoothDeltaMs = NaN;
  private previousTimestampMs = NaN;
  /** The timer reading from which the engine measures its next delta. It is NaN before the first tick. */
  private previousTimerMs = NaN;
  /** This is stored so that it keeps its value through a frame that the engine skips. */
  private alpha = 0;

  constructor(engine: EngineName) {
    this.engine = engine;
    this.rule = new RULES[engine]();
    // Sealing makes it an error to set an option that only a Clock has, such as `maxDelta`.
    Object.seal(this);
  }

  get stepRate(): number | undefined {
    return this.rule.fixedStepMs && Math.round(1000 / this.rule.fixedStepMs);
  }

  get timeScale(): number {
    return this.scale;
  }
  set timeScale(value: number) {
    assertValid(isInRange(value, 0, 100), "timeScale", "from 0 to 100", value);
    this.scale = value;
  }

  get ledger(): Ledger {
    const { wall, simulated, clamped, dropped, scaled } = this.totalsMs;
    return {
      wall: wall / 1000,
      simulated: simulated / 1000,
      pending: this.rule.pendingMs / 1000,
      clamped: clamped / 1000,
      dropped: dropped / 1000,
      scaled: scaled / 1000,
    };
  }

  clone(): EngineLoop {
    const rule = Object.assign(new RULES[this.engine](), structuredClone(this.rule));
    return Object.assign(new RuleRunner(this.engine), this, { rule, totalsMs: { ...this.totalsMs } });
  }

  tick(timestampMs: number): Frame {
    assertValid(Number.isFinite(timestampMs), "timestampMs", "a finite number", timestampMs);
    const { rule, totalsMs } = this;
    const wallMs = Math.max(timestampMs - this.previousTimestampMs, 0) || 0;
    const timerMs = rule.readTimer(timestampMs);
    const rawMs = timerMs - this.previousTimerMs;
    this.previousTimestampMs = timestampMs;
    if (rawMs < 0 && rule.ignoresBackwardTime) return this.recordFrame(wallMs, 0, undefined);
    this.previousTimerMs = timerMs;

    const isFirstTick = Number.isNaN(rawMs);
    if (isFirstTick) {
      const updates = this.scale > 0 ? rule.start() : NO_UPDATES;
      return this.recordFrame(0, updates.steps * updates.stepMs, updates);
    }

    const limitedMs = rule.limitDelta(rawMs);
    const clampedMs = rawMs > 0 && rawMs - limitedMs > ROUNDING_ERROR_MS ? rawMs - limitedMs : 0;
    // `recordFrame` adds the whole difference between wall-clock and game time to `scaled`, so the clamped
    // part is moved out of it here.
    totalsMs.clamped += clampedMs;
    totalsMs.scaled -= clampedMs;
    const gameMs = rule.smoothDelta(limitedMs) * this.scale;
    return this.recordFrame(wallMs, gameMs, this.scale > 0 ? rule.advance(gameMs) : undefined);
  }

  /** Adds a frame to the ledger, and returns it in seconds. `updates` is undefined for a skipped frame. */
  private recordFrame(wallMs: number, gameMs: number, updates: FrameUpdates | undefined): Frame {
    const { totalsMs, stepRate } = this;
    const { steps, stepMs, droppedMs = 0, deltaMs = gameMs } = updates ?? NO_UPDATES;
    totalsMs.wall += wallMs;
    totalsMs.simulated += steps * stepMs;
    totalsMs.dropped += Math.max(droppedMs, 0);
    totalsMs.scaled += wallMs - gameMs + Math.min(droppedMs, 0);
    totalsMs.time += deltaMs;
    if (wallMs > 0) {
      this.smoothDeltaMs += SMOOTHING_WEIGHT * (deltaMs - this.smoothDeltaMs);
      // The average starts from the first frame's delta.
      if (Number.isNaN(this.smoothDeltaMs)) this.smoothDeltaMs = deltaMs;
    }
    this.alpha = updates?.alpha ?? this.alpha;
    return {
      steps,
      stepSize: stepRate ? 1 / stepRate : stepMs / 1000,
      alpha: stepRate ? this.alpha : 1,
      delta: deltaMs / 1000,
      time: totalsMs.time / 1000,
      unscaledDelta: wallMs / 1000,
      unscaledTime: totalsMs.wall / 1000,
      smoothDelta: this.smoothDeltaMs / 1000 || 0,
    };
  }
}

/**
 * Creates a model of how an engine turns frame timestamps into updates, at its default settings.
 *
 * @param name One of {@link ENGINE_NAMES}. Any other name throws a `RangeError`.
 * @example
 * const loop = engineLoop("bevy");
 * loop.tick(0);
 * loop.tick(500).steps; // 16
 * loop.ledger.clamped; // 0.25
 */
export function engineLoop(name: EngineName): EngineLoop {
  assertValid(ENGINE_NAMES.includes(name), "engine", `one of ${ENGINE_NAMES.join(", ")}`, name);
  return new RuleRunner(name);
}
