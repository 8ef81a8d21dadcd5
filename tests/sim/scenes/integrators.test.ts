// Checks the integrators, and the small scenes that show them, against closed-form solutions.
import { describe, expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { spring } from "../../../web/time/index.ts";
import { after, distance, mean } from "../helpers.ts";

describe.each([
  { scene: "springs", params: { stiffness: 16, damping: 1 }, reference: { integrator: "exact", fps: 1 } },
  { scene: "orbits", params: { mass: 8 }, reference: { integrator: "exact", fps: 1 } },
  // N-body motion has no closed form, so RK4 with short steps stands in for one.
  { scene: "galaxy", params: { softening: 1 }, reference: { integrator: "rk4", fps: 64 } },
])("the order of convergence in $scene", ({ scene, params, reference }) => {
  // Each frame rate is low enough for the integrator's error to be well above f32 rounding.
  test.each([
    { integrator: "euler", order: 1, fps: 256 },
    { integrator: "semi-implicit", order: 1, fps: 256 },
    { integrator: "verlet", order: 2, fps: 32 },
    { integrator: "rk4", order: 4, fps: 8 },
  ])("$integrator is of order $order", async ({ integrator, order, fps }) => {
    const options = { scene, bodies: 9, params };
    const expected = await after({ ...options, integrator: reference.integrator }, 1, reference.fps);
    const error = distance(await after({ ...options, integrator }, 1, fps), expected);
    const halfStepError = distance(await after({ ...options, integrator }, 1, 2 * fps), expected);
    const measuredOrder = Math.log2(error / halfStepError);
    expect(Math.abs(measuredOrder - order)).toBeLessThan(0.1 * order);
  });
});

describe("race", () => {
  test.each([
    { fps: 30, corrected: false, distances: [30, 120, 60] },
    { fps: 144, corrected: false, distances: [144, 25, 60] },
    { fps: 144, corrected: true, distances: [60, 60, 60] },
  ])(
    "at $fps fps with corrected $corrected, the no-dt, dt-twice and correct runners cover $distances m",
    async ({ fps, corrected, distances }) => {
      const { x } = await after(
        { scene: "race", bodies: 3, params: { event: "run", speed: 60, corrected } },
        1,
        fps,
      );
      expect([...x].map(Math.round)).toEqual(distances);
    },
  );

  test.each([30, 144])(
    "at %i fps, friction per second is exact and friction per frame is not",
    async (fps) => {
      const params = { event: "friction", shove: 100, drag: 6 };
      const { x, vx } = await after({ scene: "race", bodies: 2, params }, 1, fps);
      const [perFrameSpeed, perSecondSpeed] = vx;
      expect(perSecondSpeed).toBeCloseTo(100 * Math.exp(-6), 5);
      expect(x[1]).toBeCloseTo((100 * (1 - Math.exp(-6))) / 6, 3);
      expect(perFrameSpeed / (100 * Math.exp((-6 * fps) / 60))).toBeCloseTo(1, 4);
    },
  );

  test.each([
    ["exact", 30, 2.5],
    ["verlet", 30, 2.5],
    ["semi-implicit", 30, 2.3333],
    ["semi-implicit", 60, 2.4167],
    ["semi-implicit", 144, 2.4653],
  ])("with %s at %i fps, a jump is %f m high", async (integrator, fps, apex) => {
    const options = { scene: "race", bodies: 3, integrator, params: { event: "jump" } };
    const start = await after(options, 0, 1);
    const top = await after(options, 0.5, fps);
    expect(top.y[0] - start.y[0]).toBeCloseTo(apex, 3);
  });
});

test.each([
  ["euler", 450],
  ["semi-implicit", 550],
  ["exact", 500],
])("with %s, a gravity of 10 m/s² lowers a body by %i m over ten steps of 1 s", async (integrator, drop) => {
  const params = { gravity: 10, drag: 0, spread: 0, speed: 100, lifetime: 20 };
  const { y } = await after({ scene: "fountain", bodies: 1, integrator, params }, 10, 1);
  expect(y[0]).toBeCloseTo(params.speed * 10 - drop, 3);
});

describe("springs", () => {
  /** Returns the displacement of one spring that is released from rest at 1 m. */
  async function measureDisplacement(integrator, params, seconds, fps) {
    const { y } = await after({ scene: "springs", bodies: 1, integrator, params }, seconds, fps);
    return y[0];
  }

  const CLOSED_FORMS = [
    { name: "lightly damped", stiffness: 100, damping: 2, seconds: 1, expected: -0.3368516806 },
    { name: "underdamped", stiffness: 100, damping: 5, seconds: 1, expected: -0.0847759623 },
    {
      name: "overdamped",
      stiffness: 4,
      damping: 20,
      seconds: 1,
      expected: spring(1, 0, 0, 4, 20, 1).position,
    },
    // (1 + ωt)·exp(-ωt), with ωt = 2.
    {
      name: "critically damped",
      stiffness: (2 / 0.3) ** 2,
      damping: 4 / 0.3,
      seconds: 0.3,
      expected: 3 * Math.exp(-2),
    },
  ];

  test.each(CLOSED_FORMS)(
    "the exact integrator matches the $name closed form, in any number of steps",
    async ({ stiffness, damping, seconds, expected }) => {
      for (const steps of [1, 7, 144]) {
        const displacement = await measureDisplacement(
          "exact",
          { stiffness, damping },
          seconds,
          steps / seconds,
        );
        expect(displacement).toBeCloseTo(expected, 5);
      }
    },
  );

  /** Semi-implicit Euler keeps this spring stable up to a step of 0.156 s. */
  const params = { stiffness: 100, damping: 5 };

  test("semi-implicit Euler explodes above its stability limit, and the exact integrator does not", async () => {
    const measureSize = async (integrator, dt) =>
      Math.abs(await measureDisplacement(integrator, params, 5.5, 1 / dt));
    expect(await measureSize("semi-implicit", 0.25)).toBeGreaterThan(1e6);
    expect(await measureSize("semi-implicit", 0.16)).toBeGreaterThan(10);
    expect(await measureSize("semi-implicit", 0.15)).toBeLessThan(0.01);
    expect(await measureSize("exact", 0.25)).toBeLessThan(1e-5);
  });

  test("the report of a blow-up gives the longest stable step", async () => {
    const report = await stress({
      scene: "springs",
      bodies: 1,
      integrator: "semi-implicit",
      params,
      stepping: "variable",
      maxDelta: null,
      displays: ["60", "4"],
    });
    expect(report).toMatchObject({ verdict: "unstable", cause: expect.stringContaining("about 156 ms") });
  });
});

describe("orbits", () => {
  test("a circular orbit spirals outward with Euler, and keeps its radius with Verlet", async () => {
    async function measureRadius(integrator) {
      const { x, y } = await after(
        { scene: "orbits", bodies: 1, integrator, params: { eccentricity: 0 } },
        30,
        60,
      );
      return Math.hypot(x[0], y[0]);
    }
    expect(await measureRadius("euler")).toBeGreaterThan(2);
    expect(await measureRadius("verlet")).toBeCloseTo(1, 2);
  });

  test.each([1, 50])(
    "in %i exact steps, a body returns to its start after one orbital period",
    async (steps) => {
      const params = { mass: 20, eccentricity: 0.5 };
      const options = { scene: "orbits", bodies: 1, integrator: "exact", params };
      // This is Kepler's third law, for a semi-major axis of 1 m.
      const period = (2 * Math.PI) / Math.sqrt(params.mass);
      const start = await after(options, 0, 1);
      const end = await after(options, period, steps / period);
      expect(distance(end, start)).toBeLessThan(1e-4);
    },
  );
});

describe("tunnel", () => {
  const speed = 24;
  const thickness = 0.42;

  async function measureFractionThrough(fps, swept) {
    const { x } = await after(
      { scene: "tunnel", bodies: 9000, params: { speed, thickness, swept } },
      3.9,
      fps,
    );
    return x.filter((value) => value > 0).length / x.length;
  }

  test("with long steps, the predicted fraction of bodies gets through the wall", async () => {
    const fps = 10;
    const beamSpeeds = Array.from({ length: 9 }, (_, beam) => speed * (1 - (0.55 * beam) / 8));
    // A body is stopped only if one of its steps ends inside the wall.
    const predicted = mean(beamSpeeds.map((beamSpeed) => 1 - thickness / (beamSpeed / fps)));
    expect(await measureFractionThrough(fps, false)).toBeCloseTo(predicted, 1);
  });

  test("with short steps or the swept test, none gets through", async () => {
    expect(await measureFractionThrough(60, false)).toBe(0);
    expect(await measureFractionThrough(10, true)).toBe(0);
  });

  test("clamping dt to a safe step keeps variable-step lanes close", async () => {
    const report = await stress({ scene: "tunnel", bodies: 500, stepping: "variable", maxDelta: 1 / 60 });
    expect(report.verdict).toBe("close");
  });
});

describe("galaxy", () => {
  test("the accelerations equal the direct sum over all pairs", async () => {
    const bodies = 103;
    const params = { mass: 16, softening: 0.2 };
    const start = await after({ scene: "galaxy", bodies, params }, 0, 1);
    // After one step of 1 s, the change in velocity equals the acceleration.
    const end = await after({ scene: "galaxy", bodies, params }, 1, 1);
    for (let i = 0; i < bodies; i++) {
      let ax = 0;
      for (let j = 0; j < bodies; j++) {
        const dx = start.x[j] - start.x[i];
        const dy = start.y[j] - start.y[i];
        ax += ((params.mass / bodies) * dx) / (dx ** 2 + dy ** 2 + params.softening ** 2) ** 1.5;
      }
      expect(end.vx[i] - start.vx[i]).toBeCloseTo(ax, 4);
    }
  });

  test("it is chaotic: a 1% difference in step length grows a thousandfold", async () => {
    const options = { scene: "galaxy", bodies: 200, integrator: "rk4" };
    const measureDivergence = async (seconds) =>
      distance(await after(options, seconds, 100), await after(options, seconds, 101));
    expect(await measureDivergence(10)).toBeGreaterThan(1000 * (await measureDivergence(1)));
  });

  test("it has no exact integrator", async () => {
    await expect(createWorld({ scene: "galaxy", integrator: "exact" })).rejects.toThrow(
      '"integrator" must be one of semi-implicit, euler, verlet, rk4 in the galaxy scene, not "exact".',
    );
  });
});
