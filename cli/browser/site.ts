// Turns the audit's target into a URL. A file or folder is served for as long as the audit lasts.
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, quote } from "../../web/util/text/index.ts";
import { withFileErrors } from "../io/files.ts";
import { ISOLATION_HEADERS } from "../io/isolation.ts";
import { isInside } from "../io/paths.ts";
import { serveFolder } from "../io/static-server.ts";

/** Threaded engine exports need cross-origin isolation. This form of it still lets a page load files from a CDN. */
const GAME_HEADERS = { ...ISOLATION_HEADERS, "Cross-Origin-Embedder-Policy": "credentialless" };

export interface Site {
  /** The address of the game's page. */
  readonly url: URL;
  /** The folder that we serve. It is absent if the game has its own server. */
  readonly root?: string;
  close(): void;
}

/** The HTML file that a path means: the path itself, or a folder's index.html. */
function findPageFile(path: string): string {
  const isFolder = withFileErrors(path, () => statSync(path)).isDirectory();
  const file = isFolder ? join(path, "index.html") : path;
  if (!existsSync(file))
    throw new InputError(`${path} has no index.html. Give the game's HTML file instead.`);
  if (!/\.(x?html?|svg)$/i.test(file))
    throw new InputError(`${path} is not a web page. Give the HTML file that loads it, or that page's URL.`);
  return file;
}

async function servePage(path: string, rootOption: string | undefined): Promise<Site> {
  const file = findPageFile(path);
  const realFile = realpathSync(file);
  const root =
    rootOption === undefined ? dirname(realFile) : withFileErrors(rootOption, () => realpathSync(rootOption));
  if (!isInside(root, realFile))
    throw new InputError(`${file} is not inside the root folder, ${rootOption}.`);
  const server = await serveFolder(root, { headers: GAME_HEADERS, unhiddenFile: realFile });
  const urlPath = relative(root, realFile).split(sep).map(encodeURIComponent).join("/");
  // A client-side router expects a folder's page at the folder's own address.
  const address = `./${urlPath}`.replace(/\/index\.html$/, "/");
  return { url: new URL(address, server.url), root, close: server.close };
}

/** People leave out the http:// of a local server. */
const addScheme = (target: string): string =>
  /^(localhost|127\.0\.0\.1):\d/.test(target) ? `http://${target}` : target;

export const isUrl = (target: string): boolean => /^(?!file:)\w+:\/\//.test(addScheme(target));

/** @param root The folder to serve a file from. The default is the file's own folder. */
export async function openSite(target: string, root: string | undefined): Promise<Site> {
  if (typeof target !== "string" || !target) throw new InputError("Give the page's URL or path.");
  if (target.startsWith("file:")) return servePage(fileURLToPath(target), root);
  if (!isUrl(target)) return servePage(target, root);
  const address = addScheme(target);
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new InputError(`${quote(target)} is not an http or https URL.`);
  if (root !== undefined)
    throw new InputError("A root folder applies only to a file. A URL already has its own server.");
  return { url: new URL(address), close() {} };
}
