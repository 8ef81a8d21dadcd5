// Writes a lowered expression graph as AssemblyScript statements.
import {
  collectNodes,
  countUses,
  type Expression,
  type GraphNode,
  getOperands,
  OPERATIONS,
  spellOperation,
  toAtom,
} from "../sim/compiler/index.ts";

/** A longer expression gets a variable, which keeps the lines readable. */
const MAX_INLINE_LENGTH = 60;

/** Gives the variable's name for an input, a field or the index, and the code for its value if it is not declared already. */
export type LeafNamer = (node: GraphNode) => [name: string, code?: string];

export interface Statements {
  /** These work out, in f64, what is the same for every body. */
  readonly once: string[];
  readonly perBody: string[];
  /** The code for each root, as an f32. */
  readonly results: string[];
}

function spellConstant({ kind, value }: GraphNode): string {
  if (kind !== "number") return kind === "bool" ? String(Boolean(value)) : String(value | 0);
  // With no decimal point it would be an integer.
  return (Object.is(value, -0) ? "-0" : String(value)).replace(/^-?\d+$/, "$&.0");
}

function getTemplate({ op, args, varies }: GraphNode): string {
  const template = OPERATIONS[op as keyof typeof OPERATIONS]?.assemblyScript;
  if (!template)
    return `${op}${varies && op !== "random" ? "32" : ""}(${["A", "B"].slice(0, args.length).join(", ")})`;
  return varies ? template : template.replace("Mathf", "Math").replace("f32", "f64");
}

export function writeStatements(roots: readonly GraphNode[], nameLeaf: LeafNamer): Statements {
  const uses = countUses(roots);
  const once: string[] = [];
  const perBody: string[] = [];
  const expressions = new Map<GraphNode, Expression>();
  const rounded = new Map<GraphNode, Expression>();
  const nodes = collectNodes(roots);
  const readByLoop = new Set([...roots, ...nodes.flatMap(({ varies, args }) => (varies ? args : []))]);
  let variableCount = 0;
  let tableBytes = 0;

  function declare(
    { kind, varies }: GraphNode,
    code: string,
    name = `${varies ? "t" : "u"}${++variableCount}`,
  ): Expression {
    const type = { number: varies ? "f32" : "f64", bool: "bool", int: "i32" }[kind];
    (varies ? perBody : once).push(`const ${name}: ${type} = ${code};`);
    return toAtom(name);
  }

  /** The loop works in f32, so a uniform is rounded before it gets there. */
  function readInLoop(node: GraphNode): Expression {
    const expression = expressions.get(node) as Expression;
    if (node.varies || node.kind !== "number") return expression;
    if (node.op === "constant") return toAtom(`f32(${expression.code})`);
    if (!rounded.has(node)) {
      once.push(`const ${expression.code}_32 = f32(${expression.code});`);
      rounded.set(node, toAtom(`${expression.code}_32`));
    }
    return rounded.get(node) as Expression;
  }

  function spell(node: GraphNode): Expression {
    const { op, args, value, varies } = node;
    if (op === "constant") return toAtom(spellConstant(node));
    if (args.length === 0) {
      const [name, code] = nameLeaf(node);
      return code ? declare(node, code, name) : toAtom(name);
    }
    const immediate = op === "gather" ? tableBytes : value;
    for (const element of op === "gather" ? args.slice(1) : []) {
      once.push(`store<f32>(table, ${readInLoop(element).code}, ${tableBytes});`);
      tableBytes += 4;
    }
    const operands = getOperands(node).map((arg) =>
      varies ? readInLoop(arg) : (expressions.get(arg) as Expression),
    );
    const expression = spellOperation(getTemplate(node), operands, immediate);
    // A literal takes the type that its context expects, so each conversion of a uniform starts from a variable.
    const isInline =
      uses.get(node) === 1 &&
      expression.code.length <= MAX_INLINE_LENGTH &&
      (varies || !readByLoop.has(node));
    return isInline ? expression : declare(node, expression.code);
  }

  for (const node of nodes) expressions.set(node, spell(node));
  return { once, perBody, results: roots.map((root) => readInLoop(root).code) };
}
