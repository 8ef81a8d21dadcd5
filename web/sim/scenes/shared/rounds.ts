// Support for a scene that plays in rounds, each of which starts from the same initial conditions.
import { type Arrays, COLUMN } from "../../runtime/index.ts";
import { type Bodies, type Positions, VELOCITIES } from "../../world/index.ts";

export const ROUNDS_LAYOUT = {
  ...VELOCITIES,
  startX: COLUMN,
  startY: COLUMN,
  startVx: COLUMN,
  startVy: COLUMN,
};

export interface Rounds {
  /** Records the current positions and velocities as the start of every round. */
  saveStart(): void;
  resetToStart(): undefined;
}

export function createRounds(bodies: Bodies, arrays: Positions & Arrays<typeof ROUNDS_LAYOUT>): Rounds {
  const columns = [
    { current: arrays.x, start: arrays.startX },
    { current: arrays.y, start: arrays.startY },
    { current: arrays.vx, start: arrays.startVx },
    { current: arrays.vy, start: arrays.startVy },
  ];
  return {
    saveStart() {
      for (const { current, start } of columns) bodies.queueCopy(current, start);
    },
    resetToStart() {
      for (const { current, start } of columns) bodies.queueCopy(start, current);
      // Otherwise interpolation would draw the bodies sliding back to the start.
      bodies.savePreviousPositions();
    },
  };
}
