import {
  type Backend,
  COLUMN,
  CopyColumn,
  type Floats,
  Flush,
  finish,
  HashColumn,
  type Ints,
  ints,
  KeepPositions,
  type Layout,
  type Memory,
  type PassRunner,
  Queue,
  type Range,
  saved,
  type Work,
} from "../runtime/index.ts";

/** The columns that have the same meaning in every scene. */
export interface Positions {
  readonly x: Floats;
  readonly y: Floats;
  /** The positions before the last step, for interpolation. */
  readonly previousX: Floats;
  readonly previousY: Floats;
  readonly vx?: Floats;
  readonly vy?: Floats;
  readonly radius?: Floats;
  /** Each body's position in the cyclic palette, from 0 to 1, in a scene that sets its own colours. */
  readonly colour?: Floats;
  /** The same, but assigned once at the start. It is used if there is no `colour`. */
  readonly tint?: Floats;
  /** A body's own colour, as 1 + 0xRRGGBB, or 0 if it has none. */
  readonly rgb?: Floats;
  /** 1 minus a body's alpha. */
  readonly transparency?: Floats;
  /** 1 if a body is not drawn. */
  readonly hidden?: Floats;
}

export const VELOCITIES = { vx: saved(COLUMN), vy: saved(COLUMN) };

/** 2³² divided by the golden ratio, as in Fibonacci hashing. */
const HASH_MULTIPLIER = 0x9e3779b9;
/** No scene has 2²⁴ bodies, so salts this far apart give every value in every column a different key. */
const COLUMN_SALT_SHIFT = 24;

/** A loop in JavaScript over this many bodies takes a millisecond or two. */
const BODIES_BETWEEN_PAUSES = 8192;

/** Adds the arrays that `Bodies` needs to a scene's layout. */
export function addBodyArrays(layout: Layout): Layout {
  return {
    x: saved(COLUMN),
    y: saved(COLUMN),
    ...layout,
    previousX: COLUMN,
    previousY: COLUMN,
    hash: ints(2),
  };
}

/** V8 optimises a loop in a plain function sooner than one in a generator. */
function visitRange(visit: (i: number) => void, from: number, to: number): void {
  for (let i = from; i < to; i++) visit(i);
}

function formatHexWord(word: number): string {
  return (word >>> 0).toString(16).padStart(8, "0");
}

/** A world's bodies, stored as a structure of arrays, and the queue of passes that works on them. */
export class Bodies {
  readonly count: number;
  readonly queue: Queue;
  /** In the order that they are hashed and saved in. */
  readonly savedColumns: readonly Floats[];
  /** The saved arrays that are not per body, such as the clock's counters. */
  readonly savedGlobals: readonly (Float32Array | Int32Array | Float64Array)[];
  readonly #arrays: Positions & { readonly hash: Ints };
  readonly #runner: PassRunner;
  readonly #copyArgs: CopyColumn;
  readonly #flushArgs: readonly Flush[];

  constructor(count: number, layout: Layout, memory: Memory, runner: PassRunner) {
    const savedNames = Object.keys(layout).filter((name) => layout[name].saved);
    const isColumn = (name: string): boolean => layout[name].length === undefined;
    const getArray = (name: string): Floats => memory.arrays[name] as Floats;
    this.count = count;
    this.#runner = runner;
    this.queue = new Queue(memory, runner, count);
    this.savedColumns = savedNames.filter(isColumn).map(getArray);
    this.savedGlobals = savedNames.filter((name) => !isColumn(name)).map(getArray);
    this.#arrays = memory.arrays as unknown as Positions & { hash: Ints };
    this.#copyArgs = { source: this.#arrays.x, destination: this.#arrays.x };
    this.#flushArgs = this.savedColumns.map((values) => ({ values }));
  }

  get backend(): Backend {
    return this.#runner.backend;
  }

  /** The active bodies. That is all of them, unless the world simulates only a sample. */
  get ranges(): readonly Range[] {
    return this.queue.activeRanges ?? [[0, this.count]];
  }

  get activeCount(): number {
    return this.ranges.reduce((sum, [from, to]) => sum + to - from, 0);
  }

  /** Runs the queue, and then visits each active body in JavaScript. It is too slow to use on every step. */
  *forEachBody(visit: (i: number) => void): Work {
    for (const [from, to] of this.ranges) {
      for (let start = from; start < to; start += BODIES_BETWEEN_PAUSES) {
        yield this.queue;
        visitRange(visit, start, Math.min(start + BODIES_BETWEEN_PAUSES, to));
      }
    }
  }

  /** Sets one body's position and velocity. The scene's layout must include `VELOCITIES`. */
  place(i: number, x: number, y: number, vx: number, vy: number): void {
    const arrays = this.#arrays as Required<Positions>;
    arrays.x[i] = x;
    arrays.y[i] = y;
    arrays.vx[i] = vx;
    arrays.vy[i] = vy;
  }

  queueCopy(source: Floats, destination: Floats): void {
    this.#copyArgs.source = source;
    this.#copyArgs.destination = destination;
    this.queue.add(CopyColumn, this.#copyArgs);
  }

  savePreviousPositions(): void {
    this.queue.add(KeepPositions, this.#arrays);
  }

  /** Zeroes values that are about to become subnormal, which would make arithmetic on them slow. */
  flushTinyValues(): void {
    // This runs too seldom to be optimised, and an iterator would then be garbage.
    for (let i = 0; i < this.#flushArgs.length; i++) this.queue.add(Flush, this.#flushArgs[i]);
  }

  /** Returns the state hash: 64 bits over every saved column, in hexadecimal. */
  hash(): string {
    return finish(this.hashGradually());
  }

  *hashGradually(): Work<string> {
    const { hash } = this.#arrays;
    hash.set([this.count, 0]);
    for (const [index, values] of this.savedColumns.entries()) {
      const salt = (index + 1) << COLUMN_SALT_SHIFT;
      this.queue.add(HashColumn, { values, salt, multiplier: HASH_MULTIPLIER, hash });
    }
    yield this.queue;
    return formatHexWord(hash[1]) + formatHexWord(hash[0]);
  }
}
