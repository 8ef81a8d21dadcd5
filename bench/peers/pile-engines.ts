// The pile in general rigid-body engines: the same discs in the same box, with no friction, bounce, drag or sleeping.
import Rapier from "@dimforge/rapier2d-simd-compat";
import loadBox2D from "box2d3-wasm";
import Matter from "matter-js";
import { boxWidth, type Discs, RADIUS } from "../pile-quality.ts";
import { DT, type Engine, GRAVITY } from "./contest.ts";

interface Vector {
  x: number;
  y: number;
}

/** The floor and the two walls, as centres and half sizes. */
function walls(count: number): [x: number, y: number, halfWidth: number, halfHeight: number][] {
  const width = boxWidth(count);
  return [
    [width / 2, -2, width / 2 + 4, 2],
    [-2, width / 2, 2, width / 2],
    [width + 2, width / 2, 2, width / 2],
  ];
}

function reader<Body>(
  bodies: Body[],
  position: (body: Body) => Vector,
  velocity: (body: Body) => Vector,
): () => Discs {
  const column = (vector: (body: Body) => Vector, axis: "x" | "y"): number[] =>
    bodies.map((body) => vector(body)[axis]);
  return () => ({
    x: column(position, "x"),
    y: column(position, "y"),
    vx: column(velocity, "x"),
    vy: column(velocity, "y"),
  });
}

/** In Node its entry point picks the SIMD build. */
export async function box2d(start: Discs): Promise<Engine> {
  const b2 = await loadBox2D();
  const worldDef = b2.b2DefaultWorldDef();
  worldDef.gravity.Set(0, -GRAVITY);
  worldDef.enableSleep = false;
  const world = b2.b2CreateWorld(worldDef);
  const shapeDef = b2.b2DefaultShapeDef();
  shapeDef.material.friction = 0;
  shapeDef.material.restitution = 0;
  const ground = b2.b2CreateBody(world, b2.b2DefaultBodyDef());
  for (const [x, y, halfWidth, halfHeight] of walls(start.x.length)) {
    b2.b2CreatePolygonShape(
      ground,
      shapeDef,
      b2.b2MakeOffsetBox(halfWidth, halfHeight, new b2.b2Vec2(x, y), b2.b2MakeRot(0)),
    );
  }
  const circle = new b2.b2Circle();
  circle.radius = RADIUS;
  circle.center.Set(0, 0);
  const bodyDef = b2.b2DefaultBodyDef();
  bodyDef.type = b2.b2BodyType.b2_dynamicBody;
  const bodies = Array.from(start.x, (x, i) => {
    bodyDef.position.Set(x, start.y[i]);
    const body = b2.b2CreateBody(world, bodyDef);
    b2.b2CreateCircleShape(body, shapeDef, circle);
    return body;
  });
  return {
    step: () => b2.b2World_Step(world, DT, 4),
    read: reader(bodies, b2.b2Body_GetPosition, b2.b2Body_GetLinearVelocity),
  };
}

export async function rapier(start: Discs): Promise<Engine> {
  await Rapier.init();
  const world = new Rapier.World({ x: 0, y: -GRAVITY });
  world.timestep = DT;
  for (const [x, y, halfWidth, halfHeight] of walls(start.x.length)) {
    world.createCollider(
      Rapier.ColliderDesc.cuboid(halfWidth, halfHeight).setTranslation(x, y).setFriction(0),
    );
  }
  const bodies = Array.from(start.x, (x, i) => {
    const body = world.createRigidBody(
      Rapier.RigidBodyDesc.dynamic().setTranslation(x, start.y[i]).setCanSleep(false),
    );
    world.createCollider(Rapier.ColliderDesc.ball(RADIUS).setFriction(0), body);
    return body;
  });
  return {
    step: () => world.step(),
    read: reader(
      bodies,
      (body) => body.translation(),
      (body) => body.linvel(),
    ),
  };
}

/** Matter.js is tuned for pixels and milliseconds, and makes its circles as polygons. */
export function matter(start: Discs): Engine {
  const PIXELS = 50;
  const engine = Matter.Engine.create({
    enableSleeping: false,
    gravity: { x: 0, y: -GRAVITY * PIXELS, scale: 1e-6 },
  });
  const slick = { friction: 0, frictionStatic: 0, frictionAir: 0, restitution: 0 };
  const bodies = Array.from(start.x, (x, i) =>
    Matter.Bodies.circle(x * PIXELS, start.y[i] * PIXELS, RADIUS * PIXELS, slick),
  );
  const box = walls(start.x.length).map(([x, y, halfWidth, halfHeight]) =>
    Matter.Bodies.rectangle(x * PIXELS, y * PIXELS, 2 * halfWidth * PIXELS, 2 * halfHeight * PIXELS, {
      ...slick,
      isStatic: true,
    }),
  );
  Matter.Composite.add(engine.world, [...box, ...bodies]);
  return {
    step: () => void Matter.Engine.update(engine, 1000 * DT),
    read: reader(
      bodies,
      (body) => Matter.Vector.div(body.position, PIXELS),
      (body) => Matter.Vector.div(body.velocity, PIXELS * DT),
    ),
  };
}
