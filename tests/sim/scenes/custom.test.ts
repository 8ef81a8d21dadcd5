import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { compileScene } from "../../../web/sim/scenes/custom/index.ts";
import { after, mean } from "../helpers.ts";

const EXAMPLES_FOLDER = new URL("../../../web/sim/scenes/custom/examples/", import.meta.url);
const readExample = (name) => readFileSync(new URL(name, EXAMPLES_FOLDER), "utf8");

const runStress = (source, options) =>
  stress({ source, bodies: 200, seconds: 3, stepping: "variable", ...options });
const getVerdict = async (source, options) => (await runStress(source, options)).verdict;

// x'' = -4x + 3 cos t, starting at rest at x = 2, has the solution x = cos 2t + cos t.
const DRIVEN_OSCILLATOR = `
function start(b) { b.x = 2; }
function force(b, time) { b.ax = -4 * b.x + 3 * Math.cos(time); }`;

test.each([
  ["euler", 1, 400],
  ["semi-implicit", 1, 400],
  ["verlet", 2, 20],
  ["rk4", 4, 4],
])("a time-dependent force converges under %s with order %i", async (integrator, order, fps) => {
  async function measureError(stepRate) {
    const { x, vx } = await after({ source: DRIVEN_OSCILLATOR, bodies: 1, integrator }, 2, stepRate);
    return Math.hypot(x[0] - Math.cos(4) - Math.cos(2), (vx[0] + 2 * Math.sin(4) + Math.sin(2)) / 2);
  }
  expect(Math.log2((await measureError(fps)) / (await measureError(2 * fps)))).toBeCloseTo(order, 0);
});

test("update runs after the integrator with the time at the end of the step, and the integrator needs a force", async () => {
  const source = "function start(b) { b.vx = 8; } function update(b, dt, time) { b.y = b.x; b.vy = time; }";
  const withForce = await after({ source: `${source} function force(b) {}`, bodies: 1 }, 0.25, 4);
  expect([withForce.x[0], withForce.y[0], withForce.vy[0]]).toEqual([2, 2, 0.25]);
  const withoutForce = await after({ source, bodies: 1 }, 0.25, 4);
  expect(withoutForce.x[0]).toBe(0);
});

test.each(readdirSync(EXAMPLES_FOLDER))(
  "%s has no warnings, gives the same bits on every backend and thread count, and stays in view",
  async (name) => {
    const source = readExample(name);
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
    const fractionInView = mean(x.map((_, i) => x[i] > left && x[i] < right && y[i] > bottom && y[i] < top));
    expect(fractionInView).toBeGreaterThan(0.8);
  },
);

describe("the examples do what their comments say", () => {
  test("lerp.js depends on the frame rate until it uses decay", async () => {
    const source = readExample("lerp.js");
    expect(await getVerdict(source)).toBe("dependent");
    const withDecay = source.replace(/.*lerp\(b.*\n/g, "").replaceAll("// b.", "b.");
    expect(await getVerdict(withDecay)).toBe("close");
  });

  test("attractor.js diverges under variable steps", async () => {
    expect(await getVerdict(readExample("attractor.js"), { seconds: 10 })).toBe("dependent");
  });

  test("fireworks.js depends on the frame rate only if it drops the leftover time", async () => {
    const source = readExample("fireworks.js");
    const options = { seconds: 20, displays: ["23", "144"] };
    expect(await getVerdict(source, options)).toBe("close");
    expect(await getVerdict(source.replace("age -= LIFE", "age = 0"), options)).toBe("dependent");
  });

  test("pendulums.js swings over the top only with explicit Euler", async () => {
    const findHighestY = async (source) => Math.max(...(await after({ source, bodies: 500 }, 40, 60)).y);
    const source = readExample("pendulums.js");
    expect(await findHighestY(source)).toBeLessThan(0.1);
    expect(await findHighestY(source.replace("b.angle += b.swing", "b.angle += before"))).toBeGreaterThan(
      0.5,
    );
  });

  test("charges.js gains speed under euler and semi-implicit, but not under rk4", async () => {
    async function measureSpeed(integrator, seconds) {
      const { vx, vy } = await after(
        { source: readExample("charges.js"), bodies: 1, integrator },
        seconds,
        60,
      );
      return Math.hypot(vx[0], vy[0]);
    }
    const initialSpeed = await measureSpeed("rk4", 0);
    expect(await measureSpeed("euler", 10)).toBeGreaterThan(1.3 * initialSpeed);
    expect(await measureSpeed("semi-implicit", 10)).toBeGreaterThan(1.3 * initialSpeed);
    expect(await measureSpeed("rk4", 10)).toBeCloseTo(initialSpeed, 3);
  });
});

describe("the stress report", () => {
  test("names the field of a per-step lerp, and passes it with decay or a fixed step", async () => {
    const lerp = "function update(b) { b.x += (1 - b.x) * 0.1; }";
    expect(await runStress(lerp)).toMatchObject({
      verdict: "dependent",
      cause: expect.stringContaining("update changes b.x even when dt is 0"),
    });
    expect(await getVerdict("function update(b, dt) { b.x = decay(b.x, 1, 6.3, dt); }")).toBe("close");
    expect(await getVerdict(lerp, { stepping: "fixed" })).toBe("identical");
  });

  test.each([
    [
      "function update(b, dt) { b.x += (random() - 0.5) * dt * 50; }",
      "dependent",
      "random() returns new numbers at every step",
    ],
    ["function update(b, dt) { b.x += 50 * dt * dt; }", "dependent", "cannot tell whether that is a bug"],
    ["function update(b) { b.x = b.x / b.y; }", "unstable", "cannot tell whether the step is too long"],
  ])("claims no more than it knows about %s", async (source, verdict, cause) => {
    expect(await runStress(source)).toMatchObject({ verdict, cause: expect.stringContaining(cause) });
  });

  test("finds and names a per-step change even when the positions agree", async () => {
    expect(await runStress("function update(b, dt) { b.x += dt; b.hp -= 1; }")).toMatchObject({
      verdict: "dependent",
      cause: expect.stringContaining("update changes b.hp even when dt is 0"),
    });
  });

  test("includes the compiler's warnings, and says when the lanes agree only because nothing moved", async () => {
    const report = await runStress("function update(b, dt) { b.x += b.sped * dt; }");
    expect([report.verdict, report.cause]).toEqual([
      "identical",
      "But nothing has moved, so this proves little.",
    ]);
    expect(report.notes).toEqual([expect.stringMatching(/^Line 1, column 33: Nothing sets b\.sped, /)]);
  });

  test("says when a fixed step hides a bug", async () => {
    const report = await runStress("function update(b) { b.x += 0.01; }", { stepping: "fixed" });
    expect(report.cause).toMatch(/^The fixed step hides a bug: update changes b\.x/);
  });
});

test("random() is uniform, is uncorrelated across bodies, calls, steps and seeds, and ignores the body count", async () => {
  const source = "function update(b) { b.vx = b.x; b.x = random(); b.y = random(); }";
  const { x, y: nextCall, vx: previousStep } = await after({ source, bodies: 40_000 }, 2, 1);
  const { x: otherSeed } = await after({ source, bodies: 40_000, seed: 2 }, 2, 1);
  const previousBody = x.map((_, i) => x.at(i - 1));
  expect(x.every((value) => value >= 0 && value < 1)).toBe(true);
  expect(mean(x)).toBeCloseTo(0.5, 2);
  for (const other of [nextCall, previousStep, otherSeed, previousBody]) {
    // A uniform value in [0, 1) has a variance of 1/12.
    const correlation = 12 * mean(x.map((value, i) => (value - 0.5) * (other[i] - 0.5)));
    expect(Math.abs(correlation)).toBeLessThan(0.02);
  }
  expect((await after({ source, bodies: 7 }, 2, 1)).x).toEqual(x.slice(0, 7));
});

test("the code can read its sliders, the body count and the pointer", async () => {
  const source = `const k = param(2, 0, 9);
    function update(b) { b.x = k * count + b.index; b.y = pointer.down ? pointer.x * pointer.vy : -1; }`;
  const world = await createWorld({ source, bodies: 5, params: { k: 3 } });
  function stepAndReadLastBody() {
    world.step(0.1);
    return [world.view().x[4], world.view().y[4]];
  }
  expect(stepAndReadLastBody()).toEqual([19, -1]);
  world.setParams({ k: 1 });
  world.point("throw", 2, 0, 0, 7);
  expect(stepAndReadLastBody()).toEqual([9, 14]);
  world.point("none");
  expect(stepAndReadLastBody()).toEqual([9, -1]);
  await expect(createWorld({ source, params: { k: 10 } })).rejects.toThrow(
    '"k" must be a number from 0 to 9, not 10.',
  );
  await expect(createWorld({ source, scene: "pile" })).rejects.toThrow(
    '"scene" must be custom when there is a source',
  );
});

test("the bounds come from view(), or else fit the starting positions at any scale", () => {
  const getBounds = (source) => compileScene(source).physics.bounds(10_000);
  expect(getBounds("view(-1, 3, 0, 2); function start(b) {}")).toEqual({
    left: -1,
    right: 3,
    bottom: 0,
    top: 2,
  });
  for (const scale of [0.001, 1, 800]) {
    const { left, right } = getBounds(
      `function start(b) { b.x = ${scale} * (1 + random()); b.y = ${scale} * random(); }`,
    );
    expect([left / scale, right / scale]).toEqual([expect.closeTo(0.93, 1), expect.closeTo(2.07, 1)]);
  }
});
