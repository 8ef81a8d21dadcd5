// Reads a line that never ran, and decides whether it looks as if it counts frames. Such a line is untested, not faulty.
import type { AnyNode } from "acorn";
import type { SiteNode } from "./find-sites.ts";
import { isFunction, isNumber, matchPath, type SyntaxTree, splitCondition } from "./syntax-tree.ts";
import { isHelperBody, listLoggedOperands, readForm } from "./update-forms.ts";
import { INPUT_NAME, isDtName, isMotionName, toWords } from "./vocabulary.ts";

/** A factor below this is a bounce or a cut, which happens once. Friction keeps more. */
const MIN_FRICTION_FACTOR = 0.8;
/** A likelier event is a coin toss at one moment, and not a roll in every frame. */
const MAX_PER_FRAME_CHANCE = 0.1;

const FRAME_FUNCTION =
  /(^| )(update|tick|ticker|step|move|animate|animation|loop|frame|draw|render|physics)\b/;
const COLLISION = /colli|hit|overlap|intersect|touching|touches|contain|bound|dist|width|height|edge|wall/i;

function nameFunction(tree: SyntaxTree, scope: AnyNode): string {
  const parent = tree.getParent(scope);
  if ("id" in scope && scope.id) return tree.getText(scope.id);
  if (parent?.type === "MethodDefinition" || parent?.type === "Property") return tree.getText(parent.key);
  if (parent?.type === "VariableDeclarator") return tree.getText(parent.id);
  if (parent?.type === "AssignmentExpression") return tree.getText(parent.left);
  return parent?.type === "CallExpression" ? tree.getText(parent.callee) : "";
}

/** The function that decides when a node runs. The callback of `forEach` runs whenever its caller does. */
export function findOuterFunction(tree: SyntaxTree, node: AnyNode): AnyNode | undefined {
  for (const ancestor of tree.listAncestors(node))
    if (isFunction(ancestor) && !/\.(forEach|map|filter|each)$/.test(nameFunction(tree, ancestor)))
      return ancestor;
  return undefined;
}

export function isInFrameFunction(tree: SyntaxTree, node: AnyNode): boolean {
  const scope = findOuterFunction(tree, node);
  const name = scope ? toWords(nameFunction(tree, scope)) : "";
  return FRAME_FUNCTION.test(name) && !/mouse|pointer|touch|^on /.test(name);
}

/** Whether a guard lets its branch run at a moment, such as a collision, and not frame after frame. */
export function isEventGuard(
  tree: SyntaxTree,
  test: AnyNode,
  branch: AnyNode | undefined,
  site: AnyNode,
): boolean {
  const others = branch ? tree.getText(branch).replace(tree.getText(site), "") : "";
  const parts = splitCondition(test);
  const isReset = (part: AnyNode): boolean => {
    const subject = tree.getText(part.type === "BinaryExpression" ? part.left : part);
    return new RegExp(`${matchPath(subject).source}\\s*[-+%]?=(?!=)`).test(others);
  };
  if (parts.some(isReset) || /just|%/i.test(tree.getText(test))) return true;
  if (!branch || parts.some((part) => INPUT_NAME.test(tree.getText(part)))) return false;
  const testsPosition = (part: AnyNode): boolean =>
    part.type === "BinaryExpression" && (tree.getText(part).match(/[\w$.]+/g) ?? []).some(isMotionName);
  return COLLISION.test(tree.getText(test)) || parts.some(testsPosition);
}

function hasPerFrameForm(tree: SyntaxTree, site: SiteNode): boolean {
  const { kind, node } = site;
  if (kind === "chance" && node.type === "BinaryExpression")
    return (
      node.operator[0] === "<" &&
      isNumber(node.right) &&
      Number(tree.getText(node.right)) <= MAX_PER_FRAME_CHANCE
    );
  if (kind !== "update" || tree.isTemporary(site.target) || isHelperBody(tree, site)) return false;
  if (listLoggedOperands(tree, site).some((operand) => isDtName(tree.getText(operand)))) return false;
  const target = tree.getText(site.target);
  const { amount, factor, lerpFactor } = readForm(tree, site);
  if (factor) return Number(factor.text) >= MIN_FRICTION_FACTOR && Number(factor.text) < 1;
  if (lerpFactor) return Number(lerpFactor.text) > 0;
  if (!amount && node.type !== "UpdateExpression") return false;
  const countsDown =
    /--|-=/.test(tree.getText(node)) &&
    !/lives|life|hp|health|ammo|count$|index/i.test(target) &&
    tree.listGuards(node).some(({ test }) => tree.getText(test).replace(/\s/g, "") === `${target}>0`);
  // Scores and lives change by whole numbers, and phases and fades by fractions.
  const isFraction = Math.abs(Number(amount?.text)) % 1 > 0;
  return countsDown || isFraction || (isMotionName(target) && !COLLISION.test(amount?.text ?? ""));
}

/** It assumes that the site's function runs in every frame. */
export function looksPerFrame(tree: SyntaxTree, site: SiteNode): boolean {
  if (!hasPerFrameForm(tree, site)) return false;
  for (const ancestor of tree.listAncestors(site.node)) {
    if (isFunction(ancestor)) break;
    // Such a loop takes fixed steps, or repeats until something fits.
    if (ancestor.type === "WhileStatement" || ancestor.type === "DoWhileStatement") return false;
  }
  return !tree.listGuards(site.node).some(({ test, branch }) => isEventGuard(tree, test, branch, site.node));
}
