export { BACKENDS, type Backend } from "./backends.ts";
export { Executor } from "./executor.ts";
export { Formula, loadFormula } from "./formula.ts";
export { interpret, PRIMITIVES, type Primitive } from "./interpreter.ts";
export { Floats, Ints, type Kernel, stretchOf } from "./kernel.ts";
export * from "./kernels.generated.ts";
export * from "./memory.ts";
export { Queue, type Range, type Runner, threadedFrom } from "./queue.ts";
export { parentPort, spareThreads, startThread, type Thread, whyNoThreads } from "./threads/ports.ts";
