import { Kick } from "../../assembly/slots.ts";
import type { Bodies } from "./bodies.ts";
import { eachPress, type InputEvent, type Tool } from "./input.ts";
import { expm1 } from "./portable.ts";
import type { Span } from "./scene.ts";

/** Pull and swirl are per second squared and grip per second, so none depends on the scene's units. */
const FORCES: Record<Tool, { pull: number; swirl: number; grip: number }> = {
  attract: { pull: 30, swirl: 0, grip: 1.5 },
  repel: { pull: -40, swirl: 0, grip: 0 },
  stir: { pull: 8, swirl: 16, grip: 3 },
  throw: { pull: 60, swirl: 0, grip: 18 },
};

/** Queues the pointer's kicks for one step. `reach` is the radius that it acts within. */
export function applyPointer(bodies: Bodies, input: readonly InputEvent[], span: Span, reach: number): void {
  eachPress(input, span.inputFrom, span.inputTo, ([, tool, x, y, vx, vy], start, end) => {
    const { pull, swirl, grip } = FORCES[tool as Tool];
    const held = (end - start) * span.dt;
    const { floats } = bodies;
    const pass = bodies.queue.add("kick", 0, bodies.count);
    floats[pass + Kick.X] = x;
    floats[pass + Kick.Y] = y;
    floats[pass + Kick.VX] = vx;
    floats[pass + Kick.VY] = vy;
    floats[pass + Kick.InverseReachSquared] = 1 / (reach * reach);
    floats[pass + Kick.Pull] = pull * held;
    floats[pass + Kick.Swirl] = swirl * held;
    floats[pass + Kick.Grip] = -expm1(-grip * held);
  });
}
