// Turns the live pointer into input events that every lane receives alike, and that are short in a link.
import { findEventIndex, type InputEvent, isStroke, type Physics, type Tool } from "../../sim/index.ts";
import { MAX_COORDINATE } from "../experiment/schema.ts";

/** Input times are rounded to ticks of 0.1 ms. */
const TICKS_PER_SECOND = 1e4;
/** A new event goes this many ticks after the input already read, so that it is later however that was rounded. */
const MIN_TICKS_AHEAD = 2;

/** A scene is about this many pixels across, and a finer position would only make links longer. */
const POSITIONS_ACROSS_SCENE = 1000;
const DECIMALS = 3;
const MIN_RESOLUTION = 0.001;
/** A velocity is noisier than a position, so it is rounded this much more coarsely. */
const VELOCITY_COARSENESS = 10;

/** Where the pointer is, in the scene's units, and its velocity in units a second. */
export interface PointerState {
  readonly tool: Tool | "none";
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
}

/**
 * The earliest time for a new event, which no lane has reached yet. Each point of a wall stroke needs a tick of
 * its own, even when it is drawn in a pause.
 */
export function findFreeInputTime(input: readonly InputEvent[], consumedUntil: number): number {
  const isStrokeAt = (index: number): boolean => isStroke(input[index]?.[1] ?? "none");
  let tick = Math.floor(consumedUntil * TICKS_PER_SECOND) + MIN_TICKS_AHEAD;
  let index = findEventIndex(input, tick / TICKS_PER_SECOND);
  while (input[index]?.[0] === tick / TICKS_PER_SECOND && (isStrokeAt(index) || isStrokeAt(index - 1))) {
    index++;
    tick++;
  }
  return tick / TICKS_PER_SECOND;
}

function roundTo(value: number, resolution: number): number {
  const clamped = Math.min(Math.max(value, -MAX_COORDINATE), MAX_COORDINATE);
  // Adding 0 turns -0 into 0, which is what a saved file would give back.
  return Number((Math.round(clamped / resolution) * resolution).toFixed(DECIMALS)) + 0;
}

export function toInputEvent(
  time: number,
  pointer: PointerState,
  physics: Physics,
  bodies: number,
): InputEvent {
  const { tool, x, y, vx, vy } = pointer;
  const nearestPowerOfTen = 10 ** Math.round(Math.log10(physics.size(bodies) / POSITIONS_ACROSS_SCENE));
  const resolution = Math.max(nearestPowerOfTen, MIN_RESOLUTION);
  const usesVelocity = physics.pointer !== "follow" && !isStroke(tool);
  const roundVelocity = (value: number): number =>
    usesVelocity ? roundTo(value, VELOCITY_COARSENESS * resolution) : 0;
  return [time, tool, roundTo(x, resolution), roundTo(y, resolution), roundVelocity(vx), roundVelocity(vy)];
}

/** The strokes that drew or erased walls before `until`, retimed as if they were all made in a pause at the start. */
export function extractWallStrokes(input: readonly InputEvent[], until: number): InputEvent[] {
  const editsWalls = (index: number): boolean =>
    ["wall", "erase"].includes(input[index]?.[1]) && input[index][0] < until;
  const release: InputEvent = [0, "none", 0, 0, 0, 0];
  const strokes = input.flatMap((event, index): InputEvent[] => {
    if (!editsWalls(index)) return [];
    return editsWalls(index + 1) ? [event] : [event, release];
  });
  return strokes.map(([_time, ...rest], index) => [(MIN_TICKS_AHEAD + index) / TICKS_PER_SECOND, ...rest]);
}
