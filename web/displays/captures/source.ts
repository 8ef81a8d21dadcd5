import { LIMITS } from "../../util/limits.ts";
import { createDecoder, InputError } from "../../util/text/index.ts";

/** A format is told from this much of the start of a file. */
const HEAD = 200_000;
const LONGEST_LINE = 1_000_000;
const LINE_END = /\r\n?|\n/;

type Bytes = ReadableStream<Uint8Array>;

async function* chunksOf(stream: Bytes): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    void reader.cancel().catch(() => {});
  }
}

/** Chrome and Firefox save their profiles gzipped. */
async function* unzipped(stream: Bytes): AsyncGenerator<Uint8Array> {
  const [peek, all] = stream.tee();
  const peeking = chunksOf(peek);
  const { value: start } = await peeking.next();
  await peeking.return(undefined);
  if (start?.[0] !== 0x1f || start[1] !== 0x8b) return yield* chunksOf(all);
  try {
    yield* chunksOf((all as ReadableStream<BufferSource>).pipeThrough(new DecompressionStream("gzip")));
  } catch {
    throw new InputError("It is gzipped, and damaged or cut short.");
  }
}

async function* textOf(stream: Bytes): AsyncGenerator<string> {
  let decoder: ReturnType<typeof createDecoder> | undefined;
  let bytes = 0;
  for await (const chunk of unzipped(stream)) {
    bytes += chunk.length;
    if (bytes > LIMITS.fileBytes)
      throw new InputError(`It is over ${LIMITS.fileBytes / 2 ** 20} MB, which is the limit.`);
    decoder ??= createDecoder(chunk);
    for (let at = 0; at < chunk.length; at += 65_536)
      yield decoder.decode(chunk.subarray(at, at + 65_536), { stream: true });
  }
  yield decoder?.decode() ?? "";
}

/** A file's text: its start to look at, and then all of it once, a piece at a time. */
export class Source {
  readonly head: string;
  readonly #rest: AsyncGenerator<string>;

  static async open(stream: Bytes): Promise<Source> {
    const rest = textOf(stream);
    let head = "";
    for (let next = await rest.next(); !next.done; next = await rest.next()) {
      head += next.value;
      if (head.length >= HEAD) break;
    }
    return new Source(head, rest);
  }

  private constructor(head: string, rest: AsyncGenerator<string>) {
    this.head = head;
    this.#rest = rest;
  }

  /** The first lines. Of a long file, the last may be cut. */
  get headLines(): string[] {
    return this.head.split(LINE_END);
  }

  async *pieces(): AsyncGenerator<string> {
    yield this.head;
    yield* this.#rest;
  }

  /** Visits the lines, many at a time. `first` counts from 1, and `unended` marks a last line with no break after it. */
  async eachBatch(visit: (lines: string[], first: number, unended: boolean) => void): Promise<void> {
    let [open, first] = ["", 1];
    for await (const piece of this.pieces()) {
      const text = open + piece;
      // A piece may end between a CR and its LF.
      const held = text.endsWith("\r") ? "\r" : "";
      const lines = text.slice(0, text.length - held.length).split(LINE_END);
      open = lines.pop() + held;
      visit(lines, first, false);
      first += lines.length;
      if (open.length > LONGEST_LINE)
        throw new InputError(`Line ${first} is over a million characters long.`);
    }
    // A DOS editor may end a file with Ctrl-Z.
    if (open !== "\x1a") visit([open.trimEnd()], first, !open.endsWith("\r"));
  }

  async close(): Promise<void> {
    await this.#rest.return(undefined);
  }
}
