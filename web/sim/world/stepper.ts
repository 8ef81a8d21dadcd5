import { doubles, finish, saved, type Work } from "../runtime/index.ts";
import type { Bodies } from "./bodies.ts";
import type { Dynamics, Physics, StepSlice, WorldState } from "./physics.ts";
import { createPointerForce } from "./pointer.ts";

/** In seconds. Times this close count as equal, since different sums of steps reach a moment with different rounding. */
export const TIME_EPSILON = 1e-7;

/** Often enough to catch a decaying value before it becomes subnormal, and seldom enough to cost nothing. */
export const STEPS_BETWEEN_FLUSHES = 64;

/** The order of these is part of the save format. */
enum Counter {
  Time,
  InputTime,
  Steps,
  Periods,
  SkippedInput,
}

export const COUNTERS = saved(doubles(5));

/** Keeps a world's clocks, and splits each step into slices at the ends of the scene's periods. Times are in seconds. */
export class Stepper {
  readonly #counters: Float64Array;
  readonly #bodies: Bodies;
  readonly #dynamics: Dynamics;
  readonly #period: number;
  readonly #applyPointer: ((slice: StepSlice) => void) | undefined;
  /** The current step's input and its share of an update, and the time from the current slice's start to the period's end. */
  readonly #step = { inputDt: 0, fraction: 0, untilPeriodEnd: 0 };
  readonly #slice: StepSlice = {
    time: 0,
    dt: 0,
    step: 0,
    stepDt: 0,
    remainingDt: 0,
    fraction: 0,
    inputFrom: 0,
    inputTo: 0,
  };

  constructor(physics: Physics, state: WorldState, bodies: Bodies, dynamics: Dynamics) {
    this.#counters = state.arrays.counters as Float64Array;
    this.#bodies = bodies;
    this.#dynamics = dynamics;
    this.#period = physics.period ?? Infinity;
    this.#applyPointer = createPointerForce(physics, state, bodies.queue);
  }

  /** The simulated time: the sum of every step's dt. */
  get time(): number {
    return this.#counters[Counter.Time];
  }

  /** The game time that the steps were meant to cover. It differs from `time` in a loop that ignores dt. */
  get gameTime(): number {
    return this.inputTime - this.#counters[Counter.SkippedInput];
  }

  /** How much of the recorded input has been consumed. */
  get inputTime(): number {
    return this.#counters[Counter.InputTime];
  }

  get steps(): number {
    return this.#counters[Counter.Steps];
  }

  /** The number of the scene's periods that have ended. */
  get periods(): number {
    return this.#counters[Counter.Periods];
  }

  /** Skips input that another lane has already consumed, so that none of it is played twice. */
  skipInputTo(inputTime: number): void {
    this.#counters[Counter.SkippedInput] += inputTime - this.inputTime;
    this.#counters[Counter.InputTime] = inputTime;
  }

  /** Sets the length of the next steps. Each consumes `inputDt` of the recorded input, and counts as `fraction` of an update. */
  setStep(dt: number, inputDt: number, fraction: number): void {
    this.#slice.stepDt = dt;
    this.#step.inputDt = inputDt;
    this.#step.fraction = fraction;
  }

  /** The same as `finish(queueStepGradually())`, without the garbage that a generator makes. */
  queueStep(): void {
    const slice = this.#slice;
    for (slice.remainingDt = slice.stepDt; slice.remainingDt > 0; ) {
      const sliceWork = this.#queueSlice();
      if (sliceWork) finish(sliceWork);
      const periodWork = this.#endSlice();
      if (periodWork) finish(periodWork);
    }
    this.#endStep();
  }

  *queueStepGradually(): Work {
    const slice = this.#slice;
    for (slice.remainingDt = slice.stepDt; slice.remainingDt > 0; ) {
      yield* this.#queueSlice() ?? [];
      yield* this.#endSlice() ?? [];
    }
    this.#endStep();
  }

  /** Splitting a step makes a scripted event happen at the same time at any frame rate. */
  #queueSlice(): Work | undefined {
    const counters = this.#counters;
    const slice = this.#slice;
    const step = this.#step;
    step.untilPeriodEnd = (counters[Counter.Periods] + 1) * this.#period - counters[Counter.Time];
    slice.time = counters[Counter.Time];
    slice.dt =
      step.untilPeriodEnd < slice.remainingDt - TIME_EPSILON ? step.untilPeriodEnd : slice.remainingDt;
    slice.step = counters[Counter.Steps];
    slice.remainingDt -= slice.dt;
    slice.fraction = (step.fraction * slice.dt) / slice.stepDt;
    slice.inputFrom = counters[Counter.InputTime];
    slice.inputTo = slice.inputFrom + (step.inputDt * slice.dt) / slice.stepDt;
    this.#applyPointer?.(slice);
    return this.#dynamics.step(slice);
  }

  #endSlice(): Work | undefined {
    const counters = this.#counters;
    const slice = this.#slice;
    counters[Counter.Time] += slice.dt;
    counters[Counter.InputTime] = slice.inputTo;
    const endsPeriod = this.#step.untilPeriodEnd <= slice.dt + TIME_EPSILON;
    return endsPeriod ? this.#dynamics.startPeriod?.(++counters[Counter.Periods]) : undefined;
  }

  #endStep(): void {
    if (++this.#counters[Counter.Steps] % STEPS_BETWEEN_FLUSHES === 0) this.#bodies.flushTinyValues();
  }
}
