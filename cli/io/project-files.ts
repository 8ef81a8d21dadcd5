// The files of the game that `fix` may edit, and the bytes that its edits give them.
import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { diffArrays } from "diff";
import type { FileEdits, Project } from "../../web/diagnose/fix/page/patch.ts";
import { SourceFile } from "../../web/diagnose/source/describe-site.ts";
import { applyEdits, type Edit } from "../../web/diagnose/source/site.ts";
import { getOrCreate } from "../../web/util/objects.ts";
import { isInside } from "./paths.ts";

const DEPENDENCY_FOLDER = /^(node_modules|bower_components)$/;
const OUTPUT_FOLDER = /^(dist|build|out|_site|\.next|\.nuxt|\.output|\.svelte-kit|\.parcel-cache)$/i;
/** Bundlers leave these in what they write. */
const BUILD_MARK = /^\/\/[#@] sourceMappingURL=|__webpack_require__|\bparcelRequire/m;
/** The lines of written code are far shorter than this on average. */
const MIN_MINIFIED_LINE_LENGTH = 300;
/** A dev server rewrites these lines as it serves a file, so they may differ from the file's. */
const REWRITTEN_LINE = /\b(import|from)\b/;
const NOT_ASCII = /[^\0-\x7f]/;

/** A file's contents before and after a patch. `before` is undefined for a new file. */
export interface FileChange {
  readonly path: string;
  readonly before: Buffer | undefined;
  readonly after: Buffer;
}

/** An edit that may not be made. The message says why, as the end of a sentence. */
class Objection extends Error {}

/** The real path that a file has, or would have if it were created. */
function resolveLinks(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(resolveLinks(dirname(path)), basename(path));
}

/** The folders that a file is in, up to its project's own. A project may itself be called build, or lie in such a folder. */
function listProjectFolders(path: string, root: string): string[] {
  const folders: string[] = [];
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (["package.json", ".git"].some((mark) => existsSync(join(folder, mark)))) return folders;
    folders.push(folder);
  }
  return folders.filter((folder) => isInside(root, folder));
}

/** Moves edits from the text that was served to the file's own text, line by line. */
function transplant({ file, text = "", edits }: FileEdits, own: string, isSameEncoding: boolean): Edit[] {
  const [servedLines, ownLines] = [text, own].map((each) =>
    each
      .replace(/^\uFEFF/, "")
      .split("\n")
      .map((line) => line.replace(/\r$/, "")),
  );
  const ownLineOf = new Map<number, number>();
  let servedAt = 0;
  let ownAt = 0;
  for (const { added, removed, value } of diffArrays(servedLines, ownLines))
    for (const line of value) {
      const isExpected =
        /\.html?$/i.test(file) ||
        !line.trim() ||
        REWRITTEN_LINE.test(line) ||
        (!isSameEncoding && NOT_ASCII.test(line));
      if (added && !isExpected)
        throw new Objection(
          `${file} is not the code that the page runs. If the game has a build step, run it first`,
        );
      if (!added && !removed) ownLineOf.set(servedAt, ownAt);
      if (!added) servedAt++;
      if (!removed) ownAt++;
    }
  const served = new SourceFile(file, text);
  const ownStarts = [
    Number(own.startsWith("\uFEFF")),
    ...Array.from(own.matchAll(/\n/g), ({ index }) => index + 1),
  ];
  function move(offset: number): number {
    const { line, column } = served.findPosition(offset);
    const ownLine = ownLineOf.get(line - 1);
    if (ownLine === undefined)
      throw new Objection(`line ${line} of ${file} is not the same on disk as it is served`);
    return ownStarts[ownLine] + column - Number(line === 1 && text.startsWith("\uFEFF"));
  }
  const newline = own.includes("\r\n") ? "\r\n" : "\n";
  return edits.map((edit) => {
    if (!isSameEncoding && NOT_ASCII.test(edit.text)) throw new Objection(`${file} is not UTF-8`);
    return { start: move(edit.start), end: move(edit.end), text: edit.text.replace(/\r?\n/g, newline) };
  });
}

export class ProjectFiles implements Project {
  /** It has no links in it. */
  readonly root: string;
  readonly isServedAsItIs: boolean;
  /** Each file is read once, so that a later change to it can be noticed. */
  readonly #contents = new Map<string, Buffer | undefined>();

  constructor(root: string, isServedAsItIs: boolean) {
    this.root = root;
    this.isServedAsItIs = isServedAsItIs;
  }

  read(file: string): string | undefined {
    const path = resolveLinks(join(this.root, file));
    return isInside(this.root, path) ? this.#readBytes(path)?.toString() : undefined;
  }

  findObjection(edits: FileEdits): string | undefined {
    try {
      this.createChange(edits);
      return undefined;
    } catch (error) {
      if (error instanceof Objection) return error.message;
      throw error;
    }
  }

  createChange(fileEdits: FileEdits): FileChange {
    const { file, text, edits } = fileEdits;
    const path = resolveLinks(join(this.root, file));
    if (!isInside(this.root, path))
      throw new Objection(
        `${file} is outside the root folder. If it is yours, set --root to a folder that holds it`,
      );
    if (path.split(/[/\\]/).some((name) => DEPENDENCY_FOLDER.test(name)))
      throw new Objection(`${file} belongs to an installed package`);
    const before = this.#readBytes(path);
    const isScript = text !== undefined && !/\.html?$/i.test(file);
    const isBuilt =
      isScript &&
      (BUILD_MARK.test(text) ||
        /\.min\.js$/.test(file) ||
        text.length > MIN_MINIFIED_LINE_LENGTH * text.split("\n").length);
    if (isBuilt || listProjectFolders(path, this.root).some((folder) => OUTPUT_FOLDER.test(basename(folder))))
      throw new Objection(
        `${file} is built output, which the next build would overwrite. Run fix on your dev server's URL`,
      );
    if (text === undefined) {
      if (lstatSync(path, { throwIfNoEntry: false }))
        throw new Objection(`${file} exists already, with other contents`);
      return { path, before, after: Buffer.from(applyEdits("", edits)) };
    }
    if (!before)
      throw new Objection(
        `${file} is not in ${this.root}. Run fix from the game's folder, or set --root to it`,
      );
    // Latin-1 gives each byte a character of its own, so a file in any other encoding keeps all its bytes.
    const encoding = isUtf8(before) ? "utf8" : "latin1";
    const own = before.toString(encoding);
    return {
      path,
      before,
      after: Buffer.from(applyEdits(own, transplant(fileEdits, own, encoding === "utf8")), encoding),
    };
  }

  #readBytes(path: string): Buffer | undefined {
    return getOrCreate(this.#contents, path, () =>
      existsSync(path) && statSync(path).isFile() ? readFileSync(path) : undefined,
    );
  }
}
