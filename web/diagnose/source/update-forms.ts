// Recognises the usual ways to write an update: adding an amount, multiplying by a factor, and a lerp.
import type { AnyNode } from "acorn";
import { getOrCreate } from "../../util/objects.ts";
import { listOperands, type SiteNode } from "./find-sites.ts";
import type { SiteSyntax } from "./site.ts";
import { isFunction, isNumber, isReference, matchPath, type SyntaxTree } from "./syntax-tree.ts";
import { isDtName } from "./vocabulary.ts";

type Form = Pick<SiteSyntax, "amount" | "factor" | "lerpFactor" | "blend">;

/** Each costs a read whenever the line runs, and an amount is seldom a product of more. */
const MAX_OPERANDS = 4;
/** A longer path, or one with an index, may no longer lead anywhere once the line has run. */
const SHORT_PATH = /^(?!Math\.)[\w$]+(\.[\w$#]+){0,2}$/;
const LERP_FUNCTION = /(lerp|mix|linear|interpolate)\w*$/i;
/** Functions that only calculate, so that calling them a second time changes nothing. */
const PURE_FUNCTION = /^Math\.(?!random)|(lerp|mix|linear|interpolate|clamp|damp|smooth|decay)$/i;

/** The expression that gives the amount or the new value. `x++` has none. */
function getValue({ node }: SiteNode): AnyNode | undefined {
  return node.type === "AssignmentExpression" || node.type === "BinaryExpression" ? node.right : undefined;
}

/** Whether it is `goal - target`, or a variable that was declared as that. */
function isGap(tree: SyntaxTree, node: AnyNode, target: string): boolean {
  const gap = tree.findDefinition(node) ?? node;
  return gap.type === "BinaryExpression" && gap.operator === "-" && tree.getText(gap.right) === target;
}

/** For the `amount` in `target + amount` or `target - amount`. */
function readAmount(tree: SyntaxTree, amount: AnyNode, target: string, isSubtracted: boolean): Form {
  const form = { amount: tree.getSpan(amount) };
  if (amount.type !== "BinaryExpression" || !/^[*/]$/.test(amount.operator)) return form;
  const closesGap = (side: AnyNode): boolean =>
    isSubtracted ? tree.getText(side) === target : isGap(tree, side, target);
  const isDivisor = amount.operator === "/";
  if (closesGap(amount.left)) return { ...form, lerpFactor: { ...tree.getSpan(amount.right), isDivisor } };
  if (!isDivisor && closesGap(amount.right))
    return { ...form, lerpFactor: { ...tree.getSpan(amount.left), isDivisor } };
  return form;
}

/** For the two terms of `target * 0.9 + goal * 0.1`. */
function readBlend(tree: SyntaxTree, terms: readonly AnyNode[], target: string): Form {
  const weighted = terms.flatMap((term) => {
    const sides = term.type === "BinaryExpression" && term.operator === "*" ? [term.left, term.right] : [];
    const weight = sides.find(isNumber);
    return weight ? { weight, isOwn: sides.some((side) => tree.getText(side) === target) } : [];
  });
  const [kept, gained] = [true, false].map((own) => weighted.find(({ isOwn }) => isOwn === own)?.weight);
  return kept && gained ? { blend: { kept: tree.getSpan(kept), gained: tree.getSpan(gained) } } : {};
}

/** For the `value` in `target = value`. It looks inside a clamp or a wrap. */
function readValue(tree: SyntaxTree, value: AnyNode, target: string): Form {
  const isTarget = (node: AnyNode): boolean => tree.getText(node) === target;
  const mentionsTarget = (node: AnyNode): boolean => matchPath(target).test(tree.getText(node));
  if (value.type === "CallExpression") {
    const args = value.arguments;
    if (args.length === 3 && isTarget(args[0]) && LERP_FUNCTION.test(tree.getText(value.callee)))
      return { lerpFactor: { ...tree.getSpan(args[2]), isDivisor: false } };
    const inner = args.find(mentionsTarget);
    return inner ? readValue(tree, inner, target) : {};
  }
  if (value.type !== "BinaryExpression") return {};
  const { left, right, operator } = value;
  if (operator === "%") return readValue(tree, left, target);
  const other = (isTarget(left) && right) || (isTarget(right) && operator !== "-" && left);
  if (!other) return /^[-+]$/.test(operator) ? readBlend(tree, [left, right], target) : {};
  if (operator === "*") return { factor: tree.getSpan(other) };
  return operator === "+" || operator === "-" ? readAmount(tree, other, target, operator === "-") : {};
}

export function readForm(tree: SyntaxTree, site: SiteNode): Form {
  const value = getValue(site);
  if (!value || !("operator" in site.node)) return {};
  const target = tree.getText(site.target);
  const { operator } = site.node;
  if (operator === "=") return readValue(tree, value, target);
  if (/^[*/]=$/.test(operator)) return { factor: tree.getSpan(value) };
  return readAmount(tree, value, target, operator[0] === "-");
}

/** The variables whose values the probe logs, so that the rules can tell whether the line uses dt, whatever its name. */
export function listLoggedOperands(tree: SyntaxTree, site: SiteNode): AnyNode[] {
  const value = getValue(site);
  if (!value) return [];
  const target = tree.getText(site.target);
  const direct = listOperands(tree, value);
  // In `const step = speed * dt; x += step`, the line uses dt. A plain variable is still safe to read here.
  const indirect = direct
    .flatMap((operand) => tree.findDefinition(operand) ?? [])
    .flatMap((definition) => listOperands(tree, definition))
    .filter((operand) => /^(this\.)?[\w$]+$/.test(tree.getText(operand)));
  const operands = [...direct, ...indirect].filter(
    (each) => SHORT_PATH.test(tree.getText(each)) && tree.getText(each) !== target,
  );
  const dtFirst = operands.toSorted(
    (a, b) => Number(isDtName(tree.getText(b))) - Number(isDtName(tree.getText(a))),
  );
  return dtFirst.slice(0, MAX_OPERANDS);
}

function isPure(tree: SyntaxTree, node: AnyNode): boolean {
  switch (node.type) {
    case "BinaryExpression":
      return isPure(tree, node.left) && isPure(tree, node.right);
    case "ConditionalExpression":
      return [node.test, node.consequent, node.alternate].every((part) => isPure(tree, part));
    case "UnaryExpression":
      return node.operator === "-" && isPure(tree, node.argument);
    case "CallExpression":
      return (
        PURE_FUNCTION.test(tree.getText(node.callee)) && node.arguments.every((each) => isPure(tree, each))
      );
    default:
      return isNumber(node) || isReference(node);
  }
}

/**
 * Code for the value that an update would give if its target were larger by `nudge`. The difference shows how much of
 * the gap a lerp keeps, however it is written. It is undefined if the target is only added to.
 */
export function writeNudgedValue(tree: SyntaxTree, site: SiteNode, nudge: number): string | undefined {
  const { node } = site;
  if (node.type !== "AssignmentExpression" || !isPure(tree, node.right)) return undefined;
  const target = tree.getText(site.target);
  const value = tree.getText(node.right);
  if (value.includes("//")) return undefined;
  let nudged = value.replace(/\s+/g, " ").replace(matchPath(target, "g"), () => `(${target}+${nudge})`);
  for (const operand of listOperands(tree, node.right))
    if (operand.type === "Identifier" && isGap(tree, operand, target))
      nudged = nudged.replace(matchPath(operand.name, "g"), () => `(${operand.name}-${nudge})`);
  if (node.operator === "=") return nudged;
  const isUnchanged = !nudged.includes(`${nudge})`);
  return isUnchanged ? undefined : `(${target}+${nudge})${node.operator[0]}(${nudged})`;
}

/**
 * Whether the site is the body of a function such as `add(v) { this.x += v.x }` or `scale(k) { this.x *= k }`. It then
 * has no numbers of its own, and everything that it uses comes from its arguments.
 */
export function isHelperBody(tree: SyntaxTree, site: SiteNode): boolean {
  const value = getValue(site);
  const parameters =
    tree.findFunction(site.node)?.params.map((each) => tree.getText(each).replace(/\s*[=:?].*/s, "")) ?? [];
  if (!value || site.target.type !== "MemberExpression" || /(?<![\w$[])\d/.test(tree.getText(value)))
    return false;
  const target = tree.getText(site.target);
  const member = tree.getText(site.target.property);
  const operands = listOperands(tree, value).filter((each) => tree.getText(each) !== target);
  function isArgument(operand: AnyNode): boolean {
    if (operand.type !== "MemberExpression") return parameters.includes(tree.getText(operand));
    return parameters.includes(tree.getText(operand.object)) && tree.getText(operand.property) === member;
  }
  return operands.length > 0 && operands.every((each) => isArgument(each) && !isDtName(tree.getText(each)));
}

const dtNamesByNode = new WeakMap<AnyNode, string[]>();

/** The parameters of a function, or the variables of a block, that seem to hold dt. PixiJS passes it in a `ticker`. */
function listDtNames(tree: SyntaxTree, node: AnyNode): string[] {
  return getOrCreate(dtNamesByNode, node, () => {
    const names = isFunction(node)
      ? node.params.map((each) => (each.type === "Identifier" ? each.name : ""))
      : [...tree.getDeclarations(node).keys()];
    return names.filter((name) => isDtName(name) || name === "ticker");
  });
}

/** An expression for dt that is safe to read at a node. Its value is measured before any advice uses it. */
export function findDtName(tree: SyntaxTree, node: AnyNode): string | undefined {
  const innerFunctions: AnyNode[] = [];
  for (const ancestor of tree.listAncestors(node)) {
    // A function declaration is hoisted, so it can run before the variables above it are initialised.
    const isInitialised = (name: string): boolean =>
      isFunction(ancestor) ||
      ((tree.getDeclarations(ancestor).get(name)?.end ?? Infinity) <= node.start &&
        innerFunctions.every(({ type }) => type !== "FunctionDeclaration"));
    const isHidden = (name: string): boolean => innerFunctions.some((scope) => tree.declares(scope, name));
    const canDeclare = isFunction(ancestor) || ancestor.type === "BlockStatement";
    const name =
      canDeclare && listDtNames(tree, ancestor).find((each) => isInitialised(each) && !isHidden(each));
    if (name) return name === "ticker" ? "ticker?.deltaMS" : name;
    if (isFunction(ancestor)) innerFunctions.push(ancestor);
  }
  return undefined;
}
