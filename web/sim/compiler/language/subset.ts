// Checks that the source uses only the subset of JavaScript that a scene supports. The check covers all of the
// source, including functions that nothing calls.
import type { AnyNode, Identifier, ImportDeclaration, Program } from "acorn";
import { formatList } from "../../../util/text/index.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import { CompileError, TOO_DEEP } from "./diagnostics.ts";
import { GLOBAL_NAMES, MATH_CONSTANTS, MATH_FUNCTIONS, TIME_LIBRARY } from "./library.ts";
import { findSimilarName } from "./spelling.ts";

const SUPPORTED_SYNTAX = new Set(
  `Program FunctionDeclaration FunctionExpression ArrowFunctionExpression BlockStatement EmptyStatement IfStatement
  ReturnStatement ExpressionStatement VariableDeclaration VariableDeclarator ExportNamedDeclaration ImportDeclaration
  Identifier Literal UnaryExpression UpdateExpression BinaryExpression LogicalExpression AssignmentExpression
  ConditionalExpression CallExpression MemberExpression AssignmentPattern ObjectPattern Property
  ForStatement ForOfStatement BreakStatement ContinueStatement ArrayExpression ArrayPattern ObjectExpression SpreadElement`.split(
    /\s+/,
  ),
);
const SUPPORTED_OPERATORS = new Set(
  "+ - * / % ** < <= > >= == === != !== && || ! ++ -- = += -= *= /= %= **= &&= ||=".split(" "),
);

const NO_STRINGS =
  "A scene cannot use strings. Use a number for each case, such as const FALLING = 1, and paint(b, red, green, blue) for a colour.";
const NO_EXPORTS =
  "A scene cannot use this kind of export. Write start, force and update as plain functions.";
const NO_DOTS = 'A scene can use "..." only to spread an array. List each value by itself.';
const LOOP_ADVICE = "Write for (let i = 0; i < 8; i++) with constant bounds, or for (const value of array).";

/** The message for each unsupported type of syntax node. */
const SYNTAX_ERRORS: readonly (readonly [nodeType: RegExp, message: string])[] = [
  [/^(For|While|DoWhile|Labeled)/, `A scene cannot use this kind of loop. ${LOOP_ADVICE}`],
  [/^Switch/, "A scene cannot use switch. Use if and else if."],
  [/Template/, NO_STRINGS],
  [/^(Class|New)/, "A scene cannot use classes or new. Write a plain object, such as { x: 1, y: 2 }."],
  [/^Rest/, NO_DOTS],
  [/^This/, 'A scene cannot use "this". The body is the first parameter, so write b.x for this.x.'],
  [/^(Try|Throw)/, "A scene cannot use try or throw. Test with if, and leave the function with return."],
  [/^Sequence/, "A scene cannot use the comma operator. Write each part as its own statement."],
  [/^Chain/, 'A scene cannot use "?.". Every field always exists, so write a plain dot, as in b.x.'],
  [/^Export/, NO_EXPORTS],
];
const OTHER_SYNTAX_ERROR =
  "A scene cannot use this syntax. Use only const, let, if, for, return, arithmetic and functions.";

const USE_TIME_PARAMETER = "Use the time parameter, as in force(b, time) or update(b, dt, time).";

/** Advice for names that people bring from other environments. */
const NAME_HINTS = new Map([
  ["dt", "Only update receives it, as in update(b, dt, time). Pass it on to any function that needs it."],
  ["time", "Add it as a parameter, as in force(b, time) or update(b, dt, time)."],
  ["Date", USE_TIME_PARAMETER],
  ["performance", USE_TIME_PARAMETER],
  ["mouse", "Use pointer.x, pointer.y and pointer.down."],
  ["undefined", "Use a number."],
  ["deltaTime", "Use the dt parameter, as in update(b, dt, time)."],
  ["constrain", "Write clamp(value, min, max)."],
  ["console", "A scene cannot print. To see a value, assign it to b.y or b.colour."],
]);

function suggestFixForName(name: string, declared: Iterable<string>): string {
  if (MATH_FUNCTIONS.has(name) || MATH_CONSTANTS.has(name)) return `Write Math.${name}.`;
  const hint = NAME_HINTS.get(name);
  if (hint) return hint;
  const similar = findSimilarName(name, declared);
  const declare = similar ? `Did you mean ${similar}? If not, declare` : "Declare";
  return `${declare} it with const or let. The only globals are ${formatList(GLOBAL_NAMES)}.`;
}

export function createUndefinedNameError(node: Identifier, declared: Iterable<string> = []): CompileError {
  return new CompileError(
    node,
    `${node.name} is not defined here. ${suggestFixForName(node.name, declared)}`,
  );
}

function suggestFixForOperator(operator: string): string {
  if (operator === "^") return "For a power, use **.";
  const isBitwise = /^[|&~]|<<|>>/.test(operator);
  return isBitwise
    ? "Use && and || for conditions, Math.floor for whole numbers, and % for a remainder."
    : "Every value is a number, so use arithmetic, comparisons and if.";
}

/** Such an import does nothing, since the names are global already. It is allowed so that pasted code compiles. */
function isTimeLibraryImport({ source, specifiers }: ImportDeclaration): boolean {
  return (
    source.value === "timestep-lab/time" &&
    specifiers.every(
      (specifier) =>
        specifier.type === "ImportSpecifier" &&
        "name" in specifier.imported &&
        specifier.imported.name === specifier.local.name &&
        TIME_LIBRARY.has(specifier.local.name),
    )
  );
}

/** The error message for a node that is outside the subset. It does not look at the node's children. */
function describeUnsupported(node: AnyNode): string | undefined {
  if (!SUPPORTED_SYNTAX.has(node.type))
    return SYNTAX_ERRORS.find(([nodeType]) => nodeType.test(node.type))?.[1] ?? OTHER_SYNTAX_ERROR;
  if ("operator" in node && !SUPPORTED_OPERATORS.has(node.operator))
    return `A scene cannot use the ${node.operator} operator. ${suggestFixForOperator(node.operator)}`;
  if ("async" in node && (node.async || node.generator))
    return "A scene cannot use async functions or generators. Remove the async or the *.";
  if (
    node.type === "MemberExpression" &&
    node.property.type === "Literal" &&
    typeof node.property.value === "string"
  )
    return "A scene cannot look up a name with [ ]. Write the field's name after a dot, as in b.x.";
  if (node.type === "ObjectExpression" && node.properties.some(({ type }) => type === "SpreadElement"))
    return NO_DOTS;
  if (node.type === "Property" && (node.computed || node.kind !== "init"))
    return "An object in a scene has only plain properties, as in { x: 1, y: 2 }.";
  if (
    node.type === "ArrayExpression" &&
    (node.elements.includes(null) || node.elements.length > SOURCE_LIMITS.arrayLength)
  )
    return `An array can have up to ${SOURCE_LIMITS.arrayLength} values, with none left out between its commas.`;
  if (node.type === "ForStatement" && (node.init?.type !== "VariableDeclaration" || !node.test))
    return `This loop needs a variable of its own and a test. ${LOOP_ADVICE}`;
  if (node.type === "ForOfStatement" && (node.left.type !== "VariableDeclaration" || node.await))
    return `This loop needs a variable of its own. ${LOOP_ADVICE}`;
  if (node.type === "VariableDeclaration" && node.kind !== "let" && node.kind !== "const")
    return `A scene cannot declare a variable with ${node.kind}. Use let or const.`;
  if (node.type === "Literal" && typeof node.value === "string") return NO_STRINGS;
  if (node.type === "Literal" && typeof node.value !== "number" && typeof node.value !== "boolean")
    return "A scene cannot use this kind of value. Use a plain number, true or false.";
  if (node.type === "ExportNamedDeclaration" && !node.declaration) return NO_EXPORTS;
  if (node.type === "ImportDeclaration" && !isTimeLibraryImport(node))
    return `A scene cannot import other code. Remove this line: ${formatList(["Math", ...TIME_LIBRARY.keys()])} need no import.`;
  return undefined;
}

/** Throws a compile error for unsupported syntax, or for a name that is declared nowhere. The evaluator checks scopes. */
export function checkSubset(tree: Program): void {
  const declared = new Set(GLOBAL_NAMES);
  const references: Identifier[] = [];

  function visit(node: AnyNode, depth: number, isDeclaration: boolean): void {
    if (depth > SOURCE_LIMITS.nesting) throw new CompileError(node, TOO_DEEP);
    const message = describeUnsupported(node);
    if (message) throw new CompileError(node, message);
    // These two hold the only strings that are allowed.
    if (node.type === "ImportDeclaration" || ("directive" in node && node.directive === "use strict")) return;
    if (node.type === "Identifier") {
      if (isDeclaration) declared.add(node.name);
      else references.push(node);
    }
    for (const [key, children] of Object.entries(node)) {
      // The x in b.x or in { x: alias } is a property's name, not a variable.
      if ((key === "property" && !("computed" in node && node.computed)) || key === "key") continue;
      // Inside a pattern, "right" is a default value, which declares nothing.
      const declares = key === "id" || key === "params" || (isDeclaration && key !== "right");
      for (const child of [children].flat()) if (child?.type) visit(child, depth + 1, declares);
    }
  }

  visit(tree, 0, false);
  const undeclared = references.find(({ name }) => !declared.has(name));
  if (undeclared) throw createUndefinedNameError(undeclared, declared);
}
