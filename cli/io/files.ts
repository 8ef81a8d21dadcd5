import {
  accessSync,
  constants,
  createReadStream,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { Readable } from "node:stream";
import { readSceneSource } from "../../web/lab/experiment/index.ts";
import { loadScene } from "../../web/sim/index.ts";
import { LIMITS } from "../../web/util/limits.ts";
import { assertFileSize, getMessage, InputError } from "../../web/util/text/index.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder.",
  ENOTDIR: "Part of its path is not a folder.",
  ENOSPC: "The disk is full.",
  EACCES: "Permission is denied.",
};

/** Puts a file's name on what went wrong with it. */
function blaming(path: string, error: unknown): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (!(error instanceof InputError) && !code) return error;
  return new InputError(`${path}: ${CAUSES[code ?? ""] ?? getMessage(error)}`);
}

export function withFileErrors<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw blaming(path, error);
  }
}

function checkReadable(path: string, limit: number): void {
  const stats = statSync(path);
  if (stats.isCharacterDevice()) throw new InputError("It is a device, not a file.");
  if (stats.isDirectory()) throw new InputError(CAUSES.EISDIR);
  assertFileSize(stats.size, limit);
}

export function readFileUpTo<T>(path: string, limit: number, read: (bytes: Uint8Array) => T): T {
  return withFileErrors(path, () => {
    checkReadable(path, limit);
    return read(readFileSync(path));
  });
}

/** A scene's source, checked here so that an error in it names the file. */
export async function readSource(path: string): Promise<string> {
  await loadScene({ scene: "custom" });
  return readFileUpTo(path, LIMITS.sourceBytes, readSceneSource);
}

export async function streamFileUpTo<T>(
  path: string,
  limit: number,
  read: (bytes: ReadableStream<Uint8Array>) => Promise<T>,
): Promise<T> {
  try {
    checkReadable(path, limit);
    return await read(Readable.toWeb(createReadStream(path)) as ReadableStream<Uint8Array>);
  } catch (error) {
    throw blaming(path, error);
  }
}

/** Fails now, and not after a long run, if a report could not go there or would replace something that is no report. */
export function assertReportPath(path: string, inputs: readonly string[], anyHtml = true): void {
  withFileErrors(path, () => {
    const target = statSync(path, { throwIfNoEntry: false });
    if (target?.isDirectory()) throw new InputError(CAUSES.EISDIR);
    if (target) accessSync(path, constants.W_OK);
    if (target && !target.isFile()) return;
    const real = target ? realpathSync(path) : resolve(path);
    accessSync(dirname(real), constants.W_OK);
    if (!target) return;
    const others = inputs.filter(existsSync).map((input) => statSync(input));
    if (others.some(({ dev, ino }) => dev === target.dev && ino === target.ino))
      throw new InputError("It is an input, and would be overwritten.");
    const replaceable =
      target.size === 0 ||
      (anyHtml && /\.html?$/i.test(real)) ||
      (target.size < 2 ** 26 && readFileSync(path, "utf8").includes("<h1>Timestep Lab:"));
    if (!replaceable)
      throw new InputError(
        "It holds something other than a report, and would be overwritten. --report names the file to write.",
      );
  });
}

/** Replaces a file whole or not at all. A pipe or a device is just written to. */
export function replaceFile(path: string, text: string): void {
  withFileErrors(path, () => {
    const target = statSync(path, { throwIfNoEntry: false });
    if (target && !target.isFile()) return writeFileSync(path, text);
    const real = target ? realpathSync(path) : path;
    const draft = `${real}.${process.pid}.tmp`;
    try {
      writeFileSync(draft, text, { mode: target?.mode });
      renameSync(draft, real);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}
