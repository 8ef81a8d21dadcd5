// Verdict: dependent. Matter.js is stepped by each frame's dt, so a thrown ball's path depends on the frame rate.
import Matter from "matter-js";

export interface Game {
  engine: Matter.Engine;
  ball: Matter.Body;
}

export const options = { milliseconds: true };

export default {
  init(): Game {
    const engine = Matter.Engine.create();
    const ball = Matter.Bodies.circle(0, 0, 10);
    Matter.Body.setVelocity(ball, { x: 5, y: -20 });
    Matter.Composite.add(engine.world, ball);
    return { engine, ball };
  },
  update({ engine }: Game, dtMs: number): void {
    Matter.Engine.update(engine, dtMs);
  },
  read: ({ ball }: Game): Matter.Vector => ball.position,
};
