// Writes the files that flags such as --report name, without ever destroying a file of the user's.

import {
  accessSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../../web/util/text/index.ts";
import { FILE_ERRORS, withFileErrors } from "./files.ts";
import { printMessage } from "./terminal.ts";

/** Every report that we write contains this. */
const REPORT_HEADING = "<h1>Timestep Lab:";
/** No report is this large, so a larger file is not read to look for the heading. */
const MAX_REPORT_BYTES = 64 * 2 ** 20;

/** Compares inodes, so that it sees through hard and symbolic links. */
function isSameFile(path: string, other: Stats): boolean {
  if (!existsSync(path)) return false;
  const { dev, ino } = statSync(path);
  return dev === other.dev && ino === other.ino;
}

function contains(path: string, { size }: Stats, mark: string): boolean {
  return size < MAX_REPORT_BYTES && readFileSync(path, "utf8").includes(mark);
}

interface OutputRules {
  flag: string;
  /** A file that contains this is an earlier output, and may be replaced. */
  mark?: string;
  /** The files that the command reads. */
  inputs: readonly string[];
  /** Whether any .html file may be replaced. If not, only an earlier report or an empty file may be. */
  replaceAnyHtml?: boolean;
}

/** Fails before a long run, and not after it, if the file could not be written or would overwrite something else. */
export function assertOutputPath(path: string, { flag, mark, inputs, replaceAnyHtml }: OutputRules): void {
  withFileErrors(path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing) return accessSync(dirname(resolve(path)), constants.W_OK);
    if (existing.isDirectory()) throw new InputError(FILE_ERRORS.EISDIR);
    accessSync(path, constants.W_OK);
    // A pipe or a device, such as /dev/stdout, has no contents to lose.
    if (!existing.isFile()) return;
    const realPath = realpathSync(path);
    accessSync(dirname(realPath), constants.W_OK);
    if (inputs.some((input) => isSameFile(input, existing)))
      throw new InputError(
        `It is an input, and the report would overwrite it. Give ${flag} another file name.`,
      );
    const isHtml = /\.html?$/i.test(realPath);
    if (existing.size === 0 || (replaceAnyHtml && isHtml) || (mark && contains(path, existing, mark))) return;
    const problem = mark ? "It holds something other than a report" : "It exists already";
    throw new InputError(`${problem}, and would be overwritten. Give ${flag} another file name.`);
  });
}

export function assertReportPath(path: string, rules: Pick<OutputRules, "inputs" | "replaceAnyHtml">): void {
  assertOutputPath(path, { ...rules, flag: "--report", mark: REPORT_HEADING });
}

/** Writes a temporary file and renames it, so that a failed write leaves the old file as it was. */
function replaceAtomically(path: string, text: string | Uint8Array, mode: number | undefined): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text, { mode });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function writeOutput(path: string, text: string | Uint8Array): void {
  withFileErrors(path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    const isPipeOrDevice = existing && !existing.isFile();
    if (isPipeOrDevice) writeFileSync(path, text);
    else replaceAtomically(existing ? realpathSync(path) : path, text, existing?.mode);
  });
}

export function writeReport(path: string, html: string): void {
  writeOutput(path, html);
  printMessage(`Wrote ${path}`);
}
