// One field's fault, as a rule describes it.
import type { Cause } from "../core/cause.ts";
import type { FieldSpread } from "./runs/compare.ts";
import type { Setup } from "./runs/subject-run.ts";

/** One line of code to paste. */
export interface LineFix {
  readonly code: string;
  /** What it replaces, or where it goes. */
  readonly where: string;
  /** How to run the subject as if the line had been pasted. It is empty if the measurements already prove the line. */
  readonly imitation: Partial<Setup>;
}

export interface FieldFault {
  readonly cause: Cause;
  readonly spread: FieldSpread;
  /** What is wrong, in a sentence or two. */
  readonly text: string;
  /** The fault is in this field's own update, whatever else drives the field. */
  readonly isOwn?: boolean;
  /** It shows here only through another value, so a field that has the same cause directly describes it better. */
  readonly isIndirect?: boolean;
  /** Fields whose faults are part of this one. */
  readonly includes?: readonly FieldSpread[];
  readonly halfLife?: number;
  readonly safeDt?: number;
  /** For a timer: the seconds between its firings at 60 fps. */
  readonly interval?: number;
  /** A fix for this field alone, which has yet to be tried. */
  writeFix?(): LineFix | undefined;
  /** What a fixed timestep around the subject needs, if not 60 steps a second in its present unit. */
  readonly fixedStep?: { readonly rate?: number; readonly unitsPerSecond?: number };
}

/** A list of up to this many numbers is a vector, whose components each have a line of their own. */
const MAX_VECTOR_LENGTH = 4;

/** dt in seconds, as the subject would write it. */
export function writeSeconds({ signature, unitsPerSecond }: Setup): string {
  return unitsPerSecond === 1000 ? `${signature.dt} / 1000` : signature.dt;
}

/** A field as the subject would write it. */
export function writePath({ signature }: Setup, { field }: Pick<FieldSpread, "field">): string {
  const isVector = (field.parent?.items?.length ?? Infinity) <= MAX_VECTOR_LENGTH;
  return field.getPath(signature.state).replace(isVector ? /\[\d+\](?!$)/g : /\[\d+\]/g, "[i]");
}

/** The numbers in the source of `update`, so that a measured one can be quoted as the user wrote it. */
export function listWrittenNumbers({ signature }: Setup): number[] {
  return (signature.source.match(/\d*\.?\d+/g) ?? []).map(Number);
}
