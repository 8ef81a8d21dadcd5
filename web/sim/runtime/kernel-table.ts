import { createFormulaFunction } from "./formula.ts";
import type { KernelFunction, WasmMemory, WasmModule } from "./kernel.ts";
import { KERNEL_NAMES } from "./kernels.generated.ts";

/** Lists a build's kernels in the order that passes refer to them. The kernel for a custom scene comes last. */
export function createKernelTable(
  exports: Record<string, unknown>,
  memory: WasmMemory,
  threadIndex = 0,
): KernelFunction[] {
  return [
    ...KERNEL_NAMES.map((name) => exports[name] as KernelFunction),
    createFormulaFunction(memory, threadIndex),
  ];
}

export async function instantiateKernels(
  module: WasmModule,
  memory: WasmMemory,
  threadIndex = 0,
): Promise<KernelFunction[]> {
  const { exports } = await WebAssembly.instantiate(module, {
    env: { memory: memory as WebAssembly.Memory },
  });
  return createKernelTable(exports, memory, threadIndex);
}
