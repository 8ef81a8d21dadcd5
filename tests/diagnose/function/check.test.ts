import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkFrameRate } from "../../../web/check.ts";
import { Clock, decay, lerp, spring } from "../../../web/time/index.ts";
import "../../../web/vitest.ts";
import { cli, scratch } from "../../cli/helpers.ts";

/** A subject whose whole state is one number. */
const scalar = (start, update) => ({ init: () => start, update });
/** A subject whose state is an object, which `change` mutates. */
const mutating = (start, change) => ({
  init: () => ({ ...start }),
  update: (state, dt, time) => void change(state, dt, time),
});
const eulerSpring = (stiffness, damping) =>
  mutating({ x: 1, v: 0 }, (s, dt) => {
    s.v -= (stiffness * s.x + damping * s.v) * dt;
    s.x += s.v * dt;
  });

describe("correct code passes", () => {
  /** Each makes a subject whose values are about as large as `scale`. */
  const CORRECT = {
    decay: (scale) => scalar(-scale, (x, dt) => decay(x, scale, 9, dt)),
    "a spring that crosses zero": (scale) => ({
      init: () => ({ position: scale, velocity: 0 }),
      update: (s, dt) => spring(s.position, s.velocity, 0, 400, 1, dt),
    }),
    "constant velocity far from zero": (scale) =>
      mutating({ x: 1e6 * scale, mass: Infinity }, (s, dt) => Object.assign(s, { x: s.x + scale * dt })),
    "a value that never moves, beside one that does": (scale) =>
      mutating({ still: scale, x: 0 }, (s, dt) => Object.assign(s, { x: s.x + scale * dt })),
    "a value that only rounding moves": (scale) =>
      mutating({ x: scale, time: 0 }, (s, dt) =>
        Object.assign(s, { x: (s.x * (1 + dt)) / (1 + dt), time: s.time + scale * dt }),
      ),
    "f32 state": (scale) => ({
      init: () => Float32Array.of(scale, 0),
      update: (s, dt) => void s.set([decay(s[0], 0, 3, dt), s[1] + dt]),
    }),
    Clock: (scale) => ({
      init() {
        const clock = new Clock();
        clock.tick(0);
        return { x: 0, time: 0, clock };
      },
      update(s, _dt, time) {
        s.time = time;
        for (let left = s.clock.tick(1000 * time).steps; left > 0; left--) s.x = lerp(s.x, scale, 0.1);
      },
    }),
    "an accumulator": (scale) =>
      mutating({ x: 0, previous: 0, pending: 0 }, (s, dt) => {
        for (s.pending += dt; s.pending >= 1 / 60; s.pending -= 1 / 60) {
          s.previous = s.x;
          s.x = lerp(s.x, scale, 0.1);
        }
      }),
  };
  test.each(Object.entries(CORRECT))("%s, at any scale", (_name, createSubject) => {
    fc.assert(
      fc.property(fc.integer({ min: -15, max: 15 }), fc.constantFrom(1, 2, 5), (power, seconds) => {
        expect(createSubject(1.7 * 10 ** power)).toBeFrameRateIndependent({ seconds });
      }),
      { numRuns: 12 },
    );
  });
});

test.each([
  ["dt-missing", scalar(0, (x) => x + 2)],
  ["dt-missing", mutating({ x: 0, v: 0 }, (s, dt) => Object.assign(s, { x: s.x + s.v * dt, v: s.v + 0.1 }))],
  ["dt-twice", scalar(5, (x, dt) => x + 100 * dt * dt)],
  [
    "dt-twice",
    mutating({ x: 0, v: 0 }, (s, dt) => Object.assign(s, { x: s.x + s.v * dt, v: s.v + 9 * dt * dt })),
  ],
  [
    "per-frame-smoothing",
    mutating({ x: 0, v: 0 }, (s, dt) => Object.assign(s, { x: s.x + s.v * dt, v: (s.v + 9 * dt) * 0.9 })),
  ],
  ["per-frame-smoothing", scalar(0, (x, _dt, time) => lerp(x, Math.sin(3 * time), 0.1))],
  ["first-order", scalar(0, (x, dt) => lerp(x, 1, 8 * dt))],
  ["first-order", eulerSpring(100, 2)],
  ["unknown", scalar(0, (x, dt) => x + (dt > 0.02 ? 2 : 1) * dt)],
])("%s is diagnosed from behaviour alone (case %#)", (kind, subject) => {
  expect(checkFrameRate(subject)).toMatchObject({ verdict: "dependent", diagnosis: { kind } });
});

test("a lerp gets the half-life that matches it at 60 fps, in a long run and in milliseconds too", () => {
  for (const options of [{}, { seconds: 60 }, { milliseconds: true }]) {
    expect(
      checkFrameRate(
        scalar(0, (x) => lerp(x, 1, 0.15)),
        options,
      ).diagnosis.halfLife,
    ).toBeCloseTo(0.0711, 4);
  }
  expect(scalar(0, (x, ms) => decay(x, 1, 0.005, ms))).toBeFrameRateIndependent({ milliseconds: true });
});

test("instability gets the largest safe dt", () => {
  const { verdict, diagnosis } = checkFrameRate(eulerSpring(100, 5), { displays: ["4", "60"] });
  expect(verdict).toBe("unstable");
  expect(diagnosis.safeDt).toBeCloseTo(0.156, 2);
  expect(checkFrameRate(eulerSpring(1e6, 0)).diagnosis.safeDt).toBeCloseTo(0.002, 4);
});

test("the report names the field, the time and each display's value, in nested objects and classes", () => {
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

let nextId = 0;
test.each([
  ["a counter that init does not reset", { init: () => ({ id: nextId++ }), update() {} }],
  [
    "crypto, which the checker does not control,",
    { init: () => ({ x: 0 }), update: () => ({ x: crypto.getRandomValues(new Uint32Array(1))[0] }) },
  ],
])("%s is reported as nondeterministic", (_name, subject) => {
  expect(checkFrameRate(subject)).toMatchObject({
    verdict: "unstable",
    diagnosis: { kind: "nondeterministic" },
  });
});

test.each([
  [mutating({ name: "x", list: [] }, () => {}), {}, /^There are no numbers to compare/],
  [{ init: () => 0 }, {}, /has no update function/],
  [scalar(0, async () => 1), {}, /^update\(\) returned a promise/],
  [scalar(0, (x) => x.y.z), {}, /^update\(\) threw at 0\.033 s: Cannot read properties of undefined/],
  [scalar(0, (x) => x), { secs: 1 }, /unknown key, "secs"/],
])("bad input is an error, not a pass (case %#)", (subject, options, message) => {
  expect(() => checkFrameRate(subject, options)).toThrow(message);
});

test("the matcher's failure says what to change", () => {
  const subject = scalar(0, (x) => lerp(x, 1, 0.1));
  expect(subject).not.toBeFrameRateIndependent();
  expect(() => expect(subject).toBeFrameRateIndependent()).toThrow(
    /on 144 fps: .*x = smooth\(x, 1, 0.11, dt\)/s,
  );
});

test("the matcher fails an update that it could not test, with or without not", () => {
  const still = scalar(0, (x) => x);
  expect(() => expect(still).toBeFrameRateIndependent()).toThrow(/\ninconclusive: The state did not change/);
  expect(() => expect(still).not.toBeFrameRateIndependent()).toThrow(
    /\ninconclusive: The state did not change/,
  );
});

describe("the command", () => {
  const { file } = scratch();

  test.each([
    ["three-lerp", "dependent", "per-frame-smoothing"],
    ["three-damp", "close", "none"],
    ["maath-damp", "close", "none"],
    ["matter-variable", "dependent", "first-order"],
    ["matter-fixed", "identical", "none"],
  ])("gives examples/%s.ts the verdict %s", (name, verdict, kind) => {
    const run = cli("check", `examples/${name}.ts`, "--json");
    expect(run.json()).toMatchObject({ verdict, diagnosis: { kind } });
    expect(run.status).toBe(verdict === "dependent" ? 1 : 0);
  });

  test("exits with 3 if nothing moves, and names a line in another file", () => {
    expect(cli("check", file("still.ts", "export default { init: () => 0, update: (x) => x };")).status).toBe(
      3,
    );
    file("ball.ts", "export class Ball {\n  x = 0;\n  move(): void {\n    this.x += 2;\n  }\n}");
    const game = file(
      "two-files.ts",
      'import { Ball } from "./ball.ts";\nexport default { init: () => new Ball(), update: (ball: Ball) => ball.move() };',
    );
    expect(cli("check", game, "--json").json().diagnosis.lines).toEqual([
      { file: expect.stringMatching(/ball\.ts$/), line: 4, code: "this.x += 2;", library: false },
    ]);
  });

  test("follows path aliases, loads .tsx, and does not mistake a game's own options for the check's", () => {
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
    [
      "const width: number = 1;\nwindow.onload = () => width;",
      /page\.ts:2\).*uses window.*timestep-lab audit/,
    ],
    [
      "export const init = () => 0;\n\nexport function update(x) {\n  return x.y.z;\n}",
      /update\(\) threw.*page\.ts:4\)/,
    ],
  ])("gives the line of an error (case %#)", (text, message) => {
    expect(cli("check", file("page.ts", text))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });

  test("keeps a module's output out of the JSON, exits despite its timers, and rejects a broken module", () => {
    const noisy = file(
      "noisy.mjs",
      'console.log("hi"); setInterval(() => {}, 9); export default { init: () => 0, update: (x, dt) => x + dt };',
    );
    expect(["identical", "close"]).toContain(cli("check", noisy, "--json").json().verdict);
    for (const [text, message] of [
      ["export default {", /could not be loaded/],
      ["export default 5", /bad\.ts exports no update function/],
    ]) {
      expect(cli("check", file("bad.ts", text))).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
    }
  });
});

test.each([20, 30, 50, 60, 100, 120])(
  "Clock is identical on every display at %i steps a second",
  (stepRate) => {
    function init() {
      const clock = new Clock({ stepRate });
      clock.tick(0);
      return { clock, steps: 0 };
    }
    const update = (s, _dt, time) =>
      void Object.assign(s, { steps: s.steps + s.clock.tick(1000 * time).steps });
    expect(checkFrameRate({ init, update }).verdict).toBe("identical");
  },
);

test.each([
  [
    "a spring at rest, beside a value that moves",
    {
      init: () => ({ position: 0.3, velocity: 0, time: 0 }),
      update: (s, dt) => ({ ...spring(s.position, s.velocity, 0.1 + 0.2, 100, 5, dt), time: s.time + dt }),
    },
  ],
  [
    "f32 far from zero",
    { init: () => Float32Array.of(1000), update: (s, dt) => void s.set([s[0] + dt / 50]) },
  ],
  [
    "deliberate NaN and Infinity",
    mutating({ last: NaN, best: 0, x: 0 }, (s, dt) => Object.assign(s, { best: Infinity, x: s.x + dt })),
  ],
  [
    "an update that accidentally returns part of its state",
    {
      init: () => ({ x: 0, mesh: { at: { x: 0 } } }),
      update: (s, dt) => Object.assign(s.mesh.at, { x: s.mesh.at.x + dt }),
    },
  ],
])("%s passes", (_name, subject) => {
  expect(subject).toBeFrameRateIndependent();
});

test.each([
  [
    "friction on a velocity that read() hides",
    "per-frame-smoothing",
    {
      ...mutating({ x: 0, v: 10 }, (s, dt) => Object.assign(s, { v: 0.95 * s.v, x: s.x + s.v * dt })),
      read: (s) => s.x,
    },
  ],
  ["a lerp that finishes within a few frames", "per-frame-smoothing", scalar(0, (x) => lerp(x, 100, 0.91))],
  ["a fade that finishes within a few frames", "dt-missing", scalar(1, (x) => Math.max(0, x - 0.2))],
  ["a stored dt", "unknown", mutating({ dt: 0 }, (s, dt) => Object.assign(s, { dt }))],
  [
    "a field that appears on only one display",
    "unknown",
    mutating({ x: 0 }, (s, dt) => dt > 0.03 && Object.assign(s, { bonus: 5 })),
  ],
])("%s is dependent, with the cause %s", (_name, kind, subject) => {
  expect(checkFrameRate(subject)).toMatchObject({ verdict: "dependent", diagnosis: { kind } });
});

test("a growing backlog is not called unstable, and position Verlet is not said to lack dt", () => {
  const backlog = scalar(0, (pending, dt) => (pending + dt >= 1 / 60 ? pending + dt - 1 / 60 : pending + dt));
  expect(checkFrameRate(backlog).verdict).toBe("dependent");
  const verlet = mutating({ x: 0, before: 0 }, (s, dt) =>
    Object.assign(s, { x: 2 * s.x - s.before - 10 * dt * dt, before: s.x }),
  );
  const { verdict, diagnoses } = checkFrameRate(verlet);
  expect(verdict).toBe("dependent");
  expect(diagnoses.map(({ kind }) => kind)).not.toContain("dt-missing");
});
