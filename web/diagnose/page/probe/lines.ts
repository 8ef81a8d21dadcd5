// The log of what each line of the game does, and which lines a trial holds back.
import { getOrCreate } from "../../../util/objects.ts";
import type { HeldLine } from "../protocol.ts";
import { CHECKPOINTS_PER_SECOND, type LineLog, NO_SITE } from "../recording.ts";
import { clock } from "./clock.ts";
import { run, share } from "./shared.ts";

/** A line is sampled for this many seconds of frames in which it ran, which is the same stretch of play on any display. */
const SAMPLED_SECONDS = 2;
/** In each frame, a line's first few objects are checked for being carried over. A line can run thousands of times. */
export const CHECKED_RUNS = 3;
/** A value is followed through this many updates on its way back to the same line. */
const MAX_HISTORY = 8;
/** A value is remembered for at least this long, which covers the wait between two fixed steps. In seconds. */
const MEMORY_SECONDS = 0.25;
/** If a line has run for this many seconds before its value is first carried over, it was idle, and its log starts again. */
const MAX_IDLE_SECONDS = 0.2;
/** A function with more callers than this is a general helper, and not one to pass dt through. */
const MAX_CALLS_SEEN = 12;
const OPERAND_SAMPLES = 15;
/** A line is let go this near to a checkpoint, as a fraction of the time between two. That is half a frame at 60 Hz. */
const FREE_PHASE = 0.05;
/** A line that runs this often in one task while held may be what ends a loop, so it is let go. */
const MAX_HELD_RUNS = 50_000;
/** A line that is carried over in fewer frames is of no use to any rule, unless it is as rare as an impulse. */
const MIN_CARRIED_FRAMES = 2;

export interface Line {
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
  /** In how many of its last frames in a row its value was carried over. It is undefined if it never has been. */
  carriedInARow: number | undefined;
  sampledSeconds: number;
  owner: unknown;
  /** What it produced in its last frame, and so far in this one. */
  lastResults: unknown[];
  results: unknown[];
}

/** The updates that led to a value, newest last. */
type History = readonly { line: Line; frame: number }[];

export const state = share("lines", () => ({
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

function createEmptyLog(): Omit<LineLog, "site" | "caller" | "depth" | "seenIn"> {
  return {
    times: [],
    frames: [],
    before: [],
    after: [],
    kept: [],
    runs: 0,
    carriedFrames: 0,
    longestCarry: 0,
    operands: [],
  };
}

function createLine(site: number, caller: number): Line {
  const log = { site, caller, depth: state.depth, seenIn: [], ...createEmptyLog() };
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
    carriedInARow: undefined,
    sampledSeconds: 0,
    owner: undefined,
    lastResults: [],
    results: [],
  };
}

/** A negative ID marks a site that is logged apart for each caller: a helper's body, or a line in a library. */
export function getLine(id: number): Line {
  const site = id < 0 ? ~id : id;
  const caller = id < 0 ? state.caller : NO_SITE;
  const last = state.recent[site];
  if (last?.log.caller === caller) return last;
  if (!state.lines[site]) {
    state.lines[site] = new Map();
    state.newSites.push(site);
  }
  state.recent[site] = getOrCreate(state.lines[site], caller, () => createLine(site, caller));
  return state.recent[site];
}

export function isHeld({ hold }: Line): boolean {
  if (!hold || clock.time < 0) return false;
  const phase = (clock.time * CHECKPOINTS_PER_SECOND) % 1;
  const isAtCheckpoint = phase < FREE_PHASE || phase > 1 - FREE_PHASE;
  return (hold.always || !isAtCheckpoint) && state.heldRuns++ < MAX_HELD_RUNS;
}

/** Counts a run of the line, and returns true if it is the first in this frame. */
export function countRun(line: Line): boolean {
  const { seenIn } = line.log;
  if (seenIn.length < MAX_CALLS_SEEN && !seenIn.includes(state.caller)) seenIn.push(state.caller);
  if (line.frame === clock.frame) {
    line.runs++;
    if (line.isSampling) line.log.runs++;
    return false;
  }
  line.frame = clock.frame;
  line.runs = 1;
  if (!line.isCarried) line.carriedInARow &&= 0;
  line.isCarried = false;
  line.isSampling = clock.time >= 0 && !run.isBrief && line.sampledSeconds < SAMPLED_SECONDS;
  if (line.results.length + line.lastResults.length > 0) {
    line.lastResults = line.results;
    line.results = [];
  }
  return true;
}

export function addSample(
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

/** The floor undoes gravity in every frame until the first jump, and that wait must not use up the line's samples. */
function restartLog(line: Line): void {
  Object.assign(line.log, createEmptyLog());
  line.sampledSeconds = 0;
  line.isSampling = false;
}

export function markCarried(line: Line): void {
  // A later run may only be continuing a sum that the first one started afresh.
  if (line.runs > 1) return;
  if (line.isCarried) return;
  line.isCarried = true;
  if (line.carriedInARow === undefined && line.sampledSeconds > MAX_IDLE_SECONDS) restartLog(line);
  line.carriedInARow = (line.carriedInARow ?? 0) + 1;
  if (!line.isSampling) return;
  line.log.carriedFrames++;
  line.log.longestCarry = Math.max(line.log.longestCarry, line.carriedInARow);
}

/** Values are compared in f32, since they may have been stored in a Float32Array. */
function checkOwnResults(line: Line, before: number, after: number): void {
  if (line.lastResults.includes(Math.fround(before))) markCarried(line);
  line.results.push(Math.fround(after));
}

/** Follows a value through other lines, as from friction through gravity and back to friction. */
export function followValue(line: Line, before: number, after: number): void {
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

export function logUpdate(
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
