// The JavaScript that is generated from a scene, and the check of a user's own against the kernel.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isBaseline, listContenderConfigs } from "../../web/benchmark/contenders.ts";
import { generateBaseline } from "../../web/benchmark/generated/index.ts";
import { prepareModule } from "../../web/benchmark/module-contender.ts";
import { describeFailure, loadStepFunction } from "../../web/benchmark/step-module.ts";
import { compileProgram } from "../../web/sim/compiler/index.ts";
import { loadScene, simulate } from "../../web/sim/index.ts";
import { hashRandom } from "../../web/util/random.ts";

const EXAMPLES = "web/sim/scenes/custom/examples";
const BODIES = 803;

async function prepare(source, contender, rest = {}) {
  const { integrator = "semi-implicit" } = rest;
  const world = await simulate({ source, bodies: BODIES, integrator });
  return prepareModule(world, { source, contender, integrator, ...rest }).warnings;
}

/** Returns a function that picks one of some items at random. */
function createChooser(seed) {
  let draws = 0;
  return (items) => items[Math.floor(hashRandom(draws++, seed, 0) * items.length)];
}

/** Runs one step of a generated module on some values of x and y. */
function run(source, contender, x, y) {
  const program = compileProgram(source);
  const fields = Object.fromEntries(program.fields.map((name) => [name, new Float64Array(x.length)]));
  fields.x.set(x);
  fields.y.set(y);
  loadStepFunction(generateBaseline(program, undefined, contender))(fields, x.length, 1 / 60, 1);
  return fields;
}

test.each(readdirSync(EXAMPLES))(
  "every contender for %s agrees with the kernel, under every integrator",
  async (file) => {
    const source = readFileSync(`${EXAMPLES}/${file}`, "utf8");
    await loadScene({ source });
    for (const integrator of compileProgram(source).force
      ? ["euler", "semi-implicit", "verlet", "rk4"]
      : ["semi-implicit"]) {
      const contenders = listContenderConfigs({ scene: "custom", source, bodies: BODIES, integrator }, 1);
      for (const contender of new Set(contenders.map((each) => each.contender).filter(isBaseline)))
        expect(await prepare(source, contender, { integrator }), `${contender} ${integrator}`).toEqual([]);
      const against = generateBaseline(compileProgram(source), integrator, "js-tuned");
      expect(await prepare(source, "yours", { integrator, against })).toEqual([]);
    }
  },
);

test.each([
  ..."sin cos atan exp expm1 tanh sinh cosh cbrt round".split(" ").map((name) => `Math.${name}(b.x)`),
  ..."log log2 log10 log1p".split(" ").map((name) => `Math.${name}(Math.abs(b.x) * 100)`),
  "Math.tan(b.x / 6)",
  "Math.asin(b.x / 6)",
  "Math.acos(b.x / 6)",
  "Math.atan2(b.y, b.x)",
  "Math.abs(b.x) ** b.y",
  "b.x ** -3 + Math.abs(b.y) ** 1.5",
  "b.x % 0.7 + Math.floor(b.index / 49)",
  "Math.exp(b.x * 200)",
])("js-tuned computes %s as accurately as the kernels do", (formula) => {
  const source = `function update(b) { b.x = ${formula}; b.y = 0; }`;
  const [x, y] = [0, 1].map((draw) =>
    Array.from({ length: 2000 }, (_, i) => (i > 0 ? 12 * hashRandom(i, 3, draw) - 6 : 0)),
  );
  const [exact, tuned] = ["js-arrays", "js-tuned"].map((contender) => run(source, contender, x, y).x);
  const errors = exact.map((value, i) =>
    Object.is(value, tuned[i]) ? 0 : Math.abs(tuned[i] - value) / Math.max(Math.abs(value), 1),
  );
  expect(Math.max(...errors)).toBeLessThan(2e-6);
});

test("folding and branches keep the meaning of random formulas", () => {
  const choose = createChooser(11);
  const write = (depth) => {
    if (depth === 0) return choose(["b.x", "b.y", "shared", "dt", "k", "time", "0.5", "(-2)"]);
    const [a, b, c] = [0, 1, 2].map(() => write(depth - 1));
    return choose([
      `(${a} + ${b})`,
      `(${a} - ${b})`,
      `(${a} * ${b})`,
      `(-${a})`,
      `(${a} / (9 + ${b} ** 2))`,
      `(${a} / k)`,
      `(b.x < 0.3 ? ${a} : ${b})`,
      `(${c} > 0.123 ? ${a} : ${b})`,
    ]);
  };
  const [x, y] = [0, 1].map((draw) => Array.from({ length: 20 }, (_, i) => 2 * hashRandom(i, 5, draw) - 1));
  for (let program = 0; program < 150; program++) {
    const body = `const shared = b.x * b.y + k; const u = ${write(3)}; if (b.y > 0) { b.vx = ${write(2)}; b.x = u; } b.y = ${write(3)};`;
    const source = `const k = param(3, 1, 5); function update(b, dt, time) { ${body} }`;
    const reference = new Function("b", "dt", "time", "k", body);
    const tuned = run(source, "js-tuned", x, y);
    for (const i of x.keys()) {
      const b = { x: x[i], y: y[i], vx: 0 };
      reference(b, 1 / 60, 1, 3);
      for (const name of Object.keys(b)) expect(tuned[name][i], source).toBeCloseTo(b[name], 8);
    }
  }
});

test("a factor that both axes share takes one division, and the origin keeps its angle of 0", () => {
  const source = `function update(b, dt) {
    const angle = Math.atan2(b.y, b.x) + 2, pull = 3 / (1 + Math.hypot(b.x, b.y));
    b.vx += Math.cos(angle) * pull * dt; b.vy += Math.sin(angle) * pull * dt;
    b.x += b.vx * dt; b.y += b.vy * dt; }`;
  const loop = generateBaseline(compileProgram(source), undefined, "js-tuned").split("function loop")[1];
  expect(loop.match(/ \/ /g)).toHaveLength(1);
  const { vx, vy } = run(source, "js-tuned", [0, 0], [0, 4]);
  const expected = [Math.cos(2) / 20, -Math.sin(2) / 100, Math.sin(2) / 20, Math.cos(2) / 100];
  expect([...vx, ...vy]).toEqual(expected.map((value) => expect.closeTo(value, 12)));
});

test("regrouping keeps the meaning of random products that share factors, at the origin too", () => {
  const choose = createChooser(13);
  const factors = [
    "* b.x",
    "* -b.y",
    "* dt",
    "* k",
    "/ k",
    "/ r",
    "/ r",
    "* r",
    "/ (k / r)",
    "/ (2 + b.y)",
    "* cos",
    "* cos * cos * cos",
  ];
  const write = (count) => Array.from({ length: count }, () => choose(factors)).join(" ");
  const [x, y] = [0, 1].map((draw) =>
    Array.from({ length: 10 }, (_, i) => (i > 0 ? 2 * hashRandom(i, 7, draw) - 1 : 0)),
  );
  for (let program = 0; program < 150; program++) {
    const [inner, outer] = [write(2), write(3)];
    const writeAxis = () => `(1 ${inner} ${write(2)} ${choose("+-")} 2 ${write(1)} ${inner}) ${outer}`;
    const body = `const r = 1 + b.x * b.x, cos = Math.cos(Math.atan2(b.y, b.x)); b.vx = ${writeAxis()}; b.vy = ${writeAxis()};`;
    const source = `const k = param(3, 1, 5); function update(b, dt) { ${body} }`;
    const reference = new Function("b", "dt", "k", body);
    const tuned = run(source, "js-tuned", x, y);
    for (const i of x.keys()) {
      const b = { x: x[i], y: y[i] };
      reference(b, 1 / 60, 3);
      for (const name of ["vx", "vy"]) expect(tuned[name][i], source).toBeCloseTo(b[name], 8);
    }
  }
});

test("what never changes is computed once, and velocity Verlet evaluates its force once a step", async () => {
  const source = `function start(b) { b.x = 1 + random(); b.angle = random(); }
    function force(b) { b.ax = Math.cos(b.angle) - b.x / Math.hypot(b.x, b.y); }`;
  const loop = generateBaseline(compileProgram(source), "verlet", "js-tuned").split("function loop")[1];
  expect(loop.match(/Math\.(sqrt|cos)|SINES/g)).toEqual(["Math.sqrt"]);
  expect(await prepare(source, "js-tuned", { integrator: "verlet" })).toEqual([]);
});

test("a field's name is never code in the generated module", async () => {
  const source = "function update(b, dt) { b.$é += dt * random(); b.constructor_ = b.$é; b.new += dt; }";
  expect(generateBaseline(compileProgram(source), undefined, "js-tuned")).not.toMatch(/é/);
  expect(await prepare(source, "js-tuned")).toEqual([]);
});

const BOUNCE = `function start(b) { b.y = 5 + random(); }
function update(b, dt) { b.vy -= 10 * dt; b.y += b.vy * dt; if (b.y < 0) b.vy = Math.abs(b.vy); }`;
const writeBounce = ({
  count = "count",
  gravity = 10,
  bounce = "if (y[i] < 0) vy[i] = Math.abs(vy[i]);",
} = {}) =>
  `({ y, vy }, count, dt) => { for (let i = 0; i < ${count}; i++) { vy[i] -= ${gravity} * dt; y[i] += vy[i] * dt; ${bounce} } }`;

test.each([
  `export default ${writeBounce()}`,
  `#!/usr/bin/env node\r\nexport const step = ${writeBounce()};\r\nexport { step as default };`,
  `export default function step(...args) { helper(...args); }\nconst helper = ${writeBounce()}; // the end`,
  `module.exports = ${writeBounce()};`,
])("a right module is accepted, however it exports its step", async (against) => {
  expect(await prepare(BOUNCE, "yours", { against })).toEqual([]);
});

test.each([
  [{ gravity: 9.8 }, /In step 1, 803 of 803 bodies differ, in y, vy\./],
  [{ count: "count - 1" }, /In step 1, 1 of 803 bodies differ.*For body 802, y .* is still/],
  [{ bounce: "" }, /In step 6\d, \d+ of 803 bodies differ, in vy\./],
])("a mistake such as %o is found, and located", async (mistake, message) => {
  await expect(
    prepare(BOUNCE, "yours", { against: `export default ${writeBounce(mistake)}` }),
  ).rejects.toThrow(message);
});

test("a scene that f32 and f64 disagree on accepts a faithful loop, and warns about its rivals", async () => {
  const source =
    "function start(b) { b.x = random(); } function update(b) { b.y = (Math.sin(b.x * 12.9898) * 43758.5453) % 1; }";
  const against =
    "export default ({ x, y }, count) => { for (let i = 0; i < count; i++) y[i] = (Math.sin(x[i] * 12.9898) * 43758.5453) % 1; }";
  expect(await prepare(source, "yours", { against })).toEqual([]);
  expect(await prepare(source, "js-arrays")).toEqual([expect.stringContaining("64-bit JavaScript")]);
});

test.each([
  ["export default () => {\n\n  missing();\n};", "It threw an error on line 3: missing is not defined"],
  ["export default 3;", "Its default export is 3, not a function."],
  ["function step() {}", "It has no default export."],
  ['import "x";\nexport default () => {};', "Line 1, column 1: It cannot import anything."],
  ["export default (a: number) => {};", "It must be JavaScript, with no type annotations."],
])("%j gets a message that names the cause", async (against, message) => {
  expect(await prepare(BOUNCE, "yours", { against }).catch(describeFailure)).toContain(message);
});
