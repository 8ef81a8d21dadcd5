import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expandSources } from "../../scripts/kernels/bindings.ts";
import { compileKernels } from "../../scripts/kernels/compile.ts";
import { describe } from "../../scripts/kernels/describe.ts";
import { ROOT, scratch } from "../cli/helpers.ts";

const { folder, file } = scratch();

test("a wrong, forgotten or foreign argument to a kernel does not compile", () => {
  const calls = {
    right: "{ values: column, salt: 1, mixer: 1, hash: ints }",
    forgotten: "{ values: column, mixer: 1, hash: ints }",
    misnamed: "{ values: column, salt: 1, mixer: 1, hash: ints, slat: 1 }",
    mistyped: "{ values: ints, salt: 1, mixer: 1, hash: ints }",
    foreign: "{ values: new Float32Array(1), salt: 1, mixer: 1, hash: ints }",
  };
  for (const [name, given] of Object.entries(calls)) {
    file(
      `${name}.mts`,
      `import { Digest, type Floats, type Ints, type Queue } from ${JSON.stringify(join(ROOT, "web/sim/runtime/index.ts"))};
      export const add = (queue: Queue, column: Floats, ints: Ints) => queue.add(Digest, ${given});`,
    );
  }
  const compilerOptions = { typeRoots: [join(ROOT, "node_modules/@types")], types: ["node"] };
  const include = ["*.mts", join(ROOT, "web/virtual.d.ts")];
  file("tsconfig.json", JSON.stringify({ extends: join(ROOT, "tsconfig.json"), compilerOptions, include }));
  const { stdout } = spawnSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc")], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(stdout.match(/^\S+(?=\(\d)/gm).sort()).toEqual([
    "foreign.mts",
    "forgotten.mts",
    "misnamed.mts",
    "mistyped.mts",
  ]);
});

test("a kernel's arguments follow those that it inherits", () => {
  const { kernels } = describe(
    new Map([
      ["a.ts", "@kernel(eachBody) @barrier(64) export class A extends B { dt: Real; each(): void {} }"],
      ["b.ts", "export abstract class B extends Pass { x: Column; count: i32; }"],
    ]),
  );
  expect(kernels).toMatchObject([{ name: "A", loop: "eachBody", barrier: "64" }]);
  expect(kernels[0].fields.map(({ name, word }) => `${name} ${word}`)).toEqual(["x 0", "count 1", "dt 2"]);
});

test.each([
  ["@kernel class A {}", /a.ts:1: The kernel A must extend/],
  ["class A extends Pass {\n  name: string;\n}", /a.ts:2: name is an argument/],
  ["class A extends Pass { dt: f32 = 1; }", /takes no value here/],
  ["class A extends Pass { dt: f32; } class B extends A { dt: Real; }", /B has dt already, from A/],
  ["class A extends Pass { f(): void {} } class B extends A { f(): void {} }", /cannot override/],
  ["@kernel(integrate) class A extends Pass { ax(): void {} }", /needs a method named ay/],
  ["export const A = 1;\nexport const A: f32 = -2;", /a.ts:2: Two constants/],
  ["class A extends Pass {} class A extends Pass {}", /Two classes are named A/],
])("%j is refused with its place and cause", (source, message) => {
  expect(() => describe(new Map([["a.ts", source]]))).toThrow(message);
});

test.each([
  ["", "this.x = this.x < splat(0) ? splat(1) : this.x", /use choose/],
  ["const TWO = splat(2);", "this.x *= TWO", /outside any function/],
  ["let n = 3;", "n += this.n; this.x *= splat(<f32>n)", /starts at 0/],
  [
    "function f(n: i32): i32 { return n > 1 ? f(n - 1) * f(n - 2) : n; }",
    "this.x *= splat(<f32>f(this.n))",
    /recurses/,
  ],
])("%s %s, which would not mean what it says, is refused", async (before, body, message) => {
  const read = (path) => readFileSync(join(ROOT, path), "utf8");
  const sources = new Map(
    ["vector", "real", "pass"].map((name) => [`runtime/${name}.ts`, read(`assembly/runtime/${name}.ts`)]),
  );
  sources.set(
    "a.ts",
    `import { Column, eachBody, Pass } from "./runtime/pass"; import { splat } from "./runtime/real"; ${before}
    @kernel(eachBody) export class A extends Pass { x: Column; n: i32; each(): void { ${body}; } }`,
  );
  await expect(
    compileKernels(expandSources(sources, describe(sources)), read("asconfig.json"), "simd"),
  ).rejects.toThrow(message);
});
