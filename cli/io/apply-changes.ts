// Turns changes to files into a diff, and writes them all or none.
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { InputError } from "../../web/util/text/index.ts";
import { withFileErrors } from "./files.ts";
import type { FileChange } from "./project-files.ts";

/** It holds each patch that was written, so that any can be reversed. */
const UNDO_FOLDER = ".timestep-lab";

/** A unified diff with paths from the folder `base`. It is bytes, since the files may have any encoding. */
export function createDiff(changes: readonly FileChange[], base: string): Buffer {
  return Buffer.concat(
    changes.flatMap(({ path, before, after }) => {
      const name = relative(base, path).split(sep).join("/");
      const patch = createTwoFilesPatch(
        "",
        "",
        before?.toString("latin1") ?? "",
        after.toString("latin1"),
        undefined,
        undefined,
        {
          context: 3,
          headerOptions: FILE_HEADERS_ONLY,
        },
      );
      // The tab ends a name that has spaces in it.
      const end = name.includes(" ") ? "\t\n" : "\n";
      const header = `--- ${before ? `a/${name}${end}` : "/dev/null\n"}+++ b/${name}${end}`;
      return [Buffer.from(header), Buffer.from(patch.slice(patch.indexOf("@@")), "latin1")];
    }),
  );
}

function assertUnchanged({ path, before }: FileChange): void {
  const now = existsSync(path) ? readFileSync(path) : undefined;
  if (now && before ? !now.equals(before) : now !== before)
    throw new InputError("It changed while the fix was being proven, so nothing was written. Run fix again.");
  if (now) accessSync(path, constants.W_OK);
}

function saveUndoPatch(root: string, diff: Buffer): string {
  const folder = join(root, UNDO_FOLDER);
  const path = join(folder, `fix-${new Date().toISOString().replace(/:/g, "-").replace(/Z$/, "")}.patch`);
  withFileErrors(folder, () => {
    if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, ".gitignore"), "*\n");
    writeFileSync(path, diff, { flag: "wx" });
  });
  return path;
}

/**
 * Every new version is first written beside its file, and then renamed over it. If anything fails, the files that
 * were replaced get their old contents back. It returns the path of a saved copy of `diff`.
 */
export function writeChanges(changes: readonly FileChange[], root: string, diff: Buffer): string {
  const getTemporary = ({ path }: FileChange): string => `${path}.${process.pid}.tmp`;
  const forEach = (some: readonly FileChange[], action: (change: FileChange) => unknown): void => {
    for (const change of some) withFileErrors(change.path, () => action(change));
  };
  forEach(changes, assertUnchanged);
  const undoPath = saveUndoPatch(root, diff);
  const replaced: FileChange[] = [];
  try {
    forEach(changes, (change) => {
      mkdirSync(dirname(change.path), { recursive: true });
      writeFileSync(getTemporary(change), change.after, { flag: "wx", flush: true });
      if (change.before) chmodSync(getTemporary(change), statSync(change.path).mode);
    });
    // A new file goes first, so that the page never refers to one that is missing.
    forEach(
      changes.toSorted((a, b) => Number(!!a.before) - Number(!!b.before)),
      (change) => {
        renameSync(getTemporary(change), change.path);
        replaced.push(change);
      },
    );
  } catch (error) {
    forEach(replaced, ({ path, before }) => (before ? writeFileSync(path, before) : rmSync(path)));
    for (const change of changes) if (existsSync(getTemporary(change))) rmSync(getTemporary(change));
    rmSync(undoPath);
    throw error;
  }
  return undoPath;
}
