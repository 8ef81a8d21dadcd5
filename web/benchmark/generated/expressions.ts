// Spells one operation of an expression graph in JavaScript.
import type { GraphNode } from "../../sim/compiler/index.ts";
import { TABLES } from "./approximations.ts";

/** Some code, and how tightly it binds. A higher precedence needs brackets less often. */
export interface Expression {
  readonly code: string;
  readonly precedence: number;
}

const LOOSEST = 0;
const UNARY = 7;
const TIGHTEST = 8;

const BINARY_OPERATORS: Record<string, readonly [symbol: string, precedence: number]> = {
  or: ["||", 1],
  and: ["&&", 2],
  "==": ["===", 3],
  "!=": ["!==", 3],
  "<": ["<", 4],
  "<=": ["<=", 4],
  "+": ["+", 5],
  "-": ["-", 5],
  "*": ["*", 6],
  "/": ["/", 6],
  "%": ["%", 6],
};

export function toAtom(code: string): Expression {
  return { code, precedence: TIGHTEST };
}

function bracket({ code, precedence }: Expression, minPrecedence = TIGHTEST): string {
  return precedence < minPrecedence ? `(${code})` : code;
}

export function spellConstant({ kind, value }: GraphNode): Expression {
  if (kind === "bool") return toAtom(String(Boolean(value)));
  const isNegative = value < 0 || Object.is(value, -0);
  return isNegative ? { code: `-${-value}`, precedence: UNARY } : toAtom(String(value));
}

export function spellOperation({ op, value }: GraphNode, args: readonly Expression[]): Expression {
  const [a, b, c] = args;
  const loose = (code: string): Expression => ({ code, precedence: LOOSEST });
  const unary = (symbol: string): Expression => ({ code: symbol + bracket(a), precedence: UNARY });
  if (op in BINARY_OPERATORS) {
    const [symbol, precedence] = BINARY_OPERATORS[op];
    return { code: `${bracket(a, precedence)} ${symbol} ${bracket(b, precedence + 1)}`, precedence };
  }
  switch (op) {
    case "count":
      return a;
    case "neg":
      return unary("-");
    case "not":
      return unary("!");
    case "zeroOrOne":
      return unary("+");
    case "select":
      return loose(`${bracket(a, LOOSEST + 1)} ? ${bracket(b, LOOSEST + 1)} : ${c.code}`);
    case "lookup":
      return toAtom(`${TABLES[value].name}[${a.code}]`);
    case "highWord":
      return toAtom(`((DOUBLE[0] = ${a.code}), WORDS[1])`);
    case "addBits":
      return loose(`(${bracket(a)} + ${bracket(b)}) | 0`);
    case "andBits":
      return loose(`${bracket(a)} & ${bracket(b, UNARY)}`);
    case "xor":
      return loose(`${bracket(a)} ^ ${bracket(b, UNARY)}`);
    case "shl":
      return loose(`${bracket(a)} << ${value}`);
    case "shr":
      return loose(`${bracket(a)} >>> ${value}`);
    default:
      return toAtom(`Math.${op === "mulBits" ? "imul" : op}(${args.map(({ code }) => code).join(", ")})`);
  }
}
