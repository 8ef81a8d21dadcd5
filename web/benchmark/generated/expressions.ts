// Spells one operation of an expression graph in JavaScript.
import {
  type Expression,
  type GraphNode,
  OPERATIONS,
  spellOperation,
  toAtom,
} from "../../sim/compiler/index.ts";
import { TABLES } from "./approximations.ts";

/** The operations that only the generated JavaScript has. Any other that the kernels lack is a function of Math. */
const OWN_TEMPLATES: Record<string, string> = { zeroOrOne: "+A", highWord: "((DOUBLE[0] = A), WORDS[1])" };

export function spellConstant({ kind, value }: GraphNode): Expression {
  if (kind === "bool") return toAtom(String(Boolean(value)));
  return toAtom(Object.is(value, -0) ? "-0" : String(value));
}

export function spellNode({ op, value }: GraphNode, args: readonly Expression[]): Expression {
  const list = args.map(({ code }) => code).join(", ");
  if (op === "count") return args[0];
  if (op === "lookup") return toAtom(`${TABLES[value].name}[${list}]`);
  if (op === "array") return toAtom(`Float64Array.of(${list})`);
  if (op === "at") return toAtom(`${args[0].code}[${args[1].code}]`);
  const template = OWN_TEMPLATES[op] ?? OPERATIONS[op as keyof typeof OPERATIONS]?.javaScript;
  return template ? spellOperation(template, args, value) : toAtom(`Math.${op}(${list})`);
}
