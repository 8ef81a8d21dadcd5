import { readFileSync } from "node:fs";

/** The code blocks under one heading of a page of the manual. */
export function readCodeBlocks(page, heading) {
  const text = readFileSync(new URL(`../docs/${page}`, import.meta.url), "utf8");
  const section = text.split(/^#+ /m).find((each) => each.startsWith(`${heading}\n`));
  return Array.from(section.matchAll(/^```\w+\n(.*?)^```/gms), ([, code]) => code);
}
