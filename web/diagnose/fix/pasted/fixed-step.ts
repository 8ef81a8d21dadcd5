// The fix for pasted code whose lines cannot be rewritten: its update runs unchanged, in fixed steps.
import type { AnyNode } from "acorn";
import { listUses } from "../../source/scope.ts";
import type { Edit } from "../../source/site.ts";
import type { FunctionNode, SyntaxTree } from "../../source/syntax-tree.ts";
import { insertAt } from "../../source/write.ts";
import { findStartWithComments, getIndent } from "../rewrite/style.ts";
import type { PastedProgram } from "./pasted-program.ts";

const rename = ({ start }: AnyNode, name: string): Edit => ({
  start,
  end: start + "update".length,
  text: name,
});

function insertAbove(tree: SyntaxTree, node: AnyNode, code: string): Edit {
  const indent = getIndent(tree, node);
  return insertAt(findStartWithComments(tree, node), `${code.replaceAll("\n", `\n${indent}`)}\n\n${indent}`);
}

function wrapEntry(tree: SyntaxTree, entry: FunctionNode, code: string, step: string): Edit[] {
  const holder = tree.getParent(entry) as AnyNode;
  const statement = [entry, ...tree.listAncestors(entry)].at(-2) as AnyNode;
  const [, variables, method] = /^(.*?)^(?:function )?(update\(.*)/ms.exec(code) ?? [];
  const callingStep = (owner: string): string => method.replace(/\b(this\.)?step\(/, `${owner}${step}(`);
  const declarations = variables ? [insertAt(findStartWithComments(tree, statement), variables)] : [];
  if ("key" in holder)
    return [
      ...declarations,
      insertAbove(tree, holder, callingStep("this.") + (holder.type === "Property" ? "," : "")),
      rename(holder.key, step),
    ];
  if (holder.type === "AssignmentExpression" && holder.left.type === "MemberExpression") {
    const assignment = `${tree.getText(holder.left)} = function ${callingStep("this.").slice("update".length)};`;
    return [...declarations, insertAbove(tree, holder, assignment), rename(holder.left.property, step)];
  }
  // The code's own calls pass no dt, or one step's, so they go on calling the old function.
  const renamed = listUses(tree, "update").filter((use) => {
    const parent = tree.getParent(use) as AnyNode;
    return use.type === "Identifier" && !("key" in parent) && !parent.type.startsWith("Export");
  });
  // Phaser calls a scene's functions with the scene as `this`.
  const wrapper = /\bthis\./.test(tree.getText(entry))
    ? callingStep("").replace(`${step}(`, `${step}.call(this, `)
    : callingStep("");
  const exported = statement.type === "ExportNamedDeclaration" ? "export " : "";
  return [
    ...declarations,
    insertAbove(tree, statement, `${exported}function ${wrapper}`),
    ...renamed.map((use) => rename(use, step)),
  ];
}

/** @param code The new update, as the checker's advice has it. For a loop, it is the lines that lock the frame rate. */
export function wrapInFixedSteps({ code: { tree }, entries }: PastedProgram, code: string): Edit[] {
  if (entries.length === 0) {
    const first = tree.program.body.find(({ type }) => type !== "ImportDeclaration") as AnyNode;
    return [insertAbove(tree, first, code)];
  }
  const step = ["step", "fixedStep", "updateOnce"].find((name) => listUses(tree, name).length === 0) ?? "";
  return entries.flatMap((entry) => wrapEntry(tree, entry, code, step));
}
