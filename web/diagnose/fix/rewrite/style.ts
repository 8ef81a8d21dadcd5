// How a file is written, so that new code looks like the code around it.
import type { AnyNode, BlockStatement } from "acorn";
import { getOrCreate } from "../../../util/objects.ts";
import type { Edit } from "../../source/site.ts";
import type { SyntaxTree } from "../../source/syntax-tree.ts";
import { insertAt } from "../../source/write.ts";

export interface Style {
  readonly isTypeScript: boolean;
  /** The keywords for a value that stays, and for one that changes. */
  readonly constant: "const" | "var";
  readonly variable: "let" | "var";
  readonly semicolon: ";" | "";
  readonly usesMathPow: boolean;
  /** It is undefined in served code, where nothing may move to another line. */
  readonly newline: string | undefined;
}

export const SERVED_STYLE: Style = {
  isTypeScript: false,
  constant: "const",
  variable: "var",
  semicolon: ";",
  usesMathPow: false,
  newline: undefined,
};

const styles = new WeakMap<SyntaxTree, Style>();

export function readStyle({ file, tree }: { file: string; tree: SyntaxTree }): Style {
  return getOrCreate(styles, tree, () => {
    const { nodes, text } = tree;
    const keywords = new Set(nodes.map((node) => node.type === "VariableDeclaration" && node.kind));
    // A file that has only `var` may go through tools that know no later syntax.
    const isOld = keywords.has("var") && !keywords.has("let") && !keywords.has("const");
    const statements = nodes.filter(({ type }) => type === "ExpressionStatement");
    const ended = statements.filter(({ end }) => text[end - 1] === ";");
    const hasPowerOperator = nodes.some((node) => node.type === "BinaryExpression" && node.operator === "**");
    return {
      isTypeScript: /\.[cm]?tsx?$/.test(file) || nodes.some(({ type }) => type.startsWith("TS")),
      constant: isOld ? "var" : "const",
      variable: isOld ? "var" : "let",
      semicolon: 2 * ended.length >= statements.length ? ";" : "",
      usesMathPow: !hasPowerOperator && (isOld || text.includes("Math.pow(")),
      newline: "\n",
    };
  });
}

const getLineUpTo = ({ text }: SyntaxTree, at: number): string =>
  text.slice(text.lastIndexOf("\n", at - 1) + 1, at);

export const getIndent = (tree: SyntaxTree, { start }: AnyNode): string =>
  /^[ \t]*/.exec(getLineUpTo(tree, start))?.[0] ?? "";

const startsLine = (tree: SyntaxTree, { start }: AnyNode): boolean => getLineUpTo(tree, start).trim() === "";

/** Where a node starts, counting the comments that lie directly above it and so belong to it. */
export function findStartWithComments(tree: SyntaxTree, node: AnyNode): number {
  let start = node.start;
  for (let lineStart = start - getLineUpTo(tree, start).length; lineStart > 0; ) {
    const above = getLineUpTo(tree, lineStart - 1);
    if (!/^\s*(\/\/|\/?\*)/.test(above)) break;
    lineStart -= above.length + 1;
    start = lineStart + above.search(/\S/);
  }
  // The top of a block comment whose lines have no stars was not reached.
  const comments = tree.text.slice(start, node.start);
  return comments.split("/*").length === comments.split("*/").length ? start : node.start;
}

/** Puts statements, which have no semicolons yet, before another. */
export function insertBefore(
  tree: SyntaxTree,
  style: Style,
  next: AnyNode,
  statements: readonly string[],
): Edit {
  if (!style.newline || !startsLine(tree, next)) return insertAt(next.start, `${statements.join("; ")}; `);
  // Without its semicolon, a statement would run on into a bracket that starts the next.
  const semicolon = /[([`]/.test(tree.text[next.start]) ? ";" : style.semicolon;
  const lines = statements.map((each) => each + semicolon + style.newline + getIndent(tree, next));
  return insertAt(findStartWithComments(tree, next), lines.join(""));
}

export function insertAtTop(
  tree: SyntaxTree,
  style: Style,
  { body }: BlockStatement,
  statements: readonly string[],
): Edit | undefined {
  const first = body.find((statement) => !("directive" in statement));
  return first && insertBefore(tree, style, first, statements);
}

/** Adds to the end of the parameters or arguments that start after `from`. */
export function appendToList(
  tree: SyntaxTree,
  items: readonly AnyNode[],
  from: number,
  text: string,
): Edit[] {
  const last = items.at(-1);
  if (!last) return [insertAt(tree.text.indexOf("(", from) + 1, text)];
  // In `x => …` there are no brackets yet.
  if (/^\s*=>/.test(tree.text.slice(last.end)) && items.length === 1)
    return [insertAt(last.start, "("), insertAt(last.end, `, ${text})`)];
  // An argument's node leaves out any brackets around it.
  const opened =
    /[(\s]*$/.exec(tree.text.slice(items.at(-2)?.end ?? from, last.start))?.[0].split("(").length ?? 1;
  let end = last.end;
  for (let extra = opened - (items.length === 1 ? 2 : 1); extra > 0; extra--)
    end = tree.text.indexOf(")", end) + 1;
  return [insertAt(end, `, ${text}`)];
}

/** The first of these names that nothing in `scope` uses. */
export function pickFreeName(tree: SyntaxTree, scope: AnyNode, names: readonly string[]): string | undefined {
  const text = tree.getText(scope);
  return names.find((name) => !new RegExp(`(?<![.\\w$])${name}(?![\\w$])`).test(text));
}
