import type { Graph, GraphNode } from "../graph.ts";

/** Builds one of JavaScript's binary operators, other than `&&` and `||`. */
export function applyBinary(graph: Graph, operator: string, left: GraphNode, right: GraphNode): GraphNode {
  switch (operator) {
    case ">":
      return graph.less(right, left);
    case ">=":
      return graph.apply("<=", right, left);
    case "===":
      return graph.equal(left, right);
    case "!==":
      return graph.apply("!=", left, right);
    case "**":
      return graph.apply("pow", left, right);
    default:
      return graph.apply(operator, left, right);
  }
}
