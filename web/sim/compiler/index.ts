// The compiler for users' scenes. `language/` checks the source and builds an expression graph, and `codegen/`
// turns the graph into SIMD WASM, scalar WASM or bytecode for the interpreter. All of it loads on demand.
export { Schedule } from "./codegen/schedule.ts";
export { stepOf } from "./codegen/step.ts";
export { generateWasm } from "./codegen/wasm.ts";
export { type Assignments, Graph, Input, reach, type Term } from "./graph.ts";
export { readProgram } from "./language/compile.ts";
export { MATH_FUNCTIONS, TIME_LIBRARY } from "./language/library.ts";
export { formatDiagnostic, type Remark, SourceError } from "./language/source-error.ts";
export { SOURCE_LIMITS } from "./limits.ts";
export { BUILT_IN_FIELDS, columnOf, type Program, type Slider } from "./program.ts";
