import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import asc from "assemblyscript/asc";
import { expect, test } from "vitest";
import { exportScene } from "../../web/export/index.ts";
import { createWorld } from "../../web/index.ts";
import { generateProgram } from "../sim/compiler/programs.ts";
import { cli, scratch } from "./helpers.ts";

const { file } = scratch();
const EXAMPLES = "web/sim/scenes/custom/examples";
const FLOW = `${EXAMPLES}/flow.js`;
/** Past the first flush of tiny values. */
const STEPS = 70;
let exportCount = 0;

/** Node itself loads the module, as it would for a user. */
const load = createRequire(import.meta.url);

async function expectSameBits(source, integrator, compilesAssemblyScript) {
  const folder = file(`export-${exportCount++}`);
  for (const [name, bytes] of (await exportScene("scene", { source, integrator })).files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  const options = { bodies: 203, seed: 7 };
  const world = await createWorld({ source, integrator, ...options });
  world.step(1 / 60, STEPS);
  async function check() {
    const scene = await load(join(folder, "scene.js")).createScene(options);
    scene.step(1 / 60, STEPS);
    expect(scene.fields, source).toEqual({ ...world.view() });
  }
  await check();
  if (!compilesAssemblyScript) return;
  const { error, stderr } = await asc.main([
    join(folder, "assembly/scene.ts"),
    "-O1",
    "-o",
    join(folder, "scene.wasm"),
  ]);
  expect([error, stderr.toString()]).toEqual([null, ""]);
  await check();
}

test.each(readdirSync(EXAMPLES))(
  "%s has the playground's bits, exported and compiled from its AssemblyScript",
  async (name) => {
    const source = readFileSync(`${EXAMPLES}/${name}`, "utf8");
    const integrator = { "flock.js": "rk4", "gas.js": "verlet", "charges.js": "euler" }[name];
    await expectSameBits(source, integrator, true);
  },
);

test("so have random programs, and uniforms of every type", async () => {
  for (let seed = 0; seed < 12; seed++) await expectSameBits(generateProgram(seed), undefined, seed < 4);
  const source = `const k = param(1.5, 0, 2), list = [1, k, 3, 4, 5];
function update(b, dt, time) {
  b.x = time > 0.5 && k < 2 ? b.x * 1e-3 : 1;
  b.y = noise(time, k) + noise(b.index, time) + list[b.index % 6] + (1e10 * time) % 7 + Math.sin(time) ** k;
  b.é = -0; b.i = b.index % k; b.table = Math.log(time) + random();
}`;
  await expectSameBits(source, undefined, true);
});

test("the command writes four small files, named after the source, that take params and check their input", async () => {
  const out = file("flow");
  expect(cli("export", FLOW, "--out", out)).toMatchObject({ status: 0, stderr: "" });
  expect(readdirSync(out, { recursive: true }).sort()).toEqual([
    "assembly",
    join("assembly", "flow.ts"),
    "flow.d.ts",
    "flow.js",
    "flow.wasm",
  ]);
  const [script, binary] = ["flow.js", "flow.wasm"].map((name) => readFileSync(join(out, name)));
  expect(gzipSync(script).length + gzipSync(binary).length).toBeLessThan(15_000);
  expect(script.toString()).not.toMatch(/\bimport\b(?!\.meta)|require/);

  const { createScene } = load(join(out, "flow.js"));
  const options = { bodies: 50, params: { wind: 3 } };
  const [scene, world] = [await createScene(options), await createWorld({ scene: "custom", ...options })];
  for (const each of [scene, world]) {
    each.step(0.1, 3);
    each.setParams({ grip: 9 });
    each.step(0.1);
  }
  expect([scene.fields.x, scene.time]).toEqual([world.read().x, world.time]);
  await expect(createScene({ bodies: 0.5 })).rejects.toThrow(
    "bodies must be a whole number from 1 to 4000000, not 0.5.",
  );
  await expect(createScene({ params: { gust: 1 } })).rejects.toThrow("one of [wind, grip], not gust");
  expect(() => scene.step(NaN)).toThrow("dt must be a number from 0 to 3600, not NaN.");
});

test("it replaces its own files, and no others", () => {
  const out = file("twice");
  const run = (...flags) => cli("export", FLOW, "--out", out, ...flags);
  const readBinary = () => readFileSync(join(out, "flow.wasm"));
  run();
  const first = readBinary();
  expect(run("--integrator", "rk4").status).toBe(0);
  const second = readBinary();
  expect(second).not.toEqual(first);

  appendFileSync(join(out, "assembly/flow.ts"), "// mine\n");
  expect(run()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/flow\.ts: It was not written by an export, or has been changed/),
  });
  expect(readBinary()).toEqual(second);

  const source = file("own.js", readFileSync(FLOW));
  expect(cli("export", source, "--out", dirname(source)).status).toBe(2);
  expect([readFileSync(source), existsSync(file("own.wasm"))]).toEqual([readFileSync(FLOW), false]);

  mkdirSync(file("linked"));
  symlinkSync(file("nowhere"), file("linked/flow.js"));
  expect(cli("export", FLOW, "--out", file("linked")).status).toBe(2);
});

test.each([
  [[FLOW, "--integrator", "exact"], /--integrator must be one of semi-implicit, euler, verlet/],
  [[file("broken.js", "function update(b) { b.x = y; }")], /broken\.js: Line 1, column 28: y is not defined/],
])("%j is refused, and nothing is written", (args, message) => {
  expect(cli("export", ...args, "--out", file("never"))).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(file("never"))).toBe(false);
});
