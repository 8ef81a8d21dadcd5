export const SOURCE_LIMITS = {
  characters: 16_000,
  nesting: 200,
  /** For `start`, and for `force` and `update` together, once helpers are inlined and Math is written out. */
  operations: 10_000,
  ownFields: 16,
  params: 16,
} as const;

/** A stretch of the source, by its offsets. */
export interface Place {
  readonly start: number;
  readonly end: number;
}

/** Something to say about a place in the source. Lines and columns count from 1. */
export interface Remark {
  readonly text: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

export function remarkOn(source: string, { start, end }: Place, text: string): Remark {
  const lines = source.slice(0, start).split(/\r\n?|\n/);
  const [marked] = source.slice(start, end).split(/[\r\n]/);
  return {
    text,
    line: lines.length,
    column: (lines.at(-1)?.length ?? 0) + 1,
    length: Math.max(marked.length, 1),
  };
}

export class SourceError extends RangeError {
  override name = "SourceError";
  readonly remark: Remark;

  constructor(remark: Remark) {
    super(`Line ${remark.line}, column ${remark.column}: ${remark.text}`);
    this.remark = remark;
  }
}

/** Thrown where the source is not at hand. `readProgram` turns it into a `SourceError`. */
export class Refusal extends Error {
  readonly place: Place;

  constructor(place: Place, text: string) {
    super(text);
    this.place = place;
  }
}

export const TOO_DEEP = `This is nested more than ${SOURCE_LIMITS.nesting} deep, which is the limit. Give some of its parts names with const.`;
export const TOO_LARGE = `With its helpers written out, this is more than ${SOURCE_LIMITS.operations.toLocaleString("en-US")} operations, which is the limit. Call a helper once and keep its result in a const.`;
