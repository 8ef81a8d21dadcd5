// Builds the `pile` scene in general rigid-body engines: the same discs in the same box, with no friction,
// restitution, drag or sleeping.
import Rapier from "@dimforge/rapier2d-simd-compat";
import loadBox2D from "box2d3-wasm";
import Matter from "matter-js";
import type { BodyState } from "../body-state.ts";
import { DISC_RADIUS, getBoxWidth } from "../pile-quality.ts";
import { DT } from "../timing.ts";
import { type Engine, GRAVITY } from "./comparison.ts";
import { adaptMatterEngine, createMatterEngine, PIXELS_PER_METRE } from "./matter.ts";

interface Vector {
  x: number;
  y: number;
}

/** A rectangle, by its centre and half extents in metres. */
interface Wall extends Vector {
  halfWidth: number;
  halfHeight: number;
}

/** In metres. The walls are thick, so that no engine's discs can tunnel through them. */
const WALL_HALF_THICKNESS = 2;
/** The number that Box2D's manual recommends. */
const BOX2D_SUBSTEPS = 4;

/** The floor, the left wall and the right wall. */
function listWalls(discCount: number): Wall[] {
  const width = getBoxWidth(discCount);
  const half = WALL_HALF_THICKNESS;
  return [
    { x: width / 2, y: -half, halfWidth: width / 2 + 2 * half, halfHeight: half },
    { x: -half, y: width / 2, halfWidth: half, halfHeight: width / 2 },
    { x: width + half, y: width / 2, halfWidth: half, halfHeight: width / 2 },
  ];
}

function readBodies<Body>(
  bodies: readonly Body[],
  getPosition: (body: Body) => Vector,
  getVelocity: (body: Body) => Vector,
): BodyState {
  return {
    x: bodies.map((body) => getPosition(body).x),
    y: bodies.map((body) => getPosition(body).y),
    vx: bodies.map((body) => getVelocity(body).x),
    vy: bodies.map((body) => getVelocity(body).y),
  };
}

export async function createBox2DPile(initialState: BodyState): Promise<Engine> {
  // In Node, this loads the SIMD build.
  const b2 = await loadBox2D();
  const worldDef = b2.b2DefaultWorldDef();
  worldDef.gravity.Set(0, -GRAVITY);
  worldDef.enableSleep = false;
  const world = b2.b2CreateWorld(worldDef);
  const shapeDef = b2.b2DefaultShapeDef();
  shapeDef.material.friction = 0;
  shapeDef.material.restitution = 0;
  const ground = b2.b2CreateBody(world, b2.b2DefaultBodyDef());
  for (const { x, y, halfWidth, halfHeight } of listWalls(initialState.x.length)) {
    const box = b2.b2MakeOffsetBox(halfWidth, halfHeight, new b2.b2Vec2(x, y), b2.b2MakeRot(0));
    b2.b2CreatePolygonShape(ground, shapeDef, box);
  }
  const circle = new b2.b2Circle();
  circle.radius = DISC_RADIUS;
  circle.center.Set(0, 0);
  const bodyDef = b2.b2DefaultBodyDef();
  bodyDef.type = b2.b2BodyType.b2_dynamicBody;
  const discs = Array.from(initialState.x, (x, i) => {
    bodyDef.position.Set(x, initialState.y[i]);
    const disc = b2.b2CreateBody(world, bodyDef);
    b2.b2CreateCircleShape(disc, shapeDef, circle);
    return disc;
  });
  return {
    step: () => b2.b2World_Step(world, DT, BOX2D_SUBSTEPS),
    read: () => readBodies(discs, b2.b2Body_GetPosition, b2.b2Body_GetLinearVelocity),
  };
}

export async function createRapierPile(initialState: BodyState): Promise<Engine> {
  await Rapier.init();
  const world = new Rapier.World({ x: 0, y: -GRAVITY });
  world.timestep = DT;
  for (const { x, y, halfWidth, halfHeight } of listWalls(initialState.x.length)) {
    world.createCollider(
      Rapier.ColliderDesc.cuboid(halfWidth, halfHeight).setTranslation(x, y).setFriction(0),
    );
  }
  const discs = Array.from(initialState.x, (x, i) => {
    const disc = world.createRigidBody(
      Rapier.RigidBodyDesc.dynamic().setTranslation(x, initialState.y[i]).setCanSleep(false),
    );
    world.createCollider(Rapier.ColliderDesc.ball(DISC_RADIUS).setFriction(0), disc);
    return disc;
  });
  return {
    step: () => world.step(),
    read: () =>
      readBodies(
        discs,
        (disc) => disc.translation(),
        (disc) => disc.linvel(),
      ),
  };
}

/** Matter.js approximates each circle with a polygon. */
export function createMatterPile(initialState: BodyState): Engine {
  const toPixels = (metres: number): number => metres * PIXELS_PER_METRE;
  const material = { friction: 0, frictionStatic: 0, frictionAir: 0, restitution: 0 };
  const engine = createMatterEngine();
  const discs = Array.from(initialState.x, (x, i) =>
    Matter.Bodies.circle(toPixels(x), toPixels(initialState.y[i]), toPixels(DISC_RADIUS), material),
  );
  const walls = listWalls(discs.length).map(({ x, y, halfWidth, halfHeight }) =>
    Matter.Bodies.rectangle(toPixels(x), toPixels(y), toPixels(2 * halfWidth), toPixels(2 * halfHeight), {
      ...material,
      isStatic: true,
    }),
  );
  Matter.Composite.add(engine.world, [...walls, ...discs]);
  return adaptMatterEngine(engine, discs);
}
