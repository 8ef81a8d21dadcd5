// The `lines` strategy: rewrites each faulty line, with whatever else that takes. Pages and pasted code share it.
import type { AnyNode } from "acorn";
import { getOrCreate } from "../../../util/objects.ts";
import { rewriteTimer, rewriteWithInterval } from "../../rules/dropped-remainder.ts";
import type { Rule } from "../../rules/rule.ts";
import { describeSyntax } from "../../source/describe-site.ts";
import { findSites, type SiteNode } from "../../source/find-sites.ts";
import { findOwnFunction } from "../../source/scope.ts";
import type { SiteSyntax } from "../../source/site.ts";
import type { SyntaxTree } from "../../source/syntax-tree.ts";
import { replaceSpan, writeFrames } from "../../source/write.ts";
import { adaptReads, listReads, readCounterStep } from "./counter.ts";
import { DtSupplier, type Observations } from "./dt-supplier.ts";
import { assertNoExactTests } from "./exact-tests.ts";
import { createDt } from "./loop-dt.ts";
import { CannotRewrite, PatchWriter, type Place, type Program } from "./patch-writer.ts";

export interface FaultyLine {
  readonly place: Place;
  readonly rule: Rule;
  /** Which of the line's operands holds dt already, and its unit. */
  readonly dtOperand?: { readonly index: number; readonly unitsPerSecond: number };
  /** For a timer, the interval to give it in place of its own, in its own unit. */
  readonly interval?: number;
}

export interface LinePatch {
  readonly writer: PatchWriter;
  /** The lines that could not be rewritten, each with the reason. */
  readonly skipped: ReadonlyMap<FaultyLine, string>;
}

/** It stands for dt in a first draft, to show whether the rewrite needs one at all. */
const PLACEHOLDER_DT = "\0";

const sitesByTree = new WeakMap<SyntaxTree, Map<AnyNode, SiteNode>>();

const getSites = (tree: SyntaxTree): Map<AnyNode, SiteNode> =>
  getOrCreate(sitesByTree, tree, () => new Map(findSites(tree).map((each) => [each.node, each])));

function readSite(tree: SyntaxTree, node: AnyNode): { site: SiteNode; syntax: SiteSyntax } {
  const site = getSites(tree).get(node);
  if (!site) throw new CannotRewrite("its source is in a form that the fix cannot read");
  // Reads that need a whole number are adapted separately.
  return { site, syntax: { ...describeSyntax(tree, site), needsWholeNumbers: false } };
}

/** Once a counter has fractions, `if (count >= 8) count = 0` would drop them, and lose up to a frame each time. */
function keepRemainders(writer: PatchWriter, { code, node }: Place, target: string): void {
  const own = findOwnFunction(code.tree, node);
  for (const site of getSites(code.tree).values()) {
    if (site.kind !== "timer" || findOwnFunction(code.tree, site.node) !== own) continue;
    const { condition, value } = readSite(code.tree, site.node).syntax;
    const isRestart =
      condition?.left === target && value?.text === "0" && code.tree.getText(site.target) === target;
    // A count that had to be over 8 went round in 9 frames.
    const period = Number(condition?.right) + 1;
    if (
      !isRestart ||
      !(condition.operator === ">=" || (condition.operator === ">" && Number.isInteger(period)))
    )
      continue;
    writer.edit({ code, node: site.node }, (view) => {
      const { syntax } = readSite(view.tree, view.node);
      return condition.operator === ">" ? rewriteWithInterval(syntax, period) : rewriteTimer(syntax);
    });
  }
}

function rewriteLine(writer: PatchWriter, supplier: DtSupplier, line: FaultyLine): void {
  const { place, rule, dtOperand, interval } = line;
  const { site, syntax } = readSite(place.code.tree, place.node);
  if (interval) {
    writer.edit(place, ({ tree, node }) => rewriteWithInterval(readSite(tree, node).syntax, interval));
    return;
  }
  const operandIndex = dtOperand?.index ?? -1;
  const placeholder = createDt(PLACEHOLDER_DT, dtOperand?.unitsPerSecond ?? 1);
  const draft = rule.rewrite?.(syntax, placeholder, operandIndex);
  if (!draft) throw new CannotRewrite("it has no exact replacement");
  const dt = draft.text.includes(PLACEHOLDER_DT) ? supplier.provide(place) : placeholder;
  const step = rule.cause === "dt-missing" ? readCounterStep(syntax) : undefined;
  const stopsAtZero = step && adaptReads(writer, place, site, step);
  if (step === 1) keepRemainders(writer, place, syntax.target);
  if (rule.cause === "dt-missing") {
    const adapted = new Set(step ? listReads(writer, place, site).map(({ node }) => node) : []);
    assertNoExactTests(
      writer.program,
      { code: place.code, node: site.target },
      step ?? Number(syntax.amount?.text),
      adapted,
    );
  }
  writer.edit(place, ({ tree, node, spell }) => {
    const own = readSite(tree, node).syntax;
    if (!stopsAtZero) return rule.rewrite?.(own, spell(dt), operandIndex);
    const countdown = `${own.target} = Math.max(${own.target} - ${writeFrames(spell(dt), -step)}, 0)`;
    return replaceSpan(node, own.isStatement ? countdown : `(${countdown})`);
  });
}

export function writeLinePatch(
  program: Program,
  observations: Observations,
  lines: readonly FaultyLine[],
): LinePatch {
  const skipped = new Map<FaultyLine, string>();
  for (;;) {
    const writer = new PatchWriter(program);
    const supplier = new DtSupplier(writer, observations);
    // A line that fails may have left edits behind, so the patch is then started again without it.
    const isWritten = lines.every((line) => {
      try {
        if (!skipped.has(line)) rewriteLine(writer, supplier, line);
        return true;
      } catch (error) {
        if (!(error instanceof CannotRewrite)) throw error;
        skipped.set(line, error.message);
        return false;
      }
    });
    if (!isWritten) continue;
    writer.finish();
    return { writer, skipped };
  }
}
