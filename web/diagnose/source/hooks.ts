// The functions that instrumented code calls. Each returns what the original expression would have.

/** The global through which the audit and instrumented scripts reach the probe. */
export const PROBE = "__timestepLab";

/** The file that holds `lockFrameRate` for a script tag. It counts as part of the browser, and not of the game. */
export const LOCK_FILE_NAME = "lock-frame-rate.js";

/** How much an update's target is nudged by, to measure a lerp's factor. It is small beside a pixel, and large beside rounding. */
export const NUDGE = 0.001;

/** The values that a hook logs besides the change. `dt` is that of the site's `dtName`. */
export type Operands = [dt?: unknown, a?: unknown, b?: unknown, c?: unknown, d?: unknown];

export interface Hooks {
  /**
   * @param owner The object that the target belongs to, or undefined for a temporary variable.
   * @param nudged The result if the target were larger by `NUDGE`, or "scale" if the target is only multiplied.
   */
  update(
    id: number,
    before: unknown,
    after: unknown,
    owner?: unknown,
    nudged?: unknown,
    ...operands: Operands
  ): unknown;
  sum(id: number, sign: 1 | -1, left: unknown, right: unknown, ...operands: Operands): unknown;
  /** For a timer, a flag, a limit or a value that is set. */
  assign(id: number, before: unknown, after: unknown, owner?: unknown, ...operands: Operands): unknown;
  /** `left` and `right` pass on an expression's operands, which the hook around the expression then logs. */
  left(value: unknown): unknown;
  right(value: unknown): unknown;
  chance(id: number, result: boolean, dt?: unknown): boolean;
  round(id: number, result: number): number;
  limit(id: number, result: number): number;
  /** Returns false if the call is to be skipped. */
  shouldCall(id: number): boolean;
  shouldAppend(id: number, list: unknown): boolean;
  append(id: number, item: unknown): unknown;
  /** These two surround a call, so that a helper knows who called it. `enter` returns the previous caller. */
  enter(id: number, dt?: unknown): number;
  leave(previous: number, result: unknown): unknown;
  /** `x++` becomes `postfix(x, x = update(…, increment(x, 1)))`. */
  increment(value: unknown, by: number): unknown;
  postfix(before: unknown, after: unknown): unknown;
  prefix(before: unknown, after: unknown): unknown;
}

/** Hooks that do nothing, for where there is no probe, as in a worker. It must fit on one line. */
export const IDLE_HOOKS = `;globalThis.${PROBE}??={${[
  "update:(i,a,b)=>b,sum:(i,s,a,b)=>s>0?a+b:a-b,assign:(i,a,b)=>b,left:a=>a,right:a=>a",
  "chance:(i,a)=>a,round:(i,a)=>a,limit:(i,a)=>a,shouldCall:()=>true,shouldAppend:()=>true,append:(i,a)=>a",
  'enter:()=>0,leave:(i,a)=>a,increment:(a,b)=>typeof a=="bigint"?a+BigInt(b):+a+b',
  'postfix:a=>typeof a=="bigint"?a:+a,prefix:(a,b)=>b',
]}};`;
