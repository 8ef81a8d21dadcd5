import { isAbsolute, relative, sep } from "node:path";

/** True if `path` is `folder` or lies under it. Symbolic links must have been resolved already. */
export function isInside(folder: string, path: string): boolean {
  const fromFolder = relative(folder, path);
  // On Windows, the relative path to another drive is absolute.
  return fromFolder.split(sep)[0] !== ".." && !isAbsolute(fromFolder);
}
