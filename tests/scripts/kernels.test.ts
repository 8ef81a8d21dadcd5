import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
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
      ["a.ts", "@kernel(eachBody) @waits(64) export class A extends B { dt: Real; }"],
      ["b.ts", "export abstract class B extends Pass { x: Column; count: i32; }"],
    ]),
  );
  expect(kernels).toMatchObject([{ name: "A", loop: "eachBody", waits: "64" }]);
  expect(kernels[0].fields.map(({ name, word }) => `${name} ${word}`)).toEqual(["x 0", "count 1", "dt 2"]);
});

test.each([
  ["@kernel class A {}", /a.ts:1: The kernel A must extend/],
  ["class A extends Pass {\n  name: string;\n}", /a.ts:2: name is an argument/],
  ["class A extends Pass { dt: f32 = 1; }", /takes no value here/],
  ["class A extends Pass { dt: f32; } class B extends A { dt: Real; }", /B has dt already, from A/],
  ["class A extends Pass {} class A extends Pass {}", /Two classes are named A/],
])("%j is refused with its place and cause", (source, message) => {
  expect(() => describe(new Map([["a.ts", source]]))).toThrow(message);
});
