import { formulaRoutine } from "./formula.ts";
import type { Routine, WasmMemory, WasmModule } from "./kernel.ts";
import { KERNEL_NAMES } from "./kernels.generated.ts";

/** A build's exports, in the order that passes number them, and then the user's formula. */
export function routinesOf(exports: Record<string, unknown>, memory: WasmMemory): Routine[] {
  return [...KERNEL_NAMES.map((name) => exports[name] as Routine), formulaRoutine(memory)];
}

export async function instantiate(module: WasmModule, memory: WasmMemory): Promise<Routine[]> {
  return routinesOf(
    (await WebAssembly.instantiate(module, { env: { memory: memory as WebAssembly.Memory } })).exports,
    memory,
  );
}
