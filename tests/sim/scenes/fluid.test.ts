import { expect, test } from "vitest";
import { FRONT_SECONDS, MEASURED_FRONT, measureDepth, measureFront } from "../../../bench/dam-break.ts";
import { createWorld } from "../../../web/index.ts";
import { after, mean, rms } from "../helpers.ts";

const GRAVITY = 10;
const TANK_WIDTH = 20;
const TANK_HEIGHT = 12.5;
/** In J/kg. The dam is a column 10 m high, so its centre of mass is at 5 m. */
const DAM_ENERGY = GRAVITY * 5;

const measureEnergy = ({ y, vx, vy }) => GRAVITY * mean(y) + (rms(vx) ** 2 + rms(vy) ** 2) / 2;
const isInsideTank = ({ x, y }) =>
  x.every((_, i) => x[i] > 0 && x[i] < TANK_WIDTH && y[i] > 0 && y[i] < TANK_HEIGHT);

test("a dam break is within 20% of Martin and Moyce's measurements, and the water keeps its volume", async () => {
  const world = await createWorld({ scene: "fluid" });
  expect(FRONT_SECONDS).toHaveLength(4);
  for (const [index, seconds] of FRONT_SECONDS.entries()) {
    const steps = Math.round(60 * (seconds - world.time));
    world.step((seconds - world.time) / steps, steps);
    const [, measuredFront] = MEASURED_FRONT[index];
    expect(Math.abs(measureFront(world.view()) / measuredFront - 1)).toBeLessThan(0.2);
  }
  while (world.time < 40) {
    world.step(1 / 60, 30);
    expect(isInsideTank(world.view())).toBe(true);
  }
  const restDepth = 2.5;
  expect(Math.abs(measureDepth(world.view()) / restDepth - 1)).toBeLessThan(0.05);
});

test("a single particle in free fall follows the closed form", async () => {
  const world = await createWorld({ scene: "fluid", bodies: 1 });
  world.write({ x: [10], y: [12] });
  world.step(1 / 60, 60);
  const { y, vy } = world.view();
  expect(vy[0]).toBeCloseTo(-GRAVITY, 2);
  // Semi-implicit Euler falls an extra g·t·dt / 2, which is 0.04 m in substeps of 1/120 s.
  expect(y[0]).toBeCloseTo(7, 1);
});

/** Returns the energy that a dam break loses in 3 s at 30, 60, 144 and 240 fps, in J/kg. */
function measureEnergyLosses(corrected) {
  const options = { scene: "fluid", bodies: 5000, params: { corrected } };
  return Promise.all(
    [30, 60, 144, 240].map(async (fps) => DAM_ENERGY - measureEnergy(await after(options, 3, fps))),
  );
}

test("a PIC blend per step loses more energy at higher frame rates", async () => {
  const [at30, at60, at144, at240] = await measureEnergyLosses(false);
  expect(at60).toBeGreaterThan(at30);
  expect(at144).toBeGreaterThan(at60);
  expect(at240).toBeGreaterThan(at144);
  expect(at144 / at30).toBeGreaterThan(1.18);
});

test("a PIC blend per second loses the same energy at every frame rate, within 5%", async () => {
  const losses = await measureEnergyLosses(true);
  expect(Math.min(...losses)).toBeGreaterThan(0);
  expect(Math.max(...losses) / Math.min(...losses)).toBeLessThan(1.05);
});

// The wave maker keeps adding energy, and the other starts come to rest.
test.each([
  { start: "dam", maxEnergyRatio: 0.5, keepsMoving: false },
  { start: "waves", maxEnergyRatio: 1.5, keepsMoving: true },
  { start: "pour", maxEnergyRatio: 0.5, keepsMoving: false },
])(
  "the $start start is stable for a minute in steps of 1 s",
  async ({ start, maxEnergyRatio, keepsMoving }) => {
    const options = { scene: "fluid", bodies: 2000, params: { start } };
    const initial = await after(options, 0, 1);
    const final = await after(options, 60, 1);
    expect(isInsideTank(final)).toBe(true);
    expect(measureEnergy(final)).toBeLessThan(maxEnergyRatio * measureEnergy(initial));
    expect(rms(final.vx) > 0.6).toBe(keepsMoving);
  },
);

test.each([300, 800, 1500])(
  "%i particles drain from the basin, although their coarse grid thickens its walls",
  async (bodies) => {
    const { y } = await after({ scene: "fluid", bodies, params: { start: "pour" } }, 25, 60);
    expect(mean(y)).toBeLessThan(3);
  },
);

test.each([
  { wallX: 10, wallHeight: 4 },
  { wallX: 14, wallHeight: 8 },
])(
  "water that a wall at x = $wallX m deflects into the lid falls back without clumping",
  async ({ wallX, wallHeight }) => {
    const world = await createWorld({ scene: "fluid" });
    for (const y of [0, wallHeight]) {
      world.point("wall", wallX, y);
      world.step(1 / 60);
    }
    world.point("none");
    world.step(1 / 60, 720);

    const { x, y } = world.read();
    const countByPosition = new Map();
    for (let i = 0; i < x.length; i++) {
      const position = `${x[i]} ${y[i]}`;
      countByPosition.set(position, (countByPosition.get(position) ?? 0) + 1);
    }
    expect(Math.max(...countByPosition.values())).toBeLessThan(10);
    expect(Math.max(...y)).toBeLessThan(7.5);
  },
);
