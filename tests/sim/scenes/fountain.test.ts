import { expect, test } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { simulate } from "../../../web/sim/create-world.ts";
import { moveWithDrag } from "../../../web/time/index.ts";
import { after } from "../helpers.ts";

const scene = "fountain";

test("a semi-implicit step updates the velocity and then moves with it", async () => {
  const options = { scene, bodies: 9, params: { gravity: 10, drag: 0.5, speed: 30 } };
  const [start, end] = [await after(options, 0, 10), await after(options, 0.1, 10)];
  for (let i = 0; i < 9; i++) {
    const vy = start.vy[i] + (-10 - 0.5 * start.vy[i]) * 0.1;
    expect(end.vy[i]).toBeCloseTo(vy, 5);
    expect(end.y[i]).toBeCloseTo(start.y[i] + vy * 0.1, 4);
    expect(end.vx[i]).toBeCloseTo(start.vx[i] * 0.95, 5);
  }
});

test.each([7, 30, 144])(
  "at %i fps an emitter of 10 a second spaces 100 bodies evenly in 10 s",
  async (fps) => {
    const params = { gravity: 0, drag: 0, spread: 0, speed: 1, lifetime: 10 };
    const { y } = await after({ scene, bodies: 100, params }, 10, fps);
    for (let i = 0; i < 100; i++) expect(y[i]).toBeCloseTo((99 - i) / 10, 3);
  },
);

test("a body born inside a step is where exact flight puts it", async () => {
  const params = { drag: 1, spread: 0, lifetime: 1 };
  const { y, vy } = await after({ scene, bodies: 100, params }, 0.1, 10);
  const exact = moveWithDrag(0, 13, 1, 0.09, -10);
  expect(y[0]).toBeCloseTo(exact.position, 5);
  expect(vy[0]).toBeCloseTo(exact.velocity, 5);
});

test("a bounce returns its share of the speed, and nothing ends below the floor", async () => {
  const world = await createWorld({ scene, bodies: 200, params: { drag: 0, bounce: 0.5, lifetime: 20 } });
  let bounces = 0;
  for (let step = 0, before = world.read(); step < 200; step++) {
    world.step(0.01);
    const now = world.read();
    expect(Math.min(...now.y)).toBeGreaterThanOrEqual(0);
    for (let i = 100; i < 200; i++) {
      if (before.vy[i] > -1 || now.vy[i] < 0) continue;
      expect(now.vy[i]).toBeCloseTo(-0.5 * (before.vy[i] - 0.1), 5);
      bounces++;
    }
    before = now;
  }
  expect(bounces).toBeGreaterThan(50);
});

test("a respawn leaves no streak to interpolate along", async () => {
  const world = await simulate({ scene, bodies: 3001 });
  world.keepsPrevious = true;
  const { x, y, previousX: px, previousY: py } = world.arrays;
  for (let frame = 0; frame < 200; frame++) {
    world.step(1 / 60, 2);
    expect(Math.max(...x.map((_, i) => Math.hypot(x[i] - px[i], y[i] - py[i])))).toBeLessThan(14 / 60);
  }
});

test("a speed that drag wears down reaches zero and does not linger as a subnormal", async () => {
  const { vx } = await after({ scene, bodies: 50, params: { drag: 10, lifetime: 20 } }, 15, 60);
  expect([...vx.slice(40)]).toEqual(Array(10).fill(0));
});
