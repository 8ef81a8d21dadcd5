// Turns recorded pointer events into line segments, for the tools that act along a path: wall, erase and cut.
import { countWhile } from "../../../util/search.ts";
import { doubles, saved } from "../../runtime/index.ts";
import { ALL_TOOLS, type InputEvent, isStroke, type StepSlice, type Tool } from "../../world/index.ts";
import type { Segment } from "./segments.ts";

/** A range of recorded input, in seconds of game time. */
export type InputRange = Pick<StepSlice, "inputFrom" | "inputTo">;

/** The fields of the pen array. */
enum Pen {
  /** One more than the tool's index in `ALL_TOOLS`, or `PEN_UP`. */
  ToolId,
  X,
  Y,
}
const PEN_UP = 0;

/** The pen holds the tool and last point of the stroke in progress, so that the next step can continue it. */
export const PEN_ARRAY = saved(doubles(3));

/**
 * Calls `visit` for each segment of the pointer's path in a range of input, and updates `pen`. A stroke
 * starts with a segment of zero length. After that, moves accumulate until they reach `minLength` metres.
 */
export function forEachStrokeSegment(
  pen: Float64Array,
  events: readonly InputEvent[],
  { inputFrom, inputTo }: InputRange,
  minLength: number,
  visit: (tool: Tool, segment: Segment) => void,
): void {
  // Start from the last event before the range. If an earlier step handled it, the length test skips it.
  const first = Math.max(countWhile(events, ([time]) => time < inputFrom) - 1, 0);
  for (let index = first; index < events.length && events[index][0] < inputTo; index++) {
    const [, tool, x, y] = events[index];
    const toolId = isStroke(tool) ? 1 + ALL_TOOLS.indexOf(tool as Tool) : PEN_UP;
    const continuesStroke = toolId === pen[Pen.ToolId];
    const x0 = continuesStroke ? pen[Pen.X] : x;
    const y0 = continuesStroke ? pen[Pen.Y] : y;
    const lengthSquared = (x - x0) * (x - x0) + (y - y0) * (y - y0);
    if (continuesStroke && lengthSquared < minLength * minLength) continue;
    pen.set([toolId, x, y]);
    if (toolId !== PEN_UP) visit(tool as Tool, [x0, y0, x, y]);
  }
}
