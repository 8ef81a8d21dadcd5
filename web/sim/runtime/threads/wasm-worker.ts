// The entry point of a worker for the `wasm` and `simd` backends.
import type { WasmModule } from "../kernel.ts";
import { instantiateKernels } from "../kernel-table.ts";
import { runWorker } from "./worker.ts";

runWorker(({ module, memory, threadIndex }) => instantiateKernels(module as WasmModule, memory, threadIndex));
