import simd from "virtual:kernels/simd";
import { BACKENDS, type Backend } from "./backend-names.ts";
import type { Routine, WasmModule } from "./kernel.ts";
import type { Memory } from "./memory.ts";
import { instantiate, routinesOf } from "./routines.ts";

/** Only the usual one is in the page's first load. */
const BINARIES = {
  simd: async () => ({ default: simd }),
  "simd-shared": () => import("virtual:kernels/simd-shared"),
  wasm: () => import("virtual:kernels/wasm"),
  "wasm-shared": () => import("virtual:kernels/wasm-shared"),
};

const modules = new Map<string, Promise<WasmModule | undefined>>();

async function compile(base64: string): Promise<WasmModule | undefined> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  try {
    return WebAssembly.validate(bytes) ? await WebAssembly.compile(bytes) : undefined;
  } catch {
    // A content security policy may forbid it.
    return undefined;
  }
}

export interface LoadedBackend {
  readonly name: Backend;
  readonly module?: WasmModule;
  readonly routines: readonly Routine[];
}

/** Loads the backend asked for or, where this engine cannot run it, the fastest that it can. */
export async function loadBackend(
  wanted: Backend,
  { wasm, floats: { buffer } }: Memory,
): Promise<LoadedBackend> {
  for (const name of ["simd", "wasm"] as const) {
    if (!wasm || BACKENDS.indexOf(name) > BACKENDS.indexOf(wanted)) continue;
    const build = buffer instanceof ArrayBuffer ? name : (`${name}-shared` as const);
    const { default: binary } = await BINARIES[build]();
    if (!modules.has(build)) modules.set(build, compile(binary));
    const module = await modules.get(build);
    if (module) return { name, module, routines: await instantiate(module, wasm) };
  }
  const { default: bind } = await import("virtual:kernels/js");
  return { name: "js", routines: routinesOf(bind(buffer), { buffer: buffer as ArrayBuffer }) };
}
