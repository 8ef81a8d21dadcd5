// Builds the expression graph by symbolic execution: it runs the source once, on graph nodes instead of numbers.
// Every call is inlined, and both arms of every branch are evaluated and merged with selects.
import type * as Syntax from "acorn";
import { formatCount } from "../../../util/text/index.ts";
import type { Graph, GraphNode } from "../graph.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import { CompileError, type Span, TOO_DEEP, TOO_LARGE } from "./diagnostics.ts";
import { Scope } from "./scope.ts";
import {
  type FunctionValue,
  isFunction,
  isGraphNode,
  type ObjectValue,
  requireGraphNode,
  requireNumber,
  requireObject,
  requireValue,
  type Value,
} from "./values.ts";
import { type Variable, Variables } from "./variables.ts";

/** How some statements end. It is empty if they have no `return`. */
interface Completion {
  /** The condition under which they have returned. */
  readonly returnsIf?: GraphNode;
  readonly value?: Value;
  /** True if every path ends in a `return`, whatever the conditions evaluate to. */
  readonly alwaysReturns?: boolean;
}

type Statement = Syntax.Statement | Syntax.ModuleDeclaration;

/**
 * The most syntax nodes to visit, and the most graph nodes to create. Inlining can take exponential time even when
 * the result folds to a few operations, so the limit on operations alone would not stop it.
 */
const MAX_WORK = 5 * SOURCE_LIMITS.operations;

const NO_RECURSION =
  "A function cannot call itself, directly or through another function. Write out each repetition, or do one per step and keep the result in a field of the body.";

/** In a scene, `export` in front of a declaration has no effect. */
export function unwrapExport(statement: Statement): Statement {
  return (statement.type === "ExportNamedDeclaration" && statement.declaration) || statement;
}

/** The subset check has already rejected `object[expression]`. */
function getPropertyName({ property }: Syntax.MemberExpression): string {
  return (property as Syntax.Identifier).name;
}

export class Evaluator {
  /** Every function of the source that has been called so far. */
  readonly calledFunctions = new Set<Syntax.Function>();
  readonly #graph: Graph;
  readonly #variables: Variables;
  readonly #callStack = new Set<Syntax.Function>();
  #depth = 0;
  #visits = 0;

  constructor(graph: Graph) {
    this.#graph = graph;
    this.#variables = new Variables(graph);
  }

  /** Runs some statements, and declares their names in `scope`. As in JavaScript, a function can be called above its declaration. */
  runBlock(body: readonly Statement[], scope: Scope): Completion {
    const statements = body.map(unwrapExport);
    for (const statement of statements) {
      if (statement.type === "FunctionDeclaration")
        scope.bind(statement.id.name, { value: this.#createClosure(statement, scope) });
      if (statement.type === "VariableDeclaration")
        for (const { id } of statement.declarations) if (id.type === "Identifier") scope.reserve(id.name);
    }
    return this.#runSequence(statements, scope);
  }

  /** Bodies run in parallel, so from now on none may change a variable that they all share, even one inside a closure. */
  endTopLevel(): void {
    this.#variables.endTopLevel();
  }

  #runSequence(statements: readonly Statement[], scope: Scope): Completion {
    for (const [index, statement] of statements.entries()) {
      const completion = this.#run(statement, scope);
      if (completion.alwaysReturns) return completion;
      if (!completion.returnsIf) continue;
      // After a conditional return, the remaining statements are in effect its else arm.
      const returned = this.#createReturn(completion.value);
      const runRest = (): Completion =>
        this.#withinLimits(statement, () => this.#runSequence(statements.slice(index + 1), scope));
      return this.#runBranch(completion.returnsIf, () => returned, runRest);
    }
    return {};
  }

  #createReturn(value: Value): Completion {
    return { returnsIf: this.#graph.boolean(true), value, alwaysReturns: true };
  }

  #runBranch(condition: GraphNode, thenArm: () => Completion, elseArm: () => Completion): Completion {
    const graph = this.#graph;
    const [ifTrue, ifFalse] = this.#variables.branch(condition, thenArm, elseArm);
    if (!ifTrue.returnsIf && !ifFalse.returnsIf) return {};
    const never = graph.boolean(false);
    const selected =
      isGraphNode(ifTrue.value) && isGraphNode(ifFalse.value)
        ? graph.selectAny(condition, ifTrue.value, ifFalse.value)
        : undefined;
    return {
      returnsIf: graph.selectAny(condition, ifTrue.returnsIf ?? never, ifFalse.returnsIf ?? never),
      value: ifTrue.returnsIf && ifFalse.returnsIf ? selected : (ifTrue.value ?? ifFalse.value),
      alwaysReturns: ifTrue.alwaysReturns && ifFalse.alwaysReturns,
    };
  }

  #run(statement: Statement, scope: Scope): Completion {
    return this.#withinLimits(statement, () => this.#runStatement(statement, scope));
  }

  #runStatement(statement: Statement, scope: Scope): Completion {
    switch (statement.type) {
      case "BlockStatement":
        return this.runBlock(statement.body, new Scope(scope));
      case "IfStatement":
        return this.#runBranch(
          this.#evaluateCondition(statement.test, scope),
          () => this.#run(statement.consequent, scope),
          () => (statement.alternate ? this.#run(statement.alternate, scope) : {}),
        );
      case "ReturnStatement":
        return this.#createReturn(statement.argument ? this.#evaluate(statement.argument, scope) : undefined);
      case "VariableDeclaration":
        for (const { id, init } of statement.declarations) {
          // `let x;` is undefined in JavaScript, which acts as NaN in arithmetic.
          const value = init ? this.#evaluateDefined(init, scope) : this.#graph.constant(NaN);
          this.#bindPattern(id, value, scope, statement.kind === "let");
        }
        return {};
      case "ExpressionStatement":
        if (!statement.directive) this.#evaluate(statement.expression, scope);
        return {};
      default:
        return {};
    }
  }

  #bindPattern(pattern: Syntax.Pattern, value: Value, scope: Scope, isMutable: boolean): void {
    if (pattern.type === "Identifier") {
      const isVariable = isMutable && isGraphNode(value);
      scope.bind(pattern.name, isVariable ? { variable: this.#variables.declare(value) } : { value });
    } else if (pattern.type === "AssignmentPattern") {
      this.#bindPattern(pattern.left, value ?? this.#evaluateDefined(pattern.right, scope), scope, isMutable);
    } else {
      // The subset check has already rejected every other kind of pattern.
      const properties = (pattern as Syntax.ObjectPattern).properties as Syntax.AssignmentProperty[];
      const object = requireObject(value, pattern);
      for (const property of properties) {
        const { key } = property;
        if (key.type !== "Identifier")
          throw new CompileError(key, "This is not a field's name. Write plain names, as in { x, y }.");
        this.#bindPattern(property.value, object.getProperty(key.name, key), scope, isMutable);
      }
    }
  }

  #createClosure(definition: Syntax.Function, outerScope: Scope): FunctionValue {
    const { id, params, body } = definition;
    const call = (args: Value[], callSite: Span): Value => {
      if (this.#callStack.has(definition)) throw new CompileError(callSite, NO_RECURSION);
      const scope = new Scope(outerScope);
      if (definition.type === "FunctionExpression" && id) scope.bind(id.name, { value: { call } });
      this.#callStack.add(definition);
      this.calledFunctions.add(definition);
      for (const [index, parameter] of params.entries()) {
        if (index >= args.length && parameter.type !== "AssignmentPattern")
          throw new CompileError(
            callSite,
            `This function takes ${formatCount(params.length, "argument")}, but the call passes ${args.length}. Pass a value for each parameter.`,
          );
        this.#bindPattern(parameter, args[index], scope, true);
      }
      const { alwaysReturns, value } =
        body.type === "BlockStatement"
          ? this.runBlock(body.body, new Scope(scope))
          : { alwaysReturns: true, value: this.#evaluate(body, scope) };
      this.#callStack.delete(definition);
      return alwaysReturns ? value : undefined;
    };
    return { call, definition };
  }

  #evaluate(syntax: Syntax.AnyNode, scope: Scope): Value {
    return this.#withinLimits(syntax, () => this.#evaluateExpression(syntax as Syntax.Expression, scope));
  }

  #evaluateDefined(syntax: Syntax.AnyNode, scope: Scope): NonNullable<Value> {
    return requireValue(this.#evaluate(syntax, scope), syntax);
  }

  #evaluateToNode(syntax: Syntax.AnyNode, scope: Scope): GraphNode {
    return requireGraphNode(this.#evaluate(syntax, scope), syntax);
  }

  #evaluateNumber(syntax: Syntax.AnyNode, scope: Scope): GraphNode {
    return requireNumber(this.#graph, this.#evaluate(syntax, scope), syntax);
  }

  #evaluateCondition(syntax: Syntax.AnyNode, scope: Scope): GraphNode {
    return this.#graph.toBoolean(this.#evaluateToNode(syntax, scope));
  }

  #evaluateObject(syntax: Syntax.AnyNode, scope: Scope): ObjectValue {
    return requireObject(this.#evaluate(syntax, scope), syntax);
  }

  #evaluateExpression(expression: Syntax.Expression, scope: Scope): Value {
    const graph = this.#graph;
    switch (expression.type) {
      case "Literal": {
        const { value } = expression;
        return typeof value === "boolean" ? graph.boolean(value) : graph.constant(Number(value));
      }
      case "Identifier": {
        const binding = scope.lookUp(expression);
        return "variable" in binding ? binding.variable.current : binding.value;
      }
      case "MemberExpression":
        return this.#evaluateObject(expression.object, scope).getProperty(
          getPropertyName(expression),
          expression,
        );
      case "UnaryExpression": {
        const { operator, argument } = expression;
        if (operator === "!") return graph.apply("not", this.#evaluateCondition(argument, scope));
        const operand = this.#evaluateNumber(argument, scope);
        return operator === "-" ? graph.neg(operand) : operand;
      }
      case "BinaryExpression": {
        const left = this.#evaluateNumber(expression.left, scope);
        const right = this.#evaluateNumber(expression.right, scope);
        return this.#applyBinary(expression.operator, left, right);
      }
      case "LogicalExpression": {
        const left = this.#evaluateToNode(expression.left, scope);
        return this.#applyLogical(expression.operator, left, () =>
          this.#evaluateToNode(expression.right, scope),
        );
      }
      case "ConditionalExpression":
        return this.#evaluateConditional(expression, scope);
      case "UpdateExpression": {
        const variable = this.#resolveTarget(expression.argument, scope);
        const before = graph.toNumber(variable.current);
        const after = expression.operator === "++" ? graph.add(before, 1) : graph.sub(before, 1);
        this.#variables.assign(variable, after);
        return expression.prefix ? after : before;
      }
      case "AssignmentExpression":
        return this.#evaluateAssignment(expression, scope);
      case "CallExpression": {
        const callee = this.#evaluate(expression.callee, scope);
        if (!isFunction(callee))
          throw new CompileError(
            expression.callee,
            "This is not a function, so it cannot be called. To multiply, write * before the bracket.",
          );
        const args = expression.arguments.map((argument) => this.#evaluateDefined(argument, scope));
        return callee.call(args, expression);
      }
      default:
        // Functions are the only other expressions that the subset allows.
        return this.#createClosure(expression as Syntax.Function, scope);
    }
  }

  #evaluateConditional({ test, consequent, alternate }: Syntax.ConditionalExpression, scope: Scope): Value {
    const condition = this.#evaluateCondition(test, scope);
    const [ifTrue, ifFalse] = this.#variables.branch(
      condition,
      () => this.#evaluate(consequent, scope),
      () => this.#evaluate(alternate, scope),
    );
    // `a ? f() : g()` may be there only for its side effects.
    if (!ifTrue && !ifFalse) return undefined;
    return this.#graph.selectAny(
      condition,
      requireGraphNode(ifTrue, consequent),
      requireGraphNode(ifFalse, alternate),
    );
  }

  #evaluateAssignment({ operator, left, right }: Syntax.AssignmentExpression, scope: Scope): GraphNode {
    const variable = this.#resolveTarget(left, scope);
    const before = variable.current;
    const binaryOperator = operator.slice(0, -1);
    let after: GraphNode;
    if (operator === "=") after = this.#evaluateToNode(right, scope);
    else if (operator === "&&=" || operator === "||=")
      after = this.#applyLogical(binaryOperator, before, () => this.#evaluateToNode(right, scope));
    else
      after = this.#applyBinary(
        binaryOperator,
        this.#graph.toNumber(before),
        this.#evaluateNumber(right, scope),
      );
    this.#variables.assign(variable, after);
    return after;
  }

  #applyBinary(operator: string, left: GraphNode, right: GraphNode): GraphNode {
    const graph = this.#graph;
    switch (operator) {
      case ">":
        return graph.less(right, left);
      case ">=":
        return graph.apply("<=", right, left);
      case "===":
        return graph.equal(left, right);
      case "!==":
        return graph.apply("!=", left, right);
      case "**":
        return graph.apply("pow", left, right);
      default:
        return graph.apply(operator, left, right);
    }
  }

  /** `&&` and `||` short-circuit, so the right operand's side effects are those of a branch. */
  #applyLogical(operator: string, left: GraphNode, evaluateRight: () => GraphNode): GraphNode {
    const condition = this.#graph.toBoolean(left);
    const [ifTrue, ifFalse] =
      operator === "&&"
        ? this.#variables.branch(condition, evaluateRight, () => left)
        : this.#variables.branch(condition, () => left, evaluateRight);
    return this.#graph.selectAny(condition, ifTrue, ifFalse);
  }

  /** The variable that an assignment changes. */
  #resolveTarget(target: Syntax.AnyNode, scope: Scope): Variable {
    if (target.type === "MemberExpression") {
      const object = this.#evaluateObject(target.object, scope);
      if (!object.getAssignable)
        throw new CompileError(
          target,
          "This is read-only. Copy it to a variable with let, and change the copy.",
        );
      return object.getAssignable(getPropertyName(target), target);
    }
    if (target.type !== "Identifier")
      throw new CompileError(
        target,
        "A scene cannot assign to several things at once. Assign to each variable or field separately.",
      );
    const binding = scope.lookUp(target);
    if ("variable" in binding && !this.#variables.isShared(binding.variable)) return binding.variable;
    throw new CompileError(
      target,
      `${target.name} cannot be changed. For a temporary value, declare it with let inside the function. To keep a value from one step to the next, use a field of the body, such as b.${target.name}.`,
    );
  }

  /** Every visit to a syntax node goes through here, which enforces the limits on nesting and work. */
  #withinLimits<Result>(span: Span, visit: () => Result): Result {
    if (++this.#depth > SOURCE_LIMITS.nesting) throw new CompileError(span, TOO_DEEP);
    if (++this.#visits > MAX_WORK || this.#graph.size > MAX_WORK) throw new CompileError(span, TOO_LARGE);
    const result = visit();
    this.#depth--;
    return result;
  }
}
