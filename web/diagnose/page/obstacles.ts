// What keeps an audit that found no fault from passing. Each obstacle says what was not tested, and what to do next.
import { formatCount, formatDuration, formatList } from "../../util/text/index.ts";
import { describeUnreachedLines, formatShortList } from "../core/verdict.ts";
import type { Candidate } from "./fault.ts";
import { rateResponse } from "./lines/candidates.ts";
import type { ComparedLine } from "./lines/compared-line.ts";
import type { Settings } from "./options.ts";
import { describeDisplay, type Trace } from "./trace.ts";

/** A page that throws more often than this is broken, even if it goes on drawing. */
const MAX_HARMLESS_ERRORS = 5;
/** A page has stopped if it has done nothing for this many seconds. */
const STOPPED_SECONDS = 0.5;
/** A run that is cut shorter than this, in seconds, has tested too little. */
const MIN_TESTED_SECONDS = 1;
/** A menu's decoration seldom uses this share of a game's lines of motion. */
const MIN_MOTION_SHARE = 0.25;

const GIVE_INPUTS = "Give the inputs that reach it, as in --key Space@0.5 or --click 640,360@0.5.";

export function describeError(traces: readonly Trace[]): string | undefined {
  const trace = traces.find(({ errors }) => errors.length > 0);
  if (!trace) return undefined;
  const [{ time, text }] = trace.errors;
  return `the page threw an error at ${formatDuration(time)}${trace === traces[0] ? "" : ` ${describeDisplay(trace.display)}`}: ${text.replace(/\.$/, "")}.`;
}

/** An error that every display survives alike, as from a blocked analytics script, does not spoil the comparison. */
function isErrorFatal(traces: readonly Trace[]): boolean {
  const hasStopped = ({ errors, lastActive, end, hasLeft }: Trace): boolean =>
    errors.length > MAX_HARMLESS_ERRORS ||
    (errors.length > 0 && !hasLeft && lastActive < end - STOPPED_SECONDS);
  return traces.some(hasStopped) || new Set(traces.map(({ errors }) => errors[0]?.text)).size > 1;
}

/** Obstacles in the runs themselves: the page hung, threw, or drew in a way that cannot be followed. */
export function findRunObstacles(traces: readonly Trace[]): string[] {
  const obstacles = traces.flatMap(({ failure }) => failure ?? []).slice(0, 1);
  if (isErrorFatal(traces)) {
    const hasMissingFiles = Object.keys(traces[0].failedRequests).length > 0;
    obstacles.push(
      `${describeError(traces)} ${hasMissingFiles ? "It may need a file that failed to load" : "Fix the error, and run the audit again"}.`,
    );
  }
  const untrackable = [...new Set(traces.flatMap((trace) => trace.untrackable))];
  if (untrackable.length > 0)
    obstacles.push(
      `the audit cannot track ${formatList(untrackable)}. Switch the game to another renderer if it has one, or test its update function with timestep-lab check.`,
    );
  return obstacles;
}

export function describeStillness(traces: readonly Trace[], { ignore, presses }: Settings): string {
  const [reference] = traces;
  if (Object.keys(reference.failedRequests).some((url) => /\.(m?js|[jt]sx?|wasm)(\?|$)/.test(url)))
    return "nothing moved, and some of the page's code did not load.";
  const advice =
    presses.length > 0
      ? "Check that the inputs start the game, or send them later."
      : "If the game waits for a key or a click, send one, as in --key Space@0.5 or --click 640,360@0.5.";
  return `nothing moved in ${formatDuration(Math.min(...traces.map(({ end }) => end)))}${ignore.length > 0 ? ", apart from ignored objects" : ""}. ${advice}`;
}

export const isOwnUpdate = ({ updatesState, site }: ComparedLine): boolean =>
  updatesState && !site.served.library;

/** Whether the game moves things without dt, at a rate that no display changes. */
export function takesFixedSteps(lines: readonly ComparedLine[]): boolean {
  return lines.some(
    (line) =>
      line.updatesState &&
      !line.usesDt &&
      line.others.some((run) => run.rateRatio > 1 && !run.runsEveryFrame),
  );
}

/** Obstacles in what the run reached: an early end, a loop that never started, a menu, or lines that never ran. */
export function findCoverageObstacles(traces: readonly Trace[], lines: readonly ComparedLine[]): string[] {
  const [{ code, listensForInput, usesAnimationFrames }] = traces;
  const obstacles: string[] = [];
  if (traces.some(({ hasLeft, end }) => hasLeft && end < MIN_TESTED_SECONDS))
    return ["the page reloaded or left too soon to be tested. Give inputs that keep the game going."];
  if (!usesAnimationFrames) {
    // Timers run at the same rate on every display, so only an animation loop that has yet to start could differ.
    const { unstartedLoop: loop } = code;
    return loop
      ? [
          `the game loop at ${loop.file}:${loop.line} never started, so the audit did not get past the menu. ${GIVE_INPUTS}`,
        ]
      : [];
  }
  const isPlayed = lines.some((line) => isOwnUpdate(line) && rateResponse(line) > 1);
  const { ran, total } = code.motion;
  if (listensForInput && !isPlayed && ran < MIN_MOTION_SHARE * total)
    obstacles.push(
      `the audit does not seem to have got past the menu: only ${ran} of the game's ${formatCount(total, "line")} of motion ran. ${GIVE_INPUTS}`,
    );

  const fastest = traces.reduce((a, b) => (b.frames.length / b.end > a.frames.length / a.end ? b : a));
  const hasFixedSteps = takesFixedSteps(lines);
  const unreached = fastest.code.unreached.filter(
    ({ file, line, isInFrameLoop }) =>
      (isInFrameLoop || !hasFixedSteps) &&
      traces.every((trace) => trace.code.unreached.some((each) => each.file === file && each.line === line)),
  );
  if (unreached.length > 0) obstacles.push(describeUnreachedLines(unreached, GIVE_INPUTS));
  return obstacles;
}

export function describeUntested(candidates: readonly Candidate[]): string {
  const places = formatShortList(
    candidates.map(({ sites: [{ authored }] }) => `${authored.file}:${authored.line}`),
  );
  return `too many lines count frames to test them one by one, and some of these change what is drawn: ${places}. Audit a smaller part of the game.`;
}

export const NO_RESPONSE = `no input changed what is drawn, so the audit does not seem to have got past the menu. ${GIVE_INPUTS}`;
