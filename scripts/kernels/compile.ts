import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import type { Sources } from "./describe.ts";

export type Target = "wasm" | "simd";

/** What Binaryen calls the imported memory. */
const MEMORY = "mimport$0";
const PLAIN_VECTOR = asc.libraryFiles.vector;

/** What compiles, but would not mean what it says. */
const FORBIDDEN: [RegExp, string][] = [
  [
    /v128\.any_true/,
    "a comparison of Reals is used as a condition. It differs from body to body, so use choose(a < b, yes, no)",
  ],
  [
    /^ \(start|^ \(global \S+ \(mut \w+\) \(\S+ [^)i]*[1-9]/m,
    "a value is set outside any function. Only a plain number can be a constant, and a variable starts at 0",
  ],
  [
    /^ +\((call|data)/m,
    "a kernel recurses or needs memory of its own, as strings, arrays and Mathf's tables do",
  ],
];

function withFeatures(module: binaryen.Module): binaryen.Module {
  const { SIMD128, NontrappingFPToInt, SignExt, Atomics: Threads } = binaryen.Features;
  module.setFeatures(SIMD128 | NontrappingFPToInt | SignExt | Threads);
  return module;
}

async function compile(sources: Sources, config: string, target: Target): Promise<binaryen.Module> {
  // `--lib` cannot replace a class of the standard library.
  asc.libraryFiles.vector = target === "simd" ? (sources.get("runtime/vector.ts") as string) : PLAIN_VECTOR;
  let binary: Uint8Array = new Uint8Array();
  const { error, stderr } = await asc.main(
    [
      "assembly/index.ts",
      "--config",
      "asconfig.json",
      "--target",
      target,
      "--outFile",
      "out.wasm",
      "--noColors",
    ],
    {
      readFile(path) {
        const file = path.replace(/^assembly\//, "");
        const scalar = target === "wasm" ? sources.get(file.replace(/\.ts$/, ".scalar.ts")) : undefined;
        return file === "asconfig.json" ? config : (scalar ?? sources.get(file) ?? null);
      },
      writeFile(_path, contents) {
        binary = contents as Uint8Array;
      },
    },
  );
  if (error) throw new Error(`AssemblyScript did not compile:\n\n${stderr.toString() || error.message}`);
  return withFeatures(binaryen.readBinary(binary));
}

/**
 * Makes each kernel one function, and the module's variables its locals. No engine keeps a global in
 * a register through a loop, and this is what lets a formula name its arguments at no cost.
 */
function optimise(module: binaryen.Module): binaryen.Module {
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setLowMemoryUnused(true);
  binaryen.setAlwaysInlineMaxSize(1e6);
  module.runPasses(["precompute", "remove-unused-module-elements"]);
  // Binaryen inlines only so deep at a time.
  for (let round = 0; round < 4; round++)
    module.runPasses(["simplify-locals", "vacuum", "reorder-locals", "inlining"]);
  const text = module.emitText();
  const variables = [...text.matchAll(/^ \(global (\S+) \(mut (\w+)\)/gm)];
  for (const [pattern, cause] of FORBIDDEN)
    if (pattern.test(text)) throw new Error(`In assembly/, ${cause}.`);
  const locals = variables.map(([, name, type]) => `(local ${name} ${type})`).join(" ");
  const promoted = withFeatures(
    binaryen.parseText(
      text
        .replace(/^ \(func .*/gm, (header) => `${header} ${locals}`)
        .replace(/\(global\.(?=[gs]et )/g, "(local."),
    ),
  );
  // Each round folds constants that the one before laid bare.
  for (let round = 0; round < 3; round++) promoted.optimize();
  return promoted;
}

function base64(module: binaryen.Module): string {
  if (!module.validate()) throw new Error("The optimised kernels are not valid WebAssembly.");
  return `export default "${Buffer.from(module.emitBinary()).toString("base64")}";`;
}

/** wasm2js ends by binding a memory of its own. Each world binds its own instead. */
function javaScript(module: binaryen.Module): string {
  const [code, binding] = binaryen
    .readBinary(module.emitBinary())
    .emitAsmjs()
    .split(/^var memasmFunc/m);
  if (!binding) throw new Error("The output of wasm2js has changed its shape.");
  return `${code}export default (buffer) => asmFunc({ env: { memory: { buffer } } });`;
}

/** The text of a module for each of a target's builds, by the names in web/virtual.d.ts. */
export async function compileKernels(
  sources: Sources,
  config: string,
  target: Target,
): Promise<Record<string, string>> {
  const module = optimise(await compile(sources, config, target));
  const builds = { [target]: base64(module), ...(target === "wasm" && { js: javaScript(module) }) };
  // The kernels use no atomics, so a build for threads differs only in its memory.
  const { initialMemory, maximumMemory } = JSON.parse(config).options;
  module.setMemory(initialMemory, maximumMemory, null, [], true, false, MEMORY);
  module.addMemoryImport(MEMORY, "env", "memory", true);
  return { ...builds, [`${target}-shared`]: base64(module) };
}
