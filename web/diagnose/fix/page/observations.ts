// What a page's traces say about its code: which variables hold dt, and who calls whom.
import type { AnyNode, CallExpression } from "acorn";
import { getOrCreate } from "../../../util/objects.ts";
import { measureUnit } from "../../page/fixes.ts";
import type { ComparedLine } from "../../page/lines/compared-line.ts";
import { contains, findOwnFunction, getName } from "../../source/scope.ts";
import type { Scripts } from "../../source/scripts.ts";
import { isDtName } from "../../source/vocabulary.ts";
import type { KnownDt, Observations } from "../rewrite/dt-supplier.ts";
import type { Place } from "../rewrite/patch-writer.ts";
import type { ServedProgram } from "./served-program.ts";

function listKnownDts(line: ComparedLine, place: Place): KnownDt[] {
  const [authored, served] = [line.site.authored, line.site.served].map(({ syntax }) => [
    syntax.dtName?.replace("?.", "."),
    ...syntax.operands.map(({ text }) => text),
  ]);
  const parameters = findOwnFunction(place.code.tree, place.node)?.params.map(getName) ?? [];
  return authored.flatMap((name, index) => {
    const servedName = served[index];
    // A step such as `speed * dt` is proportional to dt too, and may by chance have one of its units.
    if (!name || !servedName || !(isDtName(name) || parameters.includes(name))) return [];
    const unitsPerSecond = measureUnit([line.reference, ...line.allOthers], index);
    return unitsPerSecond ? { name, servedName, unitsPerSecond, place } : [];
  });
}

export function observe(
  program: ServedProgram,
  scripts: Scripts,
  lines: readonly ComparedLine[],
): Observations {
  function findPlace(id: number): Place | undefined {
    const site = scripts.sites[id];
    return site && program.findAuthored(site.script, site.node);
  }
  const dts: KnownDt[] = [];
  const ran = new Set<AnyNode>();
  /** The nodes and the functions that ran frame after frame. */
  const steady = new Set<AnyNode>();
  const callers = new Map<AnyNode, Map<AnyNode, Place>>();
  for (const line of lines) {
    const place = findPlace(line.id.site);
    if (!place) continue;
    dts.push(...listKnownDts(line, place));
    ran.add(place.node);
    const own = findOwnFunction(place.code.tree, place.node);
    if (!own) continue;
    if (line.reference.runsEveryTick) steady.add(place.node).add(own);
    for (const caller of line.reference.log.seenIn.flatMap((id) => findPlace(id) ?? [])) {
      // A line also runs inside the calls of its own function, such as `forEach`.
      const isInner =
        caller.code === place.code && contains(own, caller.node) && contains(caller.node, place.node);
      if (!isInner && caller.node.type === "CallExpression")
        getOrCreate(callers, own, () => new Map()).set(caller.node, caller);
    }
  }
  const listAll = (own: AnyNode): Place<CallExpression>[] =>
    [...(callers.get(own)?.values() ?? [])] as Place<CallExpression>[];
  return {
    // A parameter or a local variable is more likely to be what the author would use than a global is.
    dts: dts.sort((a, b) => Number(a.name.includes(".")) - Number(b.name.includes("."))),
    listCallers: ({ node }) => listAll(node).filter((call) => steady.has(call.node)),
    hasRun: ({ node }) => ran.has(node),
    isCalledByEngine: ({ node }) => steady.has(node) && listAll(node).every((call) => !steady.has(call.node)),
  };
}
