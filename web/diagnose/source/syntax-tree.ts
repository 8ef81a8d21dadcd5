// A parsed script, with the questions that are asked of its nodes.
import { tsPlugin } from "@sveltejs/acorn-typescript";
import { type AnyNode, type Expression, Parser, type Program } from "acorn";
import { getOrCreate } from "../../util/objects.ts";
import type { Span } from "./site.ts";

export type FunctionNode = Extract<AnyNode, { params: unknown }>;

export const isFunction = (node: AnyNode): node is FunctionNode => "params" in node && "body" in node;

/** Whether reading it a second time is harmless. */
export function isPlain(node: AnyNode): boolean {
  if (node.type === "BinaryExpression") return isPlain(node.left) && isPlain(node.right);
  if (node.type === "MemberExpression")
    return isPlain(node.object) && (!node.computed || isPlain(node.property));
  return node.type === "Identifier" || node.type === "ThisExpression" || node.type === "Literal";
}

export const isReference = (node: AnyNode): boolean =>
  (node.type === "Identifier" || node.type === "MemberExpression") && isPlain(node);

export function isNumber(node: AnyNode): boolean {
  if (node.type === "UnaryExpression") return node.operator === "-" && isNumber(node.argument);
  return node.type === "Literal" && typeof node.value === "number";
}

/** The lines of written code are far shorter than this on average. */
const MIN_MINIFIED_LINE_LENGTH = 300;
const NO_DECLARATIONS: ReadonlyMap<string, Expression> = new Map();

export class SyntaxTree {
  readonly text: string;
  readonly program: Program;
  /** It is minified, and no source map leads back to what its author wrote. */
  isMinified: boolean;
  /** Children come before their parents. */
  readonly nodes: AnyNode[] = [];
  readonly #parents = new Map<AnyNode, AnyNode>();
  /** For each function, the names of its parameters and variables. */
  readonly #locals = new Map<AnyNode, Set<string>>();
  readonly #declarations = new Map<AnyNode, ReadonlyMap<string, Expression>>();

  private constructor(text: string, program: Program) {
    this.text = text;
    this.program = program;
    this.isMinified = text.length > MIN_MINIFIED_LINE_LENGTH * text.split("\n").length;
    // An explicit stack is used because generated code can nest deeper than the call stack allows.
    const waiting: [node: AnyNode, scope: AnyNode | undefined][] = [[program, undefined]];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [node, scope] = next;
      this.nodes.push(node);
      if (node.type === "VariableDeclarator") this.#declare(scope, node.id);
      if (isFunction(node)) for (const parameter of node.params) this.#declare(node, parameter);
      for (const child of Object.values(node).flat()) {
        if (typeof child?.type !== "string") continue;
        this.#parents.set(child, node);
        waiting.push([child, isFunction(node) ? node : scope]);
      }
    }
    this.nodes.reverse();
  }

  /** Returns undefined if the text cannot be parsed. A browser is never served TypeScript, but an author may write it. */
  static parse(
    text: string,
    language: "javascript" | "typescript" | "tsx" = "javascript",
  ): SyntaxTree | undefined {
    const isPlainJavaScript = language === "javascript";
    const parser = isPlainJavaScript ? Parser : Parser.extend(tsPlugin({ jsx: language === "tsx" }));
    for (const sourceType of ["script", "module"] as const)
      try {
        return new SyntaxTree(
          text,
          parser.parse(text, { ecmaVersion: "latest", sourceType, locations: !isPlainJavaScript }),
        );
      } catch {
        // It may be the other type.
      }
    return undefined;
  }

  #declare(scope: AnyNode | undefined, pattern: AnyNode): void {
    if (!scope) return;
    const names = getOrCreate(this.#locals, scope, () => new Set());
    for (const name of this.getText(pattern).match(/[\w$]+/g) ?? []) names.add(name);
  }

  getText({ start, end }: AnyNode): string {
    return this.text.slice(start, end);
  }

  getSpan(node: AnyNode): Span {
    return { start: node.start, end: node.end, text: this.getText(node) };
  }

  getParent(node: AnyNode): AnyNode | undefined {
    return this.#parents.get(node);
  }

  /** From the parent outward. */
  *listAncestors(node: AnyNode): Generator<AnyNode> {
    for (let each = this.getParent(node); each; each = this.getParent(each)) yield each;
  }

  findFunction(node: AnyNode): FunctionNode | undefined {
    for (const ancestor of this.listAncestors(node)) if (isFunction(ancestor)) return ancestor;
    return undefined;
  }

  /** Whether a function has a parameter or a variable of this name. */
  declares(scope: AnyNode, name: string): boolean {
    return !!this.#locals.get(scope)?.has(name);
  }

  /** Whether it is a variable that starts afresh in each call. An async function's variables may last for many frames. */
  isTemporary(node: AnyNode, at: AnyNode = node): boolean {
    const scope = node.type === "Identifier" && this.findFunction(at);
    return !!scope && !scope.async && !scope.generator && this.declares(scope, node.name);
  }

  /** The variables that a block's own statements declare, with their initial values. */
  getDeclarations(block: AnyNode): ReadonlyMap<string, Expression> {
    if (block.type !== "BlockStatement") return NO_DECLARATIONS;
    return getOrCreate(this.#declarations, block, () => {
      const declarators = block.body.flatMap((each) =>
        each.type === "VariableDeclaration" ? each.declarations : [],
      );
      return new Map(
        declarators.flatMap(({ id, init }) => (id.type === "Identifier" && init ? [[id.name, init]] : [])),
      );
    });
  }

  /** The expression that a temporary variable was declared with. */
  findDefinition(node: AnyNode): Expression | undefined {
    if (node.type !== "Identifier" || !this.isTemporary(node)) return undefined;
    for (const ancestor of this.listAncestors(node)) {
      if (isFunction(ancestor)) break;
      const value = this.getDeclarations(ancestor).get(node.name);
      if (value) return value.end <= node.start ? value : undefined;
    }
    return undefined;
  }

  /** The conditions that decide whether a node runs: of the `if`s around it, and of early returns before it. */
  listGuards(node: AnyNode): { test: Expression; branch?: AnyNode }[] {
    const guards: { test: Expression; branch?: AnyNode }[] = [];
    let child = node;
    for (const ancestor of this.listAncestors(node)) {
      if (isFunction(ancestor)) break;
      if (ancestor.type === "IfStatement" || ancestor.type === "ConditionalExpression") {
        if (child !== ancestor.test) guards.push({ test: ancestor.test, branch: child });
      } else if (ancestor.type === "LogicalExpression" && child === ancestor.right) {
        guards.push({ test: ancestor.left, branch: child });
      } else if (ancestor.type === "BlockStatement") {
        for (const statement of ancestor.body) {
          if (statement === child) break;
          if (statement.type === "IfStatement" && endsEarly(statement.consequent))
            guards.push({ test: statement.test });
        }
      }
      child = ancestor;
    }
    return guards;
  }
}

function endsEarly(statement: AnyNode | undefined): boolean {
  if (statement?.type === "BlockStatement") return endsEarly(statement.body.at(-1));
  return statement?.type === "ReturnStatement" || statement?.type === "ContinueStatement";
}

/** The parts of a condition that `&&`, `||` and `!` join. */
export function splitCondition(test: AnyNode): AnyNode[] {
  if (test.type === "LogicalExpression") return [...splitCondition(test.left), ...splitCondition(test.right)];
  return test.type === "UnaryExpression" && test.operator === "!" ? splitCondition(test.argument) : [test];
}

export const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** Matches a variable or a path in code, but not a longer one that contains it. */
export function matchPath(path: string, flags = ""): RegExp {
  return new RegExp(`(?<![.\\w$])${escapeRegExp(path)}(?![\\w$.[])`, flags);
}

/** The variable or member that `count++`, `count += 1` or a plain `count` is about. */
export function getCounter(node: AnyNode): AnyNode {
  if (node.type === "UpdateExpression") return node.argument;
  return node.type === "AssignmentExpression" ? node.left : node;
}
