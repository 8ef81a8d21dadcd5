// A value that moves by 2 in each frame lands on 80. One that moves by 120 * dt steps over it, and the test that waits for
// it fails, perhaps long after the proof has ended. So a line is not rewritten if any code might rely on its exact steps.
import type { AnyNode } from "acorn";
import { findScope, getName, listUses } from "../../source/scope.ts";
import { isFunction, type SyntaxTree, splitCondition } from "../../source/syntax-tree.ts";
import { CannotRewrite, type Place, type Program } from "./patch-writer.ts";

/** Every use that may be of the same variable. A member may be reached through any name, so all that share its own count. */
function listPossibleUses({ codes }: Program, { code, node }: Place): Place[] {
  const name = getName(node) ?? "";
  const scope = node.type === "Identifier" ? findScope(code.tree, node, name) : undefined;
  const isInScope = (tree: SyntaxTree, use: AnyNode): boolean =>
    !scope || !isFunction(scope) || findScope(tree, use, name) === scope;
  return codes.flatMap((each) =>
    listUses(each.tree, name)
      .filter((use) => use.type === node.type && isInScope(each.tree, use))
      .map((use) => ({ code: each, node: use })),
  );
}

/** What the variable is set to, or limited to, anywhere. It can equal those exactly, whatever its steps are. */
function listAssignedValues(uses: readonly Place[]): Set<string> {
  const values = uses.flatMap(({ code: { tree }, node }) => {
    const parent = tree.getParent(node);
    const isAssigned =
      parent?.type === "AssignmentExpression" && parent.operator === "=" && parent.left === node;
    if (!isAssigned) return [];
    const { right } = parent;
    const isLimited = right.type === "CallExpression" && /min|max|clamp/i.test(tree.getText(right.callee));
    return (isLimited ? right.arguments : [right]).map((value) => tree.getText(value));
  });
  return new Set(values);
}

/** As in `x <= 80 && x > 78`, which is meant to hold for one frame. */
function isNarrowRange(tree: SyntaxTree, use: AnyNode, step: number): boolean {
  const whole = tree.getParent(tree.getParent(use) as AnyNode);
  if (whole?.type !== "LogicalExpression" || whole.operator !== "&&") return false;
  const bounds = splitCondition(whole).flatMap((part) =>
    part.type === "BinaryExpression" && tree.getText(part.left) === tree.getText(use)
      ? Number(tree.getText(part.right))
      : [],
  );
  return bounds.length === 2 && Math.abs(bounds[0] - bounds[1]) <= 2 * Math.abs(step);
}

/**
 * @param step What the line adds in each frame, or NaN if that is not a plain number.
 * @param adapted Uses that have been rewritten to cope with fractions.
 */
export function assertNoExactTests(
  program: Program,
  target: Place,
  step: number,
  adapted: ReadonlySet<AnyNode>,
): void {
  const uses = listPossibleUses(program, target);
  const assigned = listAssignedValues(uses);
  for (const { code, node } of uses.filter((use) => !adapted.has(use.node))) {
    const { tree } = code;
    const parent = tree.getParent(node) as AnyNode;
    const isRemainder = parent.type === "BinaryExpression" && parent.operator === "%" && parent.left === node;
    const [value, test] = isRemainder ? [parent, tree.getParent(parent) as AnyNode] : [node, parent];
    const other =
      test.type === "BinaryExpression" &&
      /^[!=]==?$/.test(test.operator) &&
      (test.left === value ? test.right : test.left);
    const isOfAnotherType = other && /^(null|undefined|["'`].*)$/.test(tree.getText(other));
    const isExact = other
      ? !isOfAnotherType && (isRemainder || !assigned.has(tree.getText(other)))
      : test.type === "SwitchStatement" || (isRemainder && /^(Unary|If|Logical|Conditional)/.test(test.type));
    if (isExact || isNarrowRange(tree, node, step))
      throw new CannotRewrite(
        `the test ${tree.getText(isExact ? test : (tree.getParent(parent) as AnyNode)).split("\n")[0]} needs it to move in exact steps`,
      );
  }
}
