// Folds invariants by algebra, which a JIT may not do because it changes the rounding. For example,
// v + (grip * (wind * u - v)) * dt becomes (1 - grip * dt) * v + (grip * wind * dt) * u, with both factors hoisted.
import { collectNodes, countUses, Graph, type GraphNode, isConstant } from "../../sim/compiler/index.ts";

/** offset + Σ factor × value, where only the values differ from body to body. */
interface Sum {
  readonly factors: ReadonlyMap<GraphNode, GraphNode>;
  readonly offset: GraphNode;
}

/** A product with a reciprocal can fall just short of a whole number, so a quotient that these read stays a division. */
const ROUNDING_OPS = new Set(["floor", "ceil", "trunc"]);

export function findRounded(nodes: readonly GraphNode[]): Set<GraphNode> {
  return new Set(nodes.flatMap(({ op, args }) => (ROUNDING_OPS.has(op) ? args : [])));
}

/** Builds sums in a graph. */
class Algebra {
  readonly g = new Graph();

  fromNode(node: GraphNode): Sum {
    const { g } = this;
    return node.varies
      ? { factors: new Map([[node, g.constant(1)]]), offset: g.constant(0) }
      : { factors: new Map(), offset: node };
  }

  add(a: Sum, b: Sum): Sum {
    const factors = new Map(a.factors);
    for (const [value, factor] of b.factors) factors.set(value, this.g.add(factors.get(value) ?? 0, factor));
    return { factors, offset: this.g.add(a.offset, b.offset) };
  }

  scale({ factors, offset }: Sum, scale: GraphNode): Sum {
    const scaled = [...factors].map(([value, factor]) => [value, this.#multiply(factor, scale)] as const);
    return {
      factors: new Map(scaled),
      offset: isConstant(offset, 0) ? offset : this.#multiply(offset, scale),
    };
  }

  /** Splits a sum into a factor that is the same for every body, and the rest. */
  factorise(sum: Sum): [factor: GraphNode, rest: GraphNode] {
    if (isScaledValue(sum)) {
      const [[value, factor]] = sum.factors;
      return [factor, value];
    }
    const { node, isNegative } = this.#splitSign(this.toNode(sum));
    return [this.g.constant(isNegative ? -1 : 1), node];
  }

  /** Values that share a factor are added before they are multiplied. */
  toNode({ factors, offset }: Sum): GraphNode {
    const groups = new Map<GraphNode, SignedNode[]>();
    for (const [value, factor] of factors) {
      const { node: size, isNegative } = this.#splitSign(factor);
      groups.set(size, [...(groups.get(size) ?? []), { node: value, isNegative }]);
    }
    const products = [...groups].map(([size, values]): SignedNode => {
      const { node, isNegative } = this.#addSigned(values);
      return { node: this.g.mul(size, node), isNegative };
    });
    const parts =
      isConstant(offset, 0) && products.length > 0 ? products : [...products, this.#splitSign(offset)];
    const { node, isNegative } = this.#addSigned(parts);
    return isNegative ? this.g.neg(node) : node;
  }

  #addSigned(parts: readonly SignedNode[]): SignedNode {
    const [first, ...rest] = parts.toSorted((a, b) => +a.isNegative - +b.isNegative);
    const node = rest.reduce(
      (sum, part) => this.g.apply(part.isNegative === first.isNegative ? "+" : "-", sum, part.node),
      first.node,
    );
    return { node, isNegative: first.isNegative };
  }

  #splitSign(node: GraphNode): SignedNode {
    if (node.op === "neg") return { node: node.args[0], isNegative: true };
    const isNegative = isConstant(node) && node.value < 0;
    return { node: isNegative ? this.g.neg(node) : node, isNegative };
  }

  /** The sign is kept outermost, so that k and -k are seen to be the same factor. */
  #multiply(a: GraphNode, b: GraphNode): GraphNode {
    const [first, second] = [a, b].map((node) => this.#splitSign(node));
    const product = this.g.mul(first.node, second.node);
    return first.isNegative === second.isNegative ? product : this.g.neg(product);
  }
}

interface SignedNode {
  readonly node: GraphNode;
  readonly isNegative: boolean;
}

function isScaledValue({ factors, offset }: Sum): boolean {
  return factors.size === 1 && isConstant(offset, 0);
}

/** Returns the same expressions, with fewer operations for each body, in a new graph. */
export function foldInvariants(roots: readonly GraphNode[]): GraphNode[] {
  const algebra = new Algebra();
  const { g } = algebra;
  const nodes = collectNodes(roots);
  const uses = countUses(roots);
  const rounded = findRounded(nodes);
  const divisors = nodes.flatMap(({ op, args }) => (op === "/" ? args[1] : []));
  const sums = new Map<GraphNode, Sum>();

  function divide(node: GraphNode, a: Sum, b: Sum): Sum {
    const divisor = node.args[1];
    if (!divisor.varies) return algebra.scale(a, g.div(1, b.offset));
    // One division and two multiplications are faster than two divisions.
    const isShared = divisors.indexOf(divisor) !== divisors.lastIndexOf(divisor);
    if (isShared) return multiply(a, algebra.fromNode(g.div(1, algebra.toNode(b))));
    const [factor, rest] = algebra.factorise(a);
    return algebra.scale(algebra.fromNode(g.div(rest, algebra.toNode(b))), factor);
  }

  function multiply(a: Sum, b: Sum): Sum {
    if (a.factors.size === 0) return algebra.scale(b, a.offset);
    if (b.factors.size === 0) return algebra.scale(a, b.offset);
    const [[factorA, restA], [factorB, restB]] = [a, b].map((sum) => algebra.factorise(sum));
    return algebra.scale(algebra.scale(algebra.fromNode(g.mul(restA, restB)), factorA), factorB);
  }

  function convert(node: GraphNode): Sum {
    const { op, value, args, varies } = node;
    const [a, b] = args.map((arg) => sums.get(arg) as Sum);
    if (varies && op === "+") return algebra.add(a, b);
    if (varies && op === "-") return algebra.add(a, algebra.scale(b, g.constant(-1)));
    if (varies && op === "neg") return algebra.scale(a, g.constant(-1));
    if (varies && op === "*") return multiply(a, b);
    if (varies && op === "/" && !rounded.has(node)) return divide(node, a, b);
    if (args.length === 0) return algebra.fromNode(g.copy([node])[0]);
    return algebra.fromNode(g.applyWithImmediate(op, value, ...args.map(getNode)));
  }

  function getNode(node: GraphNode): GraphNode {
    const sum = sums.get(node) as Sum;
    return sum.factors.size === 0 ? sum.offset : algebra.toNode(sum);
  }

  for (const node of nodes) {
    const sum = convert(node);
    // A value with several uses is computed once, and not spread into each of them.
    const isShared = node.varies && (uses.get(node) ?? 0) > 1;
    sums.set(node, isShared ? algebra.fromNode(algebra.toNode(sum)) : sum);
  }
  return roots.map(getNode);
}
