import { InputError } from "../../util/text/index.ts";
import { isDtName } from "../source/vocabulary.ts";

/**
 * The code to check: an update function, and how to create, control and read its state.
 *
 * @example
 * const subject: Subject<{ x: number }> = {
 *   init: () => ({ x: 0 }),
 *   update(state, dt) {
 *     state.x += 100 * dt;
 *   },
 * };
 */
export interface Subject<State = unknown, Event = unknown> {
  /** Returns a new starting state. It is called many times, so it must share nothing between calls. */
  init(): State;
  /**
   * Advances one frame. It either changes `state` or returns the next state.
   *
   * @param dt The frame's length in seconds, or in milliseconds with the `milliseconds` option. It is not clamped.
   * @param time The game time at the end of the frame, in the same unit.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: an update that only mutates returns nothing
  update(state: State, dt: number, time: number): State | undefined | void;
  /** Handles one event from the `inputs` option. It either changes `state` or returns the next state. */
  // biome-ignore lint/suspicious/noConfusingVoidType: as for update
  input?(state: State, event: Event): State | undefined | void;
  /** Returns the values to compare, so as to exclude frame counters or IDs. The default is the whole state. */
  read?(state: State): unknown;
}

/** What the text of `update` says. It supplies names for advice, and no verdict rests on it. */
export interface Signature {
  /** Empty where the state is a module's own variables. */
  readonly state: string;
  readonly dt: string;
  /** Undefined if it has no third parameter. */
  readonly time: string | undefined;
  readonly hasDt: boolean;
  /** It is `update(time, delta)`, as in Phaser. */
  readonly takesTimeFirst?: boolean;
  /** It decides how advice is written. A `loop` has no update of its own, and calls requestAnimationFrame. */
  readonly form: "function" | "method" | "loop";
  readonly source: string;
}

export const isMethod = (update: unknown): boolean => !/^(function\b|\(|[\w$]+\s*=>)/.test(String(update));

export function listParameters(update: (...args: never[]) => unknown): string[] {
  const [, lone, list = ""] = /^(?:async\s+)?([\w$]+)\s*=>|^[^(]*\(([^)]*)\)/.exec(String(update)) ?? [];
  const names = (lone ?? list).replace(/\{.*\}|\[.*\]/gs, "?").split(",");
  return names.map((name) => name.replace(/=.*/s, "").trim()).filter(Boolean);
}

/** True for `update(dt)`, whose state is somewhere else. */
export function takesDtFirst(update: (...args: never[]) => unknown): boolean {
  const [first = "", second = ""] = listParameters(update);
  return isDtName(first) && !isDtName(second);
}

export function readSignature(subject: Subject): Signature {
  const missing = (["init", "update"] as const).find((name) => typeof subject?.[name] !== "function");
  if (missing)
    throw new InputError(
      `The code to check has no ${missing} function. It must be an object { init, update, read?, input? }.`,
    );
  const names = listParameters(subject.update);
  if (takesDtFirst(subject.update))
    throw new InputError(
      `update(${names.join(", ")}) takes dt first, but the checker passes the state first. Write update(state, ${names[0]}), or wrap your own object: { init: () => new Game(), update: (game, dt) => game.update(dt) }.`,
    );
  const [state, dt, time] = ["state", "dt", "time"].map((fallback, i) =>
    /^[\w$]+$/.test(names[i] ?? "") ? names[i] : fallback,
  );
  return {
    state,
    dt,
    time: names.length > 2 ? time : undefined,
    hasDt: names.length > 1,
    form: isMethod(subject.update) ? "method" : "function",
    source: String(subject.update),
  };
}

function contains(value: unknown, part: object, seen: Set<object>): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || seen.has(value))
    return false;
  seen.add(value);
  return Object.values(value).some((item) => item === part || contains(item, part, seen));
}

/**
 * An arrow function such as `s => s.position.lerp(…)` returns something by accident. A next state
 * has the old one's shape, and is no part of it.
 */
export function isNextState(result: unknown, state: unknown): boolean {
  if (typeof state !== "object" || state === null) return result !== undefined;
  if (typeof result !== "object" || result === null || result === state) return false;
  const alike =
    Symbol.iterator in state
      ? Symbol.iterator in result
      : Object.keys(state).some((key) => key in result) || result.constructor === state.constructor;
  return alike && !contains(state, result, new Set());
}

/** What to add to the message of an error that only a browser would not have thrown. */
export function describePageGlobal(message: string): string {
  const [, name] =
    /\b(window|document|navigator|localStorage|requestAnimationFrame|addEventListener|Image|Audio|AudioContext|HTML\w*Element) is not defined/.exec(
      message,
    ) ?? [];
  return name
    ? ` This code uses ${name}, which exists only in a web page. Move the update into a module of its own, or run timestep-lab audit on the whole game.`
    : "";
}
