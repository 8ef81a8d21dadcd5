// Writes the pieces of code that fixes are made of.
import { REFERENCE_RATE } from "../core/thresholds.ts";
import type { Edit, Span } from "./site.ts";

/** How a game's code spells dt. */
export interface DtVariable {
  readonly name: string;
  /** 1 for seconds, 1000 for milliseconds, and 60 for a dt that counts frames at 60 fps. */
  readonly unitsPerSecond: number;
  /** The code around it writes `Math.pow(a, b)`, and not `a ** b`. */
  readonly usesMathPow?: boolean;
}

/** It has enough digits to keep the behaviour, and no rounding noise. */
export function writeNumber(value: number, digits = 6): string {
  return String(Number(value.toPrecision(digits)));
}

/** The code with each pair of brackets, and all that is inside them, replaced by an underscore. */
function getTopLevel(code: string): string {
  const shorter = code.replace(/\([^()]*\)|\[[^[\]]*\]/g, "_");
  return shorter === code ? code : getTopLevel(shorter);
}

/** Adds brackets, unless the code is a single name, number or call. */
export function bracket(code: string): string {
  return /^[\w$.#]+$/.test(getTopLevel(code)) ? code : `(${code})`;
}

/** `factor` times the number of 60 Hz frames that dt is worth, as in `120 * dt`. */
export function writeFrames({ name, unitsPerSecond }: DtVariable, factor = 1): string {
  const scale = (factor * REFERENCE_RATE) / unitsPerSecond;
  return writeNumber(scale) === "1" ? name : `${writeNumber(scale)} * ${name}`;
}

/** An amount that was added in each frame, as an amount for dt. */
export function writeScaledAmount(amount: string, dt: DtVariable): string {
  // A fraction such as 1 / 60 is worked out, so that it cancels.
  const [numerator, denominator = 1, ...rest] = amount.split("/").map(Number);
  if (Number.isFinite(numerator / denominator) && rest.length === 0)
    return writeFrames(dt, numerator / denominator);
  const isProduct = /^-?[\w$.#!\s*/]+$/.test(getTopLevel(amount));
  return `${isProduct ? amount : bracket(amount)} * ${writeFrames(dt)}`;
}

/** A factor that was applied in each frame, as a factor for dt. */
export function writeScaledFactor(factor: string, dt: DtVariable): string {
  if (dt.usesMathPow) return `Math.pow(${factor}, ${writeFrames(dt)})`;
  return `${bracket(factor)} ** ${bracket(writeFrames(dt))}`;
}

/** A fraction that was lost in each frame, such as a lerp factor or a chance, as a fraction for dt. */
export function writeScaledFraction(fraction: string, dt: DtVariable): string {
  let kept = /^[\w$.#\s*/]+$/.test(getTopLevel(fraction)) ? `1 - ${fraction}` : `1 - (${fraction})`;
  if (Number.isFinite(Number(fraction))) kept = writeNumber(1 - Number(fraction));
  else if (/^1 - [\w$.#]+$/.test(getTopLevel(fraction))) kept = fraction.slice("1 - ".length);
  return `1 - ${writeScaledFactor(kept, dt)}`;
}

export const insertAt = (at: number, text: string): Edit => ({ start: at, end: at, text });

export const replaceSpan = ({ start, end }: Pick<Span, "start" | "end">, text: string): Edit => ({
  start,
  end,
  text,
});
