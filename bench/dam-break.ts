import type { Discs } from "./pile-quality.ts";

/** Martin and Moyce (1952): the front of a column twice as high as wide, in widths, at times in √(width / 2g). */
export const MEASURED_FRONT = [
  [0.832, 1.217],
  [1.219, 1.474],
  [1.997, 2.292],
  [2.547, 2.995],
];
const COLUMN_WIDTH = 5;
/** Our column under a gravity of 10 has 2 of those units of time to the second. */
export const FRONT_SECONDS = MEASURED_FRONT.map(([time]) => time / 2);

/** The foremost particle's distance from the back wall, in widths of the column. */
export function frontOf({ x }: Pick<Discs, "x">): number {
  return Array.from(x).reduce((a, b) => Math.max(a, b)) / COLUMN_WIDTH;
}

/** Twice the mean height, which is 2.5 m for still water that has kept its volume. */
export function depthOf({ y }: Pick<Discs, "y">): number {
  return (2 * Array.from(y).reduce((a, b) => a + b)) / y.length;
}
