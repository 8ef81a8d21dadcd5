import { SAME_TIME, type Simulation, type Snapshot } from "../sim/simulation.ts";
import { Clock, type Frame, lerp } from "../time/index.ts";
import type { Comparison } from "./comparison.ts";
import type { Display } from "./display.ts";
import type { Strategy } from "./experiment.ts";
import { Trace } from "./trace.ts";

/** The shadow's steps are no longer than this, because a swarm's targets move in curves. */
const SHADOW_RATE = 120;

const MOST_TICKS = 100_000;

interface Progress {
  frame: Frame;
  frames: number;
  /** The world's steps, and the game time that they reach. */
  steps: number;
  time: number;
  /** When the latest frame came. */
  frameMs: number;
  /** That frame's steps not yet taken, and the game time that each covers. */
  owed: number;
  span: number;
  checkpoint: number;
  /** Sums of squares, of how far each frame's motion was from its length and of that length. */
  slip: number;
  length: number;
  shown: number;
}

export interface Worlds {
  readonly world: Simulation;
  readonly shadow: Simulation | undefined;
}

export interface LaneSnapshot {
  readonly progress: Progress;
  readonly clock: Clock;
  readonly display: Display;
  readonly world: Snapshot;
  readonly shadow: Snapshot | undefined;
}

/** One display, one clock and one world. Its work can stop after any step and go on later. */
export class Lane {
  readonly index: number;
  world: Simulation;
  /** The same bodies, stepped as rightly as can be to the same game time. */
  shadow: Simulation | undefined;
  /** Wall time, then the raw, clamped and smoothed delta and the steps taken. */
  readonly trace: Trace;
  /** Where the scene's ticked bodies were at each frame since its last beat, as x, y pairs. */
  readonly ticks = { running: [] as number[], flying: [] as number[] };
  display: Display;
  comparison: Comparison;
  clock = new Clock();
  #interpolate = true;
  #tickedBeat = 0;
  #progress: Progress;

  constructor(
    index: number,
    world: Simulation,
    shadow: Simulation | undefined,
    display: Display,
    comparison: Comparison,
    originMs: number,
    keeps: "latest" | "all",
  ) {
    this.index = index;
    this.world = world;
    this.shadow = shadow;
    this.display = display;
    this.comparison = comparison;
    this.trace = new Trace(5, 600, keeps);
    const frame = this.clock.tick(display.stamp(originMs));
    this.#progress = {
      frame,
      frames: 0,
      steps: world.steps,
      time: world.inputTime,
      frameMs: originMs,
      owed: 0,
      span: 0,
      checkpoint: 0,
      slip: 0,
      length: 0,
      shown: NaN,
    };
  }

  configure(strategy: Strategy, timeScale: number): void {
    const { stepping, stepRate, maxDelta, maxSteps, snap } = strategy;
    Object.assign(this.clock, {
      stepping,
      stepRate,
      snap,
      timeScale,
      maxDelta: maxDelta ?? Infinity,
      maxSteps: maxSteps ?? Infinity,
    });
    this.#interpolate = strategy.interpolate;
    Object.assign(this.#progress, { slip: 0, length: 0, shown: NaN });
  }

  /** Sets whether steps keep the positions before them, which costs a copy and only drawing needs. */
  keepPrevious(wanted: boolean): void {
    const starts = wanted && !this.world.keepsPrevious;
    this.world.keepsPrevious = wanted;
    if (!starts) return;
    this.world.forgetPrevious();
    this.shadow?.forgetPrevious();
  }

  /** Goes on in other worlds. A shadow of more bodies than the old one had starts from the world. */
  moveInto({ world, shadow }: Worlds): void {
    const old = this.shadow;
    world.adopt(this.world);
    shadow?.adopt(old && old.bodies.activeCount >= shadow.bodies.activeCount ? old : world);
    this.world = world;
    this.shadow = shadow;
  }

  /** Starts on a new comparison from here. */
  compareIn(comparison: Comparison): void {
    this.comparison = comparison;
    this.#progress.checkpoint = 0;
  }

  /** The game time that the world has reached. Under `per-frame` stepping, its own time differs. */
  get time(): number {
    return this.world.inputTime;
  }

  /** The time that the clamp and the step cap have taken. */
  get timeLost(): number {
    const { clamped, dropped } = this.clock.ledger;
    return clamped + dropped;
  }

  get progress(): Readonly<Progress> {
    return this.#progress;
  }

  get interpolates(): boolean {
    return this.#interpolate && this.clock.stepping === "fixed";
  }

  /** Where between the previous positions and the present ones to draw. */
  get alpha(): number {
    return this.interpolates && this.#progress.owed === 0 ? this.#progress.frame.alpha : 1;
  }

  /** How unevenly things appear to move: the RMS error of a frame's motion, as a share of that motion. */
  get judder(): number {
    const { slip, length } = this.#progress;
    return length > 0 ? Math.sqrt(slip / length) : 0;
  }

  /** Starts the frame that is due. With `untilTime`, a frame that would pass that game time ends on it. */
  beginFrame(untilTime = Infinity): void {
    const { clock, display } = this;
    const progress = this.#progress;
    let stampMs = display.stamp(display.dueMs);
    let cutShort = false;
    if (untilTime < Infinity) {
      const pending = clock.stepping === "fixed" ? clock.ledger.pending : 0;
      const needed = (untilTime - this.time - pending) / clock.timeScale;
      const endMs = display.stamp(progress.frameMs) + needed * 1000;
      cutShort = needed <= clock.maxDelta && endMs < stampMs - 1e-4 && clock.stepping !== "per-frame";
      if (cutShort) stampMs = endMs;
    }
    this.#leaveTicks();
    const frame = clock.tick(stampMs);
    const elapsed = ((display.dueMs - progress.frameMs) / 1000) * clock.timeScale;
    progress.frame = frame;
    progress.frames++;
    progress.frameMs = cutShort ? stampMs : display.dueMs;
    progress.owed = frame.steps;
    progress.span = clock.stepping === "fixed" ? frame.stepSize : frame.delta;
    display.advance(frame.steps);

    const shown =
      this.world.time + frame.stepSize * (frame.steps - (this.interpolates ? 1 - frame.alpha : 0));
    if (!Number.isNaN(progress.shown) && frame.unscaledDelta <= clock.maxDelta && !cutShort) {
      const moved = clock.stepping === "per-frame" ? frame.delta : shown - progress.shown;
      progress.slip += (moved - elapsed) ** 2;
      progress.length += elapsed ** 2;
    }
    progress.shown = shown;
    this.trace.push([
      progress.frameMs / 1000,
      frame.unscaledDelta,
      frame.delta,
      frame.smoothDelta,
      frame.steps,
    ]);
  }

  /** Takes up to `most` of the steps owed, but not past a checkpoint; or reports at a checkpoint inside the next step. */
  work(most: number): void {
    const progress = this.#progress;
    const { span, frame } = progress;
    const ahead = this.comparison.timeOf(progress.checkpoint) - this.time;
    const fitting = Math.floor((ahead + SAME_TIME) / span);
    if (fitting < 1) {
      this.report(ahead > SAME_TIME ? ahead : 0, frame.stepSize, span);
      return;
    }
    const count = Math.min(most, fitting, progress.owed);
    progress.owed -= count;
    this.world.step(frame.stepSize, count, span);
    progress.steps = this.world.steps;
    progress.time = this.time;
    this.#stepShadow(span, count);
    if (ahead - count * span <= SAME_TIME) this.report(0, 0, 1);
  }

  /** Reports at the next checkpoint, which is `ahead` into a step of `dt` that covers `span` of game time. */
  report(ahead: number, dt: number, span: number): void {
    const exact = this.world.scene.exact ? this.shadow : undefined;
    this.comparison.report(
      this.index,
      this.#progress.checkpoint++,
      this.world,
      exact,
      ahead,
      dt,
      ahead / span,
    );
  }

  save(reuse?: LaneSnapshot): LaneSnapshot {
    return {
      progress: { ...this.#progress },
      clock: this.clock.clone(),
      display: this.display.clone(),
      world: this.world.save(reuse?.world),
      shadow: this.shadow?.save(reuse?.shadow),
    };
  }

  restore(snapshot: LaneSnapshot): void {
    this.#progress = { ...snapshot.progress };
    this.clock = snapshot.clock.clone();
    this.display = snapshot.display.clone();
    this.world.restore(snapshot.world);
    if (snapshot.shadow) this.shadow?.restore(snapshot.shadow);
    this.trace.cut(this.#progress.frameMs / 1000);
    this.#clearTicks();
  }

  #clearTicks(): void {
    this.ticks.running.length = this.ticks.flying.length = 0;
  }

  #leaveTicks(): void {
    const { scene, bodies, settings, beats } = this.world;
    if (!scene.tickedBodies) return;
    const { running, flying } = this.ticks;
    if (beats !== this.#tickedBeat || running.length + flying.length > MOST_TICKS) this.#clearTicks();
    this.#tickedBeat = beats;
    const shown = (now: number, before: number): number =>
      this.alpha < 1 ? lerp(bodies.floats[before], bodies.floats[now], this.alpha) : bodies.floats[now];
    for (const { body: i, flies } of scene.tickedBodies(bodies.count, settings.params)) {
      (flies ? flying : running).push(
        shown(bodies.x + i, bodies.previousX + i),
        shown(bodies.y + i, bodies.previousY + i),
      );
    }
  }

  #stepShadow(span: number, count: number): void {
    const { shadow } = this;
    if (!shadow) return;
    // With no closed form, the best reference at hand is the same run in half-size steps.
    const pieces = Math.max(Math.ceil(span * SHADOW_RATE - 1e-3), shadow.scene.exact ? 1 : 2);
    shadow.step(span / pieces, pieces * (count - 1));
    if (this.world.keepsPrevious) shadow.bodies.keepPositions();
    shadow.step(span / pieces, pieces);
  }
}
