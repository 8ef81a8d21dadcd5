// Adapts Matter.js, which is tuned for pixels and milliseconds, to our metres and seconds.
import Matter from "matter-js";
import { DT } from "../timing.ts";
import { type Engine, GRAVITY } from "./comparison.ts";

export const PIXELS_PER_METRE = 50;

export function createMatterEngine(): Matter.Engine {
  return Matter.Engine.create({
    enableSleeping: false,
    // The scale converts from per second squared to per millisecond squared.
    gravity: { x: 0, y: -GRAVITY * PIXELS_PER_METRE, scale: 1e-6 },
  });
}

export function adaptMatterEngine(engine: Matter.Engine, bodies: readonly Matter.Body[]): Engine {
  return {
    step() {
      Matter.Engine.update(engine, 1000 * DT);
    },
    // Matter.js gives velocities in pixels per step.
    read: () => ({
      x: bodies.map(({ position }) => position.x / PIXELS_PER_METRE),
      y: bodies.map(({ position }) => position.y / PIXELS_PER_METRE),
      vx: bodies.map(({ velocity }) => velocity.x / (PIXELS_PER_METRE * DT)),
      vy: bodies.map(({ velocity }) => velocity.y / (PIXELS_PER_METRE * DT)),
    }),
  };
}
