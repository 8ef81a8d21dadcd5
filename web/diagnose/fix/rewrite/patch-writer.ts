// Collects the edits of a fix. Each is written twice: for the author's source, and for the code that the browser is
// served, which a compiler or a bundler may have changed. The first is shown, and the second is run to prove it.
import type { AnyNode } from "acorn";
import { getOrCreate } from "../../../util/objects.ts";
import { type Edit, shiftEdit } from "../../source/site.ts";
import type { SyntaxTree } from "../../source/syntax-tree.ts";
import type { DtVariable } from "../../source/write.ts";
import { readStyle, SERVED_STYLE, type Style } from "./style.ts";

/** A source file, or one script in an HTML file. */
export interface Code {
  /** A path from the root, or a URL if it is served. */
  readonly file: string;
  readonly tree: SyntaxTree;
  /** Where it starts in its file. */
  readonly offset: number;
}

export interface Place<Node extends AnyNode = AnyNode> {
  readonly code: Code;
  readonly node: Node;
}

/** A game's own source. */
export interface Program {
  readonly codes: readonly Code[];
  /** The same node in the served code. It is absent if the source is run as it is. */
  findServed?(place: Place): Place | undefined;
}

/** A variable that holds dt. A bundler may have given it another name. */
export interface Dt extends DtVariable {
  readonly servedName: string;
}

/** One of the two forms of a place. */
export interface View<Node extends AnyNode = AnyNode> {
  readonly tree: SyntaxTree;
  readonly node: Node;
  readonly style: Style;
  /** How this form spells a dt. */
  spell(dt: Dt): DtVariable;
}

/** A line has no safe rewrite. The message says why, as the end of a sentence. */
export class CannotRewrite extends Error {}

function addEdits(all: Map<string, Edit[]>, { file, offset }: Code, edits: readonly Edit[]): void {
  const earlier = getOrCreate(all, file, () => []);
  for (const edit of edits.map((each) => shiftEdit(each, offset))) {
    if (
      earlier.some(({ start, end, text }) => start === edit.start && end === edit.end && text === edit.text)
    )
      continue;
    if (earlier.some(({ start, end }) => start < edit.end && edit.start < end))
      throw new CannotRewrite("another fix changes the same code");
    earlier.push(edit);
  }
}

export class PatchWriter {
  /** By file. */
  readonly authored = new Map<string, Edit[]>();
  /** By URL. */
  readonly served = new Map<string, Edit[]>();
  readonly program: Program;
  readonly #placeholders: { code: Code; edits: readonly Edit[] }[] = [];

  constructor(program: Program) {
    this.program = program;
  }

  /** Edits that only a type checker needs. `finish` makes them, unless something else has been put at their place. */
  addPlaceholder({ code }: Place, edits: readonly Edit[]): void {
    this.#placeholders.push({ code, edits });
  }

  finish(): void {
    for (const { code, edits } of this.#placeholders) {
      const isTaken = this.authored
        .get(code.file)
        ?.some(({ start }) => start === edits[0].start + code.offset);
      if (!isTaken) addEdits(this.authored, code, edits);
    }
  }

  /**
   * Calls `write` for each form of a place.
   *
   * @param mayBeUnserved A bundler may have dropped the code, because it is never used.
   */
  edit<Node extends AnyNode>(
    place: Place<Node>,
    write: (view: View<Node>) => Edit | readonly Edit[] | undefined,
    mayBeUnserved = false,
  ): void {
    const writeForm = ({ code, node }: Place, isServed: boolean): void => {
      const style = isServed ? SERVED_STYLE : readStyle(code);
      const spell = ({ name, servedName, unitsPerSecond }: Dt): DtVariable => ({
        name: isServed ? servedName : name,
        unitsPerSecond,
        usesMathPow: style.usesMathPow,
      });
      const edits = write({ tree: code.tree, node: node as Node, style, spell });
      if (!edits) throw new CannotRewrite("it has no exact replacement");
      addEdits(isServed ? this.served : this.authored, code, [edits].flat());
    };
    writeForm(place, false);
    if (!this.program.findServed) return;
    const served = this.program.findServed(place);
    if (served) writeForm(served, true);
    else if (!mayBeUnserved) throw new CannotRewrite("its source map does not say where that code is served");
  }
}
