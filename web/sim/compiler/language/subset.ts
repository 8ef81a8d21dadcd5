// Refuses whatever is outside the subset, wherever it stands, even in a helper that nothing calls.

import type { AnyNode, Identifier, Program } from "acorn";
import { GLOBAL_NAMES, MATH_CONSTANTS, MATH_FUNCTIONS, TIME_LIBRARY } from "./library.ts";
import { nearest } from "./slips.ts";
import { Refusal, SOURCE_LIMITS, TOO_DEEP } from "./source-error.ts";
import { parseJavaScript } from "./syntax.ts";

const ALLOWED = new Set(
  `Program FunctionDeclaration FunctionExpression ArrowFunctionExpression BlockStatement EmptyStatement IfStatement
  ReturnStatement ExpressionStatement VariableDeclaration VariableDeclarator ExportNamedDeclaration ImportDeclaration
  Identifier Literal UnaryExpression UpdateExpression BinaryExpression LogicalExpression AssignmentExpression
  ConditionalExpression CallExpression MemberExpression AssignmentPattern ObjectPattern Property`.split(
    /\s+/,
  ),
);
const OPERATORS = new Set(
  "+ - * / % ** < <= > >= == === != !== && || ! ++ -- = += -= *= /= %= **= &&= ||=".split(" "),
);

const NO_STRINGS =
  "A scene has no strings, only numbers. Use a number for each case, and a comment for its name.";
const NO_OBJECTS =
  "A scene has no objects. Keep each number in a const of its own, or in a field such as b.age.";
export const NO_RECURSION =
  "A function cannot call itself, directly or through another. Write out each round, or do one a step and keep its result in a field.";

const INSTEAD: readonly (readonly [RegExp, string])[] = [
  [
    /^(For|While|DoWhile|Break|Continue|Labeled)/,
    "A scene has no loops: each function already runs once for every body. Write the repeats out, or call a helper several times.",
  ],
  [/^Switch/, "A scene has no switch. Use if and else if."],
  [/Template/, NO_STRINGS],
  [/^(Object|Class|New)/, NO_OBJECTS],
  [
    /^(Array|Spread|Rest)/,
    "A scene has no arrays. Keep each number in a const of its own, or in a field such as b.age.",
  ],
  [/^This/, "A scene has no this. Use the body that the function is given, as in b.x."],
  [/^(Try|Throw)/, "A scene has no exceptions. Test with if, and leave with return."],
  [/^Sequence/, "A scene has no comma operator. Write each part as a statement."],
  [/^Chain/, "Every field is always there, so write . in place of ?."],
  [/^Export/, "Write start, force and update as plain functions. They need no export."],
];

const NAME_HINTS = new Map([
  ["dt", "Only update has it, as in function update(b, dt, time). Pass it on to a helper that needs it."],
  ["time", "Name it as a parameter: force(b, time) or update(b, dt, time)."],
  ["Date", "Use the time that force and update are given."],
  ["performance", "Use the time that force and update are given."],
  ["mouse", "Use pointer.x, pointer.y and pointer.down."],
  ["undefined", "Use a number."],
  ["deltaTime", "It is dt here, as in function update(b, dt, time)."],
  ["clamp", "Write Math.min(Math.max(value, least), most)."],
  ["console", "A scene cannot print. To see a value, put it in b.y or b.colour."],
]);

export function unknownName({ name, start, end }: Identifier, known: Iterable<string> = []): Refusal {
  const meant = nearest(name, known);
  const hint =
    MATH_FUNCTIONS.has(name) || MATH_CONSTANTS.has(name)
      ? `Write Math.${name}.`
      : (NAME_HINTS.get(name) ??
        `${meant ? `Did you mean ${meant}? If not, declare` : "Declare"} it with const or let. A scene has no globals but ${GLOBAL_NAMES.join(", ")}.`);
  return new Refusal({ start, end }, `${name} is not defined here. ${hint}`);
}

function objectionTo(node: AnyNode): string | undefined {
  if (!ALLOWED.has(node.type))
    return (
      INSTEAD.find(([types]) => types.test(node.type))?.[1] ??
      "A scene cannot use this. It has const, let, if, return, arithmetic and functions."
    );
  if ("operator" in node && !OPERATORS.has(node.operator))
    return `A scene has no ${node.operator}. ${
      node.operator === "^"
        ? "For a power, use **."
        : /^[|&~]|<<|>>/.test(node.operator)
          ? "Use && and || for conditions, Math.floor for whole numbers, and % for a remainder."
          : "Every value is a number, so use arithmetic, comparisons and if."
    }`;
  if ("async" in node && (node.async || node.generator))
    return "A function must be a plain one, with no async or *.";
  if ("computed" in node && node.computed)
    return "A scene has no arrays, and names a field after a dot, as in b.x.";
  if (node.type === "VariableDeclaration" && node.kind !== "let" && node.kind !== "const")
    return `A scene has no ${node.kind}. Use let or const.`;
  if (node.type === "Literal" && typeof node.value !== "number" && typeof node.value !== "boolean")
    return typeof node.value === "string"
      ? NO_STRINGS
      : "A scene has only plain numbers, true and false. Use one of those.";
  if (node.type === "ExportNamedDeclaration" && !node.declaration)
    return objectionTo({ ...node, type: "ExportAllDeclaration" } as AnyNode);
  if (node.type === "ImportDeclaration") {
    const known = node.specifiers.every(
      (each) =>
        each.type === "ImportSpecifier" &&
        "name" in each.imported &&
        each.imported.name === each.local.name &&
        TIME_LIBRARY.has(each.local.name),
    );
    if (!known || node.source.value !== "timestep-lab/time")
      return `A scene imports nothing. It already has Math, and ${[...TIME_LIBRARY.keys()].join(", ")}.`;
  }
  return undefined;
}

function check(tree: Program): void {
  const declared = new Set(GLOBAL_NAMES);
  const used: Identifier[] = [];

  function visit(node: AnyNode, depth: number, declares: boolean): void {
    if (depth > SOURCE_LIMITS.nesting) throw new Refusal(node, TOO_DEEP);
    const objection = objectionTo(node);
    if (objection) throw new Refusal(node, objection);
    if (node.type === "ImportDeclaration" || ("directive" in node && node.directive === "use strict")) return;
    if (node.type === "Identifier") declares ? declared.add(node.name) : used.push(node);
    for (const [key, children] of Object.entries(node)) {
      if (key === "property" || key === "key") continue;
      for (const child of [children].flat())
        if (child?.type)
          visit(child, depth + 1, key === "id" || key === "params" || (declares && key !== "right"));
    }
  }

  visit(tree, 0, false);
  const stranger = used.find(({ name }) => !declared.has(name));
  if (stranger) throw unknownName(stranger, declared);
}

export function parseSubset(source: string): Program {
  const tree = parseJavaScript(source);
  check(tree);
  return tree;
}
