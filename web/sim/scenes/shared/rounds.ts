// For a scene that plays in rounds, each from the same initial conditions.
import { type Arrays, COLUMN } from "../../runtime/index.ts";
import { type Bodies, VELOCITIES } from "../../world/index.ts";

export const ROUNDS = { ...VELOCITIES, startX: COLUMN, startY: COLUMN, startVx: COLUMN, startVy: COLUMN };

export function startLine(bodies: Bodies, arrays: Arrays<typeof ROUNDS>): { mark(): void; recall(): void } {
  const copies = [arrays.startX, arrays.startY, arrays.startVx, arrays.startVy];
  return {
    mark() {
      for (const [index, copy] of copies.entries()) bodies.copy(bodies.state[index], copy);
    },
    recall() {
      for (const [index, copy] of copies.entries()) bodies.copy(copy, bodies.state[index]);
      // Otherwise interpolation would draw the trip back.
      bodies.savePreviousPositions();
    },
  };
}
