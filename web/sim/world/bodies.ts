import {
  type Backend,
  COLUMN,
  Copy,
  Digest,
  type Floats,
  Flush,
  type Ints,
  ints,
  KeepPositions,
  type Layout,
  type Memory,
  Queue,
  type Range,
  type Runner,
  saved,
} from "../runtime/index.ts";

/** What every scene has, and what it may have that the world knows the meaning of. */
export interface Positions {
  readonly x: Floats;
  readonly y: Floats;
  /** Positions before the last step, for drawing between steps. */
  readonly previousX: Floats;
  readonly previousY: Floats;
  readonly vx?: Floats;
  readonly vy?: Floats;
  readonly radius?: Floats;
  /** How far round the palette each body is: as the scene has it now, or else as it was given at the start. */
  readonly colour?: Floats;
  readonly tint?: Floats;
}

export const VELOCITIES = { vx: saved(COLUMN), vy: saved(COLUMN) };

/** A scene's layout, with the arrays that `Bodies` itself needs. */
export function withPositions(layout: Layout): Layout {
  return {
    x: saved(COLUMN),
    y: saved(COLUMN),
    ...layout,
    previousX: COLUMN,
    previousY: COLUMN,
    hash: ints(2),
  };
}

/** A world's columns, and the queue that works on them. */
export class Bodies {
  readonly count: number;
  readonly queue: Queue;
  /** The saved columns, in the order that they are hashed in. */
  readonly state: readonly Floats[];
  /** The other saved arrays. */
  readonly extras: readonly (Float32Array | Int32Array | Float64Array)[];
  readonly #arrays: Positions & { readonly hash: Ints };
  readonly #runner: Runner;
  readonly #copy: Copy;
  readonly #flushes: readonly Flush[];

  constructor(count: number, layout: Layout, memory: Memory, runner: Runner) {
    const savedArrays = (columns: boolean): Floats[] =>
      Object.entries(layout).flatMap(([name, block]) =>
        block.saved && (block.length === undefined) === columns ? [memory.arrays[name] as Floats] : [],
      );
    this.count = count;
    this.#runner = runner;
    this.queue = new Queue(memory, runner, count);
    this.state = savedArrays(true);
    this.extras = savedArrays(false);
    this.#arrays = memory.arrays as unknown as Positions & { hash: Ints };
    this.#copy = { source: this.#arrays.x, destination: this.#arrays.x };
    this.#flushes = this.state.map((values) => ({ values }));
  }

  get backend(): Backend {
    return this.#runner.backend;
  }

  /** The bodies being worked on. */
  get ranges(): readonly Range[] {
    return this.queue.activeRanges ?? [[0, this.count]];
  }

  get activeCount(): number {
    return this.ranges.reduce((sum, [from, to]) => sum + to - from, 0);
  }

  /** Sets bodies up from the host, one at a time. Too slow for anything that happens every step. */
  forEachBody(visit: (i: number) => void): void {
    this.queue.run();
    for (const [from, to] of this.ranges) for (let i = from; i < to; i++) visit(i);
  }

  /** For a scene with `VELOCITIES`. */
  place(i: number, x: number, y: number, vx: number, vy: number): void {
    const arrays = this.#arrays as Required<Positions>;
    arrays.x[i] = x;
    arrays.y[i] = y;
    arrays.vx[i] = vx;
    arrays.vy[i] = vy;
  }

  copy(source: Floats, destination: Floats): void {
    this.#copy.source = source;
    this.#copy.destination = destination;
    this.queue.add(Copy, this.#copy);
  }

  savePreviousPositions(): void {
    this.queue.add(KeepPositions, this.#arrays);
  }

  flushTinyValues(): void {
    for (const flush of this.#flushes) this.queue.add(Flush, flush);
  }

  /** 64 bits over every saved column, in hexadecimal. */
  hash(): string {
    const { hash } = this.#arrays;
    hash.set([this.count, 0]);
    for (const [index, values] of this.state.entries())
      this.queue.add(Digest, { values, salt: (index + 1) << 24, mixer: 0x9e3779b9, hash });
    return [hash[1], hash[0]].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}
