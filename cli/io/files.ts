// Reads the files that the user names. Every error names the file, and says in plain words what went wrong.
import { createReadStream, readFileSync, statSync } from "node:fs";
import { Readable } from "node:stream";
import { readSceneSource } from "../../web/lab/experiment/index.ts";
import { loadScene } from "../../web/sim/index.ts";
import { LIMITS } from "../../web/util/limits.ts";
import { assertFileSize, getMessage, InputError } from "../../web/util/text/index.ts";

export const FILE_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder, not a file.",
  ENOTDIR: "Part of its path is not a folder.",
  ENOSPC: "The disk is full.",
  EACCES: "Permission is denied.",
};

/** Any error other than bad input or a system error is a bug, and keeps its stack trace. */
function addPathToError(path: string, error: unknown): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (!(error instanceof InputError) && !code) return error;
  return new InputError(`${path}: ${FILE_ERRORS[code ?? ""] ?? getMessage(error)}`);
}

/** Runs `action`, and puts `path` at the start of the message if it fails. */
export function withFileErrors<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw addPathToError(path, error);
  }
}

function assertReadable(path: string, maxBytes: number): void {
  const stats = statSync(path);
  // A device such as /dev/zero has a size of 0, but never ends.
  if (stats.isCharacterDevice()) throw new InputError("It is a device, not a file.");
  if (stats.isDirectory()) throw new InputError(FILE_ERRORS.EISDIR);
  assertFileSize(stats.size, maxBytes);
}

export function readFileUpTo<Result>(
  path: string,
  maxBytes: number,
  parse: (bytes: Uint8Array) => Result,
): Result {
  return withFileErrors(path, () => {
    assertReadable(path, maxBytes);
    return parse(readFileSync(path));
  });
}

/** The same as `readFileUpTo`, for a file that may be too large to hold in memory. */
export async function streamFileUpTo<Result>(
  path: string,
  maxBytes: number,
  parse: (bytes: ReadableStream<Uint8Array>) => Promise<Result>,
): Promise<Result> {
  try {
    assertReadable(path, maxBytes);
    return await parse(Readable.toWeb(createReadStream(path)) as ReadableStream<Uint8Array>);
  } catch (error) {
    throw addPathToError(path, error);
  }
}

/** Reads a custom scene's source. It is compiled here, so that a compile error names the file. */
export async function readSource(path: string): Promise<string> {
  await loadScene({ scene: "custom" });
  return readFileUpTo(path, LIMITS.sourceBytes, readSceneSource);
}
