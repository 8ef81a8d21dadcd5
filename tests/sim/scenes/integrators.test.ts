import { describe, expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { spring } from "../../../web/time/index.ts";
import { after, distance } from "../helpers.ts";

describe("order of convergence", () => {
  // Each is measured at steps long enough for its error to stand clear of f32's.
  const ORDERS = [
    ["euler", 1, 256],
    ["semi-implicit", 1, 256],
    ["verlet", 2, 32],
    ["rk4", 4, 8],
  ];
  const CASES = {
    springs: { scene: "springs", bodies: 9, params: { stiffness: 16, damping: 1 } },
    orbits: { scene: "orbits", bodies: 9, params: { mass: 8 } },
    galaxy: { scene: "galaxy", bodies: 9, params: { softening: 1 } },
  };
  describe.each(Object.entries(CASES))("in %s", (scene, options) => {
    test.each(ORDERS)("%s is of order %i", async (integrator, order, fps) => {
      const truth = await after(
        { ...options, integrator: scene === "galaxy" ? "rk4" : "exact" },
        1,
        scene === "galaxy" ? 64 : 1,
      );
      const error = async (rate) => distance(await after({ ...options, integrator }, 1, rate), truth);
      expect(Math.abs(Math.log2((await error(fps)) / (await error(2 * fps))) - order)).toBeLessThan(
        0.1 * order,
      );
    });
  });
});

describe("race", () => {
  const race = (params, more) => ({ scene: "race", bodies: 3, params, ...more });

  test("one unit a frame is 30 at 30 fps and 144 at 144, dt twice goes the other way, and correcting cures both", async () => {
    const run = async (fps, corrected) =>
      [...(await after(race({ event: "run", speed: 60, corrected }), 1, fps)).x].map(Math.round);
    expect(await run(30, false)).toEqual([30, 120, 60]);
    expect(await run(144, false)).toEqual([144, 25, 60]);
    expect(await run(144, true)).toEqual([60, 60, 60]);
  });

  test.each([30, 144])(
    "at %i fps, friction per second is exact and friction per frame is not",
    async (fps) => {
      const { x, vx } = await after(race({ event: "friction", shove: 100, drag: 6 }, { bodies: 2 }), 1, fps);
      expect(vx[1]).toBeCloseTo(0.247875, 5);
      expect(x[1]).toBeCloseTo(16.625354, 3);
      expect(vx[0] / (100 * Math.exp(-0.1 * fps))).toBeCloseTo(1, 4);
    },
  );

  test.each([
    ["exact", 30, 2.5],
    ["verlet", 30, 2.5],
    ["semi-implicit", 30, 2.3333],
    ["semi-implicit", 60, 2.4167],
    ["semi-implicit", 144, 2.4653],
  ])("a jump under %s at %i fps is %f high", async (integrator, fps, apex) => {
    const options = race({ event: "jump" }, { integrator });
    expect((await after(options, 0.5, fps)).y[0] - (await after(options, 0, 1)).y[0]).toBeCloseTo(apex, 3);
  });
});

test.each([
  ["euler", 450],
  ["semi-implicit", 550],
  ["exact", 500],
])("acceleration 10 for ten steps of 1 s under %s covers %i", async (integrator, fallen) => {
  const options = {
    scene: "fountain",
    bodies: 1,
    integrator,
    params: { gravity: 10, drag: 0, spread: 0, speed: 100, lifetime: 20 },
  };
  expect((await after(options, 10, 1)).y[0]).toBeCloseTo(100 * 10 - fallen, 3);
});

describe("springs", () => {
  const one = (damping, integrator = "exact", stiffness = 100) => ({
    scene: "springs",
    bodies: 1,
    integrator,
    params: { stiffness, damping },
  });

  test.each([1, 7, 144])("the exact step matches the closed forms in %i steps", async (fps) => {
    expect((await after(one(2), 1, fps)).y[0]).toBeCloseTo(-0.3368516806, 5);
    expect((await after(one(5), 1, fps)).y[0]).toBeCloseTo(-0.0847759623, 5);
    expect((await after(one(20, "exact", 4), 1, fps)).y[0]).toBeCloseTo(
      spring(1, 0, 0, 4, 20, 1).position,
      5,
    );
    expect(1 - (await after(one(4 / 0.3, "exact", (2 / 0.3) ** 2), 0.3, fps / 0.3)).y[0]).toBeCloseTo(
      0.5939941503,
      5,
    );
  });

  test("semi-implicit explodes past dt 0.156, and the exact step does not", async () => {
    const size = async (integrator, dt) => Math.abs((await after(one(5, integrator), 5.5, 1 / dt)).y[0]);
    expect(await size("semi-implicit", 0.25)).toBeGreaterThan(1e6);
    expect(await size("semi-implicit", 0.16)).toBeGreaterThan(10);
    expect(await size("semi-implicit", 0.15)).toBeLessThan(0.01);
    expect(await size("exact", 0.25)).toBeLessThan(1e-5);
  });

  test("a blow-up is explained, with the stable step", async () => {
    const report = await stress({
      ...one(5, "semi-implicit"),
      stepping: "variable",
      maxDelta: null,
      displays: ["60", "4"],
    });
    expect(report).toMatchObject({ verdict: "unstable", cause: expect.stringContaining("156 ms") });
  });
});

describe("orbits", () => {
  test("Euler spirals out, and Verlet holds", async () => {
    const radius = async (integrator) => {
      const { x, y } = await after(
        { scene: "orbits", bodies: 1, integrator, params: { eccentricity: 0 } },
        30,
        60,
      );
      return Math.hypot(x[0], y[0]);
    };
    expect(await radius("euler")).toBeGreaterThan(2);
    expect(await radius("verlet")).toBeCloseTo(1, 2);
  });

  test.each([1, 50])("an ellipse closes after Kepler's period, in %i exact steps", async (steps) => {
    const options = {
      scene: "orbits",
      bodies: 1,
      integrator: "exact",
      params: { mass: 20, eccentricity: 0.5 },
    };
    const period = (2 * Math.PI) / Math.sqrt(20);
    expect(distance(await after(options, period, steps / period), await after(options, 0, 1))).toBeLessThan(
      1e-4,
    );
  });
});

test("tunnel: a long step lets the predicted share through, and a short step or a swept test none", async () => {
  const share = async (fps, swept) => {
    const { x } = await after({ scene: "tunnel", bodies: 9000, params: { swept } }, 3.9, fps);
    return x.filter((value) => value > 0).length / 9000;
  };
  const beams = Array.from({ length: 9 }, (_, beam) => 1 - 0.42 / (0.1 * 24 * (1 - (0.55 * beam) / 8)));
  expect(await share(10, false)).toBeCloseTo(beams.reduce((sum, value) => sum + value) / 9, 1);
  expect([await share(60, false), await share(10, true)]).toEqual([0, 0]);
  expect(
    (await stress({ scene: "tunnel", bodies: 500, stepping: "variable", maxDelta: 1 / 60 })).verdict,
  ).toBe("close");
});

describe("galaxy", () => {
  test("its accelerations are the plain sum over pairs", async () => {
    const options = { scene: "galaxy", bodies: 103 };
    const [a, b] = [await after(options, 0, 1), await after(options, 1, 1)];
    for (let i = 0; i < 103; i++) {
      const pull = a.x.reduce(
        (sum, x, j) => sum + (x - a.x[i]) / ((x - a.x[i]) ** 2 + (a.y[j] - a.y[i]) ** 2 + 0.04) ** 1.5,
        0,
      );
      expect(b.vx[i] - a.vx[i]).toBeCloseTo((pull * 16) / 103, 4);
    }
  });

  test("a tiny difference in the steps grows", async () => {
    const apart = async (seconds) =>
      distance(
        await after({ scene: "galaxy", bodies: 200, integrator: "rk4" }, seconds, 100),
        await after({ scene: "galaxy", bodies: 200, integrator: "rk4" }, seconds, 101),
      );
    expect(await apart(10)).toBeGreaterThan(1000 * (await apart(1)));
  });

  test("it offers no exact step", async () => {
    await expect(createWorld({ scene: "galaxy", integrator: "exact" })).rejects.toThrow(
      /semi-implicit, euler, verlet, rk4/,
    );
  });
});
