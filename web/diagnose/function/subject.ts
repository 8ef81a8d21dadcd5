import { InputError } from "../../util/text/index.ts";

/** A user's update function, and how to start, feed and read it. */
export interface Subject<State = unknown, Event = unknown> {
  /** Makes a fresh state. It is called many times. */
  init(): State;
  /** Changes the state or returns the next one. `time` is at the end of this update. */
  // biome-ignore lint/suspicious/noConfusingVoidType: an update that only mutates returns nothing
  update(state: State, dt: number, time: number): State | undefined | void;
  /** Takes one of the check's `inputs`. It too may return the next state. */
  // biome-ignore lint/suspicious/noConfusingVoidType: as for update
  input?(state: State, event: Event): State | undefined | void;
  /** What to compare. By default, every number, boolean and string in the state. */
  read?(state: State): unknown;
}

/** What the text of `update` tells. It supplies names for advice, and no verdict rests on it. */
export interface Signature {
  /** Empty where the state is a module's own variables. */
  readonly state: string;
  readonly dt: string;
  /** Undefined if it has no third parameter. */
  readonly time: string | undefined;
  readonly hasDt: boolean;
  readonly source: string;
}

const DT_NAME = /^_?(dt|delta)(Time|Ms|MS|Seconds)?$|^ms$/;

export function parametersOf(update: (...args: never[]) => unknown): string[] {
  const [, lone, list = ""] = /^(?:async\s+)?([\w$]+)\s*=>|^[^(]*\(([^)]*)\)/.exec(String(update)) ?? [];
  const names = (lone ?? list).replace(/\{.*\}|\[.*\]/gs, "?").split(",");
  return names.map((name) => name.replace(/=.*/s, "").trim()).filter(Boolean);
}

/** True for `update(dt)`, whose state is somewhere else. */
export function takesDtFirst(update: (...args: never[]) => unknown): boolean {
  const [first = "", second = ""] = parametersOf(update);
  return DT_NAME.test(first) && !DT_NAME.test(second);
}

export function signatureOf(subject: Subject): Signature {
  const missing = (["init", "update"] as const).find((name) => typeof subject?.[name] !== "function");
  if (missing)
    throw new InputError(
      `The subject needs a function named ${missing}. A subject is { init, update, read?, input? }.`,
    );
  const names = parametersOf(subject.update);
  if (takesDtFirst(subject.update))
    throw new InputError(
      `update(${names.join(", ")}) is given the state first, and then dt. Write update(state, ${names[0]}), or for an object of your own { init: () => new Game(), update: (game, dt) => game.update(dt) }.`,
    );
  const [state, dt, time] = ["state", "dt", "time"].map((usual, i) =>
    /^[\w$]+$/.test(names[i] ?? "") ? names[i] : usual,
  );
  return {
    state,
    dt,
    time: names.length > 2 ? time : undefined,
    hasDt: names.length > 1,
    source: String(subject.update),
  };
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
export function isNextState(result: unknown, state: unknown): boolean {
  if (typeof state !== "object" || state === null) return result !== undefined;
  if (typeof result !== "object" || result === null || result === state) return false;
  const alike =
    Symbol.iterator in state
      ? Symbol.iterator in result
      : Object.keys(state).some((key) => key in result) || result.constructor === state.constructor;
  return alike && !holds(state, result, new Set());
}

/** What to add to the message of an error that only a browser would not have thrown. */
export function pageHint(message: string): string {
  const [, name] =
    /\b(window|document|navigator|localStorage|requestAnimationFrame|addEventListener|Image|Audio|AudioContext|HTML\w*Element) is not defined/.exec(
      message,
    ) ?? [];
  return name
    ? ` This code touches ${name}, which only a page has. Move the update into a module of its own, or give the whole game to timestep-lab audit.`
    : "";
}
