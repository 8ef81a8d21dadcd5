import { expect, test } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { simulate } from "../../../web/sim/create-world.ts";
import { moveWithDrag } from "../../../web/time/index.ts";
import { after } from "../helpers.ts";

const scene = "fountain";

test("a semi-implicit step updates the velocity and then moves with it", async () => {
  const gravity = 10;
  const drag = 0.5;
  const dt = 0.1;
  const options = { scene, bodies: 9, params: { gravity, drag, speed: 30 } };
  const start = await after(options, 0, 1 / dt);
  const end = await after(options, dt, 1 / dt);
  for (let i = 0; i < options.bodies; i++) {
    const vy = start.vy[i] + (-gravity - drag * start.vy[i]) * dt;
    expect(end.vy[i]).toBeCloseTo(vy, 5);
    expect(end.y[i]).toBeCloseTo(start.y[i] + vy * dt, 4);
    expect(end.vx[i]).toBeCloseTo(start.vx[i] * (1 - drag * dt), 5);
  }
});

test.each([7, 30, 144])("at %i fps, spawning 10 bodies a second spaces them evenly", async (fps) => {
  const params = { gravity: 0, drag: 0, spread: 0, speed: 1, lifetime: 10 };
  const { y } = await after({ scene, bodies: 100, params }, 10, fps);
  for (let i = 0; i < 100; i++) expect(y[i]).toBeCloseTo((99 - i) / 10, 3);
});

test("a body that spawns partway through a step is where the closed form puts it", async () => {
  const params = { gravity: 10, speed: 13, drag: 1, spread: 0, lifetime: 1 };
  const { y, vy } = await after({ scene, bodies: 100, params }, 0.1, 10);
  // The first body spawns 0.01 s into the step.
  const exact = moveWithDrag(0, params.speed, params.drag, 0.09, -params.gravity);
  expect(y[0]).toBeCloseTo(exact.position, 5);
  expect(vy[0]).toBeCloseTo(exact.velocity, 5);
});

test("a bounce scales the vertical speed by the bounce param, and no body ends a step below the floor", async () => {
  const params = { gravity: 10, drag: 0, bounce: 0.5, lifetime: 20 };
  const dt = 0.01;
  const world = await createWorld({ scene, bodies: 200, params });
  let bounces = 0;
  let before = world.read();
  for (let step = 0; step < 200; step++) {
    world.step(dt);
    const current = world.read();
    expect(Math.min(...current.y)).toBeGreaterThanOrEqual(0);
    // None of the last 100 bodies respawns during the test.
    for (let i = 100; i < 200; i++) {
      const hasBounced = before.vy[i] <= -1 && current.vy[i] >= 0;
      if (!hasBounced) continue;
      expect(current.vy[i]).toBeCloseTo(-params.bounce * (before.vy[i] - params.gravity * dt), 5);
      bounces++;
    }
    before = current;
  }
  expect(bounces).toBeGreaterThan(50);
});

test("a respawned body is not interpolated from where it was before", async () => {
  // Bodies launch at 13 m/s, and can be slightly faster when they land.
  const maxSpeed = 14;
  const world = await simulate({ scene, bodies: 3001 });
  world.keepsPrevious = true;
  const { x, y, previousX, previousY } = world.arrays;
  for (let frame = 0; frame < 200; frame++) {
    world.step(1 / 60, 2);
    const distances = x.map((_, i) => Math.hypot(x[i] - previousX[i], y[i] - previousY[i]));
    expect(Math.max(...distances)).toBeLessThan(maxSpeed / 60);
  }
});

test("a velocity that decays under drag is flushed to zero, rather than becoming subnormal", async () => {
  const { vx } = await after({ scene, bodies: 50, params: { drag: 10, lifetime: 20 } }, 15, 60);
  // The last ten bodies have not respawned yet.
  expect([...vx.slice(40)]).toEqual(Array(10).fill(0));
});
