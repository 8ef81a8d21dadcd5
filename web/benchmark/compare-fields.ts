// Checks one step of a JavaScript contender against the same step of the kernel, in every field of every body.
import { PAINT_FIELDS } from "../sim/compiler/index.ts";
import { formatInteger } from "../util/text/index.ts";
import type { Fields } from "./step-module.ts";

/** A value may be off by this fraction of its field's typical change in a step, which allows for cheaper maths. */
const CHANGE_TOLERANCE = 1e-3;
/** It may also be off by this fraction of its size and of its field's typical size: about eight roundings to f32. */
const ROUNDING_TOLERANCE = 1e-6;
/** Rounding can send a body that is on the edge of a branch the other way. That explains up to this share of them. */
const MAX_BORDERLINE_SHARE = 1e-3;

export interface Difference {
  /** Where the first wrong value is, in a sentence. */
  readonly description: string;
  /** So few bodies differ that rounding at a branch could be the cause. */
  readonly isBorderline: boolean;
}

function getRms(count: number, getValue: (i: number) => number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) if (Number.isFinite(getValue(i))) sum += getValue(i) ** 2;
  return Math.sqrt(sum / count);
}

const formatValue = (value: number): string => String(Number(value.toPrecision(7)));

/** `actual` may match either the kernel's result or any of `alternatives`. */
export function compareFields(
  before: Fields,
  actual: Fields,
  expected: Fields,
  ...alternatives: Fields[]
): Difference | undefined {
  // A packed colour jumps whenever one of its bytes rounds the other way.
  const names = Object.keys(expected).filter((name) => name !== PAINT_FIELDS.rgb);
  const count = expected.x.length;
  const isWrong = new Uint8Array(count);
  const wrongNames: string[] = [];
  let first: { name: string; body: number } | undefined;
  for (const name of names) {
    const [old, got, wanted] = [before[name], actual[name], expected[name]];
    const slack =
      CHANGE_TOLERANCE * getRms(count, (i) => wanted[i] - old[i]) +
      ROUNDING_TOLERANCE * getRms(count, (i) => wanted[i]);
    const matches = (a: number, b: number): boolean =>
      Number.isFinite(b)
        ? Math.abs(a - b) <= slack + ROUNDING_TOLERANCE * Math.abs(b)
        : !Number.isFinite(Math.fround(a));
    for (let i = 0; i < count; i++) {
      if (matches(got[i], wanted[i]) || alternatives.some((other) => matches(got[i], other[name][i])))
        continue;
      isWrong[i] = 1;
      first ??= { name, body: i };
      if (wrongNames.at(-1) !== name) wrongNames.push(name);
    }
  }
  if (!first) return undefined;

  const { name, body } = first;
  const wrongCount = isWrong.reduce((sum, flag) => sum + flag, 0);
  const isUntouched = names.every((each) => Object.is(actual[each][body], before[each][body]));
  const got = `${isUntouched ? "is still" : "is"} ${formatValue(actual[name][body])}`;
  return {
    description:
      `${formatInteger(wrongCount)} of ${formatInteger(count)} bodies differ, in ${wrongNames.join(", ")}. ` +
      `For body ${body}, ${name} was ${formatValue(before[name][body])}, should be ${formatValue(expected[name][body])}, and ${got}.`,
    isBorderline: !isUntouched && wrongCount <= MAX_BORDERLINE_SHARE * count,
  };
}
