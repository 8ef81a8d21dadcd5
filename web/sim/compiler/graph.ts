// The compiler's intermediate form: an expression graph with no loops and no branches.
import { F64_OPERATIONS } from "./f64-operations.ts";

/** A floating-point number, a boolean or a 32-bit integer. */
export type ValueType = "number" | "bool" | "int";

export interface GraphNode {
  /** Nodes are numbered as they are created, so a node's id is higher than those of its arguments. */
  readonly id: number;
  /**
   * A leaf (`constant`, `input`, `field` or `index`), an operator or a function's name.
   * It never holds the user's text, so it is safe to put in generated code.
   */
  readonly op: string;
  readonly args: readonly GraphNode[];
  /** The immediate operand: a constant's value, the index of an input, field or random draw, or a shift in bits. */
  readonly value: number;
  readonly kind: ValueType;
  /** True if it differs from body to body. Any other node is uniform, and is evaluated once a step in f64. */
  readonly varies: boolean;
}

/** A node, or a number that stands for a constant node. */
export type Operand = GraphNode | number;

/** The new value of each field that changes, by the field's index. */
export type Assignments = ReadonlyMap<number, GraphNode>;

/** Indices into the array of values that the host passes to each step. */
export enum Input {
  Dt,
  Time,
  Count,
  PointerX,
  PointerY,
  PointerVx,
  PointerVy,
  PointerDown,
  /** What makes `random()` differ by seed and by step. */
  Salt,
  /** When only a sample of the bodies runs, the distance between their indices. */
  Stride,
  /** The first slider's value. The other sliders follow it. */
  FirstSlider,
}

const BOOLEAN_OPS = new Set(["<", "<=", "==", "!=", "and", "or", "not"]);
const INTEGER_OPS = new Set([
  "index",
  "toInteger",
  "truncate",
  "addBits",
  "mulBits",
  "andBits",
  "xor",
  "shl",
  "shr",
]);

function getResultType(op: string): ValueType {
  if (BOOLEAN_OPS.has(op)) return "bool";
  return INTEGER_OPS.has(op) ? "int" : "number";
}

/** True for any constant or, if `value` is given, for that constant only. */
export function isConstant(node: GraphNode, value?: number): boolean {
  return node.op === "constant" && (value === undefined || node.value === value);
}

/** If one operand is the operation's identity, as in x + 0 or x * 1, returns the other. */
function dropIdentity(a: GraphNode, b: GraphNode, identity: number): GraphNode | undefined {
  if (isConstant(a, identity)) return b;
  return isConstant(b, identity) ? a : undefined;
}

/** Creates nodes. It folds constants, and reuses an equal node, which eliminates common subexpressions. */
export class Graph {
  readonly #nodes = new Map<string, GraphNode>();

  get size(): number {
    return this.#nodes.size;
  }

  constant(value: number, type: ValueType = "number"): GraphNode {
    return this.#intern("constant", [], value, type);
  }

  boolean(value: boolean): GraphNode {
    return this.constant(Number(value), "bool");
  }

  input(index: number): GraphNode {
    const isInteger = index === Input.Salt || index === Input.Stride;
    return this.#intern("input", [], index, isInteger ? "int" : "number");
  }

  /** A field's value before the step. */
  field(index: number): GraphNode {
    return this.#intern("field", [], index, "number");
  }

  /** The body's index, as an integer. */
  bodyIndex(): GraphNode {
    return this.apply("index");
  }

  apply(op: string, ...operands: Operand[]): GraphNode {
    return this.applyWithImmediate(op, 0, ...operands);
  }

  /** For an operation that needs a `value` as well as arguments, such as a shift. */
  applyWithImmediate(op: string, value: number, ...operands: Operand[]): GraphNode {
    const type = getResultType(op);
    const constantType = type === "int" ? "int" : "number";
    const args = operands.map((operand) =>
      typeof operand === "number" ? this.constant(operand, constantType) : operand,
    );
    if (op in F64_OPERATIONS && args.every((arg) => isConstant(arg)))
      return this.constant(F64_OPERATIONS[op](args[0].value, args[1]?.value ?? value, args[2]?.value), type);
    return this.#simplify(op, args) ?? this.#intern(op, args, value, type);
  }

  add(a: Operand, b: Operand): GraphNode {
    return this.apply("+", a, b);
  }

  sub(a: Operand, b: Operand): GraphNode {
    return this.apply("-", a, b);
  }

  mul(a: Operand, b: Operand): GraphNode {
    return this.apply("*", a, b);
  }

  div(a: Operand, b: Operand): GraphNode {
    return this.apply("/", a, b);
  }

  neg(a: Operand): GraphNode {
    return this.apply("neg", a);
  }

  abs(a: Operand): GraphNode {
    return this.apply("abs", a);
  }

  less(a: Operand, b: Operand): GraphNode {
    return this.apply("<", a, b);
  }

  equal(a: Operand, b: Operand): GraphNode {
    return this.apply("==", a, b);
  }

  /** `condition ? ifTrue : ifFalse` for numbers. Both are always evaluated. */
  select(condition: GraphNode, ifTrue: Operand, ifFalse: Operand): GraphNode {
    return this.apply("select", condition, ifTrue, ifFalse);
  }

  /** Like `select`, but either value may be a boolean. The result is a boolean if both are. */
  selectAny(condition: GraphNode, ifTrue: GraphNode, ifFalse: GraphNode): GraphNode {
    if (ifTrue === ifFalse) return ifTrue;
    if (ifTrue.kind !== "bool" || ifFalse.kind !== "bool")
      return this.select(condition, this.toNumber(ifTrue), this.toNumber(ifFalse));
    if (ifFalse === condition) return this.apply("and", condition, ifTrue);
    if (ifTrue === condition) return this.apply("or", condition, ifFalse);
    const trueCase = this.apply("and", condition, ifTrue);
    const falseCase = this.apply("and", this.apply("not", condition), ifFalse);
    return this.apply("or", trueCase, falseCase);
  }

  /** Converts an integer's value. To reinterpret its bits instead, apply `fromBits`. */
  intToFloat(integer: GraphNode): GraphNode {
    return this.apply("count", integer);
  }

  /** As in JavaScript, true converts to 1 and false to 0. */
  toNumber(node: GraphNode): GraphNode {
    return node.kind === "bool" ? this.select(node, 1, 0) : node;
  }

  /** As in JavaScript, 0 and NaN convert to false. */
  toBoolean(node: GraphNode): GraphNode {
    return node.kind === "bool" ? node : this.less(0, this.abs(node));
  }

  /**
   * Copies expressions from another graph into this one. `replace` sees each node with its arguments
   * already copied, and may return a node to use instead.
   */
  copy(
    roots: readonly GraphNode[],
    replace?: (node: GraphNode, args: GraphNode[]) => GraphNode | undefined,
  ): GraphNode[] {
    const copies = new Map<GraphNode, GraphNode>();
    for (const node of collectNodes(roots)) {
      const args = node.args.map((arg) => copies.get(arg) as GraphNode);
      copies.set(node, replace?.(node, args) ?? this.#copyNode(node, args));
    }
    return roots.map((root) => copies.get(root) as GraphNode);
  }

  #copyNode({ op, value, kind }: GraphNode, args: GraphNode[]): GraphNode {
    return args.length > 0 ? this.applyWithImmediate(op, value, ...args) : this.#intern(op, [], value, kind);
  }

  #simplify(op: string, [a, b, c]: readonly GraphNode[]): GraphNode | undefined {
    switch (op) {
      case "select":
        if (isConstant(a)) return a.value ? b : c;
        return b === c ? b : undefined;
      case "not":
        return a.op === "not" ? a.args[0] : undefined;
      case "+":
      case "or":
        return dropIdentity(a, b, 0);
      case "*":
        return dropIdentity(a, b, 1);
      case "and":
        return isConstant(a, 0) || isConstant(b, 0) ? this.boolean(false) : dropIdentity(a, b, 1);
      default:
        return undefined;
    }
  }

  #intern(op: string, args: readonly GraphNode[], value: number, kind: ValueType): GraphNode {
    const key = `${op} ${kind} ${Object.is(value, -0) ? "-0" : value} ${args.map(({ id }) => id)}`;
    const varies = op === "field" || op === "index" || args.some((arg) => arg.varies);
    const node = this.#nodes.get(key) ?? { id: this.#nodes.size, op, args, value, kind, varies };
    this.#nodes.set(key, node);
    return node;
  }
}

/** These cost no more than loading a stored result would. */
const CHEAP_OPS = new Set(
  "constant input field index count + - * neg abs floor ceil trunc < <= == != and or not".split(" "),
);

/** Returns those of some sorted nodes that take a costly operation for each body, themselves or through an argument. */
export function findCostlyNodes(nodes: readonly GraphNode[]): Set<GraphNode> {
  const costly = new Set<GraphNode>();
  for (const node of nodes)
    if (node.varies && (!CHEAP_OPS.has(node.op) || node.args.some((arg) => costly.has(arg))))
      costly.add(node);
  return costly;
}

/** Counts how often each node is an argument or a root. */
export function countUses(roots: readonly GraphNode[]): Map<GraphNode, number> {
  const uses = new Map<GraphNode, number>();
  for (const node of [...roots, ...collectNodes(roots).flatMap(({ args }) => args)])
    uses.set(node, (uses.get(node) ?? 0) + 1);
  return uses;
}

/** The roots and every node that they depend on, in topological order: each node comes after its arguments. */
export function collectNodes(roots: Iterable<GraphNode>): GraphNode[] {
  // A loop over a set also visits what it adds. Recursion could overflow the stack on a long chain.
  const found = new Set(roots);
  for (const { args } of found) for (const arg of args) found.add(arg);
  return [...found].sort((a, b) => a.id - b.id);
}
