// The entry point of a worker for the `js` backend.
import createJsKernels from "virtual:kernels/js";
import { createKernelTable } from "../kernel-table.ts";
import { runWorker } from "./worker.ts";

runWorker(({ memory, threadIndex }) =>
  createKernelTable(createJsKernels(memory.buffer), memory, threadIndex),
);
