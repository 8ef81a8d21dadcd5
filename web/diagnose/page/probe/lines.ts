// The probe's side of the hooks in instrumented code. They log what each line does, and hold lines back in a trial.
import { getOrCreate } from "../../../util/objects.ts";
import { type Hooks, NUDGE } from "../../source/hooks.ts";
import type { HeldLine } from "../protocol.ts";
import { CHECKPOINTS_PER_SECOND, type LineLog, NO_SITE } from "../recording.ts";
import { clock } from "./clock.ts";
import { run, share } from "./shared.ts";

/** A line is sampled for this many seconds of frames in which it ran, which is the same stretch of play on any display. */
const SAMPLED_SECONDS = 2;
/** For a call, it only matters whether it runs in every frame. */
const MAX_CALL_SAMPLES = 24;
/** In each frame, a line's first few objects are checked for being carried over. A line can run thousands of times. */
const CHECKED_RUNS = 3;
/** A value is followed through this many updates on its way back to the same line. */
const MAX_HISTORY = 8;
/** A value is remembered for at least this long, which covers the wait between two fixed steps. In seconds. */
const MEMORY_SECONDS = 0.25;
const OPERAND_SAMPLES = 15;
/** A timer is followed for one object. If that has not restarted it for this long, another is taken. In seconds. */
const TIMER_PATIENCE = 3;
/** A line is let go this near to a checkpoint, as a fraction of the time between two. That is half a frame at 60 Hz. */
const FREE_PHASE = 0.05;
/** A line that runs this often in one task while held may be what ends a loop, so it is let go. */
const MAX_HELD_RUNS = 50_000;
/** A line that is carried over in fewer frames is of no use to any rule, unless it is as rare as an impulse. */
const MIN_CARRIED_FRAMES = 2;
const MAX_ONE_OFF_SAMPLES = 20;

interface Line {
  readonly log: LineLog;
  /** Its logs are useless unless its value is carried from frame to frame. */
  needsCarry: boolean;
  hold?: HeldLine;
  /** The last frame in which it ran, and how often it did. */
  frame: number;
  runs: number;
  /** The last frame in which it was counted as running, even if it changed nothing, and the last in which it is skipped. */
  countedFrame: number;
  skipsFrame: number;
  isSampling: boolean;
  isCarried: boolean;
  sampledSeconds: number;
  owner: unknown;
  /** What it produced in its last frame, and so far in this one. */
  lastResults: unknown[];
  results: unknown[];
}

/** The updates that led to a value, newest last. */
type History = readonly { line: Line; frame: number }[];

const state = share("lines", () => ({
  /** By site, and then by caller. */
  lines: [] as Map<number, Line>[],
  /** The line that each site used last, which saves a lookup. */
  recent: [] as Line[],
  newSites: [] as number[],
  held: [] as readonly HeldLine[],
  heldRuns: 0,
  caller: NO_SITE,
  depth: 0,
  histories: [new Map<number, History>(), new Map<number, History>()],
  historiesSince: 0,
  updatesPerFrame: [] as number[],
  activeLines: new Set<Line>(),
}));
const { recent } = state;
let leftValue: unknown;
let rightValue: unknown;

function createLine(site: number, caller: number): Line {
  const log = {
    site,
    caller,
    depth: state.depth,
    times: [],
    frames: [],
    before: [],
    after: [],
    kept: [],
    runs: 0,
    carriedFrames: 0,
    operands: [],
  };
  const hold = state.held.find((each) => each.site === site && each.caller === caller);
  return {
    log,
    needsCarry: false,
    hold,
    frame: -1,
    countedFrame: -1,
    skipsFrame: -1,
    runs: 0,
    isSampling: false,
    isCarried: false,
    sampledSeconds: 0,
    owner: undefined,
    lastResults: [],
    results: [],
  };
}

/** A negative ID marks a site that is logged apart for each caller: a helper's body, or a line in a library. */
function getLine(id: number): Line {
  const site = id < 0 ? ~id : id;
  const caller = id < 0 ? state.caller : NO_SITE;
  const last = recent[site];
  if (last?.log.caller === caller) return last;
  if (!state.lines[site]) {
    state.lines[site] = new Map();
    state.newSites.push(site);
  }
  recent[site] = getOrCreate(state.lines[site], caller, () => createLine(site, caller));
  return recent[site];
}

function isHeld({ hold }: Line): boolean {
  if (!hold || clock.time < 0) return false;
  const phase = (clock.time * CHECKPOINTS_PER_SECOND) % 1;
  const isAtCheckpoint = phase < FREE_PHASE || phase > 1 - FREE_PHASE;
  return (hold.always || !isAtCheckpoint) && state.heldRuns++ < MAX_HELD_RUNS;
}

/** Counts a run of the line, and returns true if it is the first in this frame. */
function countRun(line: Line): boolean {
  if (line.frame === clock.frame) {
    line.runs++;
    if (line.isSampling) line.log.runs++;
    return false;
  }
  line.frame = clock.frame;
  line.runs = 1;
  line.isCarried = false;
  line.isSampling = clock.time >= 0 && !run.isBrief && line.sampledSeconds < SAMPLED_SECONDS;
  if (line.results.length + line.lastResults.length > 0) {
    line.lastResults = line.results;
    line.results = [];
  }
  return true;
}

function addSample(
  line: Line,
  before: number,
  after: number,
  kept = 1,
  operands: readonly unknown[] = [],
): void {
  line.isSampling &&= Number.isFinite(before + after + kept);
  if (!line.isSampling) return;
  const { log } = line;
  line.sampledSeconds += clock.dt;
  log.runs++;
  log.times.push(clock.time);
  log.frames.push(clock.frame);
  log.before.push(before);
  log.after.push(after);
  log.kept.push(kept);
  for (const [i, value] of operands.entries()) {
    log.operands[i] ??= [];
    if (!Number.isFinite(value)) continue;
    if (log.operands[i].push(Math.abs(value as number)) > OPERAND_SAMPLES) log.operands[i].shift();
  }
}

function markCarried(line: Line): void {
  // A later run may only be continuing a sum that the first one started afresh.
  if (line.runs > 1) return;
  if (line.isSampling && !line.isCarried) line.log.carriedFrames++;
  line.isCarried = true;
}

/** Values are compared in f32, since they may have been stored in a Float32Array. */
function checkOwnResults(line: Line, before: number, after: number): void {
  if (line.lastResults.includes(Math.fround(before))) markCarried(line);
  line.results.push(Math.fround(after));
}

/** Follows a value through other lines, as from friction through gravity and back to friction. */
function followValue(line: Line, before: number, after: number): void {
  if (clock.time - state.historiesSince > MEMORY_SECONDS) {
    state.histories = [new Map(), state.histories[0]];
    state.historiesSince = clock.time;
  }
  const [newer, older] = state.histories;
  const key = Math.fround(before);
  // Every value that is reset in each frame starts from 0.
  const history = (before !== 0 && (newer.get(key) ?? older.get(key))) || [];
  if (history.some((step) => step.line === line && step.frame < clock.frame)) markCarried(line);
  newer.set(Math.fround(after), [...history.slice(1 - MAX_HISTORY), { line, frame: clock.frame }]);
}

function logUpdate(
  line: Line,
  before: number,
  after: number,
  owner: unknown,
  kept: number,
  operands: unknown[],
): void {
  const { log } = line;
  if (countRun(line)) {
    line.owner = owner;
    addSample(line, before, after, kept, operands);
  } else if (line.isSampling) {
    // Further steps of the same object belong to the same frame.
    const last = log.after.length - 1;
    if (
      ((owner !== undefined && owner === line.owner) || before === log.after[last]) &&
      Number.isFinite(after + kept)
    ) {
      log.after[last] += after - before;
      log.kept[last] *= kept;
    }
  }
  if (line.runs <= CHECKED_RUNS) checkOwnResults(line, before, after);
}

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
  enter(id) {
    const line = getLine(id);
    if (countRun(line)) {
      line.isSampling &&= line.log.times.length < MAX_CALL_SAMPLES;
      addSample(line, 0, 0);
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

export const getCurrentCall = (): number => state.caller;

export function holdLines(held: readonly HeldLine[]): void {
  state.held = held;
  for (const hold of held) {
    const line = state.lines[hold.site]?.get(hold.caller);
    if (line) line.hold = hold;
  }
}

/** A call that throws or awaits skips its `leave`. */
export function resetCalls(): void {
  state.caller = NO_SITE;
  state.depth = 0;
  state.heldRuns = 0;
}

export const takeNewSites = (): number[] => state.newSites.splice(0);

/** How many lines have updated something since the last call. */
export function takeActiveLineCount(): number {
  const { size } = state.activeLines;
  state.activeLines.clear();
  return size;
}

export function listLineLogs(): LineLog[] {
  return state.lines
    .flatMap((byCaller) => [...byCaller.values()])
    .filter(
      ({ log, needsCarry }) =>
        log.times.length > 0 && (!needsCarry || log.carriedFrames >= MIN_CARRIED_FRAMES),
    )
    .map(({ log }) => log);
}

export const listUpdatesPerFrame = (firstFrame: number): number[] =>
  Array.from(state.updatesPerFrame.slice(firstFrame), (count) => count ?? 0);
