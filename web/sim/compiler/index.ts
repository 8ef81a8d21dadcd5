// The compiler for users' scenes. `language/` checks the source and builds an expression graph, and `codegen/`
// turns the graph into SIMD WASM, scalar WASM or bytecode for the interpreter. All of it loads on demand.
export { type Expression, spellOperation, toAtom } from "./codegen/expressions.ts";
export { generateBytecode, type Loop, scheduleLoops } from "./codegen/loops.ts";
export { lower } from "./codegen/lower.ts";
export { fillTemplate, OPERATIONS } from "./codegen/operations.ts";
export { expandRandom } from "./codegen/random.ts";
export { getOperands, Schedule } from "./codegen/schedule.ts";
export { buildReach, buildStart, buildStep, type Pass, planStep } from "./codegen/step.ts";
export { generateWasm, writeLoops } from "./codegen/wasm.ts";
export {
  type Assignments,
  collectNodes,
  countUses,
  findCostlyNodes,
  Graph,
  type GraphNode,
  Input,
  isConstant,
} from "./graph.ts";
export { compileProgram } from "./language/compile.ts";
export {
  type CompileError,
  createDiagnostic,
  type Diagnostic,
  formatDiagnostic,
  SourceError,
} from "./language/diagnostics.ts";
export { MATH_FUNCTIONS, SHADER_FUNCTIONS, TIME_LIBRARY } from "./language/library.ts";
export { parseJavaScript } from "./language/syntax.ts";
export { SOURCE_LIMITS } from "./limits.ts";
export {
  BUILT_IN_FIELDS,
  getColumnName,
  MOTION_FIELDS,
  type Neighbours,
  PAINT_FIELDS,
  type Program,
  type Slider,
  toPlainName,
} from "./program.ts";
