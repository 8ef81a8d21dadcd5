// Instruments the page's scripts, and knows where each site is in the user's source.
import { originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import MagicString from "magic-string";
import { type DefaultTreeAdapterTypes as Html, parse } from "parse5";
import { indexAt } from "../motion/series.ts";
import { type Role, rewrite } from "./rewrite.ts";

export interface Place {
  /** From the root that is served, or from the origin. */
  readonly file: string;
  readonly line: number;
  readonly code: string;
  /** A few lines round it, and the number of the first. */
  readonly context: { readonly from: number; readonly lines: readonly string[] };
  readonly own: boolean;
  readonly role: Role;
  /** What it changes or calls. */
  readonly target?: string;
}

const LIBRARY =
  /node_modules|bower_components|(^|\/)(vendors?|libs?|third.?party|deps|@vite)\/|(^|\/)(phaser|pixi|three|babylon|matter|p5|jquery|gsap|howler|kaboom|kaplay|littlejs|mainloop|stats|dat\.gui|lil-gui|createjs|easeljs|melonjs|excalibur|playcanvas|cannon|planck|box2d|tween|lodash|underscore|react|vue)([-.][\w.-]*)?\.m?js$/i;
/** With no source map, a script this long is taken for an engine. */
const LONGEST_OWN = 400_000;
const LONGEST_LINE = 160;

interface Script {
  readonly url: string;
  readonly lines: readonly string[];
  readonly starts: readonly number[];
  readonly map: TraceMap | undefined;
  readonly size: number;
}

function scriptOf(url: string, text: string, map?: TraceMap): Script {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return { url, lines: text.split("\n"), starts, map, size: text.length };
}

function* elementsIn(node: Html.ParentNode): Generator<Html.Element> {
  for (const child of node.childNodes)
    if ("tagName" in child) {
      yield child;
      yield* elementsIn(child);
    }
}

export class Scripts {
  readonly #origin: string;
  readonly #sites: { script: Script; offset: number; role: Role; target?: string }[] = [];
  readonly #rewritten = new Map<string, string>();

  constructor({ origin }: URL) {
    this.#origin = origin;
  }

  /** The instrumented text of a script. A URL is rewritten only once, so every run numbers its sites alike. */
  instrumentScript(url: string, text: string, map: TraceMap | undefined): string {
    return this.#once(url, () => this.#rewrite(scriptOf(url, text, map), text));
  }

  /** The same for the inline scripts of an HTML page. */
  instrumentPage(url: string, html: string): string {
    return this.#once(url, () => this.#rewritePage(url, html));
  }

  /** The instrumented text of a URL that an earlier run has loaded. */
  findInstrumented(url: string): string | undefined {
    return this.#rewritten.get(url);
  }

  #once(url: string, instrument: () => string): string {
    const text = this.#rewritten.get(url) ?? instrument();
    this.#rewritten.set(url, text);
    return text;
  }

  placeOf(site: number): Place {
    const { script, offset, role, target } = this.#sites[site >> 1];
    const { url, line, column } = this.#positionOf(script, offset);
    const source = url === script.url && !script.map ? null : script.map && sourceContentFor(script.map, url);
    const lines = source?.split("\n") ?? (url === script.url ? script.lines : []);
    const cut = (text = "", at = 0): string =>
      (text.length > LONGEST_LINE
        ? `${at > 0 ? "…" : ""}${text.slice(at, at + LONGEST_LINE / 2)}…`
        : text
      ).trimEnd();
    const from = Math.max(line - 3, 1);
    const context = {
      from,
      lines: lines.slice(from - 1, line + 3).map((text, i) => cut(text, from + i === line ? column : 0)),
    };
    return {
      file: this.#nameOf(url),
      line,
      code: cut(lines[line - 1], column).trim(),
      context,
      own: site % 2 === 1,
      role,
      target,
    };
  }

  #nameOf(url: string): string {
    const path = url.startsWith(`${this.#origin}/`)
      ? url.slice(this.#origin.length + 1)
      : url.replace(/^webpack:\/\/[^/]*\/(\.\/)?/, "");
    return decodeURI(path.replace(/[?#].*/, "").replace(/%(?![\da-f]{2})/gi, "%25")).replace(
      /^$|\/$/,
      "$&index.html",
    );
  }

  #positionOf({ url, starts, map }: Script, offset: number): { url: string; line: number; column: number } {
    const index = indexAt(starts, offset);
    const served = { line: index + 1, column: offset - starts[index] };
    const { source, line, column } = (map && originalPositionFor(map, served)) ?? {};
    return source && line ? { url: source, line, column: column ?? 0 } : { url, ...served };
  }

  #rewrite(script: Script, text: string, start = 0): string {
    const known = new Map<string, boolean>();
    const isOwn = (offset: number): boolean => {
      const { url } = script.map ? this.#positionOf(script, start + offset) : script;
      if (!known.has(url)) {
        const mapped = url !== script.url;
        const foreign =
          !script.url.startsWith(this.#origin) || (!mapped && !start && script.size > LONGEST_OWN);
        known.set(url, !foreign && !LIBRARY.test(this.#nameOf(url)));
      }
      return known.get(url) as boolean;
    };
    return rewrite(text, {
      isOwn,
      add: (offset, role, target) =>
        2 * (this.#sites.push({ script, offset: start + offset, role, target }) - 1) + Number(isOwn(offset)),
    });
  }

  #rewritePage(url: string, html: string): string {
    const [script, page] = [scriptOf(url, html), new MagicString(html)];
    for (const { tagName, attrs, childNodes, sourceCodeLocation } of elementsIn(
      parse(html, { sourceCodeLocationInfo: true }),
    )) {
      // A rewritten script no longer has its hash.
      const hash = sourceCodeLocation?.attrs?.integrity;
      if (hash) page.remove(hash.startOffset, hash.endOffset);
      const type = attrs.find(({ name }) => name === "type")?.value ?? "";
      const body = childNodes[0]?.sourceCodeLocation;
      if (tagName !== "script" || !body || !/^$|module|(java|ecma)script/i.test(type)) continue;
      const { startOffset: from, endOffset: to } = body;
      page.update(from, to, this.#rewrite(script, html.slice(from, to), from));
    }
    return page.toString();
  }
}
