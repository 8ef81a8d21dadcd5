// Rewrites a script so that its lines report to the probe. No line moves, since stacks name things by their lines.
import { type AnyNode, type AssignmentExpression, type Program, parse, type VariableDeclarator } from "acorn";
import { fullAncestor } from "acorn-walk";
import MagicString from "magic-string";
import { toSingular } from "../../util/text/index.ts";
import { PROBE } from "../page/recording.ts";

/** "step" changes a value by its own value, "reset" sets it to a number, and "put" to anything else. */
export type Role = "step" | "reset" | "put" | "rounding" | "roll" | "call";

export interface Registry {
  /** Whether the code at an offset is the user's own. A library gets only the hooks that cost little. */
  isOwn(offset: number): boolean;
  /** Gives the site an ID, which is odd for the user's own code. */
  add(offset: number, role: Role, target?: string): number;
}

/** A worker may load the same script, and has no probe. */
const STAND_IN = `;globalThis.${PROBE}??={step:(i,a,b)=>b,reset:(i,a,b)=>b,put:(i,a)=>a,rounded:(i,a)=>a,raw:a=>a,plus:(a,b)=>typeof a=="bigint"?a+BigInt(b):+a+b,enter:()=>1,leave(){}};`;
const NEVER_A_NUMBER = /Function|Class|Object|Array|New|Await|Yield|Literal$/;

function parsed(text: string): Program | undefined {
  for (const sourceType of ["script", "module"] as const)
    try {
      return parse(text, { ecmaVersion: "latest", sourceType });
    } catch {
      // It is the other sort, or is left as it is.
    }
  return undefined;
}

/** Reading it twice does no harm. */
function isPlain(node: AnyNode): boolean {
  if (node.type === "BinaryExpression") return isPlain(node.left) && isPlain(node.right);
  if (node.type === "MemberExpression")
    return isPlain(node.object) && (!node.computed || isPlain(node.property));
  return /^(Identifier|ThisExpression|Literal)$/.test(node.type);
}

function mentions(text: string, target: string): boolean {
  for (let at = text.indexOf(target); at >= 0; at = text.indexOf(target, at + 1))
    if (!/[\w$.]/.test(text[at - 1] ?? "") && !/[\w$]/.test(text[at + target.length] ?? "")) return true;
  return false;
}

/** What `this` is in a method or a constructor, so that a finding can name the thing. */
function ownerIn(ancestors: readonly AnyNode[]): string {
  for (const node of ancestors.toReversed()) {
    const named =
      node.type === "AssignmentExpression" && /Function|Object/.test(node.right.type)
        ? node.left
        : /^(Class|Function)Declaration$/.test(node.type) ||
            (node.type === "VariableDeclarator" && /Function|Object|Class/.test(node.init?.type ?? ""))
          ? (node as VariableDeclarator).id
          : undefined;
    let root: AnyNode | undefined = named;
    while (root?.type === "MemberExpression") root = root.object;
    if (root?.type === "Identifier") return root.name;
  }
  return "this";
}

/** A loop's short variable says less than the list that it runs over, as in `for (const p of pipes)`. */
function listOf(name: string, ancestors: readonly AnyNode[]): string {
  if (name.length > 2) return name;
  const isIt = (node?: AnyNode): boolean => node?.type === "Identifier" && node.name === name;
  for (const node of ancestors.toReversed()) {
    let list: AnyNode | undefined;
    if (node.type === "ForOfStatement" && node.left.type === "VariableDeclaration")
      list = isIt(node.left.declarations[0].id) ? node.right : undefined;
    else if (node.type === "CallExpression" && node.callee.type === "MemberExpression")
      list = node.arguments.some((each) => "params" in each && isIt(each.params[0]))
        ? node.callee.object
        : undefined;
    if (list?.type === "MemberExpression") list = list.property;
    if (list?.type === "Identifier") return toSingular(list.name);
  }
  return name;
}

export function rewrite(text: string, { isOwn, add }: Registry): string {
  const program = parsed(text);
  if (!program) return text;
  const code = new MagicString(text);
  const textOf = ({ start, end }: AnyNode): string => text.slice(start, end);
  const wrap = ({ start, end }: AnyNode, before: string, after = ")"): void =>
    // The space keeps it apart from a keyword, as in `return(a)|0`.
    void code.prependRight(start, ` ${PROBE}.${before}`).appendLeft(end, after);
  /** A library's own variables are scratch. */
  const targetOf = (node: AnyNode): string | undefined =>
    isPlain(node) && (node.type === "MemberExpression" || isOwn(node.start)) && !textOf(node).includes("\n")
      ? textOf(node)
      : undefined;

  function assignment(node: AssignmentExpression, named: (target: string) => string): void {
    const { left, right, operator, start, end } = node;
    const target = targetOf(left);
    if (!target) return;
    const hook = (name: Role, rest: string, closing = ")"): void => {
      const at = text.indexOf(operator, left.end);
      code
        .update(at, at + operator.length, `=${PROBE}.${name}(${add(start, name, named(target))},${rest}`)
        .appendLeft(end, closing);
    };
    const number = right.type === "UnaryExpression" ? right.argument : right;
    if (/^[-+*/]=$/.test(operator)) hook("step", `${target},${target}${operator[0]}(`, "))");
    else if (operator !== "=") return;
    else if (
      /Binary|Call|Conditional/.test(right.type) &&
      right.end - right.start < 400 &&
      mentions(textOf(right), target) &&
      !textOf(right).includes("typeof")
    )
      hook("step", `${target},`);
    else if (!isOwn(start)) return;
    else if (number.type === "Literal" && typeof number.value === "number")
      hook("reset", `typeof ${target}=="number"?${target}:NaN,`);
    else if (right.type === "TemplateLiteral" || !NEVER_A_NUMBER.test(right.type)) hook("put", "");
  }

  function rounding(node: AnyNode, value: AnyNode): void {
    wrap(value, "raw((", "))");
    wrap(node, `rounded(${add(node.start, "rounding")},`);
  }

  fullAncestor(program, (each, _, ancestors) => {
    const [node, parent] = [each, ancestors.at(-2)] as AnyNode[];
    // A loop's own counter is no game's.
    if (
      parent?.type === "ForStatement" ||
      (parent?.type === "SequenceExpression" && ancestors.at(-3)?.type === "ForStatement")
    )
      return;
    const named = (target: string): string =>
      target.replace(/^[\w$]+/, (root) =>
        root === "this" ? ownerIn(ancestors as AnyNode[]) : listOf(root, ancestors as AnyNode[]),
      );
    if (node.type === "AssignmentExpression") assignment(node, named);
    else if (node.type === "UpdateExpression") {
      const [target, by] = [targetOf(node.argument), node.operator === "++" ? 1 : -1];
      if (!target || textOf(node).includes("\n")) return;
      const set = `${target}=${PROBE}.step(${add(node.start, "step", named(target))},${target},${PROBE}.plus(${target},${by}))`;
      code.overwrite(node.start, node.end, ` ${PROBE}.plus(${set},${node.prefix ? 0 : -by})`);
    } else if (node.type === "CallExpression") {
      const [value] = node.arguments;
      const name = node.callee.end - node.callee.start < 12 ? textOf(node.callee) : "";
      if (/^Math\.(floor|round|ceil|trunc)$|^parseInt$/.test(name) && value && value.type !== "SpreadElement")
        rounding(node, value);
      else if (
        parent?.type === "ExpressionStatement" &&
        node.callee.type !== "Super" &&
        !/Function/.test(node.callee.type) &&
        isOwn(node.start)
      )
        wrap(node, `enter(${add(node.start, "call", textOf(node.callee).slice(0, 80))})&&${PROBE}.leave(`);
    } else if (node.type === "BinaryExpression" && node.end - node.start < 200 && isOwn(node.start)) {
      if (/^(\||>>|<<)$/.test(node.operator) && textOf(node.right) === "0") rounding(node, node.left);
      else if (
        /^([<>]=?|===?)$/.test(node.operator) &&
        /(rand|rnd|rng|between|chance)\w*\(/i.test(textOf(node))
      )
        wrap(node, `put(${add(node.start, "roll")},`);
    } else if (
      node.type === "UnaryExpression" &&
      node.operator === "~" &&
      node.argument.type === "UnaryExpression" &&
      node.argument.operator === "~" &&
      isOwn(node.start)
    )
      rounding(node, node.argument.argument);
  });
  const first = program.body.find((statement) => !("directive" in statement));
  return first ? code.prependLeft(first.start, STAND_IN).toString() : text;
}
