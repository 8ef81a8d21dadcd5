// Generates a WebAssembly module from a schedule. Its text holds only the templates below, register numbers and
// addresses, so nothing that a user wrote can end up in it.
import assemble from "watr/compile";
import type { Primitive } from "../../runtime/index.ts";
import type { Assignments, GraphNode } from "../graph.ts";
import { writeRemainderFunctions } from "./remainder.ts";
import type { Schedule } from "./schedule.ts";
import { createSingleStage, splitIntoStages, VECTOR_BYTES } from "./stages.ts";

type Operation = Exclude<Primitive, "store">;

/**
 * Each operation in WebAssembly text, for four bodies at a time and for one. A, B and C stand for its arguments,
 * and N for its immediate operand. `$offset` is the current body's offset in a column, in bytes.
 */
const TEMPLATES: Record<Operation, readonly [simd: string, scalar: string]> = {
  field: ["local.get $offset v128.load offset=N", "local.get $offset f32.load offset=N"],
  index: [
    "local.get $offset i32.const 2 i32.shr_u i32x4.splat v128.const i32x4 0 1 2 3 i32x4.add",
    "local.get $offset i32.const 2 i32.shr_u",
  ],
  "+": ["A B f32x4.add", "A B f32.add"],
  "-": ["A B f32x4.sub", "A B f32.sub"],
  "*": ["A B f32x4.mul", "A B f32.mul"],
  "/": ["A B f32x4.div", "A B f32.div"],
  "%": ["A B call $remainders", "A B call $remainder"],
  neg: ["A f32x4.neg", "A f32.neg"],
  abs: ["A f32x4.abs", "A f32.abs"],
  sqrt: ["A f32x4.sqrt", "A f32.sqrt"],
  floor: ["A f32x4.floor", "A f32.floor"],
  ceil: ["A f32x4.ceil", "A f32.ceil"],
  trunc: ["A f32x4.trunc", "A f32.trunc"],
  min: ["A B f32x4.min", "A B f32.min"],
  max: ["A B f32x4.max", "A B f32.max"],
  atMost: ["A B f32x4.pmin", "B A B A f32.lt select"],
  atLeast: ["A B f32x4.pmax", "B A A B f32.lt select"],
  "<": ["A B f32x4.lt", "A B f32.lt"],
  "<=": ["A B f32x4.le", "A B f32.le"],
  "==": ["A B f32x4.eq", "A B f32.eq"],
  "!=": ["A B f32x4.ne", "A B f32.ne"],
  and: ["A B v128.and", "A B i32.and"],
  or: ["A B v128.or", "A B i32.or"],
  not: ["A v128.not", "A i32.eqz"],
  select: ["B C A v128.bitselect", "B C A select"],
  toInteger: ["A", "A i32.reinterpret_f32"],
  fromBits: ["A", "A f32.reinterpret_i32"],
  count: ["A f32x4.convert_i32x4_s", "A f32.convert_i32_s"],
  addBits: ["A B i32x4.add", "A B i32.add"],
  mulBits: ["A B i32x4.mul", "A B i32.mul"],
  andBits: ["A B v128.and", "A B i32.and"],
  xor: ["A B v128.xor", "A B i32.xor"],
  shl: ["A i32.const N i32x4.shl", "A i32.const N i32.shl"],
  shr: ["A i32.const N i32x4.shr_u", "A i32.const N i32.shr_u"],
};

export interface WasmTarget {
  readonly simd: boolean;
  readonly sharedMemory: boolean;
}

/**
 * The module exports `run(table, from, to, scratch)`, which takes the address of the uniforms, a range of bodies and
 * the address of this thread's scratch memory.
 * `addresses` are those of the fields' columns.
 */
export function generateWasm(
  schedule: Schedule,
  addresses: readonly number[],
  { simd, sharedMemory }: WasmTarget,
): Uint8Array {
  const declarations = new Set<string>();
  const { instructions, slots, vectorsPerBlock } = simd
    ? splitIntoStages(schedule)
    : createSingleStage(schedule);
  const uniformIndices = new Map(schedule.uniforms.map((node, index) => [node, index]));

  function getWasmType({ kind }: GraphNode): string {
    if (simd) return "v128";
    return kind === "number" ? "f32" : "i32";
  }

  /** Returns the name of a node's local, and declares it if it is new. Stages reorder the nodes, so they cannot share registers. */
  function useLocal(node: GraphNode): string {
    const name = `$${getWasmType(node)}_${vectorsPerBlock ? node.id : schedule.getRegister(node)}`;
    declarations.add(`(local ${name} ${getWasmType(node)})`);
    return name;
  }

  /** Returns a loop that runs some instructions on the bodies from `$blockStart` to `$blockEnd`. */
  function emitStage(nodes: readonly GraphNode[], stores: Assignments): string {
    const ownNodes = new Set(nodes);
    const uniforms = new Set<GraphNode>();
    const getSlotOffset = (node: GraphNode): string => `offset=${VECTOR_BYTES * (slots.get(node) as number)}`;

    function emitOperand(node: GraphNode): string {
      if (!node.varies) uniforms.add(node);
      if (!node.varies || ownNodes.has(node)) return `local.get ${useLocal(node)}`;
      return slots.has(node) ? `local.get $slots v128.load ${getSlotOffset(node)}` : emitOperation(node);
    }

    function emitOperation({ op, args, value }: GraphNode): string {
      const immediate = op === "field" ? addresses[value] : value;
      return TEMPLATES[op as Operation][simd ? 0 : 1].replace(/[ABCN]/g, (letter) =>
        letter === "N" ? `${immediate}` : emitOperand(args["ABC".indexOf(letter)]),
      );
    }

    const body = nodes.map((node) => {
      const passOn = slots.has(node)
        ? `local.get $slots ${emitOperand(node)} v128.store ${getSlotOffset(node)}`
        : "";
      return `${emitOperation(node)} local.set ${useLocal(node)} ${passOn}`;
    });
    // Every result is on the stack before the first is stored, since a result may be another field's old value.
    for (const node of stores.values()) body.push(`local.get $offset ${emitOperand(node)}`);
    for (const [field, node] of [...stores].reverse())
      body.push(`${getWasmType(node)}.store offset=${addresses[field]}`);
    const loadUniforms = [...uniforms].map((node) => {
      const load = `${getWasmType(node)}.${simd ? "load32_splat" : "load"}`;
      return `local.get $table ${load} offset=${4 * (uniformIndices.get(node) as number)} local.set ${useLocal(node)}`;
    });
    return `${loadUniforms.join("\n")}
      (local.set $offset (local.get $blockStart))
      (local.set $slots (local.get $scratch))
      (loop $bodies
        ${body.join("\n")}
        (local.set $slots (i32.add (local.get $slots) (i32.const ${VECTOR_BYTES * slots.size})))
        (local.set $offset (i32.add (local.get $offset) (i32.const ${simd ? VECTOR_BYTES : 4})))
        (br_if $bodies (i32.lt_u (local.get $offset) (local.get $blockEnd))))`;
  }

  const stages = instructions.map((nodes, index) =>
    emitStage(nodes, index === instructions.length - 1 ? schedule.stores : new Map()),
  );
  const blockEnd = vectorsPerBlock
    ? `(select (local.tee $blockEnd (i32.add (local.get $blockStart) (i32.const ${VECTOR_BYTES * vectorsPerBlock})))
        (local.get $end) (i32.lt_u (local.get $blockEnd) (local.get $end)))`
    : "(local.get $end)";

  // If the count is not a multiple of four, the last vector overwrites bodies past the end of the range.
  // They are saved before the loop and restored after it, so the loop itself needs no test.
  const overrunFields = simd ? [...schedule.stores.keys()] : [];
  for (const field of overrunFields) declarations.add(`(local $saved${field} v128)`);
  const saveOverrun = overrunFields.map(
    (field) => `(local.set $saved${field} (v128.load offset=${addresses[field]} (local.get $end)))`,
  );
  const restoreOverrun = overrunFields.map(
    (field) => `(v128.store offset=${addresses[field]} (local.get $end) (local.get $saved${field}))`,
  );
  const overruns = "(i32.and (i32.sub (local.get $to) (local.get $from)) (i32.const 3))";

  return assemble(`(module
    (import "env" "memory" (memory 1 65536${sharedMemory ? " shared" : ""}))
    ${schedule.instructions.some(({ op }) => op === "%") ? writeRemainderFunctions(simd) : ""}
    (func (export "run") (param $table i32) (param $from i32) (param $to i32) (param $scratch i32)
      (local $offset i32) (local $end i32) (local $blockStart i32) (local $blockEnd i32) (local $slots i32)
      ${[...declarations].join(" ")}
      (local.set $blockStart (i32.shl (local.get $from) (i32.const 2)))
      (local.set $end (i32.shl (local.get $to) (i32.const 2)))
      (if ${overruns} (then ${saveOverrun.join(" ")}))
      (loop $blocks
        (local.set $blockEnd ${blockEnd})
        ${stages.join("\n")}
        (br_if $blocks (i32.lt_u (local.tee $blockStart (local.get $blockEnd)) (local.get $end))))
      (if ${overruns} (then ${restoreOverrun.join(" ")}))))`);
}
