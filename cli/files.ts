import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { checkFileSize, InputError, messageOf } from "../web/lab/text/index.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder.",
  ENOTDIR: "Part of its path is not a folder.",
  EACCES: "Permission is denied.",
};

/** Runs something that concerns a file, and puts the file's name on whatever goes wrong. */
export function concerning<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!(error instanceof InputError) && !code) throw error;
    throw new InputError(`${path}: ${CAUSES[code ?? ""] ?? messageOf(error)}`);
  }
}

export function readWithin<T>(path: string, limit: number, read: (bytes: Uint8Array) => T): T {
  return concerning(path, () => {
    const stats = statSync(path);
    if (stats.isCharacterDevice()) throw new InputError("It is a device, not a file.");
    checkFileSize(stats.size, limit);
    return read(readFileSync(path));
  });
}

/** Fails now, and not after a long run. */
export function checkWritable(path: string, inputs: readonly string[]): void {
  concerning(path, () => {
    if (inputs.some((input) => resolve(input) === resolve(path)))
      throw new InputError("It is an input, and would be overwritten.");
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(CAUSES.EISDIR);
    accessSync(dirname(resolve(path)), constants.W_OK);
  });
}
