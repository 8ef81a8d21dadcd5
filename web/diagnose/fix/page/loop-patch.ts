// The `loop` strategy: one script tag, ahead of the game's own, that locks the frame rate.
import lockScript from "virtual:script/web/time/lock-script.ts?readable";
import type { AnyNode } from "acorn";
import { parse } from "parse5";
import { REFERENCE_RATE } from "../../core/thresholds.ts";
import type { PageFault } from "../../page/fault.ts";
import { LOCK_FILE_NAME } from "../../source/hooks.ts";
import { listElements, nameFile, type Scripts } from "../../source/scripts.ts";
import type { Edit } from "../../source/site.ts";
import { isFunction } from "../../source/syntax-tree.ts";
import { insertAt, replaceSpan } from "../../source/write.ts";
import { CannotRewrite, PatchWriter, type View } from "../rewrite/patch-writer.ts";
import { getIndent } from "../rewrite/style.ts";
import { type FileEdits, NoPatch, type Patch, type Project } from "./patch.ts";
import { ServedProgram } from "./served-program.ts";

const LOCK_FILE = `// lockFrameRate, from timestep-lab (MIT licence). It runs animation frames 60 times a second on any display, or at
// the rate in its script tag's data-rate. Load it before the game. unlockFrameRate() turns it off.
${lockScript.trim()}
`;
const VITE_CLIENT = /<script[^>]* src="([^"]*)@vite\/client"/;
const WAIT_FOR_FRAME = /requestAnim\w*Frame/;

/** Whether a fault is a `setTimeout` that paces the loop. The lock cannot reach that wait, so it must go. */
export const isTimeoutLimiter = ({ sites: [site] }: PageFault): boolean =>
  site?.served.syntax.kind === "call" && /(^|\.)setTimeout$/.test(site.served.syntax.target);

/** Puts a tag before the page's first script. With `ownLine`, it gets a line of its own if that script has one. */
function insertTag(html: string, tag: string, ownLine: boolean): Edit {
  const scripts = [...listElements(parse(html, { sourceCodeLocationInfo: true }))].filter(
    ({ tagName }) => tagName === "script",
  );
  const at = scripts[0]?.sourceCodeLocation?.startOffset;
  if (at === undefined)
    throw new NoPatch(
      "the page has no script to put the lock before. If the game is in a frame, fix that frame's page",
    );
  const indent = /(?:^|\n)([ \t]*)$/.exec(html.slice(0, at))?.[1];
  return insertAt(at, ownLine && indent !== undefined ? `${tag}\n${indent}` : tag);
}

/** Replaces `setTimeout(() => { … }, delay)` by what is inside it. */
function unwrapTimeout({ tree, node, style }: View): Edit | undefined {
  const [callback] = node.type === "CallExpression" ? node.arguments : [];
  if (!callback || !isFunction(callback) || !WAIT_FOR_FRAME.test(tree.getText(callback))) return undefined;
  const { body } = callback;
  const statement = tree.getParent(node) as AnyNode;
  if (body.type === "BlockStatement" && statement.type !== "ExpressionStatement") return undefined;
  const [replaced, from, to] =
    body.type === "BlockStatement" ? [statement, body.start + 1, body.end - 1] : [node, body.start, body.end];
  const inner = tree.text.slice(from, to);
  if (!style.newline) {
    const keepLines = (start: number, end: number): string =>
      tree.text.slice(start, end).replace(/[^\n]/g, "");
    return replaceSpan(replaced, keepLines(replaced.start, from) + inner + keepLines(to, replaced.end));
  }
  const innerIndent = body.type === "BlockStatement" ? getIndent(tree, body.body[0]) : getIndent(tree, node);
  return replaceSpan(
    replaced,
    inner
      .trim()
      .replaceAll("\r", "")
      .replaceAll(`\n${innerIndent}`, `\n${getIndent(tree, node)}`),
  );
}

function removeTimeouts(
  scripts: Scripts,
  faults: readonly PageFault[],
): { files: FileEdits[]; served: Map<string, Edit[]> } {
  const limiters = faults.filter(isTimeoutLimiter);
  if (limiters.length === 0) return { files: [], served: new Map() };
  const program = new ServedProgram(scripts);
  const writer = new PatchWriter(program);
  for (const { sites } of limiters) {
    const { script, node } = scripts.sites[sites[0].id];
    const place = program.findAuthored(script, node);
    try {
      if (place) writer.edit(place, unwrapTimeout);
    } catch (error) {
      // The lock may be enough by itself, which the proof will show.
      if (!(error instanceof CannotRewrite)) throw error;
    }
  }
  const files = [...writer.authored].map(([file, edits]) => ({ file, text: program.texts.get(file), edits }));
  return { files, served: writer.served };
}

/** Where the page and the lock's file are in the project, and the address that the one loads the other from. */
function locateFiles(
  url: URL,
  html: string,
  project: Project,
): { page: string; lock: string; src: string; servedSrc: string } {
  const viteBase = project.isServedAsItIs ? undefined : VITE_CLIENT.exec(html)?.[1];
  const page = nameFile(url.href, url.origin).slice(viteBase ? viteBase.length - 1 : 0);
  // Vite bundles only modules, and copies any other script into the build only if it is in the public folder.
  if (viteBase)
    return {
      page,
      lock: `public/${LOCK_FILE_NAME}`,
      src: `/${LOCK_FILE_NAME}`,
      servedSrc: viteBase + LOCK_FILE_NAME,
    };
  return {
    page,
    lock: page.replace(/[^/]*$/, LOCK_FILE_NAME),
    src: LOCK_FILE_NAME,
    servedSrc: LOCK_FILE_NAME,
  };
}

/** @param rate The frames per second to lock to. */
export function writeLoopPatch(
  url: URL,
  scripts: Scripts,
  project: Project,
  faults: readonly PageFault[],
  rate: number,
): Patch {
  const pageUrl = url.href.replace(/#.*/, "");
  const html = scripts.pages.get(pageUrl);
  if (html === undefined)
    throw new NoPatch(
      "the page's HTML was not seen, perhaps because it redirects. Give the address that it leads to",
    );
  if (html.includes(LOCK_FILE_NAME)) throw new NoPatch("the page's frame rate is locked already");
  const { page, lock, src, servedSrc } = locateFiles(url, html, project);
  const writeTag = (address: string): string =>
    `<script src="${address}"${rate === REFERENCE_RATE ? "" : ` data-rate="${rate}"`}></script>`;

  const timeouts = removeTimeouts(scripts, faults);
  // Vite adds its own script to the page, so the place for ours is found in the file.
  const text = src === LOCK_FILE_NAME ? html : (project.read(page) ?? html);
  const inPage = timeouts.files.filter((each) => each.file === page && each.text === text);
  // The long new file comes first, so that the edits to the game are the last thing on the screen.
  const files = [
    ...(project.read(lock) === LOCK_FILE
      ? []
      : [{ file: lock, text: undefined, edits: [insertAt(0, LOCK_FILE)] }]),
    {
      file: page,
      text,
      edits: [insertTag(text, writeTag(src), true), ...inPage.flatMap(({ edits }) => edits)],
    },
    ...timeouts.files.filter((each) => !inPage.includes(each)),
  ];
  // The last objection names a file that the user has, where the first may name the new one.
  const objection = files.map((edits) => project.findObjection(edits)).findLast(Boolean);
  if (objection) throw new NoPatch(objection);
  const servedEdits = [insertTag(html, writeTag(servedSrc), false), ...(timeouts.served.get(pageUrl) ?? [])];
  return {
    strategy: "loop",
    files,
    served: {
      edits: { ...Object.fromEntries(timeouts.served), [pageUrl]: servedEdits },
      addedScripts: { [new URL(servedSrc, url).href]: LOCK_FILE },
    },
    summary: `It locks the game to ${rate} frames a second on every display${timeouts.files.length > 0 ? ", in place of its setTimeout" : ""}.`,
    notes: ["Motion will be no smoother on a fast screen than at that rate."],
  };
}
