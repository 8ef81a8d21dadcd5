// The functions that instrumented code calls. Each logs its line, and changes its result if a trial holds it back.
import { type Hooks, NUDGE } from "../../source/hooks.ts";
import { clock } from "./clock.ts";
import {
  addSample,
  CHECKED_RUNS,
  countRun,
  followValue,
  getLine,
  isHeld,
  type Line,
  logUpdate,
  markCarried,
  state,
} from "./lines.ts";
import { run } from "./shared.ts";

/** For a call, it only matters whether it runs in every frame. */
const MAX_CALL_SAMPLES = 24;
/** A timer is followed for one object. If that has not restarted it for this long, another is taken. In seconds. */
const TIMER_PATIENCE = 3;
/** A line with no more samples than this may be an impulse, and is kept even if its value is not carried over. */
const MAX_ONE_OFF_SAMPLES = 20;

const { recent } = state;
let leftValue: unknown;
let rightValue: unknown;

const toNumber = (value: unknown): number =>
  typeof value === "number" || typeof value === "boolean" ? Number(value) : NaN;

/** Logs a line's two numbers once a frame, and says whether it is held. */
function logOnce(id: number, before: unknown, after: unknown, operands?: unknown[]): boolean {
  const line = getLine(id);
  if (countRun(line)) addSample(line, toNumber(before), toNumber(after), 1, operands);
  return isHeld(line);
}

/** Whether a hook has nothing to do. This is kept small, so that a hot loop can inline it. */
function canSkip(id: number): boolean {
  const line = recent[id < 0 ? ~id : id];
  if (line === undefined) return false;
  if (run.isBrief && id >= 0) return !line.hold;
  return clock.time < 0 || (line.skipsFrame === clock.frame && (id >= 0 || line.log.caller === state.caller));
}

/** Once a line has been sampled and checked in a frame, its further runs there need no work. */
function finishRun(line: Line): void {
  if (line.runs >= CHECKED_RUNS && !line.isSampling && !line.hold) line.skipsFrame = clock.frame;
}

function runUpdate(
  id: number,
  before: unknown,
  after: unknown,
  owner: unknown,
  nudged: unknown,
  operands: unknown[],
): unknown {
  const line = getLine(id);
  if (clock.time < 0 || typeof before !== "number" || typeof after !== "number") return after;
  if (line.countedFrame !== clock.frame) {
    line.countedFrame = clock.frame;
    state.updatesPerFrame[clock.frame] = (state.updatesPerFrame[clock.frame] ?? 0) + 1;
  }
  if (before === after) return after;
  if (isHeld(line)) return before;
  if (run.isBrief) return after;
  let kept = typeof nudged === "number" ? (nudged - after) / NUDGE : 1;
  if (nudged === "scale") kept = after / before;
  logUpdate(line, before, after, owner, kept, operands);
  line.needsCarry = id < 0 || line.log.times.length > MAX_ONE_OFF_SAMPLES;
  if (line.runs <= CHECKED_RUNS) followValue(line, before, after);
  if (line.runs === 1) state.activeLines.add(line);
  finishRun(line);
  return after;
}

function runSum(id: number, left: unknown, result: unknown, operands: unknown[]): unknown {
  const line = getLine(id);
  if (clock.time < 0 || typeof result !== "number" || typeof left !== "number" || result === left)
    return result;
  if (isHeld(line)) return left;
  logUpdate(line, left, result, undefined, 1, operands);
  line.needsCarry = true;
  finishRun(line);
  return result;
}

export const hooks: Hooks = {
  update: (id, before, after, owner, nudged, dt, a, b, c, d) =>
    canSkip(id) ? after : runUpdate(id, before, after, owner, nudged, [dt, a, b, c, d]),
  sum(id, sign, left, right, dt, a, b, c, d) {
    const result = sign > 0 ? (left as number) + (right as number) : (left as number) - (right as number);
    return canSkip(id) ? result : runSum(id, left, result, [dt, a, b, c, d]);
  },
  assign(id, before, after, owner, ...operands) {
    const line = getLine(id);
    if (clock.time < 0 || before === after) return after;
    if (isHeld(line)) return before;
    const lastTime = line.log.times[line.log.times.length - 1] ?? -Infinity;
    if (owner !== line.owner && clock.time - lastTime < TIMER_PATIENCE) return after;
    line.owner = owner;
    if (countRun(line)) addSample(line, toNumber(before) || 0, toNumber(after), 1, operands);
    return after;
  },
  left(value) {
    leftValue = value;
    return value;
  },
  right(value) {
    rightValue = value;
    return value;
  },
  // Holding these lines back would do nothing if they had no effect by luck, so a trial changes their results instead.
  chance: (id, result, dt) => (logOnce(id, leftValue, rightValue, [dt]) ? !result : result),
  round: (id, result) => (leftValue !== 0 && logOnce(id, leftValue, result) ? result + 1 : result),
  limit(id, result) {
    const larger = Math.max(toNumber(leftValue), toNumber(rightValue));
    logOnce(id, larger, result);
    return result;
  },
  shouldCall: (id) => !isHeld(getLine(id)),
  shouldAppend(id, list) {
    const line = getLine(id);
    line.needsCarry = true;
    if (countRun(line) && line.isSampling && Array.isArray(list)) {
      addSample(line, list.length, list.length + 1);
      // A list that is rebuilt in each frame no longer has the last frame's item.
      if (line.lastResults.length > 0 && list.lastIndexOf(line.lastResults[0]) >= 0) markCarried(line);
    }
    return !isHeld(line);
  },
  append(id, item) {
    const { results } = getLine(id);
    if (results.length === 0) results.push(item);
    return item;
  },
  enter(id, dt) {
    const line = getLine(id);
    if (countRun(line)) {
      line.isSampling &&= line.log.times.length < MAX_CALL_SAMPLES;
      addSample(line, 0, 0, 1, [dt]);
    }
    const previous = state.caller;
    state.caller = id;
    state.depth++;
    return previous;
  },
  leave(previous, result) {
    state.caller = previous;
    state.depth--;
    return result;
  },
  increment: (value, by) => (typeof value === "bigint" ? value + BigInt(by) : Number(value) + by),
  postfix: (before) => (typeof before === "bigint" ? before : Number(before)),
  prefix: (_before, after) => after,
};
