// A source can carry the fix for its own bug: a comment "// Fix: CODE" stands for the line above it, mended.
import { compileProgram, SourceError } from "../../compiler/index.ts";

const LINE_WITH_FIX = /^([ \t]*)(\S.*)(\r?\n)[ \t]*\/\/ Fix: (.*)/gm;

/** Returns the source with each fix in the place of its line, or undefined if it has none or would then not compile. */
export function applySuggestedFix(source: string): string | undefined {
  const fixed = source.replace(LINE_WITH_FIX, "$1$4$3$1// Was: $2");
  if (fixed === source) return undefined;
  try {
    compileProgram(fixed);
    return fixed;
  } catch (error) {
    if (error instanceof SourceError) return undefined;
    throw error;
  }
}
