import type { Display } from "../displays/index.ts";
import { InputError, messageOf, whole } from "../text/index.ts";

/** A user's update function, and how to start and read it. */
export interface Subject<State = unknown> {
  /** Makes a fresh state. It is called many times. */
  init(): State;
  /** Changes the state or returns the next one. `time` is at the end of this update. */
  // biome-ignore lint/suspicious/noConfusingVoidType: an update that only mutates returns nothing
  update(state: State, dt: number, time: number): State | undefined | void;
  /** What to compare. By default, every number in the state. */
  read?(state: State): unknown;
}

/** Each number of a state, by its path. */
export type Reading = Map<string, number>;

const MOST_NUMBERS = 100_000;
const DEEPEST = 50;
const SAME_TIME = 1e-9;

/** Getters are how a class with private fields shows its numbers. */
function gettersOf(value: object): [string, unknown][] {
  const entries: [string, unknown][] = [];
  for (
    let type = Object.getPrototypeOf(value);
    type && type !== Object.prototype;
    type = Object.getPrototypeOf(type)
  ) {
    for (const [key, { get }] of Object.entries(Object.getOwnPropertyDescriptors(type))) {
      try {
        const got: unknown = get?.call(value);
        if (typeof got === "number") entries.push([key, got]);
      } catch {
        // A getter that cannot be read now has nothing to compare.
      }
    }
  }
  return entries;
}

function numbersIn(root: unknown): Reading {
  const reading: Reading = new Map();
  const seen = new Set<object>();
  function visit(value: unknown, path: string, depth: number): void {
    if (typeof value === "number" || typeof value === "bigint") reading.set(path || "value", Number(value));
    if (typeof value !== "object" || value === null || seen.has(value) || depth > DEEPEST) return;
    seen.add(value);
    const dotted = (key: unknown): string => (path ? `${path}.${String(key)}` : String(key));
    if (
      Array.isArray(value) ||
      value instanceof Set ||
      (ArrayBuffer.isView(value) && !(value instanceof DataView))
    ) {
      const items = Array.from(value as Iterable<unknown>);
      for (const [index, item] of items.slice(0, MOST_NUMBERS + 1).entries())
        visit(item, `${path}[${index}]`, depth + 1);
      reading.set(dotted("length"), items.length);
    } else {
      const entries = value instanceof Map ? value : [...Object.entries(value), ...gettersOf(value)];
      for (const [key, item] of entries) visit(item, dotted(key), depth + 1);
    }
    if (reading.size > MOST_NUMBERS + 1) {
      throw new InputError(
        `The state holds more than ${whole(MOST_NUMBERS)} numbers. Give the subject a read() that returns those that matter.`,
      );
    }
  }
  visit(root, "", 0);
  return reading;
}

function holds(value: unknown, part: object, seen: Set<object>): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || seen.has(value))
    return false;
  seen.add(value);
  return Object.values(value).some((item) => item === part || holds(item, part, seen));
}

/**
 * An arrow function such as `s => s.position.lerp(…)` returns something by accident. A next state
 * has the old one's shape, and is no part of it.
 */
function isNextState(result: unknown, state: unknown): boolean {
  if (typeof state !== "object" || state === null) return result !== undefined;
  if (typeof result !== "object" || result === null || result === state) return false;
  const alike =
    Symbol.iterator in state
      ? Symbol.iterator in result
      : Object.keys(state).some((key) => key in result) || result.constructor === state.constructor;
  return alike && !holds(state, result, new Set());
}

/** One life of a subject's state. */
export class Trial {
  /** Seconds so far. */
  time = 0;
  readonly #subject: Subject;
  /** What a second is in the subject's unit. */
  readonly #second: number;
  #state: unknown;

  constructor(subject: Subject, second: number) {
    this.#subject = subject;
    this.#second = second;
    this.#state = this.#call("init", () => subject.init());
  }

  step(dt: number): this {
    this.time += dt;
    const result = this.#call("update", () =>
      this.#subject.update(this.#state, dt * this.#second, this.time * this.#second),
    );
    if (isNextState(result, this.#state)) this.#state = result;
    return this;
  }

  /** Plays a display's frames up to a time, the last one cut short to end there. */
  play(display: Display, until: number, afterEach?: () => void): this {
    while (this.time < until - SAME_TIME) {
      const end = Math.min(display.stamp(display.dueMs) / 1000, until);
      display.advance(1);
      this.step(Math.max(end - this.time, 0));
      afterEach?.();
    }
    return this;
  }

  read(): Reading {
    const subject = this.#subject;
    return numbersIn(subject.read ? this.#call("read", () => subject.read?.(this.#state)) : this.#state);
  }

  #call(name: string, call: () => unknown): unknown {
    let result: unknown;
    try {
      result = call();
    } catch (cause) {
      throw new InputError(
        `${name}() threw${this.time > 0 ? ` at ${this.time.toFixed(3)} s` : ""}: ${messageOf(cause)}`,
        { cause },
      );
    }
    if (result instanceof Promise)
      throw new InputError(`${name}() returned a promise. The checker needs it to be synchronous.`);
    return result;
  }
}
