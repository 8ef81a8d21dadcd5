import type { GraphNode } from "../graph.ts";
import { fillTemplate, OPERATIONS } from "./operations.ts";
import { getOperands, type Schedule } from "./schedule.ts";

const isPositiveZero = ({ op, value }: GraphNode): boolean => op === "constant" && Object.is(value, 0);

/** Writes a schedule's operations in WebAssembly text, and keeps the list of locals that they need. */
export class WatFunction {
  readonly #schedule: Schedule;
  readonly #isSimd: boolean;
  readonly #sharesRegisters: boolean;
  readonly #uniformIndices: ReadonlyMap<GraphNode, number>;
  readonly #locals = new Set<string>();

  /** Nodes can share the schedule's registers only if they are written in its order. */
  constructor(schedule: Schedule, isSimd: boolean, sharesRegisters: boolean) {
    this.#schedule = schedule;
    this.#isSimd = isSimd;
    this.#sharesRegisters = sharesRegisters;
    this.#uniformIndices = new Map(schedule.uniforms.map((node, index) => [node, index]));
  }

  /** Read this last, once everything else has been written. */
  get declarations(): string {
    return [...this.#locals].join(" ");
  }

  /** Declares a local if it is new, and returns its name. */
  declare(name: string, type: string): string {
    this.#locals.add(`(local ${name} ${type})`);
    return name;
  }

  getType({ kind }: GraphNode): string {
    if (this.#isSimd) return "v128";
    return kind === "number" ? "f32" : "i32";
  }

  useLocal(node: GraphNode): string {
    const type = this.getType(node);
    return this.declare(
      `$${type}_${this.#sharesRegisters ? this.#schedule.getRegister(node) : node.id}`,
      type,
    );
  }

  /** Leaves the result of any operation but `field` on the stack. */
  writeOperation(node: GraphNode, writeOperand: (operand: GraphNode) => string): string {
    const operands = getOperands(node);
    let template = OPERATIONS[node.op as keyof typeof OPERATIONS][this.#isSimd ? "simd" : "scalar"];
    // V8 takes three instructions to select, and one to mask.
    if (this.#isSimd && node.op === "select" && isPositiveZero(operands[2])) template = "B A v128.and";
    return fillTemplate(
      template,
      (index) => writeOperand(operands[index]),
      this.#schedule.getImmediate(node),
    );
  }

  loadUniforms(uniforms: Iterable<GraphNode>): string {
    const loads = [...uniforms].map((node) => {
      const load = `${this.getType(node)}.${this.#isSimd ? "load32_splat" : "load"}`;
      return `local.get $table ${load} offset=${4 * (this.#uniformIndices.get(node) as number)} local.set ${this.useLocal(node)}`;
    });
    return loads.join("\n");
  }
}
