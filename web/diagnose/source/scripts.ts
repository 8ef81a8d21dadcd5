// Instruments a page's scripts as they are served, and knows where each site is in the user's source.
import { originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import MagicString from "magic-string";
import { type DefaultTreeAdapterTypes as Html, parse } from "parse5";
import { getOrCreate } from "../../util/objects.ts";
import { AuthoredFile } from "./authored-file.ts";
import { describeSyntax, SourceFile } from "./describe-site.ts";
import { findSites } from "./find-sites.ts";
import { instrument, type NumberedSite } from "./instrument.ts";
import type { Edit, Site } from "./site.ts";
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
  readonly served: Site;
  readonly authored: Site;
  readonly url: string;
  /** Where the offsets in `served.syntax` count from, in the file at `url`. */
  readonly offset: number;
}

function* listElements(node: Html.ParentNode): Generator<Html.Element> {
  for (const child of node.childNodes)
    if ("tagName" in child) {
      yield child;
      yield* listElements(child);
    }
}

export class Scripts {
  /** Indexed by ID. A URL is instrumented only once, so that every run gives its sites the same IDs. */
  readonly sites: ScriptSite[] = [];
  readonly scripts: Script[] = [];
  /** The files that could not be parsed, and so run with no hooks. */
  readonly unparsed = new Set<string>();
  readonly #origin: string;
  /** Changes to try, by URL. They are made to the text that is served, and never to a file. */
  #edits: ReadonlyMap<string, readonly Edit[]> = new Map();
  /** By URL, and then by the original text. */
  readonly #instrumented = new Map<string, Map<string, string>>();
  readonly #authoredFiles = new Map<string, AuthoredFile>();
  readonly #described = new Map<number, ServedSite>();

  constructor({ origin }: URL) {
    this.#origin = origin;
  }

  /** The same scripts with some edits. Files that have none are not instrumented again, which takes seconds for an engine. */
  withEdits(edits: ReadonlyMap<string, readonly Edit[]>): Scripts {
    const edited = new Scripts(new URL(this.#origin));
    edited.#edits = edits;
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
      return { served, authored: this.#findAuthored(site, served) ?? served, url, offset };
    });
  }

  #findAuthored({ script, node, kind, isLibrary }: ScriptSite, served: Site): Site | undefined {
    const position = this.#findOriginalPosition(script, node.start);
    if (!position || !script.map) return undefined;
    const name = this.#nameFile(position.source);
    const text = sourceContentFor(script.map, position.source) ?? "";
    // Nothing is rewritten in a library, so it is not worth parsing.
    const file = isLibrary
      ? undefined
      : getOrCreate(this.#authoredFiles, name, () => new AuthoredFile(name, text));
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

  #findOriginalPosition(
    { map, file }: Pick<Script, "map" | "file">,
    offset: number,
  ): { source: string; line: number; column: number } | undefined {
    const { source, line, column } = (map && originalPositionFor(map, file.findPosition(offset))) ?? {};
    return source && line ? { source, line, column: column ?? 0 } : undefined;
  }

  #applyEdits(url: string, text: string): string {
    const edited = new MagicString(text);
    for (const { start, end, text: replacement } of this.#edits.get(url) ?? [])
      edited.update(start, end, replacement);
    return edited.toString();
  }

  /** The path from the served folder, or from the origin. */
  #nameFile(url: string): string {
    const path = url.startsWith(`${this.#origin}/`)
      ? url.slice(this.#origin.length + 1)
      : url.replace(/^webpack:\/\/[^/]*\/(\.\/)?/, "");
    const decoded = decodeURIComponent(
      path.replace(/[?#].*/, "").replace(/%(?![0-7][\da-f]|[89a-f][\da-f])/gi, "%25"),
    );
    return decoded.replace(/^$|\/$/, "$&index.html");
  }

  #createFile(url: string, text: string): SourceFile {
    const name = this.#nameFile(url);
    const isLibrary =
      !url.startsWith(`${this.#origin}/`) ||
      LIBRARY_FOLDER.test(name) ||
      (LIBRARY_NAME.test(name) && text.length >= MIN_LIBRARY_LENGTH);
    return new SourceFile(name, text, isLibrary);
  }

  #instrument(url: string, file: SourceFile, text: string, offset: number, map?: TraceMap): string {
    const tree = SyntaxTree.parse(text);
    if (!tree) {
      this.unparsed.add(file.name);
      return text;
    }
    if (map) tree.isMinified = false;
    const script = { url, tree, file, offset, map };
    const isLibraryAt = (at: number): boolean => {
      if (file.isLibrary || !map) return file.isLibrary;
      const source = this.#findOriginalPosition(script, at)?.source;
      // What a source map leaves out was added by the bundler.
      return !source || LIBRARY_FOLDER.test(source);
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
