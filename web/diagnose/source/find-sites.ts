// Decides which nodes of a script are sites, and of what kind.
import type { AnyNode, AssignmentExpression, BinaryExpression, CallExpression } from "acorn";
import type { SiteKind } from "./site.ts";
import {
  isFunction,
  isNumber,
  isPlain,
  isReference,
  matchPath,
  type SyntaxTree,
  splitCondition,
} from "./syntax-tree.ts";
import { isDtName, RANDOM_CALL } from "./vocabulary.ts";

export interface SiteNode {
  readonly kind: SiteKind;
  readonly node: AnyNode;
  /** What it changes, adds to, rounds, limits or calls. */
  readonly target: AnyNode;
}

/** A longer expression is no simple update, and would be slow to search. */
const MAX_EXPRESSION_LENGTH = 400;
const COMPARISON = /^([<>]=?|[!=]==?)$/;

function isInLoopHeader(tree: SyntaxTree, node: AnyNode): boolean {
  const parent = tree.getParent(node);
  return (
    parent?.type === "ForStatement" || (parent?.type === "SequenceExpression" && isInLoopHeader(tree, parent))
  );
}

/** The comparison, such as `timer >= 0.5` or `now - last < 16`, that decides whether an assignment restarts a timer. */
export function findTimerCondition(
  tree: SyntaxTree,
  node: AssignmentExpression,
): BinaryExpression | undefined {
  const target = matchPath(tree.getText(node.left));
  const mentionsTarget = (side: AnyNode): boolean =>
    !isNumber(side) && target.test(tree.getText(tree.findDefinition(side) ?? side));
  return tree
    .listGuards(node)
    .flatMap(({ test }) => splitCondition(test))
    .find(
      (part): part is BinaryExpression =>
        part.type === "BinaryExpression" &&
        /^[<>]/.test(part.operator) &&
        (mentionsTarget(part.left) || mentionsTarget(part.right)),
    );
}

/** The variables that an expression always reads as it adds and multiplies. */
export function listOperands(tree: SyntaxTree, node: AnyNode): AnyNode[] {
  if (node.type === "BinaryExpression")
    return [node.left, node.right].flatMap((side) => listOperands(tree, side));
  if (node.type === "UnaryExpression") return node.operator === "-" ? listOperands(tree, node.argument) : [];
  if (node.type === "CallExpression" && node.callee.type !== "ChainExpression")
    return node.arguments.flatMap((argument) => listOperands(tree, argument));
  return isReference(node) ? [node] : [];
}

function classifyAssignment(
  tree: SyntaxTree,
  node: AssignmentExpression,
  isLibrary: boolean,
): SiteKind | undefined {
  const { left, right, operator } = node;
  const isShort = right.end - right.start < MAX_EXPRESSION_LENGTH;
  const isCompound = /^[-+*/]=$/.test(operator);
  if (!isShort || (!isCompound && operator !== "=" && operator !== "%=")) return undefined;
  const value = tree.getText(right);
  const feedsOnItself =
    /Binary|Call|Conditional/.test(right.type) &&
    !value.includes("typeof") &&
    matchPath(tree.getText(left)).test(value);
  if (isLibrary) return isCompound || (operator === "=" && feedsOnItself) ? "update" : undefined;

  const condition = findTimerCondition(tree, node);
  if (condition && !isCompound && !feedsOnItself && isDtName(tree.getText(left))) return "limit";
  if (condition && !tree.isTemporary(left)) {
    const isBound = [condition.left, condition.right].some((side) => tree.getText(side) === value);
    const addsInterval =
      operator === "+=" && /^<=?0$/.test(condition.operator + tree.getText(condition.right));
    if (isCompound ? isBound || addsInterval : !feedsOnItself || value.includes("%")) return "timer";
  }
  if (operator === "%=") return undefined;
  if (isCompound || feedsOnItself) return "update";
  if (tree.isTemporary(left)) return undefined;
  if (/^(false|!1)$/.test(value)) return "flag";
  const isProduct = right.type === "BinaryExpression" && right.operator === "*";
  return isProduct && listOperands(tree, right).some((each) => isDtName(tree.getText(each)))
    ? "set"
    : undefined;
}

/** Whether a sum's result leaves the expression that it is in, so that it could come back in the next frame. */
function isPassedOn(tree: SyntaxTree, node: AnyNode): boolean {
  const parent = tree.getParent(node);
  switch (parent?.type) {
    case "AssignmentExpression":
      return parent.operator === "=" && classifyAssignment(tree, parent, false) !== "update";
    case "CallExpression":
      return !tree.getText(parent.callee).startsWith("Math.") || isPassedOn(tree, parent);
    case "ArrowFunctionExpression":
      return tree.getParent(parent)?.type === "CallExpression";
    case "BinaryExpression":
      return (
        /^["']/.test(tree.getText(parent.right)) || (parent.operator === "%" && isPassedOn(tree, parent))
      );
    default:
      return /^(VariableDeclarator|NewExpression|Property|TemplateLiteral|ArrayExpression)$/.test(
        parent?.type ?? "",
      );
  }
}

function classifyBinary(tree: SyntaxTree, node: BinaryExpression): SiteNode | undefined {
  const { left, right, operator } = node;
  if (node.end - node.start > MAX_EXPRESSION_LENGTH) return undefined;
  if (/^(\||>>|<<)$/.test(operator) && tree.getText(right) === "0")
    return { kind: "rounding", node, target: left };
  if (COMPARISON.test(operator)) {
    const random = [left, right].find((side) =>
      RANDOM_CALL.test(tree.getText(tree.findDefinition(side) ?? side)),
    );
    return random && { kind: "chance", node, target: random };
  }
  const couldBeState = /Identifier|Member|Call/.test(left.type) && !/^["'`]/.test(tree.getText(right));
  const isSum = (operator === "+" || operator === "-") && couldBeState && isPassedOn(tree, node);
  return isSum ? { kind: "sum", node, target: left } : undefined;
}

function classifyCall(tree: SyntaxTree, node: CallExpression): SiteNode | undefined {
  const { callee, arguments: args } = node;
  const isInOptionalChain = (each: AnyNode | undefined): boolean =>
    each?.type === "ChainExpression" ||
    ((each?.type === "MemberExpression" || each?.type === "CallExpression") &&
      isInOptionalChain(tree.getParent(each)));
  if (callee.type === "Super" || isFunction(callee) || isInOptionalChain(node)) return undefined;
  const name = isPlain(callee) ? tree.getText(callee) : "";
  const first = args[0]?.type === "SpreadElement" ? undefined : args[0];
  if (first && /^Math\.(floor|round|ceil|trunc)$|^parseInt$/.test(name))
    return { kind: "rounding", node, target: first };
  if (name === "Math.min" && args.length === 2 && args.every((each) => each.type !== "SpreadElement"))
    return { kind: "limit", node, target: callee };
  if (/^(Math|console)\./.test(name)) return undefined;
  if (first && args.length === 1 && callee.type === "MemberExpression" && /\.(push|unshift)$/.test(name))
    return { kind: "append", node, target: callee.object };
  // In minified code no call is worth blaming, and hooks on all of them would be slow.
  if (tree.isMinified && !/(setTimeout|AnimationFrame)$/.test(name)) return undefined;
  return { kind: "call", node, target: callee };
}

function classify(tree: SyntaxTree, node: AnyNode, isLibrary: () => boolean): SiteNode | undefined {
  if (node.type === "AssignmentExpression" || node.type === "UpdateExpression") {
    const target = node.type === "UpdateExpression" ? node.argument : node.left;
    // The target's text is repeated in the hook, which must not add a line.
    if (!isReference(target) || tree.getText(target).includes("\n") || isInLoopHeader(tree, node))
      return undefined;
    // A library's plain variables are scratch values.
    if (target.type === "Identifier" && isLibrary()) return undefined;
    if (node.type === "UpdateExpression")
      return tree.isTemporary(target) || tree.getText(node).includes("\n")
        ? undefined
        : { kind: "update", node, target };
    const kind = classifyAssignment(tree, node, isLibrary());
    return kind && { kind, node, target };
  }
  if (node.type === "BinaryExpression") return isLibrary() ? undefined : classifyBinary(tree, node);
  if (node.type === "CallExpression") return isLibrary() ? undefined : classifyCall(tree, node);
  if (node.type !== "UnaryExpression" || node.operator !== "~" || isLibrary()) return undefined;
  const inner = node.argument;
  const isDoubleNot = inner.type === "UnaryExpression" && inner.operator === "~";
  return isDoubleNot ? { kind: "rounding", node, target: inner.argument } : undefined;
}

/** Compiled C or C++. Its lines are not the author's, and hooks would stop the browser from optimising it. */
const isAsmModule = (node: AnyNode): boolean =>
  isFunction(node) &&
  node.body.type === "BlockStatement" &&
  node.body.body[0]?.type === "ExpressionStatement" &&
  /asm$/.test(node.body.body[0].directive ?? "");

/** Inner sites come before outer ones. In a library only updates count, which keeps its hooks cheap. */
export function findSites(
  tree: SyntaxTree,
  isLibraryAt: (offset: number) => boolean = () => false,
): SiteNode[] {
  const compiled = tree.nodes.filter(isAsmModule);
  return tree.nodes
    .filter((node) => !compiled.some(({ start, end }) => node.start > start && node.start < end))
    .flatMap((node) => classify(tree, node, () => isLibraryAt(node.start)) ?? []);
}
