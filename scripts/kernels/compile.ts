// Compiles the expanded kernels with AssemblyScript, optimises them with Binaryen, and emits each backend's module.
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import type { KernelSources } from "./parse.ts";

/** A target in asconfig.json. `wasm` is the build without SIMD. */
export type CompileTarget = "wasm" | "simd";

/** Binaryen's internal name for the imported memory. */
const MEMORY_NAME = "mimport$0";
const STANDARD_VECTOR_SOURCE = asc.libraryFiles.vector;

/** A size limit that no function reaches, so that every call is inlined. */
const MAX_INLINED_SIZE = 1e6;
/** Binaryen inlines only to a limited depth in one run. Any call left after these rounds is a compile error. */
const INLINING_ROUNDS = 4;
/** Each round folds the constants that the previous one exposed. More rounds make the build slower. */
const OPTIMISATION_ROUNDS = 3;

/** Patterns in the inlined WebAssembly text that reveal code which compiles but would silently misbehave. */
const UNSUPPORTED_PATTERNS: readonly { pattern: RegExp; problem: string }[] = [
  {
    pattern: /v128\.any_true/,
    problem:
      "a comparison of Reals is used as a condition. Its result differs between bodies, so use choose(a < b, ifTrue, ifFalse)",
  },
  {
    // This matches a start function, or a mutable global whose initial value is not zero.
    pattern: /^ \(start|^ \(global \S+ \(mut \w+\) \(\S+ [^)i]*[1-9]/m,
    problem:
      "a value is initialised outside any function. A module constant must be a plain number, and a module variable must start at 0",
  },
  {
    pattern: /^ +\((call|data)/m,
    problem:
      "a kernel recurses or needs memory of its own. Kernels cannot use recursion, strings, arrays or Mathf's lookup tables",
  },
];

function enableFeatures(module: binaryen.Module): binaryen.Module {
  const { SIMD128, NontrappingFPToInt, SignExt, Atomics: Threads } = binaryen.Features;
  module.setFeatures(SIMD128 | NontrappingFPToInt | SignExt | Threads);
  return module;
}

async function runAssemblyScript(
  sources: KernelSources,
  config: string,
  target: CompileTarget,
): Promise<binaryen.Module> {
  // `--lib` cannot replace a class of the standard library, so the library's source is patched instead.
  asc.libraryFiles.vector =
    target === "simd" ? (sources.get("runtime/vector.ts") as string) : STANDARD_VECTOR_SOURCE;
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
        if (file === "asconfig.json") return config;
        const scalarVersion =
          target === "wasm" ? sources.get(file.replace(/\.ts$/, ".scalar.ts")) : undefined;
        return scalarVersion ?? sources.get(file) ?? null;
      },
      writeFile(_path, contents) {
        binary = contents as Uint8Array;
      },
    },
  );
  if (error) throw new Error(`AssemblyScript did not compile:\n\n${stderr.toString() || error.message}`);
  return enableFeatures(binaryen.readBinary(binary));
}

function inlineAllCalls(module: binaryen.Module): void {
  module.runPasses(["precompute", "remove-unused-module-elements"]);
  for (let round = 0; round < INLINING_ROUNDS; round++)
    module.runPasses(["simplify-locals", "vacuum", "reorder-locals", "inlining"]);
}

/** Rewrites WebAssembly text so that every function has its own local in place of each mutable global. */
function promoteGlobalsToLocals(text: string): string {
  const globals = [...text.matchAll(/^ \(global (\S+) \(mut (\w+)\)/gm)];
  const locals = globals.map(([, name, type]) => `(local ${name} ${type})`).join(" ");
  return text
    .replace(/^ \(func .*/gm, (header) => `${header} ${locals}`)
    .replace(/\(global\.(?=[gs]et )/g, "(local.");
}

/**
 * Inlines each kernel into one function, whose locals replace the module's variables. Runtimes do not keep a
 * global in a register through a loop, so without this step every use of a kernel's field would be a load.
 */
function optimise(module: binaryen.Module): binaryen.Module {
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setLowMemoryUnused(true);
  binaryen.setAlwaysInlineMaxSize(MAX_INLINED_SIZE);
  inlineAllCalls(module);
  const text = module.emitText();
  for (const { pattern, problem } of UNSUPPORTED_PATTERNS)
    if (pattern.test(text)) throw new Error(`In assembly/, ${problem}.`);
  const promoted = enableFeatures(binaryen.parseText(promoteGlobalsToLocals(text)));
  for (let round = 0; round < OPTIMISATION_ROUNDS; round++) promoted.optimize();
  return promoted;
}

/** Gzip packs hexadecimal a quarter smaller than base64, whose characters do not line up with the bytes. */
function emitHex(module: binaryen.Module): string {
  if (!module.validate()) throw new Error("The optimised kernels are not valid WebAssembly.");
  return Buffer.from(module.emitBinary()).toString("hex");
}

/** Returns a script that exports `variant` by patching the target's `plain` binary, so that the package holds the code once. */
function emitVariantScript(target: CompileTarget, plain: string, variant: string): string {
  let keptLength = 0;
  while (keptLength < plain.length && plain.at(-1 - keptLength) === variant.at(-1 - keptLength)) keptLength++;
  const start = variant.slice(0, variant.length - keptLength);
  return `import plain from "virtual:kernels/${target}";
export default "${start}" + plain.slice(${plain.length - keptLength});`;
}

/** Returns the `js` backend. wasm2js ends by creating a memory, so that ending is replaced with one that takes a world's. */
function emitJavaScript(module: binaryen.Module): string {
  const script = binaryen.readBinary(module.emitBinary()).emitAsmjs();
  const [code, memorySetup] = script.split(/^var memasmFunc/m);
  if (!memorySetup)
    throw new Error("The output of wasm2js no longer declares memasmFunc. Update emitJavaScript.");
  return `${code}export default (buffer) => asmFunc({ env: { memory: { buffer } } });`;
}

/** Returns the script for each of a target's builds, keyed by the name that follows `virtual:kernels/`. */
export async function compileKernels(
  sources: KernelSources,
  config: string,
  target: CompileTarget,
): Promise<Record<string, string>> {
  const module = optimise(await runAssemblyScript(sources, config, target));
  const plain = emitHex(module);
  const scripts: Record<string, string> = { [target]: `export default "${plain}";` };
  if (target === "wasm") scripts.js = emitJavaScript(module);
  // The kernels use no atomics, so the build for threads differs only in importing a shared memory.
  const { initialMemory, maximumMemory } = JSON.parse(config).options;
  module.setMemory(initialMemory, maximumMemory, null, [], true, false, MEMORY_NAME);
  module.addMemoryImport(MEMORY_NAME, "env", "memory", true);
  scripts[`${target}-shared`] = emitVariantScript(target, plain, emitHex(module));
  return scripts;
}
