import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { compileScene } from "../../../web/sim/scenes/custom/index.ts";
import { after, mean } from "../helpers.ts";

const folder = new URL("../../../web/sim/scenes/custom/examples/", import.meta.url);
const example = (name) => readFileSync(new URL(name, folder), "utf8");
const judge = (source, more) => stress({ source, bodies: 200, seconds: 3, stepping: "variable", ...more });

// x'' = -4x + 3 cos t from rest at 2, which is x = cos 2t + cos t.
const DRIVEN = `
function start(b) { b.x = 2; }
function force(b, time) { b.ax = -4 * b.x + 3 * Math.cos(time); }`;

test.each([
  ["euler", 1, 400],
  ["semi-implicit", 1, 400],
  ["verlet", 2, 20],
  ["rk4", 4, 4],
])("a force that depends on time converges under %s at order %i", async (integrator, order, fps) => {
  const error = async (rate) => {
    const { x, vx } = await after({ source: DRIVEN, bodies: 1, integrator }, 2, rate);
    return Math.hypot(x[0] - Math.cos(4) - Math.cos(2), (vx[0] + 2 * Math.sin(4) + Math.sin(2)) / 2);
  };
  expect(Math.log2((await error(fps)) / (await error(2 * fps)))).toBeCloseTo(order, 0);
});

test("update follows the integrator and sees the step's end, and with no force nothing else moves a body", async () => {
  const update = "function update(b, dt, time) { b.y = b.x; b.vy = time; }";
  const start = "function start(b) { b.vx = 8; }";
  const forced = await after({ source: `${start} function force(b) {} ${update}`, bodies: 1 }, 0.25, 4);
  const free = await after({ source: start + update, bodies: 1 }, 0.25, 4);
  expect([forced.x[0], forced.y[0], forced.vy[0], free.x[0]]).toEqual([2, 2, 0.25, 0]);
});

test.each(readdirSync(folder))(
  "%s has no warning, stays in view, and has the same bits everywhere",
  async (name) => {
    const source = example(name);
    const { program, physics } = compileScene(source);
    expect(program.warnings).toEqual([]);
    const hashes = new Set();
    for (const options of [
      ...BACKENDS.map((backend) => ({ backend })),
      { threads: 2 },
      { threads: 3, backend: "js" },
    ]) {
      const world = await createWorld({ source, bodies: 70_001, ...options });
      world.point("attract", 0.5, 0.2);
      world.step(1 / 60, 3);
      expect(world.threads).toBe(options.threads ?? 1);
      hashes.add(world.hash());
      world.dispose();
    }
    expect(hashes.size).toBe(1);
    const { x, y } = await after({ source, bodies: 1000 }, 5, 60);
    const { left, right, bottom, top } = physics.bounds(1000);
    expect(mean(x.map((_, i) => x[i] > left && x[i] < right && y[i] > bottom && y[i] < top))).toBeGreaterThan(
      0.8,
    );
  },
);

test("a per-step lerp is dependent and named, its cure is close, and a fixed step is identical", async () => {
  const lerp = "function update(b) { b.x += (1 - b.x) * 0.1; }";
  expect(await judge(lerp)).toMatchObject({
    verdict: "dependent",
    cause: expect.stringMatching(/b\.x even when dt is 0/),
  });
  expect((await judge("function update(b, dt) { b.x = decay(b.x, 1, 6.3, dt); }")).verdict).toBe("close");
  expect((await judge(lerp, { stepping: "fixed" })).verdict).toBe("identical");
});

test("what the examples' comments promise is so", async () => {
  const verdict = async (source, more) => (await judge(source, more)).verdict;
  const lerp = example("lerp.js");
  expect(await verdict(lerp)).toBe("dependent");
  expect(await verdict(lerp.replace(/.*lerp\(b.*\n/g, "").replaceAll("// b.", "b."))).toBe("close");
  expect(await verdict(example("attractor.js"), { seconds: 10 })).toBe("dependent");
  const fireworks = example("fireworks.js");
  const lanes = { seconds: 20, displays: ["23", "144"] };
  const [kept, dropped] = [
    await judge(fireworks, lanes),
    await judge(fireworks.replace("age -= LIFE", "age = 0"), lanes),
  ];
  expect([kept.verdict, dropped.verdict]).toEqual(["close", "dependent"]);

  const highest = async (source) => Math.max(...(await after({ source, bodies: 500 }, 40, 60)).y);
  const pendulums = example("pendulums.js");
  expect(await highest(pendulums)).toBeLessThan(0.1);
  const explicit = pendulums.replace("b.angle += b.swing", "b.angle += before");
  expect(await highest(explicit)).toBeGreaterThan(0.5);

  const speed = async (integrator, seconds) => {
    const { vx, vy } = await after({ source: example("charges.js"), bodies: 1, integrator }, seconds, 60);
    return Math.hypot(vx[0], vy[0]);
  };
  const start = await speed("rk4", 0);
  for (const integrator of ["euler", "semi-implicit"])
    expect(await speed(integrator, 10)).toBeGreaterThan(1.3 * start);
  expect(await speed("rk4", 10)).toBeCloseTo(start, 3);
});

test.each([
  [
    "function update(b, dt) { b.x += (random() - 0.5) * dt * 50; }",
    "dependent",
    /random\(\) is drawn afresh/,
  ],
  ["function update(b, dt) { b.x += 50 * dt * dt; }", "dependent", /cannot tell whether that is a slip/],
  ["function update(b) { b.x = b.x / b.y; }", "unstable", /cannot tell whether a step is too long/],
])("the verdict on %s claims only what is known", async (source, verdict, cause) => {
  expect(await judge(source)).toMatchObject({ verdict, cause: expect.stringMatching(cause) });
});

test("random is even, and differs by body, call, step and seed, but not by the count", async () => {
  const source = "function update(b) { b.vx = b.x; b.x = random(); b.y = random(); }";
  const { x, y, vx } = await after({ source, bodies: 40_000 }, 2, 1);
  const other = await after({ source, bodies: 40_000, seed: 2 }, 2, 1);
  expect([x.every((value) => value >= 0 && value < 1), mean(x)]).toEqual([true, expect.closeTo(0.5, 2)]);
  for (const partner of [y, vx, other.x, x.map((_, i) => x.at(i - 1))])
    expect(Math.abs(12 * mean(x.map((value, i) => (value - 0.5) * (partner[i] - 0.5))))).toBeLessThan(0.02);
  expect((await after({ source, bodies: 7 }, 2, 1)).x).toEqual(x.slice(0, 7));
});

test("params, count and the pointer reach the code", async () => {
  const source = `const k = param(2, 0, 9);
    function update(b) { b.x = k * count + b.index; b.y = pointer.down ? pointer.x * pointer.vy : -1; }`;
  const world = await createWorld({ source, bodies: 5, params: { k: 3 } });
  const last = () => {
    world.step(0.1);
    return [world.view().x[4], world.view().y[4]];
  };
  expect(last()).toEqual([19, -1]);
  world.setParams({ k: 1 });
  world.point("throw", 2, 0, 0, 7);
  expect(last()).toEqual([9, 14]);
  world.point("none");
  expect(last()).toEqual([9, -1]);
  await expect(createWorld({ source, params: { k: 10 } })).rejects.toThrow(/k must be from 0 to 9/);
  await expect(createWorld({ source, scene: "pile" })).rejects.toThrow(/with a source must be custom/);
});

test("the view is the one asked for, or fits the start at any scale", () => {
  const bounds = (source) => compileScene(source).physics.bounds(10_000);
  expect(bounds("view(-1, 3, 0, 2); function start(b) {}")).toMatchObject({
    left: -1,
    right: 3,
    bottom: 0,
    top: 2,
  });
  for (const scale of [0.001, 1, 800]) {
    const { left, right } = bounds(
      `function start(b) { b.x = ${scale} * (1 + random()); b.y = ${scale} * random(); }`,
    );
    expect([left / scale, right / scale]).toEqual([expect.closeTo(0.93, 1), expect.closeTo(2.07, 1)]);
  }
});

test("agreement is qualified where it proves little, and warnings reach the report", async () => {
  const hidden = await judge("function update(b, dt) { b.x += dt; b.hp -= 1; }");
  expect([hidden.verdict, hidden.cause]).toEqual([
    "close",
    expect.stringMatching(/changes b.hp even when dt is 0/),
  ]);
  const still = await judge("function update(b, dt) { b.x += b.sped * dt; }");
  expect([still.verdict, still.cause]).toEqual(["identical", "But nothing has moved, so that says little."]);
  expect(still.notes).toEqual(["Line 1, column 33: Nothing sets sped, so it is always 0."]);
  expect((await judge("function update(b) { b.x += 0.01; }", { stepping: "fixed" })).cause).toMatch(
    /same steps/,
  );
});
