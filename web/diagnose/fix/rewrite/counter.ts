// A counter that is scaled by dt is no longer a whole number. This finds the code that relies on that, and adapts it.
import type { AnyNode, BinaryExpression } from "acorn";
import { nameThis } from "../../source/describe-site.ts";
import type { SiteNode } from "../../source/find-sites.ts";
import { contains, findScope, getName, isDeclaration, listUses } from "../../source/scope.ts";
import type { SiteSyntax } from "../../source/site.ts";
import { isFunction, matchPath, type SyntaxTree } from "../../source/syntax-tree.ts";
import { isMotionName } from "../../source/vocabulary.ts";
import { insertAt } from "../../source/write.ts";
import { type EveryNthTest, rewriteEveryNth } from "./every-nth.ts";
import { CannotRewrite, type PatchWriter, type Place } from "./patch-writer.ts";

/** What a counter adds in each frame. It is undefined for anything but a whole number added to something that is not motion. */
export function readCounterStep({ kind, whole, target, amount, lerpFactor }: SiteSyntax): number | undefined {
  if (kind !== "update" || lerpFactor || isMotionName(target)) return undefined;
  if (/^(\+\+|--)|(\+\+|--)$/.test(whole.text)) return whole.text.includes("++") ? 1 : -1;
  if (!amount || !Number.isInteger(Number(amount.text))) return undefined;
  return /-=?[\s(]*$/.test(whole.text.slice(0, amount.start - whole.start))
    ? -Number(amount.text)
    : Number(amount.text);
}

/** Whether a use of the counter's name means the same variable. Members are matched by their object's name or class. */
function isSameVariable(counter: Place, use: Place): boolean {
  const [own, other] = [counter, use].map(({ code: { tree }, node }) => {
    if (node.type !== "MemberExpression") {
      const scope = findScope(tree, node, getName(node) ?? "");
      return scope && (isFunction(scope) || tree.program.sourceType === "module") ? scope : "global";
    }
    const owner = node.object.type === "ThisExpression" ? nameThis(tree, node) : getName(node.object);
    return `member of ${owner?.toLowerCase()}`;
  });
  return own === other;
}

export function listReads(writer: PatchWriter, { code }: Place, site: SiteNode): Place[] {
  const counter = { code, node: site.target };
  const name = getName(site.target);
  if (!name)
    throw new CannotRewrite("it is an item of a list, so the code that needs it to be whole cannot be found");
  const reads = writer.program.codes
    .flatMap((each) => listUses(each.tree, name).map((node) => ({ code: each, node })))
    .filter((use) => {
      const { tree } = use.code;
      const parent = tree.getParent(use.node);
      const writes = [...tree.listAncestors(use.node)].some(
        (each) => each.type === "AssignmentExpression" && tree.getText(each.left) === tree.getText(use.node),
      );
      return (
        !writes &&
        parent?.type !== "UpdateExpression" &&
        !isDeclaration(tree, use.node) &&
        isSameVariable(counter, use)
      );
    });
  if (code.tree.getParent(site.node)?.type === "ExpressionStatement") return reads;
  // The value of `i++` is the old one, which `i += step` does not give.
  if (site.node.type === "UpdateExpression" && !site.node.prefix && !isCompared(code.tree, site.node))
    throw new CannotRewrite("its old value is used as a whole number");
  return [...reads, { code, node: site.node }];
}

function isCompared(tree: SyntaxTree, node: AnyNode): boolean {
  const parent = tree.getParent(node);
  return parent?.type === "BinaryExpression" && /^[<>]=?$/.test(parent.operator);
}

/** Whether a read is just as good with a fraction: it is compared by size, is rounded already, or is the phase of a wave. */
function acceptsFractions(tree: SyntaxTree, node: AnyNode): boolean {
  const parent = tree.getParent(node);
  if (parent?.type === "CallExpression")
    return /^Math\.(floor|ceil|round|trunc|sin|cos)$/.test(tree.getText(parent.callee));
  if (parent?.type !== "BinaryExpression") return false;
  return (
    isCompared(tree, node) ||
    parent.operator === "|" ||
    (/^[-+*/%]$/.test(parent.operator) && acceptsFractions(tree, parent))
  );
}

const asEquality = (node: AnyNode | undefined): BinaryExpression | undefined =>
  node?.type === "BinaryExpression" && /^[!=]==?$/.test(node.operator) ? node : undefined;

function isCondition(tree: SyntaxTree, node: AnyNode): boolean {
  const parent = tree.getParent(node);
  if (parent?.type === "LogicalExpression") return isCondition(tree, parent) || parent.left === node;
  return (
    (parent?.type === "UnaryExpression" && parent.operator === "!") ||
    (!!parent && "test" in parent && parent.test === node)
  );
}

/** Rewrites every read that needs a whole number. It returns whether the counter must now stop at exactly 0. */
export function adaptReads(writer: PatchWriter, place: Place, site: SiteNode, step: number): boolean {
  const { tree: ownTree } = place.code;
  const target = ownTree.getText(site.target);
  const runsOnlyAboveZero =
    step < 0 &&
    ownTree.listGuards(site.node).some(({ test }) => matchPath(target).test(ownTree.getText(test)));
  const everyNth: EveryNthTest[] = [];
  let stopsAtZero = false;

  /** `count === 30` may now be stepped over. `>=` is the same, as long as the count then starts again. */
  function rewriteEquality(read: Place, test: BinaryExpression): void {
    const { tree } = read.code;
    const statement = [...tree.listAncestors(test)].find(({ type }) => type === "IfStatement");
    const isReset =
      statement && new RegExp(`${matchPath(target).source}\\s*=(?!=)`).test(tree.getText(statement));
    if (!isReset || !contains(test.left, read.node))
      throw new CannotRewrite("it is compared with ===, and a long frame could step over that value");
    const operator = test.operator[0] === "=" ? (step > 0 ? ">=" : "<=") : step > 0 ? "<" : ">";
    writer.edit({ code: read.code, node: test }, (view) => {
      const start = view.tree.text.indexOf(view.node.operator, view.node.left.end);
      return { start, end: start + view.node.operator.length, text: operator };
    });
  }

  for (const read of listReads(writer, place, site)) {
    const { tree } = read.code;
    const parent = tree.getParent(read.node) as AnyNode;
    const equality = asEquality(parent);
    const isRemainder =
      parent.type === "BinaryExpression" && parent.operator === "%" && parent.left === read.node;
    const remainderTest = isRemainder ? asEquality(tree.getParent(parent)) : undefined;
    const isZeroTest = equality ? tree.getText(equality.right) === "0" : isCondition(tree, read.node);
    if (acceptsFractions(tree, read.node)) continue;
    if (isZeroTest && runsOnlyAboveZero) stopsAtZero = true;
    else if (equality) rewriteEquality(read, equality);
    else if (remainderTest && tree.getText(remainderTest.right) === "0" && !isAlternation(tree, parent))
      everyNth.push({
        place: { ...read, node: remainderTest },
        isNegated: remainderTest.operator[0] === "!",
      });
    else if (isRemainder && isCondition(tree, parent) && !isAlternation(tree, parent))
      everyNth.push({ place: { ...read, node: parent }, isNegated: true });
    else
      writer.edit(read, ({ tree: own, node }) => {
        const holder = own.getParent(node);
        const key = holder?.type === "Property" && holder.shorthand ? `${getName(node)}: ` : "";
        return [insertAt(node.start, `${key}Math.${step > 0 ? "floor" : "ceil"}(`), insertAt(node.end, ")")];
      });
  }
  if (everyNth.length > 0) rewriteEveryNth(writer, place, everyNth);
  return stopsAtZero;
}

/** `count % 2 ? a : b` picks a look that lasts for its frame, where `if (count % 90 === 0)` starts something once. */
function isAlternation(tree: SyntaxTree, remainder: AnyNode): boolean {
  return (
    [...tree.listAncestors(remainder)].find(({ type }) => /Conditional|Statement/.test(type))?.type ===
    "ConditionalExpression"
  );
}
