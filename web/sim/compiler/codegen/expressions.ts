// Spells an operation in JavaScript or AssemblyScript, with no more brackets than a reader needs.
import { fillTemplate } from "./operations.ts";

/** Some code, and how tightly it binds. A higher precedence needs brackets less often. */
export interface Expression {
  readonly code: string;
  readonly precedence: number;
}

const LOOSEST = 0;
const UNARY = 7;
const TIGHTEST = 8;
/** Any other operator, such as one on bits, is always bracketed, and so are its operands. */
const PRECEDENCES: Record<string, number> = {
  "||": 1,
  "&&": 2,
  "===": 3,
  "!==": 3,
  "<": 4,
  "<=": 4,
  "+": 5,
  "-": 5,
  "*": 6,
  "/": 6,
  "%": 6,
};

/** For a name, a call or a number. */
export function toAtom(code: string): Expression {
  return { code, precedence: code.startsWith("-") ? UNARY : TIGHTEST };
}

export function spellOperation(template: string, args: readonly Expression[], immediate = 0): Expression {
  function spell(precedence: number, getMinPrecedence: (index: number) => number): Expression {
    const getArgument = (index: number): string =>
      args[index].precedence < getMinPrecedence(index) ? `(${args[index].code})` : args[index].code;
    return { code: fillTemplate(template, getArgument, immediate), precedence };
  }
  const binary = PRECEDENCES[/^A (\S+) B$/.exec(template)?.[1] ?? ""];
  if (binary) return spell(binary, (index) => binary + index);
  if (/^[-+!]A$/.test(template)) return spell(UNARY, () => TIGHTEST);
  if (template.includes("?")) return spell(LOOSEST, () => LOOSEST + 1);
  const isAtom = /^[\w.<>]*([([].*[)\]])?$/.test(template);
  if (!isAtom) return spell(LOOSEST, () => UNARY);
  return spell(TIGHTEST, () => (template.includes("*") ? UNARY : LOOSEST));
}
