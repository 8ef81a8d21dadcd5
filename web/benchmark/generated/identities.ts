// Algebra that an expert would do by hand to avoid a costly function, or to leave it only what can be cached.
import { type Assignments, collectNodes, Graph, type GraphNode, Input } from "../../sim/compiler/index.ts";
import { findRounded } from "./fold.ts";

/** Added to both sides of a division, so that the origin has an angle of 0. It is far below the smallest f32. */
export const TINY = 1e-50;

/** The nodes that are the same in every step of one length. `isAlsoUnchanging` can add to them. */
export function findUnchanging(
  step: Assignments,
  isAlsoUnchanging?: (node: GraphNode) => boolean,
): Set<GraphNode> {
  const unchanging = new Set<GraphNode>();
  for (const node of collectNodes(step.values())) {
    const { op, value, args } = node;
    const changes =
      op === "field"
        ? step.has(value)
        : op === "input" && value !== Input.Count && value !== Input.Dt && value < Input.FirstSlider;
    if (isAlsoUnchanging?.(node) || (!changes && args.every((arg) => unchanging.has(arg))))
      unchanging.add(node);
  }
  return unchanging;
}

/** Splits a sum into the part that differs between bodies and the part that does not. */
function splitAngle(g: Graph, angle: GraphNode): [own: GraphNode, shared: GraphNode] {
  const [a, b] = angle.args;
  if (angle.op === "+" && !a.varies) return splitAngle(g, g.add(b, a));
  if ((angle.op !== "+" && angle.op !== "-") || b.varies) return [angle, g.constant(0)];
  const [own, shared] = splitAngle(g, a);
  return [own, g.apply(angle.op, shared, b)];
}

/** The sine and cosine of a heading are just its two sides, over its length. */
function findSineAndCosine(g: Graph, angle: GraphNode): GraphNode[] {
  if (angle.op !== "atan2") return ["sin", "cos"].map((name) => g.apply(name, angle));
  const [y, x] = angle.args;
  const length = g.add(g.apply("sqrt", g.add(g.mul(x, x), g.mul(y, y))), TINY);
  return [g.div(y, length), g.div(g.add(x, TINY), length)];
}

/** min(most, limit / length) is how a speed is capped. Below the limit, it needs no root and no division. */
function skipUnderLimit(g: Graph, most: GraphNode, quotient: GraphNode): GraphNode | undefined {
  const [limit, divisor] = quotient.op === "/" ? quotient.args : [];
  if (most.varies || !limit || limit.varies) return undefined;
  const [length, floor] =
    divisor.op === "max" ? divisor.args.toSorted((a, b) => +b.varies - +a.varies) : [divisor, g.constant(0)];
  if (length.op !== "sqrt" || floor.varies) return undefined;
  const longest = g.div(limit, most);
  const canSkip = g.apply("and", g.less(0, most), g.less(g.abs(floor), longest));
  const threshold = g.select(canSkip, g.mul(longest, longest), -1);
  return g.select(g.less(length.args[0], threshold), most, g.apply("min", most, quotient));
}

export function applyIdentities(step: Assignments): Assignments {
  const g = new Graph();
  const assign = (nodes: readonly GraphNode[]): Assignments =>
    new Map([...step.keys()].map((field, i) => [field, nodes[i]]));
  const copied = assign(g.copy([...step.values()]));
  const unchanging = findUnchanging(copied);
  const rounded = findRounded(collectNodes(copied.values()));
  const roots = g.copy([...copied.values()], (node, [a, b]) => {
    const { op, varies } = node;
    if (!varies) return undefined;
    if (op === "/" && b.varies && unchanging.has(b) && !unchanging.has(a) && !rounded.has(node))
      return g.mul(a, g.div(1, b));
    if (op === "min") return skipUnderLimit(g, a, b) ?? skipUnderLimit(g, b, a);
    if (op !== "sin" && op !== "cos") return undefined;
    const [own, shared] = splitAngle(g, a);
    if (unchanging.has(a) || !(own.op === "atan2" || unchanging.has(own))) return undefined;
    const [sine, cosine] = findSineAndCosine(g, own);
    if (own === a) return op === "sin" ? sine : cosine;
    const [sharedSine, sharedCosine] = findSineAndCosine(g, shared);
    return op === "sin"
      ? g.add(g.mul(sine, sharedCosine), g.mul(cosine, sharedSine))
      : g.sub(g.mul(cosine, sharedCosine), g.mul(sine, sharedSine));
  });
  return assign(roots);
}
