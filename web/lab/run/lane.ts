import { TIME_EPSILON, type WorldView } from "../../sim/index.ts";
import type { Comparison } from "../comparison/index.ts";
import { FrameMarks } from "./frame-marks.ts";
import type { Pacer } from "./pacer.ts";
import type { LaneWorlds } from "./worlds.ts";

export interface LaneView {
  readonly index: number;
  readonly worlds: { readonly [Name in "exact" | "reference"]: WorldView | undefined } & {
    readonly world: WorldView;
    readonly referenceSince: number;
  };
  readonly pacer: Readonly<
    Omit<Pacer, "rule" | "display" | "evenness" | "switchTo" | "beginFrame" | "clone">
  >;
  readonly marks: { readonly [Kind in "running" | "flying"]: readonly number[] };
  readonly time: number;
  readonly steps: number;
}

/** How far one piece of a lane's work may go. */
export interface Limits {
  readonly steps: number;
  /** The game time at which the run ends, or Infinity. */
  readonly seconds: number;
  /** No frame is shown before this wall time. */
  readonly frozenUntilMs: number;
  /** The wall time at which it will next be drawn, if it is to be. */
  readonly drawnAtMs?: number;
}

/** One display's run of a scene. Its work comes in small pieces, so it can stop anywhere and go on later. */
export class Lane implements LaneView {
  readonly index: number;
  readonly marks = new FrameMarks();
  worlds: LaneWorlds;
  pacer: Pacer;
  /** The next one to report at. */
  checkpoint = 0;

  constructor(index: number, worlds: LaneWorlds, pacer: Pacer) {
    this.index = index;
    this.worlds = worlds;
    this.pacer = pacer;
  }

  /** The game time that the world has reached. Under `per-frame` stepping, its own time differs. */
  get time(): number {
    return this.worlds.world.clock.gameTime;
  }

  get steps(): number {
    return this.worlds.world.clock.steps;
  }

  /** Frames begun plus steps taken, which names any point of its work. */
  get progress(): number {
    return this.pacer.frames + this.steps;
  }

  /** Does the next piece of work: some steps, a report at a checkpoint, or the start of a frame. */
  advance(comparison: Comparison, limits: Limits): void {
    const { pacer } = this;
    const { stepping, stepRate } = pacer.timing;
    const ahead = comparison.timeOf(this.checkpoint) - this.time;
    // Fixed lanes end on a whole step, so that all take the same ones.
    const end =
      stepping === "fixed"
        ? Math.floor((limits.seconds + TIME_EPSILON) * stepRate) / stepRate
        : limits.seconds;
    if (pacer.pendingSteps > 0) {
      const { gameTimePerStep: span, frame } = pacer;
      const count = Math.min(
        limits.steps,
        pacer.pendingSteps,
        Math.max(Math.floor((ahead + TIME_EPSILON) / span), 0),
      );
      this.takeSteps(count, pacer.display.dueMs >= (limits.drawnAtMs ?? Infinity));
      if (count === 0) this.#report(comparison, ahead, frame.stepSize, span);
      else if (ahead - count * span <= TIME_EPSILON) this.#report(comparison, 0, frame.stepSize, span);
    } else if (this.time >= end - TIME_EPSILON) {
      this.#report(comparison, ahead, 1 / stepRate, 1 / stepRate);
    } else if (pacer.display.dueMs < limits.frozenUntilMs) {
      pacer.display.advance(0);
    } else {
      this.marks.add(this.worlds.world, pacer.alpha);
      pacer.beginFrame(end - this.time);
    }
  }

  takeSteps(count: number, lastFrame = false): void {
    const { pacer } = this;
    pacer.pendingSteps -= count;
    this.worlds.step(
      pacer.frame.stepSize,
      count,
      pacer.gameTimePerStep,
      lastFrame && pacer.pendingSteps === 0 ? pacer.alpha : undefined,
    );
  }

  /** The checkpoint is `ahead` into a step of `dt` that covers `span` of game time. */
  #report(comparison: Comparison, ahead: number, dt: number, span: number): void {
    const fraction = ahead > TIME_EPSILON ? ahead / span : 0;
    const part = {
      dt: dt * fraction,
      ahead: fraction > 0 ? ahead : 0,
      fraction,
      owed: this.pacer.pendingSteps > 0,
    };
    comparison.report(this.index, this.checkpoint++, this.worlds, part);
  }
}
