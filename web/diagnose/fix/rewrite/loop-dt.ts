// Brings dt into the function that runs once a frame: from its engine if that has one, and otherwise from the clock.
import type { AnyNode, CallExpression } from "acorn";
import { REFERENCE_RATE } from "../../core/thresholds.ts";
import {
  contains,
  FRAME_CALL,
  findEnclosingCall,
  findFunctionName,
  findOwnFunction,
  getName,
  isDeclaration,
  listUses,
} from "../../source/scope.ts";
import type { Edit } from "../../source/site.ts";
import type { FunctionNode, SyntaxTree } from "../../source/syntax-tree.ts";
import type { Dt, PatchWriter, Place, View } from "./patch-writer.ts";
import { appendToList, insertAtTop, insertBefore, pickFreeName } from "./style.ts";

/** A longer frame is a pause or a hidden tab, and is not caught up. In seconds. */
const MAX_DT = 0.1;
export const DT_NAMES = ["dt", "deltaTime", "frameTime"];

/** A way to have dt at some place. Nothing is edited until `write` is called. */
export interface DtSupply {
  readonly dt: Dt;
  write(): void;
}

export const createDt = (name: string, unitsPerSecond: number): Dt => ({
  name,
  servedName: name,
  unitsPerSecond,
});

/** Edits the function that `inside` runs in. A source map is surer about a statement than about a function's head. */
export function editFunction(
  writer: PatchWriter,
  inside: Place,
  write: (view: View<FunctionNode>) => Edit | readonly Edit[] | undefined,
): void {
  writer.edit(inside, (view) => {
    const node = findOwnFunction(view.tree, view.node);
    return node && write({ ...view, node });
  });
}

export function appendParameters(
  { tree, node }: Pick<View<FunctionNode>, "tree" | "node">,
  text: string,
): Edit[] {
  return appendToList(tree, node.params, node.id?.end ?? node.start, text);
}

/** The uses of a function's name in its own file, other than where it is defined. */
function listReferences(tree: SyntaxTree, node: FunctionNode): AnyNode[] {
  const name = findFunctionName(tree, node)?.name;
  const isDefinition = (use: AnyNode): boolean =>
    isDeclaration(tree, use) || tree.getParent(use) === tree.getParent(node);
  return name ? listUses(tree, name).filter((use) => !isDefinition(use)) : [];
}

/** The call, such as `requestAnimationFrame(loop)`, that makes a function run in each frame. */
function findFrameCall(tree: SyntaxTree, node: FunctionNode): CallExpression | undefined {
  function findSchedulingCall(use: AnyNode): CallExpression | undefined {
    const call = findEnclosingCall(tree, use);
    // In `requestAnimationFrame(() => this.loop())`, the loop is the method and not the arrow.
    const wrapper = call?.callee === use && tree.findFunction(call);
    return wrapper && contains(node, wrapper) ? findEnclosingCall(tree, wrapper) : call;
  }
  return [node, ...listReferences(tree, node)]
    .map(findSchedulingCall)
    .find((call) => call && FRAME_CALL.test(tree.getText(call.callee)));
}

/** The statement before which a function's own variable must be declared, so that it exists by the first call. */
function findStatementToPrecede(tree: SyntaxTree, node: FunctionNode): AnyNode {
  const path = [node, ...tree.listAncestors(node)];
  const level = path.findIndex((each, i) => i > 0 && /^(Program|BlockStatement)$/.test(each.type));
  const siblings: readonly AnyNode[] = (path[level] as Extract<AnyNode, { type: "Program" }>).body;
  const own = path[level - 1];
  if (node.type !== "FunctionDeclaration") return own;
  // A function declaration is hoisted, so a call further up may reach it.
  const earlyUses = siblings
    .flatMap((each) => (each.type === "FunctionDeclaration" ? listReferences(tree, each) : []))
    .filter((use) => tree.findFunction(use) === tree.findFunction(node));
  return siblings.find((each) => each === own || earlyUses.some((use) => contains(each, use))) ?? own;
}

function measureFromClock(
  writer: PatchWriter,
  inside: Place,
  loop: FunctionNode,
  name: string,
): DtSupply | undefined {
  const { tree } = inside.code;
  const now = pickFreeName(tree, loop, ["now", "frameStart", "frameStartTime"]);
  // A script's variables are shared with the page's other scripts, so the name must be new to all of them.
  const last = ["lastTime", "lastFrameTime", "previousFrameTime"].find(
    (each) =>
      writer.program.codes.every((code) => listUses(code.tree, each).length === 0) &&
      [...writer.authored.values()].flat().every(({ text }) => !text.includes(each)),
  );
  if (!now || !last) return undefined;
  // A frame's timestamp is steadier than the clock, but a call from anywhere else would not pass it.
  const isOnlyFrameCallback = [loop, ...listReferences(tree, loop)].every((use) => {
    const call = findEnclosingCall(tree, use);
    return call ? /requestAnim|setAnimationLoop/i.test(tree.getText(call.callee)) : use === loop;
  });
  const takesTimestamp =
    isOnlyFrameCallback &&
    !!findFrameCall(tree, loop) &&
    loop.params.every(({ type }) => type === "Identifier");
  function write(view: View<FunctionNode>): Edit[] | undefined {
    const { node, style } = view;
    const time = (takesTimestamp && getName(node.params[0])) || (now as string);
    const top =
      node.body.type === "BlockStatement" &&
      insertAtTop(view.tree, style, node.body, [
        ...(takesTimestamp ? [] : [`${style.constant} ${time} = performance.now()`]),
        `${style.constant} ${name} = ${last} === undefined ? 1 / ${REFERENCE_RATE} : Math.min((${time} - ${last}) / 1000, ${MAX_DT})`,
        `${last} = ${time}`,
      ]);
    if (!top) return undefined;
    const declaration = `${style.variable} ${last}${style.isTypeScript ? ": number | undefined" : ""}`;
    const needsParameter = takesTimestamp && node.params.length === 0;
    return [
      insertBefore(view.tree, style, findStatementToPrecede(view.tree, node), [declaration]),
      ...(needsParameter ? appendParameters(view, `${time}${style.isTypeScript ? ": number" : ""}`) : []),
      top,
    ];
  }
  return { dt: createDt(name, 1), write: () => editFunction(writer, inside, write) };
}

function readFromPixiTicker(writer: PatchWriter, inside: Place, name: string): DtSupply {
  function write({ tree, node, style }: View<FunctionNode>): Edit | undefined {
    const callee = findFrameCall(tree, node)?.callee;
    // The callback's own argument is a ticker in PixiJS 8 and a number before that, but this works in both.
    return callee?.type === "MemberExpression" && node.body.type === "BlockStatement"
      ? insertAtTop(tree, style, node.body, [
          `${style.constant} ${name} = ${tree.getText(callee.object)}.deltaMS / 1000`,
        ])
      : undefined;
  }
  return { dt: createDt(name, 1), write: () => editFunction(writer, inside, write) };
}

function takeFromPhaser(writer: PatchWriter, inside: Place, update: FunctionNode): DtSupply | undefined {
  const name = getName(update.params[1]) ?? pickFreeName(inside.code.tree, update, ["delta", ...DT_NAMES]);
  if (!name) return undefined;
  function write(view: View<FunctionNode>): Edit[] {
    // TypeScript can be set to reject an unused parameter, unless its name starts with an underscore.
    const all = view.style.isTypeScript ? ["_time: number", `${name}: number`] : ["_time", name];
    const missing = all.slice(view.node.params.length);
    return missing.length > 0 ? appendParameters(view, missing.join(", ")) : [];
  }
  return { dt: createDt(name, 1000), write: () => editFunction(writer, inside, write) };
}

/**
 * dt for the function that `inside` runs in, if that is a game's loop.
 *
 * @param isCalledByEngine It runs in every frame, and none of the game's own code calls it.
 */
export function findLoopDt(
  writer: PatchWriter,
  inside: Place,
  isCalledByEngine: boolean,
): DtSupply | undefined {
  const { tree } = inside.code;
  const loop = findOwnFunction(tree, inside.node);
  const frameCall = loop && findFrameCall(tree, loop);
  if (!loop || (!frameCall && !isCalledByEngine)) return undefined;
  const mentions = (word: string): boolean =>
    writer.program.codes.some((code) => code.tree.text.includes(word));
  const functionName = findFunctionName(tree, loop);
  if (!frameCall && functionName?.name === "update" && mentions("Phaser"))
    return takeFromPhaser(writer, inside, loop);
  if (!frameCall && functionName?.name === "draw" && mentions("createCanvas(")) {
    // In instance mode, p5's variables belong to the object that `draw` is set on.
    const parent = tree.getParent(loop);
    const owner =
      parent?.type === "AssignmentExpression" ? tree.getText(parent.left).replace(/draw$/, "") : "";
    return { dt: createDt(`${owner}deltaTime`, 1000), write() {} };
  }
  const name = pickFreeName(tree, loop, DT_NAMES);
  if (!name) return undefined;
  const isPixiCallback =
    frameCall &&
    /ticker(\.shared)?\.add$/i.test(tree.getText(frameCall.callee)) &&
    !/gsap/.test(tree.getText(frameCall.callee));
  return isPixiCallback
    ? readFromPixiTicker(writer, inside, name)
    : measureFromClock(writer, inside, loop, name);
}
