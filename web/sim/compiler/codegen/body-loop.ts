// The loop over bodies, in WebAssembly text.
import type { Assignments, GraphNode } from "../graph.ts";
import type { Schedule } from "./schedule.ts";
import { createSingleStage, splitIntoStages, VECTOR_BYTES } from "./stages.ts";
import { WatFunction } from "./wat-function.ts";

/**
 * Returns the locals and the body of a function with `LOOP_PARAMETERS`. `addresses` are those of the columns.
 * Without them, it asks the module's function `$getColumn`.
 */
export function writeBodyLoop(
  schedule: Schedule,
  addresses: readonly number[] | undefined,
  simd: boolean,
): string {
  const { instructions, slots, vectorsPerBlock } = simd
    ? splitIntoStages(schedule)
    : createSingleStage(schedule);
  const wat = new WatFunction(schedule, simd, !vectorsPerBlock);
  const findColumns = new Set<string>();

  /** Returns the operand and the immediate of a load or a store, `offset` bytes into a column. */
  function locate(field: number, offset = "$offset"): { address: string; immediate: string } {
    if (addresses) return { address: `local.get ${offset}`, immediate: `offset=${addresses[field]}` };
    const column = wat.declare(`$column${field}`, "i32");
    findColumns.add(`(local.set ${column} (call $getColumn (i32.const ${field})))`);
    return { address: `local.get ${offset} local.get ${column} i32.add`, immediate: "" };
  }

  /** Returns a loop that runs some instructions on the bodies from `$blockStart` to `$blockEnd`. */
  function writeStage(nodes: readonly GraphNode[], stores: Assignments): string {
    const ownNodes = new Set(nodes);
    const uniforms = new Set<GraphNode>();
    const getSlotOffset = (node: GraphNode): string => `offset=${VECTOR_BYTES * (slots.get(node) as number)}`;

    function writeOperand(node: GraphNode): string {
      if (!node.varies) uniforms.add(node);
      if (!node.varies || ownNodes.has(node)) return `local.get ${wat.useLocal(node)}`;
      return slots.has(node) ? `local.get $slots v128.load ${getSlotOffset(node)}` : writeOperation(node);
    }

    function writeOperation(node: GraphNode): string {
      if (node.op !== "field") return wat.writeOperation(node, writeOperand);
      const { address, immediate } = locate(node.value);
      return `${address} ${wat.getType(node)}.load ${immediate}`;
    }

    const body = nodes.map((node) => {
      const passOn = slots.has(node)
        ? `local.get $slots ${writeOperand(node)} v128.store ${getSlotOffset(node)}`
        : "";
      return `${writeOperation(node)} local.set ${wat.useLocal(node)} ${passOn}`;
    });
    // Every result is on the stack before the first is stored, since a result may be another field's old value.
    for (const [field, node] of stores) body.push(`${locate(field).address} ${writeOperand(node)}`);
    for (const [field, node] of [...stores].reverse())
      body.push(`${wat.getType(node)}.store ${locate(field).immediate}`);
    return `${wat.loadUniforms(uniforms)}
      (local.set $offset (local.get $blockStart))
      (local.set $slots (local.get $scratch))
      (loop $bodies
        ${body.join("\n")}
        (local.set $slots (i32.add (local.get $slots) (i32.const ${VECTOR_BYTES * slots.size})))
        (local.set $offset (i32.add (local.get $offset) (i32.const ${simd ? VECTOR_BYTES : 4})))
        (br_if $bodies (i32.lt_u (local.get $offset) (local.get $blockEnd))))`;
  }

  const stages = instructions.map((nodes, index) =>
    writeStage(nodes, index === instructions.length - 1 ? schedule.stores : new Map()),
  );
  const blockEnd = vectorsPerBlock
    ? `(select (local.tee $blockEnd (i32.add (local.get $blockStart) (i32.const ${VECTOR_BYTES * vectorsPerBlock})))
        (local.get $end) (i32.lt_u (local.get $blockEnd) (local.get $end)))`
    : "(local.get $end)";

  // If the count is not a multiple of four, the last vector overwrites bodies past the end of the range.
  // They are saved before the loop and restored after it, so the loop itself needs no test.
  const overruns = (simd ? [...schedule.stores.keys()] : []).map((field) => {
    const { address, immediate } = locate(field, "$end");
    const saved = wat.declare(`$saved${field}`, "v128");
    return {
      save: `${address} v128.load ${immediate} local.set ${saved}`,
      restore: `${address} local.get ${saved} v128.store ${immediate}`,
    };
  });
  const hasOverrun = "(i32.and (i32.sub (local.get $to) (local.get $from)) (i32.const 3))";

  return `(local $offset i32) (local $end i32) (local $blockStart i32) (local $blockEnd i32) (local $slots i32)
    ${wat.declarations}
    ${[...findColumns].join(" ")}
    (local.set $blockStart (i32.shl (local.get $from) (i32.const 2)))
    (local.set $end (i32.shl (local.get $to) (i32.const 2)))
    (if ${hasOverrun} (then ${overruns.map(({ save }) => save).join(" ")}))
    (loop $blocks
      (local.set $blockEnd ${blockEnd})
      ${stages.join("\n")}
      (br_if $blocks (i32.lt_u (local.tee $blockStart (local.get $blockEnd)) (local.get $end))))
    (if ${hasOverrun} (then ${overruns.map(({ restore }) => restore).join(" ")}))`;
}
