import { PRIMITIVES, type Primitive } from "../../runtime/index.ts";
import { F64_OPERATIONS } from "../f64-operations.ts";
import { type Assignments, collectNodes, type GraphNode } from "../graph.ts";
import { lower } from "./lower.ts";

/**
 * A lowered graph, put in order and given registers. Whatever is the same for every body is hoisted out of
 * the loop over bodies: the host evaluates it once a step, and passes in the results as uniforms.
 */
export class Schedule {
  /** The hoisted values that the loop reads. It loads them from a table into the first registers. */
  readonly uniforms: readonly GraphNode[];
  /** What the loop evaluates for each body, in order. */
  readonly instructions: readonly GraphNode[];
  /** What the loop writes after the last instruction. */
  readonly stores: Assignments;
  readonly #registers = new Map<GraphNode, number>();
  readonly #registerCount: number;
  /** What the host evaluates each step, in order. */
  readonly #hoisted: readonly GraphNode[];
  /** The values of the constants and hoisted nodes, by node id. */
  readonly #values: Float64Array;

  constructor(assignments: Assignments) {
    const results = lower([...assignments.values()]);
    const nodes = collectNodes(results);
    this.stores = new Map([...assignments.keys()].map((field, i) => [field, results[i]]));
    this.instructions = nodes.filter(({ varies }) => varies);
    const readByLoop = [...this.instructions.flatMap(({ args }) => args), ...results];
    this.uniforms = [...new Set(readByLoop.filter(({ varies }) => !varies))];
    this.#registerCount = this.#allocateRegisters(results);
    this.#hoisted = nodes.filter(({ varies, op }) => !varies && op !== "constant");
    this.#values = new Float64Array((nodes.at(-1)?.id ?? 0) + 1);
    for (const { id, value } of nodes) this.#values[id] = value;
  }

  /** The register that holds a uniform or an instruction's result. */
  getRegister(node: GraphNode): number {
    return this.#registers.get(node) as number;
  }

  /** Evaluates one step's uniforms, and writes them from index `offset` on. `floats` and `ints` view the same table. */
  writeUniforms(inputs: Float64Array, floats: Float32Array, ints: Int32Array, offset: number): void {
    const values = this.#values;
    for (const { id, op, args, value } of this.#hoisted) {
      // An operation with fewer than three arguments gets its last one again, and ignores it.
      const last = args.length - 1;
      values[id] =
        op === "input"
          ? inputs[value]
          : F64_OPERATIONS[op](values[args[0].id], values[args[Math.min(1, last)].id], values[args[last].id]);
    }
    for (let i = 0; i < this.uniforms.length; i++) {
      const { id, kind } = this.uniforms[i];
      if (kind === "number") floats[offset + i] = values[id];
      // In the loop, true is a mask with every bit set, which is -1.
      else ints[offset + i] = kind === "bool" ? -values[id] : values[id];
    }
  }

  /** Bytecode for the `js` backend, as runtime/interpreter.ts describes it. `addresses` are those of the fields' columns. */
  toBytecode(addresses: readonly number[]): Int32Array {
    const words = [this.uniforms.length, this.#registerCount];
    for (const node of this.instructions) {
      const { op, args, value } = node;
      const [first, second, third] = args.map((arg) => this.getRegister(arg));
      // A load has its column's address as the first operand, and a shift has its distance as the second.
      const address = op === "field" ? addresses[value] : 0;
      const opcode = PRIMITIVES.indexOf(op as Primitive);
      words.push(opcode, this.getRegister(node), first ?? address, second ?? value, third ?? 0);
    }
    for (const [field, node] of this.stores)
      words.push(PRIMITIVES.indexOf("store"), this.getRegister(node), addresses[field], 0, 0);
    return Int32Array.from(words);
  }

  /** Linear scan: a register is free again after the last use of its value. Returns how many registers it took. */
  #allocateRegisters(results: readonly GraphNode[]): number {
    const registers = this.#registers;
    const lastUse = new Map(this.instructions.flatMap((node) => node.args.map((arg) => [arg, node])));
    // A result stays live until it is stored, and a uniform for the whole loop.
    for (const node of [...results, ...this.uniforms]) lastUse.delete(node);
    for (const node of this.uniforms) registers.set(node, registers.size);
    const free: number[] = [];
    let count = registers.size;
    for (const node of this.instructions) {
      for (const arg of new Set(node.args)) if (lastUse.get(arg) === node) free.push(this.getRegister(arg));
      registers.set(node, free.pop() ?? count++);
    }
    return count;
  }
}
