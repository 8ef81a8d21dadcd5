import { expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { countRows } from "../../../web/sim/scenes/cloth/weave.ts";
import { after, mean, stroke } from "../helpers.ts";

const BODIES = 864;
const ROWS = countRows(BODIES);
const GRAVITY = 10;
/** In metres. */
const STRAND_LENGTH = 5;
const ROD_HEIGHT = 6.6;

/** Returns how far the hem has dropped after 12 s, in metres. */
async function measureSag(fps, params) {
  const { y } = await after({ scene: "cloth", bodies: BODIES, params }, 12, fps);
  const hemHeight = mean(y.filter((_, i) => i % ROWS === ROWS - 1));
  return ROD_HEIGHT - STRAND_LENGTH - hemHeight;
}

function createXpbdCloth(params) {
  return createWorld({ scene: "cloth", bodies: BODIES, params: { corrected: true, ...params } });
}

test("with plain PBD, the sag is proportional to dt²", async () => {
  const [at30, at60, at144] = await Promise.all([30, 60, 144].map((fps) => measureSag(fps, {})));
  expect(at30 / at60).toBeCloseTo((60 / 30) ** 2, 1);
  expect(at60 / at144).toBeCloseTo((144 / 60) ** 2, 1);
});

test("with XPBD, the sag is the same from 30 to 240 fps, within 3%", async () => {
  const sags = await Promise.all([30, 47, 60, 144, 240].map((fps) => measureSag(fps, { corrected: true })));
  expect(Math.min(...sags)).toBeGreaterThan(0.2);
  expect(Math.max(...sags) / Math.min(...sags)).toBeLessThan(1.03);
});

test.each([
  { fps: 30, compliance: 0.05, bodies: 864 },
  { fps: 144, compliance: 0.02, bodies: 100 },
  { fps: 240, compliance: 0.1, bodies: 6144 },
])(
  "at $fps fps, a rope's top link stretches by the rope's weight × the link's compliance",
  async ({ fps, compliance, bodies }) => {
    const params = { corrected: true, shape: "ropes", compliance };
    const { y } = await after({ scene: "cloth", bodies, params }, 12, fps);
    // A rope has a mass of 1 kg, and its compliance is divided among its links.
    const linkCount = countRows(bodies) - 1;
    const expectedStretch = (GRAVITY * compliance) / linkCount;
    const stretch = y[0] - y[1] - STRAND_LENGTH / linkCount;
    expect(Math.abs(stretch / expectedStretch - 1)).toBeLessThan(0.02);
  },
);

test("a cut across the whole cloth drops everything below it to the floor", async () => {
  const cutHeight = 4;
  const world = await createXpbdCloth();
  const initialY = world.read().y;
  stroke(world, "cut", [-5, cutHeight], [5, cutHeight]);
  world.step(1 / 60, 240);

  const { y } = world.read();
  const aboveCut = y.filter((_, i) => initialY[i] > cutHeight);
  const belowCut = y.filter((_, i) => initialY[i] <= cutHeight);
  expect(Math.min(aboveCut.length, belowCut.length)).toBeGreaterThan(BODIES / 3);
  expect(Math.min(...aboveCut)).toBeGreaterThan(3.8);
  expect(Math.max(...belowCut)).toBeLessThan(1);
});

test("the grab tool drags a rope's end, and tears the rope only if the tension exceeds its strength", async () => {
  /** Pulls the first rope's end to the floor, releases it, and returns the height at which it settles. */
  async function pullAndRelease(strength) {
    const world = await createXpbdCloth({ shape: "ropes", strength });
    const { x, y } = world.view();
    const end = ROWS - 1;
    world.point("grab", x[end], y[end]);
    world.step(1 / 60);
    world.point("grab", x[end], 0.1);
    world.step(1 / 60, 60);
    expect(y[end]).toBeCloseTo(0.1, 1);
    world.point("none");
    world.step(1 / 60, 400);
    return y[end];
  }
  // Stretching a rope by 1.5 m takes 30 N.
  expect(await pullAndRelease(1000)).toBeCloseTo(1.35, 1);
  expect(await pullAndRelease(20)).toBeLessThan(0.3);
});

test("wind and the blow tool move a cloth that otherwise hangs still", async () => {
  async function measureSwing(params, tool) {
    const world = await createXpbdCloth(params);
    const initialX = world.read().x;
    world.point(tool, 0, 3, 5, 0);
    world.step(1 / 60, 90);
    return Math.max(...world.read().x.map((x, i) => Math.abs(x - initialX[i])));
  }
  expect(await measureSwing({}, "none")).toBeLessThan(0.01);
  expect(await measureSwing({ wind: 4 }, "none")).toBeGreaterThan(0.3);
  expect(await measureSwing({}, "blow")).toBeGreaterThan(0.3);
});

test("the report gives each lane's sag, unless the cloth has torn", async () => {
  const options = { scene: "cloth", bodies: BODIES, stepping: "variable", displays: ["30", "144"] };
  const intact = await stress(options);
  expect(intact.finding).toMatch(/their sag averaged (0\.9|1\.0)\d and 0\.04 m/);

  const torn = await stress({ ...options, params: { gravity: 30, strength: 20 } });
  expect(torn.verdict).toBe("dependent");
  expect(torn.finding).not.toMatch(/sag/);
});

const countFallenPoints = (world) => world.read().y.filter((y) => y < 0.2).length;

test.each([false, true])("a hitch does not tear the cloth (corrected: %s)", async (corrected) => {
  for (const hitch of [0.05, 0.1]) {
    const world = await createWorld({ scene: "cloth", params: { corrected } });
    world.step(1 / 144, 144);
    world.step(hitch);
    world.step(1 / 144, 432);
    expect(countFallenPoints(world)).toBe(0);
  }
});

test.each(["cloth", "fluid"])("%s returns from the shortest step, unmoved", async (scene) => {
  const world = await createWorld({ scene, bodies: 100 });
  const before = world.read();
  world.step(Number.MIN_VALUE);
  expect(world.read()).toEqual(before);
});

test("one step of 20 s simulates all of it", async () => {
  const params = { corrected: true, wind: 4 };
  const [long, short] = await Promise.all(
    [0, 1].map(() => createWorld({ scene: "cloth", bodies: 24, params })),
  );
  // The gusts last 3.3 s, so a cloth that stopped at 10 s would be at another point of its swing.
  long.step(21.5);
  short.step(0.25, 86);
  const { x } = short.read();
  expect(Math.max(...long.read().x.map((value, i) => Math.abs(value - x[i])))).toBeLessThan(0.05);
});
