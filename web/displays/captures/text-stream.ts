import { LIMITS } from "../../util/limits.ts";
import { createDecoder, formatInteger, InputError } from "../../util/text/index.ts";

/** The format is detected from this many characters at the start, which leaves room for a long preamble. */
const HEAD_LENGTH = 200_000;
/** Stops a file with no line breaks from being gathered in memory. */
const MAX_LINE_LENGTH = 1_000_000;
/** Text is decoded this many bytes at a time, so that one huge chunk does not become one huge string. */
const DECODE_BYTES = 65_536;

const LINE_BREAK = /\r\n?|\n/;
/** A DOS editor may end a file with this character. */
const CTRL_Z = "\x1a";

type ByteStream = ReadableStream<Uint8Array>;

async function* readChunks(stream: ByteStream): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // Cancelling one branch of a tee does not resolve until the other ends, so this must not be awaited.
    void reader.cancel().catch(() => {});
  }
}

/** Decompresses the stream if it is gzipped, which is how Chrome and Firefox save their profiles. */
async function* readDecompressed(stream: ByteStream): AsyncGenerator<Uint8Array> {
  const [preview, whole] = stream.tee();
  const previewChunks = readChunks(preview);
  const { value: firstChunk } = await previewChunks.next();
  await previewChunks.return(undefined);
  const isGzip = firstChunk?.[0] === 0x1f && firstChunk[1] === 0x8b;
  if (!isGzip) return yield* readChunks(whole);
  try {
    yield* readChunks((whole as ReadableStream<BufferSource>).pipeThrough(new DecompressionStream("gzip")));
  } catch {
    throw new InputError("The gzip file is damaged or incomplete. Save or copy it again.");
  }
}

async function* readText(stream: ByteStream): AsyncGenerator<string> {
  let decoder: ReturnType<typeof createDecoder> | undefined;
  let totalBytes = 0;
  for await (const chunk of readDecompressed(stream)) {
    totalBytes += chunk.length;
    if (totalBytes > LIMITS.fileBytes)
      throw new InputError(
        `The capture is over ${LIMITS.fileBytes / 2 ** 20} MB, which is the limit. Use a shorter one.`,
      );
    decoder ??= createDecoder(chunk);
    for (let offset = 0; offset < chunk.length; offset += DECODE_BYTES)
      yield decoder.decode(chunk.subarray(offset, offset + DECODE_BYTES), { stream: true });
  }
  yield decoder?.decode() ?? "";
}

/** A file's text. Its head can be inspected freely, and then the whole text can be read once, in pieces. */
export class TextStream {
  readonly head: string;
  readonly #rest: AsyncGenerator<string>;

  static async open(stream: ByteStream): Promise<TextStream> {
    const pieces = readText(stream);
    let head = "";
    for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
      head += next.value;
      if (head.length >= HEAD_LENGTH) break;
    }
    return new TextStream(head, pieces);
  }

  private constructor(head: string, rest: AsyncGenerator<string>) {
    this.head = head;
    this.#rest = rest;
  }

  /** In a long file, the last of these lines may be incomplete. */
  get headLines(): string[] {
    return this.head.split(LINE_BREAK);
  }

  async *readPieces(): AsyncGenerator<string> {
    yield this.head;
    yield* this.#rest;
  }

  /** Visits every line, many at a time. `firstLine` counts from 1. `isUnterminated` marks a last line with no line break. */
  async forEachBatch(
    visit: (lines: string[], firstLine: number, isUnterminated: boolean) => void,
  ): Promise<void> {
    let partialLine = "";
    let firstLine = 1;
    for await (const piece of this.readPieces()) {
      const text = partialLine + piece;
      // A piece may end between a CR and its LF.
      const trailingCr = text.endsWith("\r") ? "\r" : "";
      const lines = text.slice(0, text.length - trailingCr.length).split(LINE_BREAK);
      partialLine = lines.pop() + trailingCr;
      visit(lines, firstLine, false);
      firstLine += lines.length;
      if (partialLine.length > MAX_LINE_LENGTH)
        throw new InputError(
          `Line ${firstLine} has more than ${formatInteger(MAX_LINE_LENGTH)} characters. A capture has one frame per line.`,
        );
    }
    if (partialLine !== CTRL_Z) visit([partialLine.trimEnd()], firstLine, !partialLine.endsWith("\r"));
  }

  async close(): Promise<void> {
    await this.#rest.return(undefined);
  }
}
