// Replaces the browser's own functions, and finds out who called them.
import { LOCK_FILE_NAME } from "../../source/hooks.ts";

type Method = (...args: never[]) => unknown;

/** Replaces some methods, where this browser has them. `names` are separated by spaces. */
export function replaceMethods<Self, Args extends unknown[] = unknown[]>(
  owner: Self | undefined,
  names: string,
  replacement: (self: Self, args: Args, callOriginal: () => unknown) => unknown,
): void {
  const methods = owner as Record<string, Method> | undefined;
  for (const name of names.split(" ")) {
    const original = methods?.[name];
    if (typeof original !== "function" || !methods) continue;
    methods[name] = function (this: Self, ...args: unknown[]) {
      return replacement(this, args as Args, () => Reflect.apply(original, this, args));
    };
  }
}

/** Calls `listener` after each call of some methods. */
export function afterCalls<Self, Args extends unknown[] = unknown[], Result = unknown>(
  owner: Self | undefined,
  names: string,
  listener: (self: Self, args: Args, result: Result) => unknown,
): void {
  replaceMethods<Self, Args>(owner, names, (self, args, callOriginal) => {
    const result = callOriginal();
    listener(self, args, result as Result);
    return result;
  });
}

/** Calls `listener` after each assignment to some properties. */
export function afterSetting<Self>(
  owner: Self,
  names: string,
  listener: (self: Self, name: string) => void,
): void {
  for (const name of names.split(" ")) {
    const original = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(owner, name, {
      ...original,
      set(value) {
        original?.set?.call(this, value);
        listener(this, name);
      },
    });
  }
}

export function replaceAccessor<Self, Value>(
  owner: Self,
  name: string,
  get: (self: Self) => Value,
  set?: (self: Self, value: Value) => void,
): void {
  Object.defineProperty(owner, name, {
    configurable: true,
    get() {
      return get(this);
    },
    set(value) {
      set?.(this, value);
    },
  });
}

/** Makes a function that gives each object a number, in the order in which it first sees them. */
export function createNumbering(): (object: object) => number {
  const numbers = new WeakMap<object, number>();
  let count = 0;
  return (object) => {
    if (!numbers.has(object)) numbers.set(object, ++count);
    return numbers.get(object) as number;
  };
}

/** The probe's own functions take up at most this many frames at the top of a stack. */
const PROBE_STACK_DEPTH = 10;

const isPageFile = (name: string | null | undefined): boolean => !!name && !name.endsWith(LOCK_FILE_NAME);

/** The page's functions that are running, innermost first. The probe's own have no file name. */
export function getCallers(count: number): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, frames) => frames;
  Error.stackTraceLimit = count + PROBE_STACK_DEPTH;
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return frames.filter((frame) => isPageFile(frame.getFileName())).slice(0, count);
}
