import { expm1 } from "../maths/index.ts";
import { Kick, type Queue } from "../runtime/index.ts";
import { forEachPress, type InputEvent, type Tool } from "./input.ts";
import type { Physics, StepSlice, WorldState } from "./physics.ts";

/** No strength has a unit of length, so a tool feels the same in a scene of any size. */
interface ToolStrength {
  /** The acceleration toward the pointer per unit of distance, in 1/s². */
  readonly pull: number;
  /** The acceleration around the pointer per unit of distance, in 1/s². */
  readonly swirl: number;
  /** The rate at which a body's velocity approaches the pointer's, in 1/s. */
  readonly grip: number;
}

const TOOL_STRENGTHS: Partial<Record<Tool | "none", ToolStrength>> = {
  attract: { pull: 30, swirl: 0, grip: 1.5 },
  repel: { pull: -40, swirl: 0, grip: 0 },
  stir: { pull: 8, swirl: 16, grip: 3 },
  throw: { pull: 60, swirl: 0, grip: 18 },
};

/** Returns a function that queues the pointer's impulses for a slice, or undefined if the scene does not use them. */
export function createPointerForce(
  physics: Physics,
  { count, settings, arrays }: WorldState,
  queue: Queue,
): ((slice: StepSlice) => void) | undefined {
  const { x, y, vx, vy } = arrays;
  if (physics.pointer || !vx || !vy) return undefined;
  const { left, right, bottom, top } = physics.bounds(count);
  const reach = Math.max((top - bottom) / 4, (right - left) / 8);
  const constantArgs = { x, y, vx, vy, inverseReachSquared: 1 / (reach * reach) };

  function queueImpulse(event: InputEvent, heldSeconds: number): void {
    const [, tool, pointerX, pointerY, pointerVx, pointerVy] = event;
    const strength = TOOL_STRENGTHS[tool];
    if (!strength) return;
    const pull = strength.pull * heldSeconds;
    const swirl = strength.swirl * heldSeconds;
    const grip = -expm1(-strength.grip * heldSeconds);
    queue.add(Kick, { ...constantArgs, pull, swirl, grip, pointerX, pointerY, pointerVx, pointerVy });
  }

  // This is a separate function so that a step with no input allocates no closure.
  function queuePresses({ inputFrom, inputTo, dt }: StepSlice): void {
    forEachPress(settings.input, inputFrom, inputTo, (event, start, end) =>
      queueImpulse(event, (end - start) * dt),
    );
  }

  return (slice) => {
    if (settings.input.length > 0) queuePresses(slice);
  };
}
