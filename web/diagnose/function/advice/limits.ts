// A clamp or a wrap in the user's line is no part of the fault, so advice keeps it.
import { escapeRegExp } from "../../source/syntax-tree.ts";

export interface Limit {
  /** The line's right-hand side, with another step in it. */
  wrap(step: string): string;
  /** What it wraps at, if that is written as a number. */
  readonly period?: number;
}

/** Where the bracket that is open at `from` closes, or with a `direction` of -1 opens. With `commas`, an argument's edge will do. */
function findBracket(text: string, from: number, direction: 1 | -1, commas = false): number {
  let at = from;
  let depth = 0;
  for (; text[at] !== undefined; at += direction) {
    depth += direction * (Number("([".includes(text[at])) - Number(")]".includes(text[at])));
    if (depth < 0 || (commas && depth === 0 && text[at] === ",")) break;
  }
  return at;
}

/** For a line such as `x = Math.min(4, x * 1.02)` or `x = (x + 1) % 800`. */
export function findLimit(source: string, path: string): Limit | undefined {
  const name = `(?<![.\\w$])${escapeRegExp(path)}(?![\\w$])`;
  for (const [, value] of source.matchAll(new RegExp(`${name}\\s*=(?![=>])\\s*([^;\\n}]+)`, "g")))
    for (let at = value.search(new RegExp(name)); at > 0; ) {
      const open = findBracket(value, at - 1, -1);
      const [wraps, period] = /^\)\s*%\s*([\d.]+\b)?/.exec(value.slice(findBracket(value, at, 1))) ?? [];
      if (open >= 0 && (wraps || /(min|max|clamp|wrap)\w*$/i.test(value.slice(0, open)))) {
        const before = value.slice(0, findBracket(value, at - 1, -1, true) + 1).replace(/,$/, ", ");
        const after = value.slice(findBracket(value, at, 1, true)).trimEnd();
        return { wrap: (step) => before + step + after, period: period ? Number(period) : undefined };
      }
      at = open;
    }
  return undefined;
}
