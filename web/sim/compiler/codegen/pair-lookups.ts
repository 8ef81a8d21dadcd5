// Finds reads of an array by the other body's field, as in PULL[b.kind][other.kind]. Lowering made each a chain of choices.
// The index is the same in every lane, so the loop over pairs can load the right vector from a list instead.
import { type GraphNode, isConstant } from "../graph.ts";

/** A shorter chain costs no more than the load. */
const MIN_LENGTH = 3;

export interface Lookup {
  /** The field that is the index. */
  readonly index: GraphNode;
  /** The value for each index from 0 on, and last the value for any other. */
  readonly values: readonly GraphNode[];
  /** Where its values start among those of all lookups. */
  readonly firstSlot: number;
}

/** Returns the links of a chain that tests one index against n, n - 1 and so on down to 0. It is empty if `node` starts none. */
function listLinks(node: GraphNode): GraphNode[] {
  const getTest = ({ op, args }: GraphNode): readonly GraphNode[] =>
    op === "select" && args[0].op === "==" ? args[0].args : [];
  const [index, highest] = getTest(node);
  if (!index || !isConstant(highest) || !Number.isInteger(highest.value)) return [];
  const links: GraphNode[] = [];
  for (let link = node; links.length <= highest.value; link = link.args[2]) {
    const [tested, against] = getTest(link);
    if (tested !== index || !isConstant(against, highest.value - links.length)) return [];
    links.push(link);
  }
  return links;
}

/** `perPair` lists, in order, the nodes that differ between the pairs of one body. The lookups take at most `maxSlots` values. */
export function findLookups(
  perPair: readonly GraphNode[],
  isOthersField: (node: GraphNode) => boolean,
  maxSlots: number,
): Map<GraphNode, Lookup> {
  const lookups = new Map<GraphNode, Lookup>();
  const varying = new Set(perPair);
  const covered = new Set<GraphNode>();
  let firstSlot = 0;
  for (const node of perPair.toReversed()) {
    const links = covered.has(node) ? [] : listLinks(node).reverse();
    if (links.length < MIN_LENGTH) continue;
    const [index] = node.args[0].args;
    const values = [...links.map(({ args }) => args[1]), links[0].args[2]];
    if (
      !isOthersField(index) ||
      values.some((value) => varying.has(value)) ||
      firstSlot + values.length > maxSlots
    )
      continue;
    lookups.set(node, { index, values, firstSlot });
    firstSlot += values.length;
    for (const link of links) covered.add(link);
  }
  return lookups;
}
