// Runs a program once on terms in place of numbers. Helpers are inlined as they are called, and both sides of a branch are taken.
import type * as Syntax from "acorn";
import type { Graph, Term } from "../graph.ts";
import { type Cell, Cells } from "./cells.ts";
import { type Place, Refusal, SOURCE_LIMITS, TOO_DEEP, TOO_LARGE } from "./source-error.ts";
import { NO_RECURSION, unknownName } from "./subset.ts";

/** Something with a dot after it: the body, the pointer or Math. */
export interface Holder {
  /** How to get a number from it, for a message. */
  readonly example: string;
  get(name: string, place: Place): Value;
  cell?(name: string, place: Place): Cell;
}

export interface Callable {
  /** Absent for one of ours. */
  readonly node?: Syntax.Function;
  call(args: Value[], place: Place): Value;
}

/** Undefined is what a function gives that does not always return a value. */
export type Value = Term | Holder | Callable | undefined;

export interface Scope {
  readonly names: Map<string, { value: Value } | { cell: Cell } | "pending">;
  readonly outer?: Scope;
}

/** How some statements end: when they have returned, and with what. `always` is known from their shape alone. */
interface Exit {
  readonly when?: Term;
  readonly value?: Value;
  readonly always?: boolean;
}

type Statement = Syntax.Statement | Syntax.ModuleDeclaration;

const isTerm = (value: Value): value is Term => value !== undefined && "op" in value;
/** Reading stops after this many pieces of syntax, even where they come to few operations. */
const MOST_VISITS = 5 * SOURCE_LIMITS.operations;

export class Evaluator {
  /** Where the name of each function that has been called starts. */
  readonly called = new Set<number | undefined>();
  readonly #graph: Graph;
  readonly #cells: Cells;
  readonly #running = new Set<Syntax.Function>();
  #depth = 0;
  #visits = 0;

  constructor(graph: Graph) {
    this.#graph = graph;
    this.#cells = new Cells(graph);
  }

  number(value: Value, place: Place): Term {
    return this.#graph.number(this.#term(value, place));
  }

  /** Runs some statements in a scope of their own. */
  block(statements: readonly Statement[], scope: Scope): Exit {
    const plain = statements.map(
      (each) => (each.type === "ExportNamedDeclaration" && each.declaration) || each,
    );
    for (const each of plain) {
      if (each.type === "FunctionDeclaration")
        scope.names.set(each.id.name, { value: this.#closure(each, scope) });
      if (each.type === "VariableDeclaration")
        for (const { id } of each.declarations)
          if (id.type === "Identifier") scope.names.set(id.name, "pending");
    }
    return this.#sequence(plain, scope);
  }

  #sequence(statements: readonly Statement[], scope: Scope): Exit {
    for (const [index, statement] of statements.entries()) {
      const exit = this.#visit(statement, () => this.#statement(statement, scope));
      if (exit.always) return exit;
      if (!exit.when) continue;
      // The rest runs only for the bodies that have not returned.
      const rest = (): Exit =>
        this.#visit(statement, () => this.#sequence(statements.slice(index + 1), scope));
      const returned = { ...exit, when: this.#graph.constant(1, "truth"), always: true };
      return this.#either(exit.when, () => returned, rest);
    }
    return {};
  }

  #either(condition: Term, yes: () => Exit, no: () => Exit): Exit {
    const g = this.#graph;
    const [a, b] = this.#cells.branch(condition, yes, no);
    if (!a.when && !b.when) return {};
    const never = g.constant(0, "truth");
    const both = isTerm(a.value) && isTerm(b.value) ? g.choose(condition, a.value, b.value) : undefined;
    return {
      when: g.choose(condition, a.when ?? never, b.when ?? never),
      value: a.when && b.when ? both : (a.value ?? b.value),
      always: a.always && b.always,
    };
  }

  #statement(node: Statement, scope: Scope): Exit {
    const inner = (statement: Statement | null | undefined) => (): Exit =>
      statement ? this.#visit(statement, () => this.#statement(statement, scope)) : {};
    switch (node.type) {
      case "BlockStatement":
        return this.block(node.body, { names: new Map(), outer: scope });
      case "IfStatement":
        return this.#either(this.#condition(node.test, scope), inner(node.consequent), inner(node.alternate));
      case "ReturnStatement": {
        const value = node.argument ? this.#value(node.argument, scope) : undefined;
        return { when: this.#graph.constant(1, "truth"), value, always: true };
      }
      case "VariableDeclaration":
        for (const { id, init } of node.declarations)
          this.#bind(
            id,
            init ? this.#result(init, scope) : this.#graph.constant(NaN),
            scope,
            node.kind === "let",
          );
        return {};
      case "ExpressionStatement":
        if (!node.directive) this.#value(node.expression, scope);
        return {};
      default:
        return {};
    }
  }

  #bind(pattern: Syntax.Pattern, value: Value, scope: Scope, changes: boolean): void {
    if (pattern.type === "Identifier") {
      scope.names.set(
        pattern.name,
        changes && isTerm(value) ? { cell: this.#cells.local(value) } : { value },
      );
    } else if (pattern.type === "AssignmentPattern") {
      this.#bind(pattern.left, value ?? this.#result(pattern.right, scope), scope, changes);
    } else {
      const holder = this.#holder(value, pattern);
      for (const { key, value: part } of (pattern as Syntax.ObjectPattern)
        .properties as Syntax.AssignmentProperty[]) {
        if (key.type !== "Identifier")
          throw new Refusal(key, "Name a field by a plain word, as in { x, y }.");
        this.#bind(part, holder.get(key.name, key), scope, changes);
      }
    }
  }

  #closure(node: Syntax.Function, outer: Scope): Callable {
    const call = (args: Value[], place: Place): Value => {
      if (this.#running.has(node)) throw new Refusal(place, NO_RECURSION);
      const scope: Scope = { names: new Map(), outer };
      if (node.type === "FunctionExpression" && node.id) scope.names.set(node.id.name, { value: { call } });
      this.#running.add(node);
      this.called.add(node.id?.start);
      for (const [index, parameter] of node.params.entries()) {
        if (index >= args.length && parameter.type !== "AssignmentPattern")
          throw new Refusal(
            place,
            `This function takes ${node.params.length} arguments, and is given ${args.length}.`,
          );
        this.#bind(parameter, args[index], scope, true);
      }
      const { always, value } =
        node.body.type === "BlockStatement"
          ? this.block(node.body.body, { names: new Map(), outer: scope })
          : { always: true, value: this.#value(node.body, scope) };
      this.#running.delete(node);
      return always ? value : undefined;
    };
    return { call, node };
  }

  #value(node: Syntax.AnyNode, scope: Scope): Value {
    return this.#visit(node, () => this.#expression(node as Syntax.Expression, scope));
  }

  #expression(node: Syntax.Expression, scope: Scope): Value {
    const g = this.#graph;
    const number = (part: Syntax.AnyNode): Term => this.number(this.#value(part, scope), part);
    switch (node.type) {
      case "Literal":
        return g.constant(Number(node.value), typeof node.value === "boolean" ? "truth" : "number");
      case "Identifier": {
        const binding = this.#lookUp(node, scope);
        return "cell" in binding ? binding.cell.term : binding.value;
      }
      case "MemberExpression":
        return this.#holder(this.#value(node.object, scope), node.object).get(
          (node.property as Syntax.Identifier).name,
          node,
        );
      case "UnaryExpression":
        if (node.operator === "!") return g.of("not", this.#condition(node.argument, scope));
        return node.operator === "-" ? g.of("neg", number(node.argument)) : number(node.argument);
      case "BinaryExpression":
        return this.#arithmetic(node.operator, number(node.left), number(node.right));
      case "LogicalExpression": {
        const left = this.#term(this.#value(node.left, scope), node.left);
        return this.#logical(node.operator, left, () =>
          this.#term(this.#value(node.right, scope), node.right),
        );
      }
      case "ConditionalExpression": {
        const condition = this.#condition(node.test, scope);
        const [yes, no] = this.#cells.branch(
          condition,
          () => this.#value(node.consequent, scope),
          () => this.#value(node.alternate, scope),
        );
        if (!yes && !no) return undefined;
        return g.choose(condition, this.#term(yes, node.consequent), this.#term(no, node.alternate));
      }
      case "UpdateExpression": {
        const cell = this.#cell(node.argument, scope);
        const before = g.number(cell.term);
        this.#cells.set(cell, g.of(node.operator[0], before, 1));
        return node.prefix ? cell.term : before;
      }
      case "AssignmentExpression":
        return this.#assignment(node, scope);
      case "CallExpression": {
        const callee = this.#value(node.callee, scope);
        if (!callee || !("call" in callee))
          throw new Refusal(node.callee, "This is not a function. To multiply, write *.");
        return callee.call(
          node.arguments.map((each) => this.#result(each, scope)),
          node,
        );
      }
      default:
        return this.#closure(node as Syntax.Function, scope);
    }
  }

  #assignment({ operator, left, right }: Syntax.AssignmentExpression, scope: Scope): Term {
    const cell = this.#cell(left, scope);
    const before = cell.term;
    const given = (): Term => this.#term(this.#value(right, scope), right);
    const op = operator.slice(0, -1);
    const g = this.#graph;
    if (op === "&&" || op === "||") this.#cells.set(cell, this.#logical(op, before, given));
    else this.#cells.set(cell, op ? this.#arithmetic(op, g.number(before), g.number(given())) : given());
    return cell.term;
  }

  #arithmetic(operator: string, a: Term, b: Term): Term {
    if (operator[0] === ">") return this.#graph.of(operator.replace(">", "<"), b, a);
    return this.#graph.of(operator === "**" ? "pow" : operator.slice(0, 2), a, b);
  }

  #logical(operator: string, left: Term, right: () => Term): Term {
    const condition = this.#graph.truth(left);
    const [yes, no] = operator === "&&" ? [right, () => left] : [() => left, right];
    return this.#graph.choose(condition, ...this.#cells.branch(condition, yes, no));
  }

  #condition(node: Syntax.Expression, scope: Scope): Term {
    return this.#graph.truth(this.#term(this.#value(node, scope), node));
  }

  #cell(node: Syntax.AnyNode, scope: Scope): Cell {
    if (node.type === "MemberExpression") {
      const { cell } = this.#holder(this.#value(node.object, scope), node.object);
      if (!cell) throw new Refusal(node, "This can only be read. Copy it to a let, and change that.");
      return cell((node.property as Syntax.Identifier).name, node);
    }
    if (node.type !== "Identifier") throw new Refusal(node, "Assign to one name or field at a time.");
    const binding = this.#lookUp(node, scope);
    if ("cell" in binding) return binding.cell;
    throw new Refusal(
      node,
      `${node.name} cannot change. Inside a function, declare it with let. What must last from step to step goes in a field, such as b.${node.name}.`,
    );
  }

  #lookUp(node: Syntax.Identifier, innermost: Scope): { value: Value } | { cell: Cell } {
    for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
      const binding = scope.names.get(node.name);
      if (binding === "pending")
        throw new Refusal(node, `${node.name} is used before it has a value. Move its declaration up.`);
      if (binding) return binding;
    }
    throw unknownName(node);
  }

  #result(node: Syntax.AnyNode, scope: Scope): NonNullable<Value> {
    return this.#value(node, scope) ?? this.#term(undefined, node);
  }

  #term(value: Value, place: Place): Term {
    if (isTerm(value)) return value;
    if (!value)
      throw new Refusal(
        place,
        "This gives no number. End every path through the function with return and a value.",
      );
    throw new Refusal(
      place,
      "example" in value
        ? `This is not a number. Use a part of it, such as ${value.example}.`
        : "This is a function, not a number. Call it, with ( ).",
    );
  }

  #holder(value: Value, place: Place): Holder {
    if (value && "get" in value) return value;
    throw new Refusal(
      place,
      "This has no fields: a scene has no vectors or objects. Use a number for each part, as in b.x and b.y.",
    );
  }

  #visit<Result>(place: Place, read: () => Result): Result {
    if (++this.#depth > SOURCE_LIMITS.nesting) throw new Refusal(place, TOO_DEEP);
    if (++this.#visits > MOST_VISITS || this.#graph.size > MOST_VISITS) throw new Refusal(place, TOO_LARGE);
    const result = read();
    this.#depth--;
    return result;
  }
}
