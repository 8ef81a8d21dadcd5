// Turns a site's node into plain data: its parts, its object's name, and its place in the file.
import type { AnyNode } from "acorn";
import { findIndexAt } from "../../util/statistics.ts";
import { toSingular } from "../../util/text/index.ts";
import { findTimerCondition, type SiteNode } from "./find-sites.ts";
import type { Site, SiteSyntax } from "./site.ts";
import { escapeRegExp, getCounter, isFunction, isNumber, type SyntaxTree } from "./syntax-tree.ts";
import { findDtName, isHelperBody, listLoggedOperands, readForm } from "./update-forms.ts";
import { getLastName, pickNoun, RANDOM_CALL } from "./vocabulary.ts";

/** A longer line is minified, and only the piece that starts at the site is shown. */
export const MAX_LINE_LENGTH = 160;
const CONTEXT_LINES = 3;
/** Such a member picks a sprite or an item, so it must stay whole even where no brackets show that. */
const INDEX_NAME = /\.\w*(frame|index|idx)$/i;

/** What `this` is in a method: the name of its class, its constructor or its object. */
export function nameThis(tree: SyntaxTree, node: AnyNode): string {
  for (const ancestor of tree.listAncestors(node)) {
    let name: AnyNode | null | undefined;
    if (ancestor.type === "ClassDeclaration" || ancestor.type === "FunctionDeclaration") name = ancestor.id;
    else if (
      ancestor.type === "VariableDeclarator" &&
      /Function|Object|Class/.test(ancestor.init?.type ?? "")
    )
      name = ancestor.id;
    else if (ancestor.type === "AssignmentExpression" && /Function|Object|Class/.test(ancestor.right.type))
      name = ancestor.left;
    const path = name ? tree.getText(name) : "this";
    if (!path.startsWith("this"))
      return path.includes(".prototype") ? getLastName(path.split(".prototype")[0]) : path.split(".")[0];
  }
  return "this";
}

/** The list that a loop's variable runs over, as the `pipes` of `for (const p of pipes)`. */
function findList(tree: SyntaxTree, node: AnyNode, variable: string): AnyNode | undefined {
  const isVariable = (each?: AnyNode): boolean => each?.type === "Identifier" && each.name === variable;
  for (const ancestor of tree.listAncestors(node)) {
    if (ancestor.type === "ForOfStatement" && ancestor.left.type === "VariableDeclaration") {
      if (isVariable(ancestor.left.declarations[0].id)) return ancestor.right;
    } else if (ancestor.type === "CallExpression" && ancestor.callee.type === "MemberExpression") {
      if (ancestor.arguments.some((each) => isFunction(each) && isVariable(each.params[0])))
        return ancestor.callee.object;
    }
  }
  return undefined;
}

function nameOwner(tree: SyntaxTree, { node, target, kind }: SiteNode): string | undefined {
  const path = tree.getText(target).replace(/([\w$]+)\[[^\]]*\]/g, (_, list) => toSingular(list));
  const [root, ...members] = path.split(".");
  // A lone variable such as `ballX` may name its object.
  if (members.length === 0)
    return kind === "call" ? undefined : pickNoun([/^(\w{3,}?)_?(X|Y|Angle)$/.exec(root)?.[1] ?? ""]);
  const list = findList(tree, node, root);
  const rootNames =
    root === "this"
      ? [nameThis(tree, node)]
      : [root, list ? toSingular(getLastName(tree.getText(list))) : ""];
  const memberNames = members.slice(0, -1);
  return pickNoun(root === "this" ? [...memberNames, ...rootNames] : [...rootNames, ...memberNames]);
}

function readCondition(
  tree: SyntaxTree,
  { kind, node, target }: SiteNode,
): Pick<SiteSyntax, "value" | "condition" | "bound"> {
  if (kind === "rounding") return { value: tree.getSpan(target) };
  const isTimer = kind === "timer" && node.type === "AssignmentExpression";
  const test = isTimer ? findTimerCondition(tree, node) : node;
  if (test?.type !== "BinaryExpression" || (kind !== "chance" && !isTimer)) return {};
  const condition = {
    left: tree.getText(getCounter(test.left)),
    operator: test.operator,
    right: tree.getText(test.right),
  };
  return {
    condition,
    bound: tree.getSpan(test.right),
    value: tree.getSpan(isTimer ? node.right : test.right),
  };
}

export function describeSyntax(tree: SyntaxTree, site: SiteNode): SiteSyntax {
  const { kind, node } = site;
  const target = tree.getText(site.target).slice(0, MAX_LINE_LENGTH);
  const name = escapeRegExp(getLastName(target));
  const wholeNumberUse = new RegExp(`\\b${name}\\)?\\s*(%|[!=]=)|\\[[\\w$.]*\\b${name}\\]`);
  const isArithmetic = kind === "update" || kind === "sum" || kind === "set";
  return {
    kind,
    whole: { start: node.start, end: node.end, text: tree.getText(node).slice(0, MAX_LINE_LENGTH) },
    target,
    owner: nameOwner(tree, site),
    ...(isArithmetic ? readForm(tree, site) : readCondition(tree, site)),
    operands: isArithmetic ? listLoggedOperands(tree, site).map((operand) => tree.getSpan(operand)) : [],
    dtName: findDtName(tree, node),
    numbers:
      node.type === "CallExpression" ? node.arguments.filter(isNumber).map((each) => tree.getSpan(each)) : [],
    isHelper: isArithmetic && isHelperBody(tree, site),
    isStatement: tree.getParent(node)?.type === "ExpressionStatement",
    standsAlone: /^(VariableDeclarator|AssignmentExpression|CallExpression|ReturnStatement)$/.test(
      tree.getParent(node)?.type ?? "",
    ),
    usesRandom: isArithmetic && RANDOM_CALL.test(tree.getText(node)),
    needsWholeNumbers:
      kind === "update" &&
      (node.type === "UpdateExpression" || /=\s*1$|\+\s*1\b/.test(tree.getText(node))) &&
      (INDEX_NAME.test(target) || wholeNumberUse.test(tree.text)),
  };
}

/** A file's text, which can be looked up by line. */
export class SourceFile {
  readonly name: string;
  readonly text: string;
  readonly isLibrary: boolean;
  readonly #lines: readonly string[];
  readonly #lineStarts: readonly number[];

  constructor(name: string, text: string, isLibrary = false) {
    this.name = name;
    this.text = text;
    this.isLibrary = isLibrary;
    this.#lines = text.split("\n");
    this.#lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  /** Lines count from 1, and columns from 0. */
  findPosition(offset: number): { line: number; column: number } {
    const index = findIndexAt(this.#lineStarts, offset);
    return { line: index + 1, column: offset - this.#lineStarts[index] };
  }

  getLine(line: number): string {
    return this.#lines[line - 1] ?? "";
  }

  /** @param parsedFrom The offset in this file of the text that `syntax` was parsed from, as for an inline script. */
  createSite(syntax: SiteSyntax, { line, column }: { line: number; column: number }, parsedFrom = 0): Site {
    function shorten(text: string, from: number): string {
      if (text.length <= MAX_LINE_LENGTH) return text.trimEnd();
      return `${from > 0 ? "…" : ""}${text.slice(from, from + MAX_LINE_LENGTH / 2)}…`;
    }
    const text = this.getLine(line);
    const from = Math.max(line - CONTEXT_LINES, 1);
    const around = this.#lines.slice(from - 1, line + CONTEXT_LINES);
    const codeStart = this.#lineStarts[line - 1] + text.search(/\S|$/) - parsedFrom;
    return {
      file: this.name,
      line,
      code: shorten(text, column).trim(),
      library: this.isLibrary,
      syntax,
      codeStart: text.length <= MAX_LINE_LENGTH ? codeStart : undefined,
      context: { from, lines: around.map((each, i) => shorten(each, from + i === line ? column : 0)) },
    };
  }
}
