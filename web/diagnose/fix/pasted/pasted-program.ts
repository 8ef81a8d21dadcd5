// The editor's text as a program to rewrite. Nothing is watched as it runs, so what is known comes from its names.
import type { AnyNode } from "acorn";
import type { Setup } from "../../function/runs/subject-run.ts";
import { AuthoredFile } from "../../source/authored-file.ts";
import { findFunctionName, findScope, getName, listUses } from "../../source/scope.ts";
import { type FunctionNode, isFunction, type SyntaxTree } from "../../source/syntax-tree.ts";
import { isDtName } from "../../source/vocabulary.ts";
import type { KnownDt, Observations } from "../rewrite/dt-supplier.ts";
import { createDt } from "../rewrite/loop-dt.ts";
import type { Code, Program } from "../rewrite/patch-writer.ts";

export interface PastedProgram extends Program {
  readonly code: Code;
  readonly file: AuthoredFile;
  /** The update functions that the checker itself calls. A loop has none. */
  readonly entries: readonly FunctionNode[];
  readonly observations: Observations;
}

/** It makes the same choice as the loader: a lone function, or else the method that calls the others, or else every method. */
function findEntries(tree: SyntaxTree, { signature }: Setup): FunctionNode[] {
  const updates = tree.nodes
    .filter(isFunction)
    .filter((node) => findFunctionName(tree, node)?.name === "update");
  const lone = updates.filter((node) => !findFunctionName(tree, node)?.isMember && !tree.findFunction(node));
  const callers = updates.filter((node) => /(?<!super)\.update\(/.test(tree.getText(node)));
  const withoutSpaces = (text: string): string => text.replace(/\s/g, "");
  const called = callers.filter(({ body }) =>
    withoutSpaces(signature.source).endsWith(withoutSpaces(tree.getText(body))),
  );
  return signature.form === "loop"
    ? []
    : ([lone, called, callers].find(({ length }) => length > 0) ?? updates);
}

/** The unit of a dt that the code works out for itself, if that is written in a usual way. */
function readUnit(value: string): number | undefined {
  if (/\/ *1000\b|\b0?\.001\b|getDelta\(/.test(value)) return /\b60\b/.test(value) ? undefined : 1;
  return /^(Math\.min\()?\(?[\w$.()]+ - [\w$.]+\)?(, *\d+\))?$/.test(value) ? 1000 : undefined;
}

function listKnownDts(
  code: Code,
  entries: readonly FunctionNode[],
  { signature, unitsPerSecond }: Setup,
): KnownDt[] {
  const { tree } = code;
  const known = (name: string, unit: number, node: AnyNode): KnownDt => ({
    ...createDt(name, unit),
    place: { code, node },
  });
  const dts = tree.nodes.flatMap((node) => {
    const [target, value] =
      node.type === "VariableDeclarator"
        ? [node.id, node.init]
        : node.type === "AssignmentExpression" && node.operator === "="
          ? [node.left, node.right]
          : [];
    const name = target?.type === "MemberExpression" ? tree.getText(target) : getName(target);
    const unit = name && value && isDtName(name) && tree.findFunction(node) && readUnit(tree.getText(value));
    return unit ? known(name, unit, node) : [];
  });
  for (const { params, body } of entries) {
    const name = params.map(getName).find((each = "") => each === signature.dt || isDtName(each));
    if (name) dts.push(known(name, unitsPerSecond, body));
  }
  // The loop also visits what it adds, and so follows dt from function to function.
  for (const { name, unitsPerSecond: unit, place } of dts)
    for (const use of listUses(tree, name).filter(
      (each) => findScope(tree, each, name) === findScope(tree, place.node, name),
    )) {
      const call = tree.getParent(use);
      const index = call?.type === "CallExpression" ? call.arguments.indexOf(use as never) : -1;
      for (const callee of tree.nodes.filter(isFunction)) {
        const parameter =
          findFunctionName(tree, callee)?.name === getName(call) && getName(callee.params[index]);
        if (parameter && dts.every((each) => each.place.node !== callee.body))
          dts.push(known(parameter, unit, callee.body));
      }
    }
  return dts;
}

/** It is undefined if the text cannot be parsed. */
export function readPastedProgram(text: string, setup: Setup): PastedProgram | undefined {
  const file = new AuthoredFile(setup.source?.name ?? "", text);
  if (!file.tree) return undefined;
  const code = { file: file.name, tree: file.tree, offset: 0 };
  const entries = findEntries(file.tree, setup);
  const observations: Observations = {
    dts: listKnownDts(code, entries, setup),
    isCalledByEngine: ({ node }) => entries.includes(node),
    findPassedDt: ({ node }) =>
      entries.includes(node) && !setup.signature.takesTimeFirst
        ? createDt("dt", setup.unitsPerSecond)
        : undefined,
  };
  return { codes: [code], code, file, entries, observations };
}
