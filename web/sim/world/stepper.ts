import { doubles, saved } from "../runtime/index.ts";
import type { Bodies } from "./bodies.ts";
import { pointerForce } from "./pointer.ts";
import type { Dynamics, Physics, StepSlice, WorldState } from "./scene.ts";

/** Times this close are one time: sums of different steps reach the same moment with different rounding. */
export const TIME_EPSILON = 1e-7;

/** Often enough that a decaying value is caught on its way down, seldom enough to cost nothing. */
const STEPS_BETWEEN_FLUSHES = 64;

enum Counter {
  Time,
  InputTime,
  Steps,
  Periods,
  SkippedInput,
}

export const COUNTERS = saved(doubles(5));

/** Keeps a world's time, and turns steps into the spans that its scene takes. */
export class Stepper {
  readonly #counters: Float64Array;
  readonly #bodies: Bodies;
  readonly #dynamics: Dynamics;
  readonly #period: number;
  readonly #applyPointer: ((span: StepSlice) => void) | undefined;
  readonly #span: StepSlice = {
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
    this.#applyPointer = pointerForce(physics, state, bodies.queue);
  }

  get time(): number {
    return this.#counters[Counter.Time];
  }

  /** The time that its steps have covered. That is `time`, unless a lane says otherwise. */
  get gameTime(): number {
    return this.inputTime - this.#counters[Counter.SkippedInput];
  }

  /** How far into the recorded input it is. */
  get inputTime(): number {
    return this.#counters[Counter.InputTime];
  }

  get steps(): number {
    return this.#counters[Counter.Steps];
  }

  /** How many of the scene's periods have ended. */
  get periods(): number {
    return this.#counters[Counter.Periods];
  }

  /** Passes over input that another lane has read, so that no stretch of it is ever played twice. */
  skipInputTo(inputTime: number): void {
    this.#counters[Counter.SkippedInput] += inputTime - this.inputTime;
    this.#counters[Counter.InputTime] = inputTime;
  }

  /** Queues one step. It covers `inputDt` of the recorded input, and is a `fraction` of an update. */
  queueStep(dt: number, inputDt: number, fraction: number): void {
    const counters = this.#counters;
    const span = this.#span;
    // A period that ends inside the step ends at its own time, not at the step's edge.
    for (let remaining = dt; remaining > 0; remaining -= span.dt) {
      const untilEnd = (counters[Counter.Periods] + 1) * this.#period - counters[Counter.Time];
      span.time = counters[Counter.Time];
      span.dt = untilEnd < remaining - TIME_EPSILON ? untilEnd : remaining;
      span.step = counters[Counter.Steps];
      span.stepDt = dt;
      span.remainingDt = remaining - span.dt;
      span.fraction = (fraction * span.dt) / dt;
      span.inputFrom = counters[Counter.InputTime];
      span.inputTo = span.inputFrom + (inputDt * span.dt) / dt;
      this.#applyPointer?.(span);
      this.#dynamics.step(span);
      counters[Counter.Time] += span.dt;
      counters[Counter.InputTime] = span.inputTo;
      if (untilEnd <= span.dt + TIME_EPSILON) this.#dynamics.startPeriod?.(++counters[Counter.Periods]);
    }
    if (++counters[Counter.Steps] % STEPS_BETWEEN_FLUSHES === 0) this.#bodies.flushTinyValues();
  }
}
