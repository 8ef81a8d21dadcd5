// `count % 90 === 0` is never true again once the count has fractions. It becomes a test of whether the count has passed a
// multiple of 90, which needs its previous value.
import type { AnyNode, BinaryExpression } from "acorn";
import { capitalise } from "../../../util/text/index.ts";
import { contains, findScope, getName, isDeclaration, listUses } from "../../source/scope.ts";
import { getCounter, type SyntaxTree } from "../../source/syntax-tree.ts";
import { bracket, replaceSpan } from "../../source/write.ts";
import { CannotRewrite, type PatchWriter, type Place } from "./patch-writer.ts";
import { insertBefore, readStyle } from "./style.ts";

export interface EveryNthTest {
  /** The whole test, such as `count % 90 === 0`, or `count % 90` as a condition. */
  readonly place: Place<BinaryExpression>;
  /** It is true in all the other frames. */
  readonly isNegated: boolean;
}

const findStatement = (tree: SyntaxTree, node: AnyNode): AnyNode =>
  [...tree.listAncestors(node)].find(({ type }) => /Statement|Declaration/.test(type)) as AnyNode;

/** @param line The line that counts. */
export function rewriteEveryNth(writer: PatchWriter, line: Place, tests: readonly EveryNthTest[]): void {
  const { code } = line;
  const counter = getCounter(line.node);
  const name = `previous${capitalise(getName(counter) ?? "")}`;
  const statement = findStatement(code.tree, line.node);
  const block = code.tree.getParent(statement) as AnyNode;
  const isLocal = tests.every(
    ({ place }) => place.code === code && contains(block, place.node) && place.node.start >= statement.start,
  );
  const isMember = !isLocal && counter.type === "MemberExpression";
  const declaration = listUses(code.tree, getName(counter) ?? "").find(
    (use) =>
      code.tree.getParent(use)?.type === "VariableDeclarator" &&
      isDeclaration(code.tree, use) &&
      findScope(code.tree, use, getName(use) ?? "") === findScope(code.tree, counter, getName(use) ?? ""),
  );
  const canShare = isMember
    ? !readStyle(code).isTypeScript
    : declaration &&
      tests.every(({ place }) => place.code === code || code.tree.program.sourceType === "script");
  const isTaken = writer.program.codes.some(({ tree }) => listUses(tree, name).length > 0);
  if (block.type !== "BlockStatement" || isTaken || !(isLocal || canShare))
    throw new CannotRewrite("it is tested with %, and there is no place to keep its previous value");

  function writePrevious(tree: SyntaxTree, node: AnyNode): string {
    const own = getCounter(node);
    return isMember && own.type === "MemberExpression" ? `${tree.getText(own.object)}.${name}` : name;
  }
  // A test that comes before the first count must find that 0 has just been passed, as `0 % 90 === 0` did.
  if (!isLocal && !isMember && declaration)
    writer.edit({ code, node: declaration }, ({ tree, node, style }) => {
      const own = findStatement(tree, node);
      const parent = tree.getParent(own) as AnyNode;
      return insertBefore(tree, style, parent.type.startsWith("Export") ? parent : own, [
        `${style.variable} ${name} = -1`,
      ]);
    });
  writer.edit(line, ({ tree, node, style }) => {
    const saved = `${isLocal ? `${style.constant} ` : ""}${writePrevious(tree, node)} = ${tree.getText(getCounter(node))}`;
    return insertBefore(tree, style, findStatement(tree, node), [saved]);
  });
  for (const { place, isNegated } of tests)
    writer.edit(place, ({ tree, node }) => {
      const remainder = node.operator === "%" ? node : node.left;
      if (remainder.type !== "BinaryExpression") return undefined;
      const { left: count, right } = remainder;
      const period = bracket(tree.getText(right));
      const rest = ` / ${period}) ${isNegated ? "===" : "!=="} Math.floor(${writePrevious(tree, count)} / ${period})`;
      return [
        replaceSpan({ start: node.start, end: count.start }, "Math.floor("),
        replaceSpan({ start: count.end, end: node.end }, rest),
      ];
    });
}
