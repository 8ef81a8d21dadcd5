import simd from "virtual:kernels/simd";
import { BACKENDS, type Backend } from "./backend-names.ts";
import type { KernelFunction, WasmModule } from "./kernel.ts";
import { createKernelTable, instantiateKernels } from "./kernel-table.ts";
import type { Memory } from "./memory.ts";

/** Each build's binary in hexadecimal. Only the default one is in the page's first download. */
const BINARY_LOADERS = {
  simd: async () => ({ default: simd }),
  "simd-shared": () => import("virtual:kernels/simd-shared"),
  wasm: () => import("virtual:kernels/wasm"),
  "wasm-shared": () => import("virtual:kernels/wasm-shared"),
};

const compiledBuilds = new Map<string, Promise<WasmModule | undefined>>();

/** Returns undefined if this runtime cannot run the binary. */
async function tryCompile(hex: string): Promise<WasmModule | undefined> {
  const bytes = Uint8Array.from(hex.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16));
  try {
    return WebAssembly.validate(bytes) ? await WebAssembly.compile(bytes) : undefined;
  } catch {
    // A content security policy may forbid compiling WebAssembly.
    return undefined;
  }
}

export interface LoadedBackend {
  readonly name: Backend;
  /** Absent for the `js` backend. */
  readonly module?: WasmModule;
  readonly kernels: readonly KernelFunction[];
}

/** Loads the requested backend, falling back to the next slower one until this runtime can run it. */
export async function loadBackend(requested: Backend, memory: Memory): Promise<LoadedBackend> {
  const { wasm } = memory;
  const { buffer } = memory.floats;
  for (const name of ["simd", "wasm"] as const) {
    if (!wasm || BACKENDS.indexOf(name) > BACKENDS.indexOf(requested)) continue;
    const build = buffer instanceof ArrayBuffer ? name : (`${name}-shared` as const);
    const { default: binary } = await BINARY_LOADERS[build]();
    if (!compiledBuilds.has(build)) compiledBuilds.set(build, tryCompile(binary));
    const module = await compiledBuilds.get(build);
    if (module) return { name, module, kernels: await instantiateKernels(module, wasm) };
  }
  const { default: createJsKernels } = await import("virtual:kernels/js");
  return {
    name: "js",
    kernels: createKernelTable(createJsKernels(buffer), { buffer: buffer as ArrayBuffer }),
  };
}
