// Finds the dt that is in scope at a line. If there is none, it passes one down from the loop, through the callers.
import type { AnyNode, CallExpression } from "acorn";
import { REFERENCE_RATE } from "../../core/thresholds.ts";
import { nameThis } from "../../source/describe-site.ts";
import {
  contains,
  findFunctionName,
  findOwnFunction,
  findScope,
  getName,
  isDeclaration,
  listUses,
} from "../../source/scope.ts";
import { type FunctionNode, isFunction } from "../../source/syntax-tree.ts";
import { appendParameters, createDt, DT_NAMES, type DtSupply, editFunction, findLoopDt } from "./loop-dt.ts";
import { CannotRewrite, type Dt, type PatchWriter, type Place } from "./patch-writer.ts";
import { appendToList, pickFreeName, readStyle } from "./style.ts";

/** A variable that holds dt where `place` is. */
export interface KnownDt extends Dt {
  readonly place: Place;
}

/** What running the game has shown, which its text cannot. */
export interface Observations {
  readonly dts: readonly KnownDt[];
  /** The calls that were seen to run a function frame after frame. It is absent if calls were not watched. */
  listCallers?(own: Place<FunctionNode>): Place<CallExpression>[];
  /** Whether a call ran at all. */
  hasRun?(call: Place): boolean;
  /** Whether a function runs in every frame, though none of the game's own code calls it. */
  isCalledByEngine(own: Place<FunctionNode>): boolean;
  /** The dt that the caller of such a function passes, if it is known to pass one after the present arguments. */
  findPassedDt?(own: Place<FunctionNode>): Dt | undefined;
}

/** Whether the variable that `known` names is the same one at a place, and holds this frame's value there. */
function isInScope({ name, place: origin }: KnownDt, { code, node }: Place): boolean {
  const [root] = name.split(".");
  const { tree } = code;
  if (root === "this") return code === origin.code && nameThis(tree, node) === nameThis(tree, origin.node);
  const scope = findScope(tree, node, root);
  const originScope = findScope(origin.code.tree, origin.node, root);
  if (!scope || !isFunction(scope)) {
    const isShared = scope ?? (origin.code.tree.program.sourceType === "script" || !originScope);
    return !!isShared && !(originScope && isFunction(originScope));
  }
  const uses = listUses(tree, root).filter((use) => use.type === "Identifier" && contains(scope, use));
  const isVisible = uses.some((use) => {
    const statement = tree.getParent(tree.getParent(use) as AnyNode);
    const block =
      statement?.type === "VariableDeclaration" && statement.kind !== "var" && tree.getParent(statement);
    return isDeclaration(tree, use) && use.end <= node.start && contains(block || scope, node);
  });
  // A closure that outlives its frame would keep an old dt, unless the loop writes each new one to that variable.
  const isKeptFresh =
    root !== name ||
    uses.some(
      (use) =>
        tree.getParent(use)?.type === "AssignmentExpression" && tree.getParent(use)?.start === use.start,
    );
  return (
    scope === originScope &&
    isVisible &&
    (isKeptFresh || contains(findOwnFunction(tree, node) as AnyNode, scope))
  );
}

function convert(name: string, from: number, to: number): string {
  if (from === to) return name;
  return `${name}${to === 1 ? "" : ` * ${to}`}${from === 1 ? "" : ` / ${from}`}`;
}

/** It runs `write` only the first time, however many lines share the supply. */
function writeOnce(supply: DtSupply | undefined): DtSupply | undefined {
  let isWritten = false;
  function write(): void {
    if (isWritten) return;
    isWritten = true;
    supply?.write();
  }
  return supply && { dt: supply.dt, write };
}

export class DtSupplier {
  readonly #writer: PatchWriter;
  readonly #seen: Observations;
  /** By function. One that is being worked out has no supply yet, which ends a recursion. */
  readonly #supplies = new Map<AnyNode, DtSupply | undefined>();

  constructor(writer: PatchWriter, observations: Observations) {
    this.#writer = writer;
    this.#seen = observations;
  }

  /** Makes whatever edits it takes to have dt at a place. */
  provide(place: Place): Dt {
    const supply = this.#find(place);
    if (!supply)
      throw new CannotRewrite("no dt is in scope there, and no way was found to pass one from the loop");
    supply.write();
    return supply.dt;
  }

  #find(place: Place): DtSupply | undefined {
    const known = this.#seen.dts.find((each) => isInScope(each, place));
    if (known) return { dt: known, write() {} };
    const node = findOwnFunction(place.code.tree, place.node);
    if (!node) return undefined;
    if (!this.#supplies.has(node)) {
      this.#supplies.set(node, undefined);
      const own = { code: place.code, node };
      const passed = this.#seen.findPassedDt?.(own);
      const supply = passed
        ? { dt: passed, write: () => this.#addParameter(place, passed, false) }
        : (findLoopDt(this.#writer, place, this.#seen.isCalledByEngine(own)) ??
          this.#passFromCallers(place, own));
      this.#supplies.set(node, writeOnce(supply));
    }
    return this.#supplies.get(node);
  }

  /** Every use of a function's name in the game, sorted by what it does. Some may belong to another function of that name. */
  #listNamesakes({ code, node }: Place<FunctionNode>): Record<"calls" | "definitions" | "others", Place[]> {
    const found: Record<"calls" | "definitions" | "others", Place[]> = {
      calls: [],
      definitions: [],
      others: [],
    };
    const name = findFunctionName(code.tree, node)?.name;
    for (const each of name ? this.#writer.program.codes : [])
      for (const use of listUses(each.tree, name as string)) {
        const parent = each.tree.getParent(use) as AnyNode;
        const value = [parent, ...Object.values(parent)].find(
          (child) => /Function|Method/.test(child?.type) && ("params" in child || "parameters" in child),
        );
        const isDefined =
          isDeclaration(each.tree, use) || (parent.type === "AssignmentExpression" && parent.left === use);
        if (parent.type === "CallExpression" && parent.callee === use)
          found.calls.push({ code: each, node: parent });
        else if (!isDefined) found.others.push({ code: each, node: use });
        else if (value && value !== node) found.definitions.push({ code: each, node: value });
      }
    return found;
  }

  #passFromCallers(inside: Place, own: Place<FunctionNode>): DtSupply | undefined {
    const { tree } = own.code;
    const { params } = own.node;
    if (params.some(({ type }) => type === "RestElement") || /\barguments\b/.test(tree.getText(own.node)))
      return undefined;
    const { calls, definitions, others } = this.#listNamesakes(own);
    const seen = this.#seen.listCallers?.(own);
    // A call that never ran can only be matched by its name, which is safe if no other function has that name.
    const isUnique = definitions.length === 0 && !findFunctionName(tree, own.node)?.isMember;
    const byName = (calls as Place<CallExpression>[]).filter(
      (call) => !seen || (isUnique && !this.#seen.hasRun?.(call)),
    );
    const callers = [...(seen ?? []), ...byName].filter(
      ({ node }) =>
        node.arguments.length === params.length &&
        node.arguments.every(({ type }) => type !== "SpreadElement"),
    );
    const isRecursive = ({ code, node }: Place): boolean => findOwnFunction(code.tree, node) === own.node;
    const supplied = callers.flatMap((call) => {
      const supply = isRecursive(call) ? undefined : this.#find(call);
      return supply ? { call, supply } : [];
    });
    if (supplied.length === 0) return undefined;

    const [{ supply: first }] = supplied;
    const isPlainName = /^[\w$]+$/.test(first.dt.name);
    const name = pickFreeName(tree, own.node, [...(isPlainName ? [first.dt.name] : []), ...DT_NAMES]);
    if (!name) return undefined;
    const dt = createDt(name, isPlainName ? first.dt.unitsPerSecond : 1);
    const updated = [
      ...supplied,
      ...callers.filter(isRecursive).map((call) => ({ call, supply: { dt, write() {} } })),
    ];
    // Any caller that is left as it was, such as an event handler, must still get one frame's worth.
    const needsDefault =
      others.length > 0 ||
      params.some((each) => each.type === "AssignmentPattern" || "optional" in each) ||
      updated.length !== calls.length ||
      calls.some(({ node }) => updated.every(({ call }) => call.node !== node));
    const write = (): void => {
      this.#addParameter(inside, dt, needsDefault);
      for (const { call, supply } of updated) {
        supply.write();
        this.#addArgument(call, supply.dt, dt);
      }
      for (const definition of definitions) this.#widenSupertype(definition, own, name, needsDefault);
    };
    return { dt, write };
  }

  #addParameter(inside: Place, { name, unitsPerSecond }: Dt, needsDefault: boolean): void {
    const oneFrame = unitsPerSecond === REFERENCE_RATE ? "1" : `${unitsPerSecond} / ${REFERENCE_RATE}`;
    editFunction(this.#writer, inside, (view) =>
      appendParameters(
        view,
        needsDefault ? `${name} = ${oneFrame}` : `${name}${view.style.isTypeScript ? ": number" : ""}`,
      ),
    );
  }

  #addArgument(call: Place<CallExpression>, given: Dt, wanted: Dt): void {
    this.#writer.edit(
      call,
      ({ tree, node, spell }) =>
        appendToList(
          tree,
          node.arguments,
          node.callee.end,
          convert(spell(given).name, given.unitsPerSecond, wanted.unitsPerSecond),
        ),
      !this.#seen.hasRun?.(call),
    );
  }

  /** In TypeScript, a call through an interface or a base class can pass dt only if that declares it too. */
  #widenSupertype(definition: Place, own: Place<FunctionNode>, name: string, isOptional: boolean): void {
    const { code, node } = definition;
    const parameters: AnyNode[] = Reflect.get(node, "params") ?? Reflect.get(node, "parameters");
    if (!readStyle(code).isTypeScript || parameters.length !== own.node.params.length) return;
    const hasBody = "body" in node && !!node.body;
    const className = nameThis(code.tree, node);
    const isBaseClass = this.#writer.program.codes.some(({ tree }) =>
      listUses(tree, className).some(
        (use) => getName(Reflect.get(tree.getParent(use) ?? {}, "superClass")) === className,
      ),
    );
    if (hasBody && !isBaseClass) return;
    // A base class that gets a real parameter for a line of its own needs no placeholder.
    this.#writer.addPlaceholder(
      definition,
      appendToList(
        code.tree,
        parameters,
        node.start,
        `${hasBody ? "_" : ""}${name}${isOptional || hasBody ? "?" : ""}: number`,
      ),
    );
  }
}
