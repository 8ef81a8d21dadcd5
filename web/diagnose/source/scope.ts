// Which function a node runs in, what a function is called, and what a name refers to.
import type { AnyNode, CallExpression } from "acorn";
import { getOrCreate } from "../../util/objects.ts";
import { type FunctionNode, isFunction, type SyntaxTree } from "./syntax-tree.ts";

/** Calls that run their callback once in each frame. */
export const FRAME_CALL = /(requestAnim\w*Frame|ticker(\.shared)?\.add|setAnimationLoop|runRenderLoop)$/i;
/** Calls that run their callback later. Any other, such as `forEach`, is taken to run it at once. */
const DEFERRING_CALL =
  /(^|\.)(set(Timeout|Interval)|addEventListener|on\w*|once|then|catch|bind|delayedCall)$/;

/** The name that a variable, a member, a key or a call ends with. */
export function getName(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  if (node?.type === "PrivateIdentifier") return `#${node.name}`;
  if (node?.type === "MemberExpression") return node.computed ? undefined : getName(node.property);
  return node?.type === "CallExpression" ? getName(node.callee) : undefined;
}

/** What a function is called by, and whether that is a member of an object or a variable. */
export function findFunctionName(
  tree: SyntaxTree,
  node: AnyNode,
): { name: string; isMember: boolean } | undefined {
  const parent = tree.getParent(node);
  let holder = "id" in node ? node.id : undefined;
  if (parent?.type === "VariableDeclarator") holder = parent.id;
  else if (parent?.type === "AssignmentExpression") holder = parent.left;
  const key =
    parent && "key" in parent && "value" in parent && parent.value === node ? parent.key : undefined;
  const name = getName(key ?? holder);
  return name ? { name, isMember: !!key || holder?.type === "MemberExpression" } : undefined;
}

/** The call that a function is written inside of, as an argument or as what is called. */
export function findEnclosingCall(tree: SyntaxTree, node: AnyNode): CallExpression | undefined {
  const parent = tree.getParent(node);
  const isBound = parent?.type === "MemberExpression" && getName(parent) === "bind";
  if (isBound) return findEnclosingCall(tree, tree.getParent(parent) as AnyNode);
  return parent?.type === "CallExpression" ? parent : undefined;
}

/** The function whose call makes a node run. A callback of `forEach` is a part of the function around it. */
export function findOwnFunction(tree: SyntaxTree, node: AnyNode): FunctionNode | undefined {
  const inner = tree.findFunction(node);
  const call = inner && findEnclosingCall(tree, inner);
  const callee = call && !isFunction(call.callee) ? tree.getText(call.callee) : "";
  const runsAtOnce = call && !FRAME_CALL.test(callee) && !DEFERRING_CALL.test(callee);
  return (runsAtOnce && findOwnFunction(tree, call)) || inner;
}

const nodesByName = new WeakMap<SyntaxTree, Map<string, AnyNode[]>>();

/** Every variable and member of a name, including where it is declared or is a key. */
export function listUses(tree: SyntaxTree, name: string): AnyNode[] {
  const index = getOrCreate(nodesByName, tree, () => {
    const all = new Map<string, AnyNode[]>();
    for (const node of tree.nodes) {
      const parent = tree.getParent(node);
      const isProperty = parent?.type === "MemberExpression" && parent.property === node && !parent.computed;
      const own = node.type === "CallExpression" || isProperty ? undefined : getName(node);
      if (own) getOrCreate(all, own, () => []).push(node);
    }
    return all;
  });
  return index.get(name) ?? [];
}

/** Whether a use of a name introduces it, and so does not read its value. */
export function isDeclaration(tree: SyntaxTree, use: AnyNode): boolean {
  const parent = tree.getParent(use);
  if (!parent || /^(Import|Export)/.test(parent.type)) return true;
  if (parent.type === "AssignmentPattern") return parent.left === use;
  if ("params" in parent && parent.params.includes(use as never)) return true;
  const isKey = "key" in parent && parent.key === use && !("computed" in parent && parent.computed);
  return isKey || ("id" in parent && parent.id === use);
}

/** The function or program that declares a variable, as seen from a node. It is undefined for another file's global. */
export function findScope(tree: SyntaxTree, node: AnyNode, name: string): AnyNode | undefined {
  for (const ancestor of tree.listAncestors(node))
    if (isFunction(ancestor) && tree.declares(ancestor, name)) return ancestor;
  const isTopLevel = listUses(tree, name).some((use) => isDeclaration(tree, use) && !tree.findFunction(use));
  return isTopLevel ? tree.program : undefined;
}

export const contains = (outer: AnyNode, inner: AnyNode): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;
