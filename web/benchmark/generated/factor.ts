// Regroups products, as an expert would for the x and the y of a vector. For example, (a * (x / r) + b * (y / r)) * k / m
// becomes (a * x + b * y) * (k / (r * m)), which takes one division, and whose second half serves both axes.
import { collectNodes, Graph, type GraphNode } from "../../sim/compiler/index.ts";
import { findRounded, foldInvariants } from "./fold.ts";

interface Factor {
  readonly node: GraphNode;
  readonly isDivisor: boolean;
}

/** A product of this many numbers that are as large as an f32, or as small as `TINY`, still fits in an f64. */
const MAX_FACTORS = 6;
/** The code for two axes is close together, so a product is compared with only this many before and after it. */
const NEARBY_PRODUCTS = 8;
/** A division takes about as long as this many multiplications. */
const DIVISION_COST = 4;

/** Returns the factors that two products have in common, and the rest of each. */
function splitCommon(
  a: readonly Factor[],
  b: readonly Factor[],
): [common: Factor[], a: Factor[], b: Factor[]] {
  const [common, restOfA, restOfB]: Factor[][] = [[], [], [...b]];
  for (const factor of a) {
    const index = restOfB.findIndex(
      (each) => each.node === factor.node && each.isDivisor === factor.isDivisor,
    );
    if (index < 0) restOfA.push(factor);
    else common.push(...restOfB.splice(index, 1));
  }
  return [common, restOfA, restOfB];
}

/** Equal lists in any order give the same node. It divides by what varies only once, and keeps the rest outermost to be hoisted. */
function multiply(g: Graph, factors: readonly Factor[]): GraphNode {
  const sorted = factors.toSorted((a, b) => a.node.id - b.node.id);
  const [varying, uniform] = [true, false].map((varies) => {
    const [top, bottom] = [false, true].map((isDivisor) =>
      sorted
        .filter((factor) => factor.node.varies === varies && factor.isDivisor === isDivisor)
        .reduce((product, { node }) => g.mul(product, node), g.constant(1)),
    );
    return bottom === g.constant(1) ? top : g.div(top, bottom);
  });
  return g.mul(uniform, varying);
}

/** Takes apart a node's multiplications, given the factors of its arguments. It returns undefined for any other node. */
function joinFactors(g: Graph, op: string, [a, b]: readonly Factor[][]): Factor[] | undefined {
  if (op === "neg") return [...a, { node: g.constant(-1), isDivisor: false }];
  if (op === "*") return [...a, ...b];
  if (op === "/") return [...a, ...b.map(({ node, isDivisor }) => ({ node, isDivisor: !isDivisor }))];
  if (op !== "+" && op !== "-") return undefined;
  const [common, ...rests] = splitCommon(a, b);
  if (!common.some(({ node }) => node.varies)) return undefined;
  return [...common, { node: g.apply(op, ...rests.map((rest) => multiply(g, rest))), isDivisor: false }];
}

function isShortEnough(factors: readonly Factor[]): boolean {
  const varyingCount = factors.filter(({ node }) => node.varies).length;
  return Math.max(varyingCount, factors.length - varyingCount) <= MAX_FACTORS;
}

/** Copies some expressions with the common factors taken out of their sums, and gives each product's factors. */
function findProducts(roots: readonly GraphNode[]): [GraphNode[], Map<GraphNode, Factor[]>] {
  const g = new Graph();
  const rounded = findRounded(collectNodes(roots));
  const products = new Map<GraphNode, Factor[]>();
  const copies = g.copy(roots, (original, args) => {
    if (!original.varies || rounded.has(original)) return undefined;
    const lists = args.map((node) => products.get(node) ?? [{ node, isDivisor: false }]);
    const factors = joinFactors(g, original.op, lists);
    if (!factors || !isShortEnough(factors)) return undefined;
    // This node only stands for the product until `regroup` multiplies it. The flags keep a / b apart from a * b.
    const product = g.apply(
      "product",
      ...factors.map(({ node }) => node),
      ...factors.map(({ isDivisor }) => +isDivisor),
    );
    products.set(product, factors);
    return product;
  });
  return [copies, products];
}

function regroup(originalRoots: readonly GraphNode[]): GraphNode[] {
  const [roots, factorsOf] = findProducts(originalRoots);
  const products = collectNodes(roots).filter((node) => factorsOf.has(node));
  const positions = new Map(products.map((node, position) => [node, position]));
  const g = new Graph();
  return g.copy(roots, (node, args) => {
    const [factors, position] = [factorsOf.get(node), positions.get(node) as number];
    if (!factors) return undefined;
    const nearby = products.slice(Math.max(position - NEARBY_PRODUCTS, 0), position + NEARBY_PRODUCTS + 1);
    const [shared, own] = nearby
      .filter((other) => other !== node)
      .map((other) => splitCommon(factors, factorsOf.get(other) as Factor[]))
      .filter(([common]) => common.length > 1)
      .reduce((best, each) => (each[0].length > best[0].length ? each : best), splitCommon(factors, []));
    const copy = (list: Factor[]): Factor[] =>
      list.map((factor) => ({ ...factor, node: args[node.args.indexOf(factor.node)] }));
    return g.mul(multiply(g, copy(shared)), multiply(g, copy(own)));
  });
}

function estimateCost(roots: readonly GraphNode[]): number {
  const operations = collectNodes(roots).filter(({ varies, op }) => varies && op !== "neg");
  return operations.reduce((cost, { op }) => cost + (op === "/" ? DIVISION_COST : 1), 0);
}

/** Folds invariants. It first regroups the products, unless that leaves more work for each body. */
export function factorAndFold(roots: readonly GraphNode[]): GraphNode[] {
  const [folded, factored] = [roots, regroup(roots)].map(foldInvariants);
  return estimateCost(factored) < estimateCost(folded) ? factored : folded;
}
