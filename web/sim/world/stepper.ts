import { doubles, saved } from "../runtime/index.ts";
import type { Bodies } from "./bodies.ts";
import type { Dynamics, Physics, StepSlice, WorldState } from "./physics.ts";
import { createPointerForce } from "./pointer.ts";

/** In seconds. Times this close count as equal, since different sums of steps reach a moment with different rounding. */
export const TIME_EPSILON = 1e-7;

/** Often enough to catch a decaying value before it becomes subnormal, and seldom enough to cost nothing. */
const STEPS_BETWEEN_FLUSHES = 64;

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

  /** Queues one step, which consumes `inputDt` of the recorded input and counts as `fraction` of an update. */
  queueStep(dt: number, inputDt: number, fraction: number): void {
    const counters = this.#counters;
    const slice = this.#slice;
    // Splitting the step makes a scripted event happen at the same time at any frame rate.
    for (let remaining = dt; remaining > 0; remaining -= slice.dt) {
      const untilPeriodEnd = (counters[Counter.Periods] + 1) * this.#period - counters[Counter.Time];
      slice.time = counters[Counter.Time];
      slice.dt = untilPeriodEnd < remaining - TIME_EPSILON ? untilPeriodEnd : remaining;
      slice.step = counters[Counter.Steps];
      slice.stepDt = dt;
      slice.remainingDt = remaining - slice.dt;
      slice.fraction = (fraction * slice.dt) / dt;
      slice.inputFrom = counters[Counter.InputTime];
      slice.inputTo = slice.inputFrom + (inputDt * slice.dt) / dt;
      this.#applyPointer?.(slice);
      this.#dynamics.step(slice);
      counters[Counter.Time] += slice.dt;
      counters[Counter.InputTime] = slice.inputTo;
      if (untilPeriodEnd <= slice.dt + TIME_EPSILON)
        this.#dynamics.startPeriod?.(++counters[Counter.Periods]);
    }
    if (++counters[Counter.Steps] % STEPS_BETWEEN_FLUSHES === 0) this.#bodies.flushTinyValues();
  }
}
