// Verdict: identical. This is the throw from matter-variable.ts, run in fixed steps from a Clock.
import Matter from "matter-js";
import { Clock } from "timestep-lab/time";
import variableStep, { type Game } from "./matter-variable.ts";

type ClockedGame = Game & { clock: Clock };

export const options = { milliseconds: true };

export default {
  init(): ClockedGame {
    const clock = new Clock();
    clock.tick(0);
    return { ...variableStep.init(), clock };
  },
  update({ engine, clock }: ClockedGame, _dtMs: number, timeMs: number): void {
    const { steps, stepSize } = clock.tick(timeMs);
    for (let step = 0; step < steps; step++) Matter.Engine.update(engine, 1000 * stepSize);
  },
  read: variableStep.read,
};
