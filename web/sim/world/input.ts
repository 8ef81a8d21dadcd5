import { countWhile } from "../../util/search.ts";

/** Forces, which every scene takes. */
export const FORCE_TOOLS = ["attract", "repel", "stir", "throw"] as const;
/** These act along the pointer's path, however fast it is drawn. */
const STROKES = ["wall", "erase", "cut"] as const;
export const ALL_TOOLS = [...FORCE_TOOLS, ...STROKES, "grab", "blow"] as const;
export type Tool = (typeof ALL_TOOLS)[number];

export function isStroke(tool: string | undefined): boolean {
  return STROKES.includes(tool as (typeof STROKES)[number]);
}

/** The tools that a scene's input may hold. */
export function listTools({ tools = [] }: { tools?: readonly Tool[] }): Tool[] {
  return [...new Set([...FORCE_TOOLS, ...tools])];
}

/** The pointer from `time` (game seconds) until the next event. `none` is a release. */
export type InputEvent = readonly [
  time: number,
  tool: Tool | "none",
  x: number,
  y: number,
  vx: number,
  vy: number,
];

/**
 * The index of the event in force at `time`, or -1. Input belongs to game time, so a press acts for
 * as long as it lasted, however that time is cut into frames and steps.
 */
export function findEventIndex(events: readonly InputEvent[], time: number): number {
  return countWhile(events, (event) => event[0] <= time) - 1;
}

/** Visits each press between two times, with the fractions of that span at which it starts and ends. */
export function forEachPress(
  events: readonly InputEvent[],
  from: number,
  to: number,
  visit: (event: InputEvent, start: number, end: number) => void,
): void {
  for (let index = Math.max(findEventIndex(events, from), 0); index < events.length; index++) {
    const event = events[index];
    if (event[0] >= to) return;
    const start = Math.max(event[0], from);
    const end = Math.min(events[index + 1]?.[0] ?? to, to);
    if (event[1] !== "none" && end > start)
      visit(event, (start - from) / (to - from), (end - from) / (to - from));
  }
}
