import { PASS_WORDS } from "../../assembly/slots.ts";

/** One memory, seen as floats and as integers. Everything in it is addressed by word index. */
export interface Views {
  readonly floats: Float32Array;
  readonly ints: Int32Array;
}

// The layout: words for threads to coordinate through, then the passes, then the columns.
export const CONTROL_WORDS = 1024;
export const MOST_PASSES = 256;
const FIRST_COLUMN = CONTROL_WORDS + MOST_PASSES * PASS_WORDS;

const PAGE_WORDS = 16384;
/** As in asconfig.json. */
const MOST_PAGES = 16384;

/** Columns start 5 cache lines further into a 4 KB page each, so that they do not evict one another. */
function spaceFor(words: number): number {
  return Math.ceil(words / 1024) * 1024 + 80;
}

export function viewsOf(buffer: ArrayBufferLike): Views {
  return { floats: new Float32Array(buffer), ints: new Int32Array(buffer) };
}

/** Owns a world's memory. Its size is fixed at birth, so no view of it is ever detached. */
export class Arena implements Views {
  /** Absent only in an engine with no WebAssembly. */
  readonly memory: WebAssembly.Memory | undefined;
  readonly floats: Float32Array;
  readonly ints: Int32Array;
  #next = FIRST_COLUMN;

  /** `lengths` lists, in words, every block that will be taken. */
  constructor(lengths: readonly number[], shared: boolean) {
    const words = lengths.reduce((sum, length) => sum + spaceFor(length), FIRST_COLUMN);
    const pages = Math.ceil(words / PAGE_WORDS);
    try {
      if (typeof WebAssembly === "object") {
        this.memory = new WebAssembly.Memory({
          initial: pages,
          maximum: Math.min(pages, MOST_PAGES),
          shared,
        });
      }
      ({ floats: this.floats, ints: this.ints } = viewsOf(this.memory?.buffer ?? new ArrayBuffer(words * 4)));
    } catch (cause) {
      throw new RangeError(`Could not allocate ${Math.ceil(pages / 16)} MB for the bodies. Try fewer.`, {
        cause,
      });
    }
  }

  take(words: number): number {
    const start = this.#next;
    this.#next += spaceFor(words);
    if (start + words > this.floats.length) throw new Error("A scene took more memory than it declared.");
    return start;
  }
}
