// Users' source → a checked graph → SIMD WASM, scalar WASM or words for the interpreter. It loads on demand.
export { type Assignments, Schedule } from "./code/schedule.ts";
export { stepOf } from "./code/step.ts";
export { toWasm } from "./code/wasm.ts";
export { Graph, Input, reach, type Term } from "./graph.ts";
export { MATH_FUNCTIONS, TIME_LIBRARY } from "./language/library.ts";
export { columnOf, type Program, readProgram } from "./language/read.ts";
export { type Remark, SOURCE_LIMITS, SourceError } from "./language/source-error.ts";
