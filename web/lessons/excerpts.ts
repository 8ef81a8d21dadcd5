// Lessons quote code straight from the source files, so that what a student reads is what runs.
import integrators from "../../assembly/integrators/methods.ts?raw";
import snippets from "./snippets.ts?raw";

const SOURCE_FILES = {
  "assembly/integrators/methods.ts": integrators,
  "web/lessons/snippets.ts": snippets,
};

/** Returns the unindented lines between `// #region name` and `// #endregion`, and the path of their file. */
export function findExcerpt(regionName: string): { file: string; code: string } {
  const pattern = new RegExp(`^( *)// #region ${regionName}\\n([^]*?)\\n *// #endregion`, "m");
  for (const [file, source] of Object.entries(SOURCE_FILES)) {
    const match = pattern.exec(source);
    if (!match) continue;
    const [, indent, code] = match;
    return { file, code: code.replace(new RegExp(`^${indent}`, "gm"), "") };
  }
  throw new Error(`No source file has a region named "${regionName}".`);
}
