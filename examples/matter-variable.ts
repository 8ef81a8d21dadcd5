// dependent: a thrown body, with each frame's dt handed to the engine.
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
  update: ({ engine }: Game, dtMs: number): void => void Matter.Engine.update(engine, dtMs),
  read: ({ ball }: Game): Matter.Vector => ball.position,
};
