import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkFrameRate } from "../../../web/check.ts";
import { Clock, decay, lerp, spring } from "../../../web/time/index.ts";
import "../../../web/vitest.ts";
import { cli, scratch } from "../../cli/helpers.ts";

const number = (start, update) => ({ init: () => start, update });
const body = (start, change) => ({
  init: () => ({ ...start }),
  update: (state, dt, time) => void change(state, dt, time),
});
const euler = (stiffness, damping) =>
  body({ x: 1, v: 0 }, (s, dt) => {
    s.v -= (stiffness * s.x + damping * s.v) * dt;
    s.x += s.v * dt;
  });

describe("no false alarm", () => {
  const RIGHT = {
    decay: (k) => number(-k, (x, dt) => decay(x, k, 9, dt)),
    "a spring that crosses zero": (k) => ({
      init: () => ({ position: k, velocity: 0 }),
      update: (s, dt) => spring(s.position, s.velocity, 0, 400, 1, dt),
    }),
    "constant velocity far from zero": (k) =>
      body({ x: 1e6 * k, mass: Infinity }, (s, dt) => Object.assign(s, { x: s.x + k * dt })),
    "a value that never moves": (k) => number(k, (x) => x),
    "a value that only rounding moves": (k) => number(k, (x, dt) => (x * (1 + dt)) / (1 + dt)),
    "f32 state": (k) => ({
      init: () => Float32Array.of(k, 0),
      update: (s, dt) => void s.set([decay(s[0], 0, 3, dt), s[1] + dt]),
    }),
    "our own clock": (k) => ({
      init() {
        const clock = new Clock();
        clock.tick(0);
        return { x: 0, clock };
      },
      update(s, _dt, time) {
        for (let left = s.clock.tick(1000 * time).steps; left > 0; left--) s.x = lerp(s.x, k, 0.1);
      },
    }),
    "an accumulator": (k) =>
      body({ x: 0, previous: 0, pending: 0 }, (s, dt) => {
        for (s.pending += dt; s.pending >= 1 / 60; s.pending -= 1 / 60)
          [s.previous, s.x] = [s.x, lerp(s.x, k, 0.1)];
      }),
  };
  test.each(Object.entries(RIGHT))("on %s, at any scale", (_name, make) => {
    fc.assert(
      fc.property(fc.integer({ min: -15, max: 15 }), fc.constantFrom(1, 2, 5), (power, seconds) => {
        expect(make(1.7 * 10 ** power)).toBeFrameRateIndependent({ seconds });
      }),
      { numRuns: 12 },
    );
  });
});

test.each([
  ["dt-missing", number(0, (x) => x + 2)],
  ["dt-missing", body({ x: 0, v: 0 }, (s, dt) => Object.assign(s, { x: s.x + s.v * dt, v: s.v + 0.1 }))],
  ["dt-twice", number(5, (x, dt) => x + 100 * dt * dt)],
  [
    "dt-twice",
    body({ x: 0, v: 0 }, (s, dt) => Object.assign(s, { x: s.x + s.v * dt, v: s.v + 9 * dt * dt })),
  ],
  [
    "per-frame-smoothing",
    body({ x: 0, v: 0 }, (s, dt) => Object.assign(s, { x: s.x + s.v * dt, v: (s.v + 9 * dt) * 0.9 })),
  ],
  ["per-frame-smoothing", number(0, (x, _dt, time) => lerp(x, Math.sin(3 * time), 0.1))],
  ["first-order", number(0, (x, dt) => lerp(x, 1, 8 * dt))],
  ["first-order", euler(100, 2)],
  ["unknown", number(0, (x, dt) => x + (dt > 0.02 ? 2 : 1) * dt)],
])("it tells %s from behaviour (case %#)", (kind, subject) => {
  expect(checkFrameRate(subject)).toMatchObject({ verdict: "dependent", diagnosis: { kind } });
});

test("a lerp gets the half-life that keeps its feel, however long the run and in milliseconds too", () => {
  for (const options of [{}, { seconds: 60 }, { milliseconds: true }]) {
    expect(
      checkFrameRate(
        number(0, (x) => lerp(x, 1, 0.15)),
        options,
      ).diagnosis.halfLife,
    ).toBeCloseTo(0.0711, 4);
  }
  expect(number(0, (x, ms) => decay(x, 1, 0.005, ms))).toBeFrameRateIndependent({ milliseconds: true });
});

test("instability gets the largest safe dt", () => {
  const { verdict, diagnosis } = checkFrameRate(euler(100, 5), { displays: ["4", "60"] });
  expect(verdict).toBe("unstable");
  expect(diagnosis.safeDt).toBeCloseTo(0.156, 2);
  expect(checkFrameRate(euler(1e6, 0)).diagnosis.safeDt).toBeCloseTo(0.002, 4);
});

test("it names the field, the time and each display's value, in nested objects and classes", () => {
  class Camera {
    #zoom = 0;
    get zoom() {
      return this.#zoom;
    }
    step() {
      this.#zoom++;
      return this;
    }
  }
  function init() {
    const state = { fine: new Map([["a", 1]]), views: [{ camera: new Camera() }] };
    return Object.assign(state, { self: state });
  }
  const { field, at, values } = checkFrameRate(
    { init, update: (state) => state.views[0].camera.step() },
    { displays: ["30", "60"] },
  );
  expect(field).toBe("views[0].camera.zoom");
  expect(values).toEqual([30, 60].map((rate) => ({ display: String(rate), value: Math.ceil(rate * at) })));
});

let made = 0;
test.each([
  ["a counter that init does not reset", { init: () => ({ id: made++ }), update() {} }],
  [
    "a clock that is not looked after",
    {
      init: () => ({ start: 0 }),
      update: (s) => ({ ...s, start: new Date().toISOString().slice(17, 23) * 1 }),
    },
  ],
])("%s is reported as a subject that differs from itself", (_name, subject) => {
  expect(checkFrameRate(subject)).toMatchObject({
    verdict: "unstable",
    diagnosis: { kind: "nondeterministic" },
  });
});

test.each([
  [body({ name: "x", list: [] }, () => {}), {}, /no numbers/],
  [{ init: () => 0 }, {}, /function named update/],
  [number(0, async () => 1), {}, /promise/],
  [number(0, (x) => x.y.z), {}, /update\(\) threw/],
  [number(0, (x) => x), { secs: 1 }, /no key "secs"/],
])("bad input is an error, not a pass (case %#)", (subject, options, message) => {
  expect(() => checkFrameRate(subject, options)).toThrow(message);
});

test("the matcher's failure says what to change", () => {
  const subject = number(0, (x) => lerp(x, 1, 0.1));
  expect(subject).not.toBeFrameRateIndependent();
  expect(() => expect(subject).toBeFrameRateIndependent()).toThrow(/on 144: .*x = smooth\(x, 1, 0.11, dt\)/s);
});

describe("the command", () => {
  const { file } = scratch();

  test.each([
    ["three-lerp", "dependent", "per-frame-smoothing"],
    ["three-damp", "close", "none"],
    ["maath-damp", "close", "none"],
    ["matter-variable", "dependent", "first-order"],
    ["matter-fixed", "identical", "none"],
  ])("finds examples/%s.ts %s", (name, verdict, kind) => {
    const run = cli("check", `examples/${name}.ts`, "--json");
    expect(run.json()).toMatchObject({ verdict, diagnosis: { kind } });
    expect(run.status).toBe(verdict === "dependent" ? 1 : 0);
  });

  test("follows path aliases, loads .tsx, and tells the subject's options from the check's", () => {
    file("tsconfig.json", '{ "compilerOptions": { "baseUrl": ".", "paths": { "@game/*": ["./*"] } } }');
    file("speed.ts", "export const speed: number = 3;");
    const game = `import { speed } from "@game/speed";
      export const Hud = () => <><b>{speed}</b></>;
      export default { options: { seconds: "many" }, init: () => 0, update: (x: number) => x + speed };`;
    const run = (text) => cli("check", file("game.tsx", text), "--json").json();
    expect(run(game).diagnosis.code).toContain("180 * dt");
    expect(run(game).at).toBeCloseTo(2, 1);
    expect(run(`${game} export const options = { seconds: 1 };`).at).toBeCloseTo(1, 1);
    // As Vite's templates have it.
    file("tsconfig.app.json", '{ "compilerOptions": { "paths": { "@game/*": ["./*"] } } }');
    file("tsconfig.json", '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }');
    expect(run(game).diagnosis.code).toContain("180 * dt");
  });

  test.each([
    ["const width: number = 1;\nwindow.onload = () => width;", /page.ts:2\).*touches window.*audit/],
    ["export const init = () => 0;\n\nexport function update(x) {\n  return x.y.z;\n}", /threw.*page.ts:4\)/],
  ])("gives the line of an error (case %#)", (text, message) => {
    expect(cli("check", file("page.ts", text))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });

  test("keeps a module's own output and timers out of the way, and refuses a broken one", () => {
    const noisy = file(
      "noisy.mjs",
      'console.log("hi"); setInterval(() => {}, 9); export default { init: () => 0, update: (x, dt) => x + dt };',
    );
    expect(["identical", "close"]).toContain(cli("check", noisy, "--json").json().verdict);
    for (const [text, message] of [
      ["export default {", /could not be loaded/],
      ["export default 5", /must be a subject/],
    ]) {
      expect(cli("check", file("bad.ts", text))).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
    }
  });
});

test.each([20, 30, 50, 60, 100, 120])("our own clock passes at %i steps a second", (stepRate) => {
  function init() {
    const clock = new Clock({ stepRate });
    clock.tick(0);
    return { clock, steps: 0 };
  }
  const update = (s, _dt, time) =>
    void Object.assign(s, { steps: s.steps + s.clock.tick(1000 * time).steps });
  expect(checkFrameRate({ init, update }).verdict).toBe("identical");
});

test.each([
  [
    "a spring at rest",
    {
      init: () => ({ position: 0.3, velocity: 0 }),
      update: (s, dt) => spring(s.position, s.velocity, 0.1 + 0.2, 100, 5, dt),
    },
  ],
  [
    "f32 far from zero",
    { init: () => Float32Array.of(1000), update: (s, dt) => void s.set([s[0] + dt / 50]) },
  ],
  [
    "NaN and Infinity that are meant",
    body({ last: NaN, best: 0, x: 0 }, (s, dt) => Object.assign(s, { best: Infinity, x: s.x + dt })),
  ],
  [
    "a part of the state, returned by accident",
    {
      init: () => ({ x: 0, mesh: { at: { x: 0 } } }),
      update: (s, dt) => Object.assign(s.mesh.at, { x: s.mesh.at.x + dt }),
    },
  ],
])("%s is no alarm", (_name, subject) => {
  expect(subject).toBeFrameRateIndependent();
});

test.each([
  [
    "friction on a hidden speed",
    "per-frame-smoothing",
    {
      ...body({ x: 0, v: 10 }, (s, dt) => Object.assign(s, { v: 0.95 * s.v, x: s.x + s.v * dt })),
      read: (s) => s.x,
    },
  ],
  ["a lerp that is over at once", "per-frame-smoothing", number(0, (x) => lerp(x, 100, 0.91))],
  ["a fade that is over at once", "dt-missing", number(1, (x) => Math.max(0, x - 0.2))],
  ["a stored dt", "unknown", body({ dt: 0 }, (s, dt) => Object.assign(s, { dt }))],
  [
    "a field on one display only",
    "unknown",
    body({ x: 0 }, (s, dt) => dt > 0.03 && Object.assign(s, { bonus: 5 })),
  ],
])("%s is dependent, as %s", (_name, kind, subject) => {
  expect(checkFrameRate(subject)).toMatchObject({ verdict: "dependent", diagnosis: { kind } });
});

test("a backlog is no blow-up, and position Verlet is not missing its dt", () => {
  const backlog = number(0, (pending, dt) => (pending + dt >= 1 / 60 ? pending + dt - 1 / 60 : pending + dt));
  expect(checkFrameRate(backlog).verdict).toBe("dependent");
  const verlet = body({ x: 0, before: 0 }, (s, dt) =>
    Object.assign(s, { x: 2 * s.x - s.before - 10 * dt * dt, before: s.x }),
  );
  expect(checkFrameRate(verlet).diagnosis.kind).not.toBe("dt-missing");
});
