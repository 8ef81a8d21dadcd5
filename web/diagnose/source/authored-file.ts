// The sites in a file as its author wrote it, which may be TypeScript or JSX.
import { describeSyntax, SourceFile } from "./describe-site.ts";
import { findSites, type SiteNode } from "./find-sites.ts";
import type { Site } from "./site.ts";
import { SyntaxTree } from "./syntax-tree.ts";

export class AuthoredFile {
  /** It is undefined if the file cannot be parsed, and there are then no nodes. */
  readonly tree: SyntaxTree | undefined;
  readonly name: string;
  readonly nodes: readonly SiteNode[];
  readonly #file: SourceFile;

  constructor(name: string, text: string) {
    this.name = name;
    this.tree =
      SyntaxTree.parse(text) ?? SyntaxTree.parse(text, /\.[jt]sx$/.test(name) ? "tsx" : "typescript");
    this.nodes = this.tree ? findSites(this.tree) : [];
    this.#file = new SourceFile(name, text);
  }

  findPosition({ node }: Pick<SiteNode, "node">): { line: number; column: number } {
    return this.#file.findPosition(node.start);
  }

  describe(node: SiteNode): Site {
    return this.#file.createSite(describeSyntax(this.tree as SyntaxTree, node), this.findPosition(node));
  }
}
