import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compileKernels } from "../../scripts/kernels/compile.ts";
import { expandSources } from "../../scripts/kernels/expand.ts";
import { parseKernels } from "../../scripts/kernels/parse.ts";
import { ROOT, scratch } from "../cli/helpers.ts";

const { folder, file } = scratch();

test("the type checker rejects a kernel argument that is missing, misspelt, mistyped or outside the world", () => {
  const argumentsByCase = {
    correct: "{ values: column, salt: 1, multiplier: 1, hash: ints }",
    missing: "{ values: column, multiplier: 1, hash: ints }",
    misspelt: "{ values: column, salt: 1, multiplier: 1, hash: ints, slat: 1 }",
    mistyped: "{ values: ints, salt: 1, multiplier: 1, hash: ints }",
    outside: "{ values: new Float32Array(1), salt: 1, multiplier: 1, hash: ints }",
  };
  const runtimePath = JSON.stringify(join(ROOT, "web/sim/runtime/index.ts"));
  for (const [name, args] of Object.entries(argumentsByCase)) {
    file(
      `${name}.mts`,
      `import { HashColumn, type Floats, type Ints, type Queue } from ${runtimePath};
      export const add = (queue: Queue, column: Floats, ints: Ints) => queue.add(HashColumn, ${args});`,
    );
  }
  const compilerOptions = { typeRoots: [join(ROOT, "node_modules/@types")], types: ["node"] };
  const include = ["*.mts", join(ROOT, "web/virtual.d.ts")];
  file("tsconfig.json", JSON.stringify({ extends: join(ROOT, "tsconfig.json"), compilerOptions, include }));
  const { stdout } = spawnSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc")], {
    cwd: folder,
    encoding: "utf8",
  });
  const filesWithErrors = stdout.match(/^\S+(?=\(\d)/gm).sort();
  expect(filesWithErrors).toEqual(["missing.mts", "misspelt.mts", "mistyped.mts", "outside.mts"]);
});

test("a kernel's own arguments are laid out after those that it inherits", () => {
  const { kernels } = parseKernels(
    new Map([
      ["a.ts", "@kernel(eachBody) @barrier(64) export class A extends B { dt: Real; each(): void {} }"],
      ["b.ts", "export abstract class B extends Pass { x: Column; count: i32; }"],
    ]),
  );
  expect(kernels).toMatchObject([{ name: "A", loop: "eachBody", barrier: "64" }]);
  expect(kernels[0].fields.map(({ name, wordOffset }) => `${name} ${wordOffset}`)).toEqual([
    "x 0",
    "count 1",
    "dt 2",
  ]);
});

test.each([
  ["@kernel class A {}", "a.ts:1: The kernel A must extend Pass or Force."],
  [
    "class A extends Pass {\n  name: string;\n}",
    /a\.ts:2: The field name .* its type must be an enum or one of/,
  ],
  ["class A extends Pass { dt: f32 = 1; }", /a\.ts:1: The field dt .* cannot have an initial value/],
  ["class A extends Pass { dt: f32; } class B extends A { dt: Real; }", "a.ts:1: B inherits dt from A"],
  ["class A extends Pass { f(): void {} } class B extends A { f(): void {} }", "a.ts:1: B inherits f from A"],
  ["@kernel(integrate) class A extends Pass { ax(): void {} }", "a.ts:1: A needs a method named ay."],
  ["export const A = 1;\nexport const A: f32 = -2;", "a.ts:2: Two constants are named A."],
  ["class A extends Pass {} class A extends Pass {}", "a.ts:1: Two classes are named A."],
])("%j is a compile error that gives the line and the cause", (source, message) => {
  expect(() => parseKernels(new Map([["a.ts", source]]))).toThrow(message);
});

const readProjectFile = (path) => readFileSync(join(ROOT, path), "utf8");

test.each([
  {
    mistake: "branching on a vector",
    declaration: "",
    body: "this.x = this.x < splat(0) ? splat(1) : this.x",
    message: "a comparison of Reals is used as a condition",
  },
  {
    mistake: "a computed module constant",
    declaration: "const TWO = splat(2);",
    body: "this.x *= TWO",
    message: "A module constant must be a plain number",
  },
  {
    mistake: "a module variable that starts at 3",
    declaration: "let n = 3;",
    body: "n += this.n; this.x *= splat(<f32>n)",
    message: "a module variable must start at 0",
  },
  {
    mistake: "recursion",
    declaration: "function f(n: i32): i32 { return n > 1 ? f(n - 1) * f(n - 2) : n; }",
    body: "this.x *= splat(<f32>f(this.n))",
    message: "a kernel recurses",
  },
])(
  "$mistake is a compile error, since it would silently misbehave",
  async ({ declaration, body, message }) => {
    const runtimeFiles = ["runtime/vector.ts", "runtime/real.ts", "runtime/pass.ts"];
    const sources = new Map(runtimeFiles.map((path) => [path, readProjectFile(`assembly/${path}`)]));
    sources.set(
      "a.ts",
      `import { Column, eachBody, Pass } from "./runtime/pass"; import { splat } from "./runtime/real"; ${declaration}
    @kernel(eachBody) export class A extends Pass { x: Column; n: i32; each(): void { ${body}; } }`,
    );
    const expanded = expandSources(sources, parseKernels(sources));
    await expect(compileKernels(expanded, readProjectFile("asconfig.json"), "simd")).rejects.toThrow(message);
  },
);
