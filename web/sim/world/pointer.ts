import { expm1 } from "../maths/index.ts";
import { Kick, type Queue } from "../runtime/index.ts";
import { forEachPress, type Tool } from "./input.ts";
import type { Physics, StepSlice, WorldState } from "./scene.ts";

/** Pull and swirl are per second squared and grip per second, so none depends on the scene's units. */
const FORCES: { [Name in Tool]?: { pull: number; swirl: number; grip: number } } = {
  attract: { pull: 30, swirl: 0, grip: 1.5 },
  repel: { pull: -40, swirl: 0, grip: 0 },
  stir: { pull: 8, swirl: 16, grip: 3 },
  throw: { pull: 60, swirl: 0, grip: 18 },
};

/** What queues the pointer's kicks for a step, in a scene that has velocities to kick. */
export function pointerForce(
  physics: Physics,
  { count, settings, arrays }: WorldState,
  queue: Queue,
): ((span: StepSlice) => void) | undefined {
  const { x, y, vx, vy } = arrays;
  if (physics.pointer || !vx || !vy) return undefined;
  const { left, right, bottom, top } = physics.bounds(count);
  const reach = Math.max((top - bottom) / 4, (right - left) / 8);
  const always = { x, y, vx, vy, inverseReachSquared: 1 / (reach * reach) };

  function kick({ inputFrom, inputTo, dt }: StepSlice): void {
    forEachPress(
      settings.input,
      inputFrom,
      inputTo,
      ([, tool, pointerX, pointerY, pointerVx, pointerVy], start, end) => {
        const force = FORCES[tool as Tool];
        if (!force) return;
        const { pull, swirl, grip } = force;
        const held = (end - start) * dt;
        const forces = { pull: pull * held, swirl: swirl * held, grip: -expm1(-grip * held) };
        queue.add(Kick, { ...always, ...forces, pointerX, pointerY, pointerVx, pointerVy });
      },
    );
  }
  return (span) => {
    if (settings.input.length > 0) kick(span);
  };
}
