import { TIME_EPSILON, type Work, type WorldView } from "../../sim/index.ts";
import type { Comparison } from "../comparison/index.ts";
import type { LaneTraces } from "./body-trace.ts";
import { FrameMarks } from "./frame-marks.ts";
import type { Pacer } from "./pacer.ts";
import type { LaneWorlds } from "./worlds.ts";

/** The read-only side of a lane, for drawing it and reporting on it. */
export interface LaneView {
  readonly index: number;
  readonly worlds: {
    readonly world: WorldView;
    readonly exact: WorldView | undefined;
    readonly reference: WorldView | undefined;
    readonly referenceSince: number;
    readonly traces: LaneTraces | undefined;
  };
  readonly pacer: Readonly<Omit<Pacer, "rule" | "display" | "switchTo" | "beginFrame" | "clone">>;
  readonly marks: { readonly running: readonly number[]; readonly flying: readonly number[] };
  readonly time: number;
  readonly steps: number;
  readonly progress: number;
}

/** How far one call of `Lane.advance` may go. */
export interface AdvanceLimits {
  readonly maxSteps: number;
  /** The game time at which the run ends, in seconds, or Infinity. */
  readonly endTime: number;
  /** A hitch lasts until this wall time. Frames that are due before it are skipped. */
  readonly frozenUntilMs: number;
  /** The wall time at which the lane will next be drawn, if it is drawn at all. */
  readonly drawnAtMs?: number;
}

/** One run of the scene on one display. It works in small increments, so it can be paused anywhere. */
export class Lane implements LaneView {
  readonly index: number;
  readonly marks = new FrameMarks();
  worlds: LaneWorlds;
  pacer: Pacer;
  nextCheckpoint = 0;
  /** It is set while steps are being taken, which may be over several of the real screen's frames. */
  #inputTimeAfterSteps: number | undefined;

  constructor(index: number, worlds: LaneWorlds, pacer: Pacer) {
    this.index = index;
    this.worlds = worlds;
    this.pacer = pacer;
  }

  /** The game time that it has reached, in seconds. Under `per-frame` stepping, the sum of its dts differs from this. */
  get time(): number {
    return this.worlds.world.clock.gameTime;
  }

  get steps(): number {
    return this.worlds.world.clock.steps;
  }

  /** The input time up to which it has read the input, or will read it in its pending steps. */
  get inputConsumedUntil(): number {
    const { pendingSteps, gameTimePerStep } = this.pacer;
    return (this.#inputTimeAfterSteps ?? this.worlds.world.clock.inputTime) + pendingSteps * gameTimePerStep;
  }

  /** Frames begun plus steps taken. It rises by one with each, so it identifies any point in the lane's run. */
  get progress(): number {
    return this.pacer.frames + this.steps;
  }

  /** Does one increment of work: takes some steps, reports at a checkpoint, or begins a frame. */
  *advance(comparison: Comparison, limits: AdvanceLimits): Work {
    const { pacer } = this;
    const { stepping, stepRate } = pacer.timing;
    const untilCheckpoint = comparison.getCheckpointTime(this.nextCheckpoint) - this.time;
    // A fixed-step lane ends on a whole step, so that all such lanes take the same steps.
    const endTime =
      stepping === "fixed"
        ? Math.floor((limits.endTime + TIME_EPSILON) * stepRate) / stepRate
        : limits.endTime;
    if (pacer.pendingSteps > 0) {
      yield* this.#stepTowardCheckpoint(comparison, untilCheckpoint, limits);
    } else if (this.time >= endTime - TIME_EPSILON) {
      yield* this.#reportCheckpoint(comparison, untilCheckpoint, 1 / stepRate, 1 / stepRate);
    } else if (pacer.display.dueMs < limits.frozenUntilMs) {
      pacer.display.advance(0);
    } else {
      this.marks.add(this.worlds.world, pacer.alpha);
      pacer.beginFrame(endTime - this.time);
    }
  }

  /** @param isDrawnNext No other frame comes before the lane is drawn, so the last step also prepares the picture. */
  *takeSteps(count: number, isDrawnNext = false): Work {
    const { pacer } = this;
    pacer.pendingSteps -= count;
    const drawnAlpha = isDrawnNext && pacer.pendingSteps === 0 ? pacer.alpha : undefined;
    this.#inputTimeAfterSteps = this.worlds.world.clock.inputTime + count * pacer.gameTimePerStep;
    yield* this.worlds.step(pacer.frame.stepSize, count, pacer.gameTimePerStep, drawnAlpha);
    this.#inputTimeAfterSteps = undefined;
  }

  *#stepTowardCheckpoint(comparison: Comparison, untilCheckpoint: number, limits: AdvanceLimits): Work {
    const { gameTimePerStep, pendingSteps, frame, display } = this.pacer;
    const stepsBeforeCheckpoint = Math.max(Math.floor((untilCheckpoint + TIME_EPSILON) / gameTimePerStep), 0);
    const count = Math.min(limits.maxSteps, pendingSteps, stepsBeforeCheckpoint);
    yield* this.takeSteps(count, display.dueMs >= (limits.drawnAtMs ?? Infinity));
    if (count === 0)
      yield* this.#reportCheckpoint(comparison, untilCheckpoint, frame.stepSize, gameTimePerStep);
    else if (untilCheckpoint - count * gameTimePerStep <= TIME_EPSILON)
      yield* this.#reportCheckpoint(comparison, 0, frame.stepSize, gameTimePerStep);
  }

  /** The checkpoint lies `untilCheckpoint` seconds into the next step. */
  *#reportCheckpoint(
    comparison: Comparison,
    untilCheckpoint: number,
    dt: number,
    gameTimePerStep: number,
  ): Work {
    const fraction = untilCheckpoint > TIME_EPSILON ? untilCheckpoint / gameTimePerStep : 0;
    yield* comparison.addReading(this.index, this.nextCheckpoint++, this.worlds, {
      dt: dt * fraction,
      gameTime: fraction > 0 ? untilCheckpoint : 0,
      fraction,
      isPending: this.pacer.pendingSteps > 0,
    });
  }
}
