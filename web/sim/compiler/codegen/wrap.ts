import type { Graph, GraphNode } from "../graph.ts";

/** Returns `value` moved by whole periods into [min, max). A value that is already there, or is not finite, stays as it is. */
export function wrapCoordinate(g: Graph, value: GraphNode, min: GraphNode, max: GraphNode): GraphNode {
  const period = g.sub(max, min);
  const isOutside = (x: GraphNode): GraphNode => g.apply("or", g.less(x, min), g.apply("<=", max, x));
  const moved = g.sub(value, g.mul(period, g.apply("floor", g.mul(g.sub(value, min), g.div(1, period)))));
  // Rounding can leave it just outside, on the seam.
  const wrapped = g.select(isOutside(moved), min, moved);
  const canWrap = g.apply("and", g.less(g.abs(value), Infinity), g.less(min, max));
  return g.select(g.apply("and", isOutside(value), canWrap), wrapped, value);
}

/** `edges` are the left, right, bottom and top ones, in any graph. With none, nothing wraps. */
export function wrapPosition(
  g: Graph,
  position: readonly GraphNode[],
  edges: readonly GraphNode[] | undefined,
): readonly GraphNode[] {
  if (!edges) return position;
  const ownEdges = g.copy(edges);
  return position.map((value, axis) => wrapCoordinate(g, value, ownEdges[2 * axis], ownEdges[2 * axis + 1]));
}
