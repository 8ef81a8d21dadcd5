// With `let last = 0`, the first dt is all the time since the page began to load. A line that counted frames never felt that
// leap, and would once it uses dt.
import { getName, listUses } from "../../source/scope.ts";
import { isDtName } from "../../source/vocabulary.ts";
import { replaceSpan } from "../../source/write.ts";
import type { PatchWriter } from "./patch-writer.ts";

/** Makes each such first dt 0, by turning `now - last` into `now - (last || now)`. */
export function guardFirstFrame(writer: PatchWriter): void {
  for (const code of writer.program.codes) {
    const { tree } = code;
    for (const node of tree.nodes) {
      if (node.type !== "BinaryExpression" || node.operator !== "-" || node.left.type !== "Identifier")
        continue;
      const holder = [...tree.listAncestors(node)].find(({ type }) =>
        /Declarator|Assignment|Statement/.test(type),
      );
      const dt =
        holder?.type === "VariableDeclarator"
          ? holder.id
          : holder?.type === "AssignmentExpression" && holder.left;
      if (!dt || !isDtName(tree.getText(dt)) || !/^(Identifier|MemberExpression)$/.test(node.right.type))
        continue;
      const startsAtZero = listUses(tree, getName(node.right) ?? "").some((use) =>
        /^\s*(: *number *)?[=:] *0(?![.\d])/.test(tree.text.slice(use.end, tree.getParent(use)?.end)),
      );
      if (startsAtZero)
        writer.edit({ code, node }, ({ tree: own, node: { left, right } }) =>
          replaceSpan(right, `(${own.getText(right)} || ${own.getText(left)})`),
        );
    }
  }
}
