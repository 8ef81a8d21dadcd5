import type { Gap } from "../runs/compare.ts";
import type { Setup } from "../runs/trial.ts";

export type Kind =
  | "none"
  | "dt-missing"
  | "dt-twice"
  | "per-frame-smoothing"
  | "per-frame-chance"
  | "impulse-times-dt"
  | "wrong-units"
  | "dropped-remainder"
  | "rounding"
  | "input-per-frame"
  | "first-order"
  | "higher-order"
  | "instability"
  | "nondeterministic"
  | "unknown";

/** One line of code to paste. */
export interface Line {
  readonly code: string;
  /** What it goes in place of, or where it goes. */
  readonly where: string;
  /** How to run the subject as if it had been pasted. Empty where the line is exact by what was measured. */
  readonly trial: Partial<Setup>;
}

/** One field's fault, with its cause. */
export interface Finding {
  readonly kind: Kind;
  readonly gap: Gap;
  /** What is wrong, in a sentence or two. */
  readonly text: string;
  /** The fault is the field's own, whatever else drives it. */
  readonly own?: boolean;
  /** It shows here only indirectly, so another field with the same cause tells it better. */
  readonly indirect?: boolean;
  /** Fields whose faults are part of this one. */
  readonly includes?: readonly Gap[];
  readonly halfLife?: number;
  readonly safeDt?: number;
  /** A cure for this field alone, which is still to be tried. */
  line?(): Line | undefined;
  /** What a fixed step round the subject needs, if not 60 a second in the unit that it has now. */
  readonly steps?: { readonly rate?: number; readonly second?: number };
}

/** With digits enough to keep what it does. */
export function literal(value: number, digits = 4): string {
  return String(Number(value.toPrecision(digits)));
}

/** The frame's length in seconds, as the subject would write it. */
export function secondsIn({ signature, second }: Setup): string {
  return second === 1000 ? `${signature.dt} / 1000` : signature.dt;
}

/** A field as the subject would write it. */
export function pathOf({ signature }: Setup, { field }: Pick<Gap, "field">): string {
  const path = field.pathFrom(signature.state);
  // A short list of numbers is a vector, whose parts have a line each.
  const vector = (field.parent?.items?.length ?? Infinity) <= 4;
  return path.replace(vector ? /\[\d+\](?!$)/g : /\[\d+\]/g, "[i]");
}

/** The numbers written in update, by which a measured one is put as the user put it. */
export function numbersIn({ signature }: Setup): number[] {
  return (signature.source.match(/\d*\.?\d+/g) ?? []).map(Number);
}
