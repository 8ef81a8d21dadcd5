import { countWhile } from "../../../util/search.ts";
import { doubles, saved } from "../../runtime/index.ts";
import { ALL_TOOLS, type InputEvent, isStroke, type Tool } from "../../world/index.ts";

export type Line = readonly [x0: number, y0: number, x1: number, y1: number];

enum Pen {
  /** 0 when it is lifted. */
  Tool,
  X,
  Y,
}

/** Where a stroke has got to, so that the next step can carry it on. */
export const PEN = saved(doubles(3));

/**
 * Visits the pointer's path between two input times, line by line. A stroke begins with a line of no
 * length, and moves under `shortest` wait until they add up.
 */
export function eachStroke(
  pen: Float64Array,
  events: readonly InputEvent[],
  { inputFrom, inputTo }: { inputFrom: number; inputTo: number },
  shortest: number,
  visit: (tool: Tool, line: Line) => void,
): void {
  // From the event in force, which does nothing if it was read already.
  const first = Math.max(countWhile(events, ([time]) => time < inputFrom) - 1, 0);
  for (let index = first; index < events.length && events[index][0] < inputTo; index++) {
    const [, tool, x, y] = events[index];
    const number = isStroke(tool) ? 1 + ALL_TOOLS.indexOf(tool as Tool) : 0;
    const [x0, y0] = number === pen[Pen.Tool] ? [pen[Pen.X], pen[Pen.Y]] : [x, y];
    if (number === pen[Pen.Tool] && (x - x0) * (x - x0) + (y - y0) * (y - y0) < shortest * shortest) continue;
    pen.set([number, x, y]);
    if (number > 0) visit(tool as Tool, [x0, y0, x, y]);
  }
}

export function distanceTo(line: Line, x: number, y: number): number {
  const dx = line[2] - line[0];
  const dy = line[3] - line[1];
  const ox = x - line[0];
  const oy = y - line[1];
  const along = Math.min(Math.max((ox * dx + oy * dy) / (dx * dx + dy * dy) || 0, 0), 1);
  return Math.sqrt((ox - along * dx) * (ox - along * dx) + (oy - along * dy) * (oy - along * dy));
}
