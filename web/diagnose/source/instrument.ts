// Rewrites a script so that its sites report to the probe. No line moves, because stack traces name objects by line.
import type {
  AnyNode,
  AssignmentExpression,
  BinaryExpression,
  CallExpression,
  UpdateExpression,
} from "acorn";
import MagicString from "magic-string";
import type { SiteNode } from "./find-sites.ts";
import { IDLE_HOOKS, NUDGE, PROBE } from "./hooks.ts";
import { isReference, type SyntaxTree } from "./syntax-tree.ts";
import { findDtName, isHelperBody, listLoggedOperands, writeNudgedValue } from "./update-forms.ts";

export interface NumberedSite extends SiteNode {
  readonly id: number;
  readonly isLibrary: boolean;
}

/** What can lie between an operand and its operator. */
const BEFORE_OPERATOR = /(?:[\s)]|\/\*[\s\S]*?\*\/|\/\/.*)*/y;

class Instrumenter {
  readonly code: MagicString;
  readonly #tree: SyntaxTree;

  constructor(tree: SyntaxTree) {
    this.#tree = tree;
    this.code = new MagicString(tree.text);
  }

  /** The space keeps the hook apart from a keyword, as in `return(a)|0`. */
  #wrap({ start, end }: AnyNode, opening: string, closing = ")"): void {
    this.code.prependRight(start, ` ${PROBE}.${opening}`).appendLeft(end, closing);
  }

  /** The inner brackets keep a comma expression as one argument. */
  #passOn(node: AnyNode, hook: "left" | "right"): void {
    this.#wrap(node, `${hook}((`, "))");
  }

  #replaceOperator({ left, operator }: AssignmentExpression | BinaryExpression, text: string): void {
    BEFORE_OPERATOR.lastIndex = left.end;
    BEFORE_OPERATOR.test(this.#tree.text);
    this.code.update(BEFORE_OPERATOR.lastIndex, BEFORE_OPERATOR.lastIndex + operator.length, text);
  }

  /** A helper's body, a library's line and a minified list get a negative ID, which tells the probe to log them apart for each caller. */
  #writeId(site: NumberedSite): number {
    return site.isLibrary ||
      (this.#tree.isMinified && site.kind === "append") ||
      isHelperBody(this.#tree, site)
      ? ~site.id
      : site.id;
  }

  #writeDt({ node, isLibrary }: NumberedSite): string {
    return (!isLibrary && findDtName(this.#tree, node)) || "0";
  }

  #writeOperands(site: NumberedSite): string {
    const operands = listLoggedOperands(this.#tree, site).map((operand) => this.#tree.getText(operand));
    return [this.#writeDt(site), ...operands].join(",");
  }

  #writeOwner({ target, node }: NumberedSite): string {
    if (target.type === "MemberExpression") return this.#tree.getText(target.object);
    return this.#tree.isTemporary(target, node) ? "void 0" : "0";
  }

  #addAssignment(site: NumberedSite, node: AssignmentExpression): void {
    const target = this.#tree.getText(site.target);
    const operation = node.operator.slice(0, -1);
    const opening = operation ? `${target}${operation}(` : "(";
    const owner = this.#writeOwner(site);
    if (site.kind !== "update") {
      // In sloppy mode the assignment may be what creates the variable.
      const before =
        site.target.type === "Identifier" ? `typeof ${target}=="undefined"?NaN:${target}` : target;
      this.#replaceOperator(node, `=${PROBE}.assign(${site.id},${before},${opening}`);
      this.code.appendLeft(node.end, `),${owner},${site.kind === "set" ? this.#writeOperands(site) : 0})`);
      return;
    }
    const nudgedValue = writeNudgedValue(this.#tree, site, NUDGE);
    let nudged = nudgedValue ? `typeof ${target}=="number"&&(${nudgedValue})` : "false";
    if (operation === "*" || operation === "/") nudged = '"scale"';
    this.#replaceOperator(node, `=${PROBE}.update(${this.#writeId(site)},${target},${opening}`);
    this.code.appendLeft(node.end, `),${owner},${nudged},${this.#writeOperands(site)})`);
  }

  #addIncrement(site: NumberedSite, node: UpdateExpression): void {
    const target = this.#tree.getText(site.target);
    const after = `${PROBE}.increment(${target},${node.operator === "++" ? 1 : -1})`;
    const assignment = `${target}=${PROBE}.update(${this.#writeId(site)},${target},${after},${this.#writeOwner(site)},false,${this.#writeDt(site)})`;
    this.code.overwrite(
      node.start,
      node.end,
      ` ${PROBE}.${node.prefix ? "prefix" : "postfix"}(${target},${assignment})`,
    );
  }

  #addCall(site: NumberedSite, node: CallExpression): void {
    const { id, kind, target } = site;
    const isStatement = this.#tree.getParent(node)?.type === "ExpressionStatement";
    if (kind === "limit") {
      this.#passOn(node.arguments[0], "left");
      this.#passOn(node.arguments[1], "right");
      this.#wrap(node, `limit(${id},`);
    } else if (
      kind === "append" &&
      isStatement &&
      isReference(target) &&
      !this.#tree.getText(target).includes("\n")
    ) {
      this.#wrap(node.arguments[0], `append(${this.#writeId(site)},(`, "))");
      this.#wrap(node, `shouldAppend(${this.#writeId(site)},${this.#tree.getText(target)})&&`, "");
    } else {
      this.#wrap(node, `leave(${PROBE}.enter(${id},${this.#writeDt(site)}),`);
      if (isStatement) this.#wrap(node, `shouldCall(${id})&&`, "");
    }
  }

  add(site: NumberedSite): void {
    const { id, kind, node } = site;
    if (kind === "rounding") {
      this.#passOn(site.target, "left");
      this.#wrap(node, `round(${id},`);
    } else if (node.type === "AssignmentExpression") this.#addAssignment(site, node);
    else if (node.type === "UpdateExpression") this.#addIncrement(site, node);
    else if (node.type === "CallExpression") this.#addCall(site, node);
    else if (node.type === "BinaryExpression" && kind === "chance") {
      this.#passOn(node.left, "left");
      this.#passOn(node.right, "right");
      this.#wrap(node, `chance(${id},`, `,${this.#writeDt(site)})`);
    } else if (node.type === "BinaryExpression") {
      this.#replaceOperator(node, ",");
      this.#wrap(node, `sum(${this.#writeId(site)},${node.operator}1,`, `,${this.#writeOperands(site)})`);
    }
  }
}

/** `sites` must have inner ones before outer ones, as `findSites` gives them. */
export function instrument(tree: SyntaxTree, sites: readonly NumberedSite[]): string {
  const instrumenter = new Instrumenter(tree);
  for (const site of sites) instrumenter.add(site);
  const first = tree.program.body.find((statement) => !("directive" in statement));
  return first ? instrumenter.code.prependLeft(first.start, IDLE_HOOKS).toString() : tree.text;
}
