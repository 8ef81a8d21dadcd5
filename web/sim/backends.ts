import { simd, wasm } from "virtual:kernels";
import type { Arena } from "./arena.ts";
import { bindKernels, type Kernel } from "./kernels.ts";
import type { Backend } from "./options.ts";

type Build = Exclude<Backend, "js">;

const modules = new Map<string, Promise<WebAssembly.Module | undefined>>();

/** The kernels use no atomics, so a build for shared memory differs only in one flag of its import. */
function markShared(binary: string): string {
  return binary.replace("\x06memory\x02\x01", "\x06memory\x02\x03");
}

async function compile(build: Build, shared: boolean): Promise<WebAssembly.Module | undefined> {
  const plain = atob({ simd, wasm }[build]);
  const binary = shared ? markShared(plain) : plain;
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  try {
    return WebAssembly.validate(bytes) ? await WebAssembly.compile(bytes) : undefined;
  } catch {
    // No WebAssembly at all, or a content security policy that forbids it.
    return undefined;
  }
}

export interface LoadedBackend {
  readonly name: Backend;
  readonly module?: WebAssembly.Module;
  readonly kernels: readonly Kernel[];
}

/** Loads the backend asked for or, where this engine cannot run it, the fastest that it can. */
export async function loadBackend(wanted: Backend, arena: Arena): Promise<LoadedBackend> {
  const shared = !(arena.floats.buffer instanceof ArrayBuffer);
  const builds: Build[] = wanted === "simd" ? ["simd", "wasm"] : wanted === "wasm" ? ["wasm"] : [];
  for (const name of builds) {
    const key = `${name} ${shared}`;
    if (!modules.has(key)) modules.set(key, compile(name, shared));
    const module = await modules.get(key);
    if (module && arena.memory) {
      const instance = await WebAssembly.instantiate(module, { env: { memory: arena.memory } });
      return { name, module, kernels: bindKernels(arena, instance) };
    }
  }
  return { name: "js", kernels: bindKernels(arena) };
}
