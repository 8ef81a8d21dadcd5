// Finds what the pairs read of each body. Something costly that depends on the other body alone, such as the cosine of
// its heading, is computed once for that body and not for each of its neighbours.
import { collectNodes, findCostlyNodes, Graph, type GraphNode } from "../graph.ts";

/** While a pair's function is compiled, these stand beside the indices of the body's own fields. */
export enum PairField {
  Index = 100,
  Dx,
  Dy,
  /** Added to an index, it gives the same field of the other body. */
  Other = 200,
}

/** Each takes two more arrays. Any beyond these are computed for each pair. */
const MAX_PRECOMPUTED_INPUTS = 8;

/** Returns the inputs, and the contributions in terms of them, as `Neighbours` describes. */
export function collectPairInputs(roots: readonly GraphNode[]): {
  inputs: GraphNode[];
  contributions: GraphNode[];
} {
  const nodes = collectNodes(roots);
  const needsOwn = new Set<GraphNode>();
  for (const node of nodes)
    if ((node.op === "field" && node.value < PairField.Other) || node.args.some((arg) => needsOwn.has(arg)))
      needsOwn.add(node);
  const costly = findCostlyNodes(nodes);
  const isOthersOnly = (node: GraphNode): boolean => !needsOwn.has(node) && node.kind === "number";
  const readByPair = new Set([...roots, ...nodes.flatMap((node) => (isOthersOnly(node) ? [] : node.args))]);
  const precomputed = [...readByPair]
    .filter((node) => isOthersOnly(node) && costly.has(node))
    .slice(0, MAX_PRECOMPUTED_INPUTS);
  const isInput = (node: GraphNode): boolean =>
    precomputed.includes(node) ||
    (node.op === "field" && node.value !== PairField.Dx && node.value !== PairField.Dy);

  // A loop over a set also visits what it adds, and this one goes no further than an input.
  const reached = new Set(roots);
  for (const node of reached) if (!isInput(node)) for (const arg of node.args) reached.add(arg);
  const leaves = [...reached].filter(isInput);
  const perBody = new Graph();
  const position = [perBody.field(0), perBody.field(1)];
  const values = perBody.copy(leaves, ({ op, value }) => {
    if (op !== "field") return undefined;
    const field = value % PairField.Other;
    return field === PairField.Index ? perBody.intToFloat(perBody.bodyIndex()) : perBody.field(field);
  });
  const inputs = [...new Set([...position, ...values])];

  const perPair = new Graph();
  const contributions = perPair.copy(roots, (node) => {
    if (leaves.includes(node))
      return perPair.field(
        inputs.indexOf(values[leaves.indexOf(node)]) + (needsOwn.has(node) ? 0 : inputs.length),
      );
    return node.op === "field" ? perPair.field(2 * inputs.length + node.value - PairField.Dx) : undefined;
  });
  return { inputs, contributions };
}
