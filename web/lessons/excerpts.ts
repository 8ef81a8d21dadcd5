// Lessons quote code straight from the source files, so that what a student reads is what runs.
import integrators from "../../assembly/integrators/methods.ts?raw";
import { findRegion } from "../util/text/index.ts";
import snippets from "./snippets.ts?raw";

const SOURCE_FILES = {
  "assembly/integrators/methods.ts": integrators,
  "web/lessons/snippets.ts": snippets,
};

/** Returns the code of a `#region`, and the path of its file. */
export function findExcerpt(regionName: string): { file: string; code: string } {
  for (const [file, source] of Object.entries(SOURCE_FILES)) {
    const code = findRegion(source, regionName);
    if (code !== undefined) return { file, code };
  }
  throw new Error(`No source file has a region named "${regionName}".`);
}
