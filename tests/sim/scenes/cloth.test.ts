import { expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { rowsFor } from "../../../web/sim/scenes/cloth/weave.ts";
import { after, mean, stroke } from "../helpers.ts";

const BODIES = 864;
const ROWS = rowsFor(BODIES);
const hemOf = ({ y }) => mean(y.filter((_, i) => i % ROWS === ROWS - 1));
/** The rod is 6.6 m up, and a thread 5 m long. */
const sagAt = async (fps, params) =>
  1.6 - hemOf(await after({ scene: "cloth", bodies: BODIES, params }, 12, fps));
const cloth = (params) =>
  createWorld({ scene: "cloth", bodies: BODIES, params: { corrected: true, ...params } });

test("with a stiffness per iteration, the sag goes as the square of the step", async () => {
  const [slow, tuned, fast] = await Promise.all([30, 60, 144].map((fps) => sagAt(fps, {})));
  expect(slow / tuned).toBeCloseTo(4, 1);
  expect(tuned / fast).toBeCloseTo(2.4 ** 2, 1);
});

test("with a compliance, the sag agrees within 3% from 30 to 240 steps a second", async () => {
  const sags = await Promise.all([30, 47, 60, 144, 240].map((fps) => sagAt(fps, { corrected: true })));
  expect(Math.max(...sags) / Math.min(...sags)).toBeLessThan(1.03);
  expect(sags[0]).toBeGreaterThan(0.2);
});

test.each([
  [30, 0.05, 864],
  [144, 0.02, 100],
  [240, 0.1, 6144],
])("at %i fps, a chain's top link stretches by n·m·g·compliance", async (fps, compliance, bodies) => {
  const params = { corrected: true, shape: "ropes", compliance };
  const { y } = await after({ scene: "cloth", bodies, params }, 12, fps);
  // The thread's 1 kg and its compliance are shared among its links.
  const links = rowsFor(bodies) - 1;
  const stretch = y[0] - y[1] - 5 / links;
  expect(Math.abs(stretch / ((10 * compliance) / links) - 1)).toBeLessThan(0.02);
});

test("a cut right across drops all below it to the floor", async () => {
  const world = await cloth();
  const before = world.read();
  stroke(world, "cut", [-5, 4], [5, 4]);
  world.step(1 / 60, 240);
  const { y } = world.view();
  expect(y.every((height, i) => (before.y[i] > 4 ? height > 3.8 : height < 1))).toBe(true);
});

test("the hand carries what it holds, and tears the cloth only past its strength", async () => {
  const hemAfterPulling = async (strength) => {
    const world = await cloth({ shape: "ropes", strength });
    const { x, y } = world.view();
    const [end, below] = [ROWS - 1, y[ROWS - 1]];
    world.point("grab", x[end], below);
    world.step(1 / 60);
    world.point("grab", x[end], 0.1);
    world.step(1 / 60, 60);
    expect(y[end]).toBeCloseTo(0.1, 1);
    world.point("none");
    world.step(1 / 60, 400);
    return y[end];
  };
  // Stretching a thread by 1.5 m takes 30 N.
  expect(await hemAfterPulling(1000)).toBeCloseTo(1.35, 1);
  expect(await hemAfterPulling(20)).toBeLessThan(0.3);
});

test("wind and the blow tool move cloth that would hang still", async () => {
  const swing = async (params, tool) => {
    const world = await cloth(params);
    const before = world.read();
    world.point(tool, 0, 3, 5, 0);
    world.step(1 / 60, 90);
    return Math.max(...world.view().x.map((x, i) => Math.abs(x - before.x[i])));
  };
  expect(await swing({}, "none")).toBeLessThan(0.01);
  expect(await swing({ wind: 4 }, "none")).toBeGreaterThan(0.3);
  expect(await swing({}, "blow")).toBeGreaterThan(0.3);
});

test("the verdict gives each lane's sag, but none for a cloth that has torn", async () => {
  const finding = async (params) =>
    (await stress({ scene: "cloth", bodies: BODIES, stepping: "variable", displays: ["30", "144"], params }))
      .finding;
  expect(await finding({})).toMatch(/their sag averaged (0.9|1.0)\d and 0.04 m/);
  expect(await finding({ gravity: 30, strength: 20 })).not.toMatch(/sag/);
});
