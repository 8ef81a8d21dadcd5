// The walls and the particle positions for each value of the fluid's `start` param. Lengths are in metres.
import { distanceToSegment, type Segment } from "../shared/segments.ts";
import type { Tank } from "./tank.ts";

interface Start {
  createWalls(wallRadius: number): readonly Segment[];
  /** The water fills this width from the tank's left side, upwards from `getFloorHeight`. */
  readonly width: number;
  getFloorHeight(x: number): number;
}

export const STARTS = {
  dam: { createWalls: () => [], width: 5, getFloorHeight: () => 0 },
  waves: { createWalls: () => [[9, 0, 20, 4.4]], width: 20, getFloorHeight: (x) => 0.4 * (x - 9) },
  pour: {
    createWalls: (wallRadius) => [
      // These two form a basin. The gap between them is equally wide for walls of any thickness.
      [0, 8, 11.36 - 2 * wallRadius, 6.9],
      [12.5, 6.9, 12.5, 12.5],
      // These two form a ramp under the gap.
      [10.4, 5.2, 14.5, 3.9],
      [14.5, 3.9, 15.6, 4.1],
    ],
    width: 12.5,
    getFloorHeight: (x) => Math.max(8 - 0.1 * x, 6.9),
  },
} as const satisfies Record<string, Start>;

export type StartName = keyof typeof STARTS;

/** Yields lattice positions at the rest density without end, row by row from the bottom. */
export function* generateStartPositions(
  name: StartName,
  count: number,
  { particleSpacing, walls: { radius: wallRadius } }: Tank,
): Generator<[x: number, y: number], never> {
  const start: Start = STARTS[name];
  const walls = start.createWalls(wallRadius);
  // With less water the dam is narrower, so that it is still twice as high as it is wide.
  const width = name === "dam" ? Math.min(start.width, Math.sqrt(count / 2) * particleSpacing) : start.width;
  const columns = Math.max(1, Math.round(width / particleSpacing));
  const spacingX = width / columns;
  const spacingY = (particleSpacing * particleSpacing * columns) / width;
  for (let y = spacingY / 2; ; y += spacingY) {
    for (let x = spacingX / 2; x < width; x += spacingX) {
      if (y > start.getFloorHeight(x) && walls.every((wall) => distanceToSegment(wall, x, y) > wallRadius))
        yield [x, y];
    }
  }
}
