// Pointer input is recorded against game time, so a press acts for as long as it lasted, however that time is
// divided into frames and steps.
import { countWhile } from "../../util/search.ts";

/** The tools that push bodies. Every scene accepts them. */
export const FORCE_TOOLS = ["attract", "repel", "stir", "throw"] as const;
/** The tools that act along the whole of the pointer's path, however fast it moves. */
const STROKE_TOOLS = ["wall", "erase", "cut"] as const;
export const ALL_TOOLS = [...FORCE_TOOLS, ...STROKE_TOOLS, "grab", "blow"] as const;

/**
 * What the pointer does while it is held. Every scene accepts `attract`, `repel`, `stir` and `throw`.
 * `pile` and `fluid` add `wall` and `erase`, and `cloth` adds `grab`, `cut` and `blow`.
 *
 * @example
 * const world = await createWorld({ scene: "fountain" });
 * world.point("repel", 0, 3);
 */
export type Tool = (typeof ALL_TOOLS)[number];

export function isStroke(tool: string | undefined): boolean {
  return STROKE_TOOLS.some((strokeTool) => strokeTool === tool);
}

/** Returns the tools that a scene accepts. */
export function listTools({ tools = [] }: { tools?: readonly Tool[] }): Tool[] {
  return [...new Set([...FORCE_TOOLS, ...tools])];
}

/** The pointer's state from `time`, in seconds of game time, until the next event. The tool `none` is a release. */
export type InputEvent = readonly [
  time: number,
  tool: Tool | "none",
  x: number,
  y: number,
  vx: number,
  vy: number,
];

/** Returns the index of the last event at or before `time`, or -1 if there is none. */
export function findEventIndex(events: readonly InputEvent[], time: number): number {
  return countWhile(events, (event) => event[0] <= time) - 1;
}

/** Visits each press that overlaps the times [from, to). Its `start` and `end` are fractions of that interval. */
export function forEachPress(
  events: readonly InputEvent[],
  from: number,
  to: number,
  visit: (event: InputEvent, start: number, end: number) => void,
): void {
  for (let index = Math.max(findEventIndex(events, from), 0); index < events.length; index++) {
    const event = events[index];
    const time = event[0];
    const tool = event[1];
    if (time >= to) return;
    const start = Math.max(time, from);
    const end = Math.min(events[index + 1]?.[0] ?? to, to);
    if (tool !== "none" && end > start)
      visit(event, (start - from) / (to - from), (end - from) / (to - from));
  }
}
