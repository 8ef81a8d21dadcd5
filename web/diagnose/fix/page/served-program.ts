// A page's own source, with the way from each node to the code that the browser is served, and back.
import type { AnyNode } from "acorn";
import { getOrCreate } from "../../../util/objects.ts";
import { SourceFile } from "../../source/describe-site.ts";
import { getName } from "../../source/scope.ts";
import { findOriginalPosition, isLibrarySource, type Script, type Scripts } from "../../source/scripts.ts";
import type { Code, Place, Program } from "../rewrite/patch-writer.ts";

/** The types of node that a fix starts from. */
const MAPPED_TYPE = /^(Identifier|(Assignment|Update|Binary|Unary|Call|Member)Expression)$/;

/** A node, and its column in the author's file. */
interface Entry extends Place {
  readonly column: number;
}

/** The nodes of one type on one line of the author's, in each form. */
type Line = Record<"authored" | "served", Entry[]>;

const getSignature = (node: AnyNode): unknown => ("operator" in node ? node.operator : getName(node));

export class ServedProgram implements Program {
  readonly codes: Code[] = [];
  /** The whole text of each file of the author's. */
  readonly texts = new Map<string, string>();
  /** Files that a source map leads to, and whose edits therefore need a build before they are served. */
  readonly mappedFiles = new Set<string>();
  readonly #served = new Map<Script, Code>();
  /** For code with no source map, whose two forms have the same nodes. */
  readonly #twins = new Map<Code, Code>();
  readonly #lines = new Map<string, Line>();
  readonly #entries = new Map<AnyNode, { line: Line; entry: Entry }>();

  constructor(scripts: Scripts) {
    for (const script of scripts.scripts.filter(({ file }) => !file.isLibrary)) {
      const { url, tree, offset, file, map } = script;
      const served = { file: url, tree, offset };
      this.#served.set(script, served);
      if (map) this.#addMapped(scripts, script, served);
      else {
        const authored = { ...served, file: file.name };
        this.#twins.set(authored, served).set(served, authored);
        this.codes.push(authored);
        this.texts.set(file.name, file.text);
      }
    }
  }

  findServed(place: Place): Place | undefined {
    return this.#findTwin(place, "served");
  }

  findAuthored(script: Script, node: AnyNode): Place | undefined {
    const code = this.#served.get(script);
    return code && this.#findTwin({ code, node }, "authored");
  }

  #findTwin({ code, node }: Place, form: keyof Line): Place | undefined {
    const twin = this.#twins.get(code);
    if (twin) return { code: twin, node };
    const { line, entry } = this.#entries.get(node) ?? {};
    const isUnlike = (other: Entry): number => Number(getSignature(other.node) !== getSignature(node));
    const getDistance = (other: Entry): number => Math.abs(other.column - (entry?.column ?? 0));
    // `a + b + c` has two sums that start at one place, and only their lengths tell them apart.
    const getLengthGap = ({ node: other }: Entry): number =>
      Math.abs(other.end - other.start - (node.end - node.start));
    return line?.[form].toSorted(
      (a, b) =>
        isUnlike(a) - isUnlike(b) || getDistance(a) - getDistance(b) || getLengthGap(a) - getLengthGap(b),
    )[0];
  }

  #add(form: keyof Line, file: string, lineNumber: number, entry: Entry): void {
    const line = getOrCreate(this.#lines, `${file} ${lineNumber} ${entry.node.type}`, () => ({
      authored: [],
      served: [],
    }));
    line[form].push(entry);
    this.#entries.set(entry.node, { line, entry });
  }

  #addMapped(scripts: Scripts, script: Script, served: Code): void {
    for (const node of script.tree.nodes) {
      const position = MAPPED_TYPE.test(node.type) && findOriginalPosition(script, node.start);
      if (!position || isLibrarySource(position.source)) continue;
      const { name, tree } = scripts.getAuthoredFile(script, position.source);
      if (!tree) continue;
      this.#add("served", name, position.line, { code: served, node, column: position.column });
      if (this.mappedFiles.has(name)) continue;
      const code = { file: name, tree, offset: 0 };
      const file = new SourceFile(name, tree.text);
      this.mappedFiles.add(name);
      this.codes.push(code);
      this.texts.set(name, tree.text);
      for (const own of tree.nodes.filter(({ type }) => MAPPED_TYPE.test(type))) {
        const { line, column } = file.findPosition(own.start);
        this.#add("authored", name, line, { code, node: own, column });
      }
    }
  }
}
