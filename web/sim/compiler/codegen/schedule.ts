import { PRIMITIVES, type Primitive } from "../../runtime/index.ts";
import { F64_OPERATIONS } from "../f64-operations.ts";
import { type Assignments, collectNodes, type GraphNode } from "../graph.ts";
import { lower } from "./lower.ts";

/** The arguments that an instruction takes in registers. The rest of a `gather`'s are its array. */
export function getOperands({ op, args }: GraphNode): readonly GraphNode[] {
  return op === "gather" ? args.slice(0, 1) : args;
}

/**
 * A lowered graph, put in order and given registers. Whatever is the same for every body is hoisted out of
 * the loop over bodies: the host evaluates it once a step, and passes in the results as uniforms.
 */
export class Schedule {
  /** The hoisted values that the loop reads. It loads them from a table into the first registers. */
  readonly uniforms: readonly GraphNode[];
  /** The whole table: the uniforms, and then the values of each array that the loop reads by index. */
  readonly tableEntries: GraphNode[] = [];
  /** What the host evaluates each step, in order. */
  readonly hoisted: readonly GraphNode[];
  /** What the loop evaluates for each body, in order. */
  readonly instructions: readonly GraphNode[];
  /** What the loop writes after the last instruction. */
  readonly stores: Assignments;
  readonly #registers = new Map<GraphNode, number>();
  readonly #registerCount: number;
  readonly #arrayOffsets = new Map<GraphNode, number>();
  /** The values of the constants and hoisted nodes, by node id. */
  readonly #values: Float64Array;

  constructor(assignments: Assignments) {
    const results = lower([...assignments.values()]);
    const nodes = collectNodes(results);
    this.stores = new Map([...assignments.keys()].map((field, i) => [field, results[i]]));
    this.instructions = nodes.filter(({ varies }) => varies);
    const readByLoop = [...this.instructions.flatMap(getOperands), ...results];
    this.uniforms = [...new Set(readByLoop.filter(({ varies }) => !varies))];
    this.tableEntries.push(...this.uniforms);
    for (const node of this.instructions.filter(({ op }) => op === "gather")) {
      this.#arrayOffsets.set(node, 4 * this.tableEntries.length);
      this.tableEntries.push(...node.args.slice(1));
    }
    this.#registerCount = this.#allocateRegisters(results);
    this.hoisted = nodes.filter(({ varies, op }) => !varies && op !== "constant");
    this.#values = new Float64Array((nodes.at(-1)?.id ?? 0) + 1);
    for (const { id, value } of nodes) this.#values[id] = value;
  }

  /** The register that holds a uniform or an instruction's result. */
  getRegister(node: GraphNode): number {
    return this.#registers.get(node) as number;
  }

  /** For a `gather`, it is the offset of its array in the table, in bytes. */
  getImmediate(node: GraphNode): number {
    return this.#arrayOffsets.get(node) ?? node.value;
  }

  /** Returns the results in f64. They must all be uniform. */
  evaluate(inputs: Float64Array): number[] {
    this.#evaluateHoisted(inputs);
    return [...this.stores.values()].map(({ id }) => this.#values[id]);
  }

  /** Evaluates one step's uniforms, and writes the table from index `offset` on. `floats` and `ints` view the same memory. */
  writeUniforms(inputs: Float64Array, floats: Float32Array, ints: Int32Array, offset: number): void {
    const values = this.#values;
    this.#evaluateHoisted(inputs);
    for (let i = 0; i < this.tableEntries.length; i++) {
      const { id, kind } = this.tableEntries[i];
      if (kind === "number") floats[offset + i] = values[id];
      // In the loop, true is a mask with every bit set, which is -1.
      else ints[offset + i] = kind === "bool" ? -values[id] : values[id];
    }
  }

  /** Bytecode for the `js` backend, as runtime/interpreter.ts describes it. It takes the addresses of the columns. */
  toBytecode(addresses: readonly number[], resultAddresses = addresses): Int32Array {
    const words = [this.uniforms.length, this.#registerCount];
    for (const node of this.instructions) {
      const { op } = node;
      const value = this.getImmediate(node);
      const [first, second, third] = getOperands(node).map((arg) => this.getRegister(arg));
      // A load has its column's address as the first operand, and a shift or a gather has its immediate as the second.
      const address = op === "field" ? addresses[value] : 0;
      const opcode = PRIMITIVES.indexOf(op as Primitive);
      words.push(opcode, this.getRegister(node), first ?? address, second ?? value, third ?? 0);
    }
    for (const [field, node] of this.stores)
      words.push(PRIMITIVES.indexOf("store"), this.getRegister(node), resultAddresses[field], 0, 0);
    return Int32Array.from(words);
  }

  #evaluateHoisted(inputs: Float64Array): void {
    const values = this.#values;
    for (const { id, op, args, value } of this.hoisted) {
      // The second argument of a shift is its immediate, and a third is read only by a select.
      const last = args.length - 1;
      values[id] =
        op === "input"
          ? inputs[value]
          : F64_OPERATIONS[op](
              values[args[0].id],
              last > 0 ? values[args[1].id] : value,
              values[args[last].id],
            );
    }
  }

  /** Linear scan: a register is free again after the last use of its value. Returns how many registers it took. */
  #allocateRegisters(results: readonly GraphNode[]): number {
    const registers = this.#registers;
    const lastUse = new Map(this.instructions.flatMap((node) => getOperands(node).map((arg) => [arg, node])));
    // A result stays live until it is stored, and a uniform for the whole loop.
    for (const node of [...results, ...this.uniforms]) lastUse.delete(node);
    for (const node of this.uniforms) registers.set(node, registers.size);
    const free: number[] = [];
    let count = registers.size;
    for (const node of this.instructions) {
      for (const arg of new Set(getOperands(node)))
        if (lastUse.get(arg) === node) free.push(this.getRegister(arg));
      registers.set(node, free.pop() ?? count++);
    }
    return count;
  }
}
