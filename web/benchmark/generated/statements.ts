// Writes an expression graph as the statements of a loop. The compiler flattened every `if` into a choice between two
// values, and this turns those back into real branches.
import {
  type Assignments,
  collectNodes,
  countUses,
  type Expression,
  type GraphNode,
  toAtom,
} from "../../sim/compiler/index.ts";
import { indent } from "../../util/text/index.ts";
import { spellConstant, spellNode } from "./expressions.ts";

/** How the generated code refers to what it reads and writes. */
export interface Names {
  /** The place that holds a field of the current body, such as `all_x[i]`. */
  getField(field: number): string;
  /** The variable for that field's value before the step. */
  getOldValue(field: number): string;
  getInput(input: number): string;
  /** The statement that uses a result, if that is not to store it in a field. */
  writeResult?(index: number, value: string): string;
}

/** A branch inside this many others computes both of its values. */
const MAX_BRANCH_DEPTH = 6;
/** Branches may repeat work that they share. Once this many operations are written, no more branches are. */
const MAX_OPERATIONS_WITH_BRANCHES = 50_000;
/** A longer expression gets a variable, which keeps the lines readable. */
const MAX_INLINE_LENGTH = 44;

type Scope = Map<GraphNode, Expression>;

/** For each node, counts the branches that enclose all of its uses. */
function findBranchDepths(nodes: readonly GraphNode[], roots: readonly GraphNode[]): Map<GraphNode, number> {
  const paths = new Map<GraphNode, string[]>(roots.map((root) => [root, []]));
  // In reverse order, every use of a node is visited before the node itself.
  for (const node of nodes.toReversed()) {
    const ownPath = paths.get(node) ?? [];
    for (const [index, arg] of node.args.entries()) {
      const isArm = node.op === "select" && index > 0 && ownPath.length < MAX_BRANCH_DEPTH;
      const path = isArm ? [...ownPath, `${node.args[0].id} ${index}`] : ownPath;
      const known = paths.get(arg) ?? path;
      const mismatch = known.findIndex((branch, i) => branch !== path[i]);
      paths.set(arg, mismatch < 0 ? known : known.slice(0, mismatch));
    }
  }
  return new Map([...paths].map(([node, path]) => [node, path.length]));
}

/** Returns the statements to run once, and those to run for body `i`. */
export function writeStatements(
  assignments: Assignments,
  names: Names,
): { hoisted: string[]; body: string[] } {
  const roots = [...assignments.values()];
  const nodes = collectNodes(roots);
  const uses = countUses(roots);
  const depths = findBranchDepths(nodes, roots);
  let variableCount = 0;
  let operationCount = 0;

  function declare(node: GraphNode, scope: Scope, lines: string[], mustBeNamed: boolean): void {
    const { op, value } = node;
    operationCount++;
    if (op === "constant") scope.set(node, spellConstant(node));
    else if (op === "input" || op === "index")
      scope.set(node, toAtom(op === "index" ? "i" : names.getInput(value)));
    else if (op === "field") {
      lines.push(`const ${names.getOldValue(value)} = ${names.getField(value)};`);
      scope.set(node, toAtom(names.getOldValue(value)));
    } else {
      const expression = spellNode(
        node,
        node.args.map((arg) => scope.get(arg) as Expression),
      );
      const isInline = !mustBeNamed && uses.get(node) === 1 && expression.code.length <= MAX_INLINE_LENGTH;
      const name = isInline ? undefined : `t${++variableCount}`;
      if (name) lines.push(`const ${name} = ${expression.code};`);
      scope.set(node, name ? toAtom(name) : expression);
    }
  }

  function writeBranch(selects: readonly GraphNode[], scope: Scope, depth: number): string[] {
    const variables = selects.map(() => `t${++variableCount}`);
    const [ifTrue, ifFalse] = [1, 2].map((arm) => {
      const inner = new Map(scope);
      const values = selects.map(({ args }) => args[arm]);
      const lines = writeScope(values, inner, depth + 1);
      return indent([...lines, ...values.map((value, i) => `${variables[i]} = ${inner.get(value)?.code};`)]);
    });
    const test = scope.get(selects[0].args[0])?.code;
    for (const [i, select] of selects.entries()) scope.set(select, toAtom(variables[i]));
    return [`let ${variables.join(", ")};`, `if (${test}) {`, ...ifTrue, "} else {", ...ifFalse, "}"];
  }

  function writeScope(values: readonly GraphNode[], scope: Scope, depth: number): string[] {
    const lines: string[] = [];
    const maxDepth = operationCount > MAX_OPERATIONS_WITH_BRANCHES ? Infinity : depth;
    const isMissing = (node: GraphNode): boolean =>
      !scope.has(node) && (depths.get(node) as number) <= maxDepth;
    const ownNodes = collectNodes(values).filter(isMissing);
    for (const node of ownNodes) {
      if (scope.has(node)) continue;
      if (node.op !== "select") {
        declare(node, scope, lines, false);
        continue;
      }
      // Choices with the same test share one `if`, provided that all they read is ready.
      const isReady = (other: GraphNode): boolean => !collectNodes(other.args).some(isMissing);
      const selects = ownNodes.filter(
        (other) =>
          other.op === "select" && other.args[0] === node.args[0] && !scope.has(other) && isReady(other),
      );
      const isPlainChoice = selects.length === 1 && node.args.every((arg) => scope.has(arg));
      if (isPlainChoice) declare(node, scope, lines, true);
      else lines.push(...writeBranch(selects, scope, depth));
    }
    return lines;
  }

  const scope: Scope = new Map();
  const hoisted: string[] = [];
  const readInLoop = new Set([...roots, ...nodes.flatMap(({ varies, args }) => (varies ? args : []))]);
  for (const node of nodes) if (!node.varies) declare(node, scope, hoisted, readInLoop.has(node));
  const body = writeScope(roots, scope, 0);
  for (const [field, node] of assignments) {
    if (names.writeResult) {
      body.push(names.writeResult(field, scope.get(node)?.code as string));
      continue;
    }
    const store = `${names.getField(field)} = ${scope.get(node)?.code};`;
    // A field that a branch leaves as it was is not stored again.
    const [test, , otherwise] = node.op === "select" ? node.args : [];
    const isUnchanged = otherwise?.op === "field" && otherwise.value === field;
    body.push(isUnchanged ? `if (${scope.get(test)?.code}) ${store}` : store);
  }
  return { hoisted, body };
}
