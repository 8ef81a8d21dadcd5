import integrators from "../../assembly/integrators/methods.ts?raw";
import updates from "./updates.ts?raw";

const FILES = {
  "assembly/integrators/methods.ts": integrators,
  "web/lessons/updates.ts": updates,
};

/** The lines between `#region name` and `#endregion`, and the file that has them. */
export function excerpt(name: string): { file: string; code: string } {
  for (const [file, text] of Object.entries(FILES)) {
    const [, indent, code] =
      new RegExp(`^( *)// #region ${name}\\n([^]*?)\\n *// #endregion`, "m").exec(text) ?? [];
    if (code) return { file, code: code.replace(new RegExp(`^${indent}`, "gm"), "") };
  }
  throw new Error(`No source has a region named ${name}.`);
}
