// Measures the `fluid` scene's dam break, in which a column of water collapses and runs along the tank.
import type { BodyState } from "./body-state.ts";

/**
 * Martin and Moyce's (1952) measurements for a column twice as high as it is wide, as [time, front] pairs. Time is
 * in units of √(width / 2g). The front is the water's distance from the back wall, in column widths.
 */
export const MEASURED_FRONT = [
  [0.832, 1.217],
  [1.219, 1.474],
  [1.997, 2.292],
  [2.547, 2.995],
];
/** In metres. */
const COLUMN_WIDTH = 5;
/** √(width / 2g) for our column, with g = 10 m/s². */
const SECONDS_PER_TIME_UNIT = 0.5;
/** The times of `MEASURED_FRONT`, in seconds. */
export const FRONT_SECONDS = MEASURED_FRONT.map(([time]) => time * SECONDS_PER_TIME_UNIT);

/** The leading particle's distance from the back wall, in column widths. */
export function measureFront({ x }: Pick<BodyState, "x">): number {
  return Array.from(x).reduce((max, value) => Math.max(max, value)) / COLUMN_WIDTH;
}

/** The depth of still water in metres, which is twice its mean height. It is 2.5 m if no volume was lost. */
export function measureDepth({ y }: Pick<BodyState, "y">): number {
  return (2 * Array.from(y).reduce((total, value) => total + value)) / y.length;
}
