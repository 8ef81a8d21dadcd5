// A patch for a page, and what the strategies need to know about the user's files.
import type { ServedPatch } from "../../source/scripts.ts";
import type { Edit } from "../../source/site.ts";

export type Strategy = "loop" | "lines";

/** Edits to one file. They were written for `text`, which a dev server may have changed a little from the file on disk. */
export interface FileEdits {
  /** Its path from the root, with forward slashes. */
  readonly file: string;
  /** It is undefined for a new file, whose one edit is its contents. */
  readonly text: string | undefined;
  readonly edits: readonly Edit[];
}

export interface Patch {
  readonly strategy: Strategy;
  readonly files: readonly FileEdits[];
  /** The same changes, for the code as it is served. */
  readonly served: ServedPatch;
  /** Those of its changes that are meant to alter the game at 60 Hz too. The proof gives them to the original as well. */
  readonly intended?: ServedPatch;
  /** What it does, as a sentence. */
  readonly summary: string;
  /** What the user should know before applying it. */
  readonly notes: readonly string[];
}

/** The user's files. */
export interface Project {
  /** The page is served straight from them, with no dev server to build it. */
  readonly isServedAsItIs: boolean;
  /** Why these edits may not be made, as the end of a sentence. It is undefined if they may. */
  findObjection(edits: FileEdits): string | undefined;
  /** A file's text, or undefined if the root has no such file. */
  read(file: string): string | undefined;
}

/** A strategy has no patch to try. The message says why, as the end of a sentence. */
export class NoPatch extends Error {}
