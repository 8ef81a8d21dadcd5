// Instruments a page's scripts as they are served, and knows where each site is in the user's source.
import { originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import MagicString from "magic-string";
import { type DefaultTreeAdapterTypes as Html, parse } from "parse5";
import { getOrCreate } from "../../util/objects.ts";
import { AuthoredFile } from "./authored-file.ts";
import { describeSyntax, SourceFile } from "./describe-site.ts";
import { findSites } from "./find-sites.ts";
import { LOCK_FILE_NAME } from "./hooks.ts";
import { instrument, type NumberedSite } from "./instrument.ts";
import { applyEdits, type Edit, type Site } from "./site.ts";
import { SyntaxTree } from "./syntax-tree.ts";

const LIBRARY_FOLDER = /node_modules|bower_components|(^|\/)(vendors?|third.?party|@vite)\//i;
const LIBRARY_NAME =
  /(^|\/)(phaser|pixi|three|babylon|matter|p5|jquery|gsap|tween(max|lite)?|howler|kaboom|kaplay|littlejs|dat\.gui|lil-gui|createjs|easeljs|melonjs|excalibur|playcanvas|cannon|planck|box2d\w*|lodash|underscore|react|vue)([-.][\w.-]*)?\.m?js$/i;
/** A shorter file with a library's name, such as tween.js or pixi-game.js, is the user's own. */
const MIN_LIBRARY_LENGTH = 20_000;

/** One `<script>` or script file, as it was served. */
export interface Script {
  readonly url: string;
  readonly tree: SyntaxTree;
  readonly file: SourceFile;
  /** Where the script starts in its file. It is not 0 for an inline script. */
  readonly offset: number;
  readonly map: TraceMap | undefined;
}

export interface ScriptSite extends NumberedSite {
  readonly script: Script;
}

/** A site as it is served, and as its author wrote it. They differ if there is a source map. */
export interface ServedSite {
  readonly id: number;
  readonly served: Site;
  readonly authored: Site;
  readonly url: string;
  /** Where the offsets in `served.syntax` count from, in the file at `url`. */
  readonly offset: number;
}

/** Changes to try. They are made to the text that is served, and never to a file. No edit adds a line. */
export interface ServedPatch {
  /** By URL. */
  readonly edits: Readonly<Record<string, readonly Edit[]>>;
  /** The text of scripts that the server does not have, by URL. */
  readonly addedScripts?: Readonly<Record<string, string>>;
}

/** A file as its author wrote it, and a place in it. */
export interface OriginalPosition {
  readonly source: string;
  readonly line: number;
  readonly column: number;
}

export function findOriginalPosition(
  { map, file }: Pick<Script, "map" | "file">,
  offset: number,
): OriginalPosition | undefined {
  const { source, line, column } = (map && originalPositionFor(map, file.findPosition(offset))) ?? {};
  return source && line ? { source, line, column: column ?? 0 } : undefined;
}

export const isLibrarySource = (source: string): boolean => LIBRARY_FOLDER.test(source);

export function* listElements(node: Html.ParentNode): Generator<Html.Element> {
  for (const child of node.childNodes)
    if ("tagName" in child) {
      yield child;
      yield* listElements(child);
    }
}

/** The path from the served folder, or from the origin. */
export function nameFile(url: string, origin: string): string {
  const path = url.startsWith(`${origin}/`)
    ? url.slice(origin.length + 1)
    : url.replace(/^webpack:\/\/[^/]*\/(\.\/)?/, "");
  const decoded = decodeURIComponent(
    path.replace(/[?#].*/, "").replace(/%(?![0-7][\da-f]|[89a-f][\da-f])/gi, "%25"),
  );
  return decoded.replace(/^$|\/$/, "$&index.html");
}

export class Scripts {
  /** Indexed by ID. A URL is instrumented only once, so that every run gives its sites the same IDs. */
  readonly sites: ScriptSite[] = [];
  readonly scripts: Script[] = [];
  /** The files that could not be parsed, and so run with no hooks. */
  readonly unparsed = new Set<string>();
  /** The text of each HTML page as it was first served, by URL. */
  readonly pages = new Map<string, string>();
  readonly patch: ServedPatch;
  /** If it is false, scripts are only patched, and have no sites. */
  readonly addsHooks: boolean;
  readonly #origin: string;
  /** By URL, and then by the original text. */
  readonly #instrumented = new Map<string, Map<string, string>>();
  readonly #authoredFiles = new Map<string, AuthoredFile>();
  readonly #described = new Map<number, ServedSite>();

  constructor({ origin }: URL, addsHooks = true, patch: ServedPatch = { edits: {} }) {
    this.#origin = origin;
    this.addsHooks = addsHooks;
    this.patch = patch;
  }

  /** The same scripts with a patch. Files that it leaves alone are not instrumented again, which takes seconds for an engine. */
  withPatch(patch: ServedPatch): Scripts {
    const edited = new Scripts(new URL(this.#origin), this.addsHooks, patch);
    const edits = new Set(Object.keys(patch.edits));
    edited.scripts.push(...this.scripts.filter(({ url }) => !edits.has(url)));
    // The sites of an edited file leave gaps, so that the others keep their IDs.
    for (const site of this.sites.filter(({ script }) => !edits.has(script.url)))
      edited.sites[site.id] = site;
    for (const [url, versions] of this.#instrumented)
      if (!edits.has(url)) edited.#instrumented.set(url, new Map(versions));
    return edited;
  }

  isInstrumented(url: string, text: string): boolean {
    return this.#getVersions(url).has(text);
  }

  #getVersions(url: string): Map<string, string> {
    return getOrCreate(this.#instrumented, url, () => new Map());
  }

  instrumentScript(url: string, text: string, map: TraceMap | undefined): string {
    return getOrCreate(this.#getVersions(url), text, () => {
      const edited = this.#applyEdits(url, text);
      return this.#instrument(url, this.#createFile(url, edited), edited, 0, map);
    });
  }

  /** Instruments the inline scripts of an HTML page. */
  instrumentPage(url: string, original: string): string {
    return getOrCreate(this.#getVersions(url), original, () => {
      getOrCreate(this.pages, url, () => original);
      const html = this.#applyEdits(url, original);
      const file = this.#createFile(url, html);
      const page = new MagicString(html);
      for (const { tagName, attrs, childNodes, sourceCodeLocation } of listElements(
        parse(html, { sourceCodeLocationInfo: true }),
      )) {
        // An instrumented script no longer matches its hash.
        const hash = sourceCodeLocation?.attrs?.integrity;
        if (hash) page.remove(hash.startOffset, hash.endOffset);
        const type = attrs.find(({ name }) => name === "type")?.value ?? "";
        const body = childNodes[0]?.sourceCodeLocation;
        if (tagName !== "script" || !body || !/^$|module|(java|ecma)script/i.test(type)) continue;
        const { startOffset, endOffset } = body;
        page.update(
          startOffset,
          endOffset,
          this.#instrument(url, file, html.slice(startOffset, endOffset), startOffset),
        );
      }
      return page.toString();
    });
  }

  describe(id: number): ServedSite {
    return getOrCreate(this.#described, id, () => {
      const site = this.sites[id];
      const { tree, file, offset, url } = site.script;
      const served = file.createSite(
        describeSyntax(tree, site),
        file.findPosition(offset + site.node.start),
        offset,
      );
      return { id, served, authored: this.#findAuthored(site, served) ?? served, url, offset };
    });
  }

  #findAuthored({ script, node, kind, isLibrary }: ScriptSite, served: Site): Site | undefined {
    const position = findOriginalPosition(script, node.start);
    if (!position || !script.map) return undefined;
    const name = nameFile(position.source, this.#origin);
    const text = sourceContentFor(script.map, position.source) ?? "";
    // Nothing is rewritten in a library, so it is not worth parsing.
    const file = isLibrary ? undefined : this.getAuthoredFile(script, position.source);
    const [nearest] = (file?.nodes ?? [])
      .filter((each) => each.kind === kind)
      .map((each) => ({ each, ...(file as AuthoredFile).findPosition(each) }))
      .filter(({ line }) => line === position.line)
      .sort((a, b) => Math.abs(a.column - position.column) - Math.abs(b.column - position.column));
    if (file && nearest) return file.describe(nearest.each);
    return {
      ...new SourceFile(name, text, isLibrary).createSite(served.syntax, position),
      codeStart: undefined,
    };
  }

  /** A file that a script's source map leads to. */
  getAuthoredFile({ map }: Script, source: string): AuthoredFile {
    const name = nameFile(source, this.#origin);
    return getOrCreate(
      this.#authoredFiles,
      name,
      () => new AuthoredFile(name, (map && sourceContentFor(map, source)) ?? ""),
    );
  }

  #applyEdits(url: string, text: string): string {
    return applyEdits(text, this.patch.edits[url] ?? []);
  }

  #createFile(url: string, text: string): SourceFile {
    const name = nameFile(url, this.#origin);
    const isLibrary =
      !url.startsWith(`${this.#origin}/`) ||
      LIBRARY_FOLDER.test(name) ||
      (LIBRARY_NAME.test(name) && text.length >= MIN_LIBRARY_LENGTH);
    return new SourceFile(name, text, isLibrary);
  }

  #instrument(url: string, file: SourceFile, text: string, offset: number, map?: TraceMap): string {
    if (!this.addsHooks || file.name.endsWith(LOCK_FILE_NAME)) return text;
    const tree = SyntaxTree.parse(text);
    if (!tree) {
      this.unparsed.add(file.name);
      return text;
    }
    if (map) tree.isMinified = false;
    const script = { url, tree, file, offset, map };
    const isLibraryAt = (at: number): boolean => {
      if (file.isLibrary || !map) return file.isLibrary;
      const source = findOriginalPosition(script, at)?.source;
      // What a source map leaves out was added by the bundler.
      return !source || isLibrarySource(source);
    };
    const firstId = this.sites.length;
    const sites = findSites(tree, isLibraryAt).map((site, index) => ({
      ...site,
      id: firstId + index,
      isLibrary: isLibraryAt(site.node.start),
      script,
    }));
    for (const site of sites) this.sites.push(site);
    this.scripts.push(script);
    return instrument(tree, sites);
  }
}
