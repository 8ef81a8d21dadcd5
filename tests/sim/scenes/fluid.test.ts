import { expect, test } from "vitest";
import { depthOf, FRONT_SECONDS, frontOf, MEASURED_FRONT } from "../../../bench/dam-break.ts";
import { createWorld } from "../../../web/index.ts";
import { after, mean, rms } from "../helpers.ts";

const energyOf = ({ y, vx, vy }) => 10 * mean(y) + (rms(vx) ** 2 + rms(vy) ** 2) / 2;
const inTank = ({ x, y }) => x.every((at, i) => at > 0 && at < 20 && y[i] > 0 && y[i] < 12.5);

test("the dam's front follows Martin and Moyce, and the water settles 2.5 m deep in its tank", async () => {
  const world = await createWorld({ scene: "fluid" });
  for (const [index, seconds] of FRONT_SECONDS.entries()) {
    const steps = Math.round(60 * (seconds - world.time));
    world.step((seconds - world.time) / steps, steps);
    expect(Math.abs(frontOf(world.view()) / MEASURED_FRONT[index][1] - 1)).toBeLessThan(0.2);
  }
  while (world.time < 40) {
    world.step(1 / 60, 30);
    expect(inTank(world.view())).toBe(true);
  }
  expect(Math.abs(depthOf(world.view()) / 2.5 - 1)).toBeLessThan(0.05);
});

test("a drop in the air falls as gravity says", async () => {
  const world = await createWorld({ scene: "fluid", bodies: 1 });
  world.write({ x: [10], y: [12] });
  world.step(1 / 60, 60);
  expect(world.view().vy[0]).toBeCloseTo(-10, 2);
  expect(world.view().y[0]).toBeCloseTo(7, 0.9);
});

test("the blend takes more energy at 144 fps than at 30, and the same once corrected", async () => {
  const losses = (corrected) =>
    Promise.all(
      [30, 60, 144, 240].map(
        async (fps) =>
          50 - energyOf(await after({ scene: "fluid", bodies: 5000, params: { corrected } }, 3, fps)),
      ),
    );
  const [bug, fix] = [await losses(false), await losses(true)];
  expect(bug).toEqual([...bug].sort((a, b) => a - b));
  expect(bug[2] / bug[0]).toBeGreaterThan(1.18);
  expect(Math.max(...fix) / Math.min(...fix)).toBeLessThan(1.05);
});

test.each(["dam", "waves", "pour"])("the %s is stable in steps of a second", async (start) => {
  const options = { scene: "fluid", bodies: 2000, params: { start } };
  const [first, last] = [await after(options, 0, 1), await after(options, 60, 1)];
  expect(inTank(last)).toBe(true);
  expect(energyOf(last)).toBeLessThan(start === "waves" ? 1.5 * energyOf(first) : 0.5 * energyOf(first));
  // The paddle keeps the waves going, and the others come to rest.
  expect(rms(last.vx) > 0.6).toBe(start === "waves");
});

test.each([300, 800, 1500])("%i particles get through the pour's spout", async (bodies) => {
  expect(mean((await after({ scene: "fluid", bodies, params: { start: "pour" } }, 25, 60)).y)).toBeLessThan(
    3,
  );
});

test.each([
  [10, 4],
  [14, 8],
])("a jet that a wall at %i m throws at the lid comes down again, in no clump", async (at, height) => {
  const world = await createWorld({ scene: "fluid" });
  for (const y of [0, height]) {
    world.point("wall", at, y);
    world.step(1 / 60);
  }
  world.point("none");
  world.step(1 / 60, 720);
  const { x, y } = world.read();
  const clumps = new Map();
  for (const spot of Array.from(x, (each, i) => `${each} ${y[i]}`))
    clumps.set(spot, (clumps.get(spot) ?? 0) + 1);
  expect(Math.max(...clumps.values())).toBeLessThan(10);
  expect(Math.max(...y)).toBeLessThan(7.5);
});
