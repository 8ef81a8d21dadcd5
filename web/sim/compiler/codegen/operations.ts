// Every operation of a lowered graph, in each language that code is generated in.
import type { Primitive } from "../../runtime/index.ts";

/**
 * In a template, A, B and C stand for the arguments, and N for the immediate operand. In WebAssembly text, `$offset` is the
 * current body's offset in a column and `$table` the address of the uniforms, both in bytes.
 */
export interface Operation {
  /** WebAssembly text for four bodies at a time. */
  readonly simd: string;
  /** WebAssembly text for one. With `f32` changed to `f64`, it also computes a uniform. */
  readonly scalar: string;
  readonly javaScript: string;
  /** Where it differs from the JavaScript. `Mathf` is `Math` for a uniform. */
  readonly assemblyScript: string;
}

function define(
  simd: string,
  scalar: string,
  javaScript: string,
  assemblyScript = javaScript.replace("Math.", "Mathf."),
): Operation {
  return { simd, scalar, javaScript, assemblyScript };
}

const defineFunction = (name: string, args = "A"): Operation =>
  define(`${args} f32x4.${name}`, `${args} f32.${name}`, `Math.${name}(${args.replace(" ", ", ")})`);
const defineOperator = (name: string, symbol: string): Operation =>
  define(`A B f32x4.${name}`, `A B f32.${name}`, `A ${symbol} B`);

/** Each lane's index picks its own value. */
const GATHER_LANES = [0, 1, 2, 3].map(
  (lane) => `local.get $table A i32x4.extract_lane ${lane} i32.const 2 i32.shl i32.add`,
);

export const OPERATIONS: Record<Exclude<Primitive, "store" | "field">, Operation> = {
  index: define(
    "local.get $offset i32.const 2 i32.shr_u i32x4.splat v128.const i32x4 0 1 2 3 i32x4.add",
    "local.get $offset i32.const 2 i32.shr_u",
    "i",
  ),
  "+": defineOperator("add", "+"),
  "-": defineOperator("sub", "-"),
  "*": defineOperator("mul", "*"),
  "/": defineOperator("div", "/"),
  "%": define("A B call $remainders", "A B call $remainder", "A % B"),
  neg: define("A f32x4.neg", "A f32.neg", "-A"),
  abs: defineFunction("abs"),
  sqrt: defineFunction("sqrt"),
  floor: defineFunction("floor"),
  ceil: defineFunction("ceil"),
  trunc: defineFunction("trunc"),
  min: defineFunction("min", "A B"),
  max: defineFunction("max", "A B"),
  atMost: define("A B f32x4.pmin", "B A B A f32.lt select", "Math.min(A, B)"),
  atLeast: define("A B f32x4.pmax", "B A A B f32.lt select", "Math.max(A, B)"),
  "<": defineOperator("lt", "<"),
  "<=": defineOperator("le", "<="),
  "==": defineOperator("eq", "==="),
  "!=": defineOperator("ne", "!=="),
  and: define("A B v128.and", "A B i32.and", "A && B"),
  or: define("A B v128.or", "A B i32.or", "A || B"),
  not: define("A v128.not", "A i32.eqz", "!A"),
  select: define("B C A v128.bitselect", "B C A select", "A ? B : C"),
  // The benchmark's JavaScript calls Math or reads a table where the kernels take a float apart.
  toInteger: define("A", "A i32.reinterpret_f32", "", "reinterpret<i32>(A)"),
  fromBits: define("A", "A f32.reinterpret_i32", "", "reinterpret<f32>(A)"),
  count: define("A f32x4.convert_i32x4_s", "A f32.convert_i32_s", "+A", "f32(A)"),
  truncate: define("A i32x4.trunc_sat_f32x4_s", "A i32.trunc_sat_f32_s", "A | 0", "i32(A)"),
  gather: define(
    `${GATHER_LANES.toReversed().join(" ")} v128.load32_zero offset=N ${[1, 2, 3].map((lane) => `v128.load32_lane offset=N ${lane}`).join(" ")}`,
    "local.get $table A i32.const 2 i32.shl i32.add f32.load offset=N",
    "",
    "load<f32>(table + 4 * A, N)",
  ),
  addBits: define("A B i32x4.add", "A B i32.add", "(A + B) | 0", "A + B"),
  mulBits: define("A B i32x4.mul", "A B i32.mul", "Math.imul(A, B)", "A * B"),
  andBits: define("A B v128.and", "A B i32.and", "A & B"),
  xor: define("A B v128.xor", "A B i32.xor", "A ^ B"),
  shl: define("A i32.const N i32x4.shl", "A i32.const N i32.shl", "A << N"),
  shr: define("A i32.const N i32x4.shr_u", "A i32.const N i32.shr_u", "A >>> N"),
};

/** Fills in a template. The letters count only where they stand alone. */
export function fillTemplate(
  template: string,
  getArgument: (index: number) => string,
  immediate: number,
): string {
  return template.replace(/\b[ABCN]\b/g, (letter) =>
    letter === "N" ? `${immediate}` : getArgument("ABC".indexOf(letter)),
  );
}
