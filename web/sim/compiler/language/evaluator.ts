// Builds the expression graph by symbolic execution: it runs the source once, on graph nodes instead of numbers.
// Every call is inlined, every loop is unrolled, and both arms of every branch are evaluated and merged with selects.
import type * as Syntax from "acorn";
import { formatCount } from "../../../util/text/index.ts";
import { type Graph, type GraphNode, isConstant } from "../graph.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import { type Completion, JUMP } from "./completion.ts";
import { Chooser, createArray, createObject, haveSameShape, requireElements } from "./data.ts";
import { CompileError, type Span, TOO_DEEP, TOO_LARGE } from "./diagnostics.ts";
import { Loops, requireConstantTest } from "./loops.ts";
import { applyBinary } from "./operators.ts";
import { Scope } from "./scope.ts";
import type { Variable } from "./values.ts";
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
import { Variables } from "./variables.ts";

type Statement = Syntax.Statement | Syntax.ModuleDeclaration;

/**
 * The most syntax nodes to visit, and the most graph nodes to create. Inlining can take exponential time even when
 * the result folds to a few operations, so the limit on operations alone would not stop it.
 */
const MAX_WORK = 5 * SOURCE_LIMITS.operations;

const NO_RECURSION =
  "A function cannot call itself, directly or through another function. Use a for loop, or do one repetition per step and keep the result in a field of the body.";

/** In a scene, `export` in front of a declaration has no effect. */
export function unwrapExport(statement: Statement): Statement {
  return (statement.type === "ExportNamedDeclaration" && statement.declaration) || statement;
}

function getName(key: Syntax.AnyNode): string {
  if (key.type === "Identifier") return key.name;
  throw new CompileError(key, "This is not a field's name. Write plain names, as in { x, y }.");
}

/** `let x;` has this value, and may later be given one of any type. */
function isUnset(value: Value): boolean {
  return isGraphNode(value) && isConstant(value) && Number.isNaN(value.value);
}

export class Evaluator {
  /** Every function of the source that has been called so far. */
  readonly calledFunctions = new Set<Syntax.Function>();
  readonly #graph: Graph;
  readonly #variables: Variables;
  readonly #chooser: Chooser;
  readonly #loops: Loops;
  readonly #callStack = new Set<Syntax.Function>();
  #depth = 0;
  #visits = 0;

  constructor(graph: Graph) {
    this.#graph = graph;
    this.#chooser = new Chooser(graph, (span, visit) => this.#withinLimits(span, visit));
    // An assignment has checked that the two have the same type, unless one is unset.
    this.#variables = new Variables(
      (condition, ifTrue, ifFalse) =>
        this.#chooser.select(condition, ifTrue, ifFalse) ?? (isUnset(ifTrue) ? ifFalse : ifTrue),
    );
    this.#loops = new Loops(graph, this.#variables, this.#chooser);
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

  /** Does what an assignment in the source would, for a built-in function such as `paint`. */
  assignProperty(object: Value, name: string, value: GraphNode, span: Span): void {
    this.#assign(this.#resolveProperty(requireObject(object, span), name, span), value, span);
  }

  #runSequence(statements: readonly Statement[], scope: Scope): Completion {
    for (const [index, statement] of statements.entries()) {
      const completion = this.#run(statement, scope);
      if (completion.alwaysExits) return completion;
      if (!completion.exitsIf) continue;
      // After a conditional return, the remaining statements are in effect its else arm.
      const returned = this.#createExit(completion.value);
      const runRest = (): Completion =>
        this.#withinLimits(statement, () => this.#runSequence(statements.slice(index + 1), scope));
      return this.#runBranch(completion.exitsIf, () => returned, runRest);
    }
    return {};
  }

  #createExit(value: Completion["value"]): Completion {
    return { exitsIf: this.#graph.boolean(true), value, alwaysExits: true };
  }

  #runBranch(condition: GraphNode, thenArm: () => Completion, elseArm: () => Completion): Completion {
    const graph = this.#graph;
    const [ifTrue, ifFalse] = this.#variables.branch(condition, thenArm, elseArm);
    if (!ifTrue.exitsIf && !ifFalse.exitsIf) return {};
    const never = graph.boolean(false);
    const [first, second] = [ifTrue, ifFalse].flatMap(({ exitsIf, value }) =>
      exitsIf && value !== JUMP ? { value } : [],
    );
    const onlyValue = first ? first.value : JUMP;
    return {
      exitsIf: graph.selectAny(condition, ifTrue.exitsIf ?? never, ifFalse.exitsIf ?? never),
      value: second ? this.#chooser.select(condition, first.value, second.value) : onlyValue,
      alwaysExits: ifTrue.alwaysExits && ifFalse.alwaysExits,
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
      case "ReturnStatement": {
        const value = statement.argument ? this.#evaluate(statement.argument, scope) : undefined;
        this.#loops.noteReturn();
        return this.#createExit(value);
      }
      case "ForStatement":
      case "ForOfStatement":
        return this.#loops.run(this.#listTurns(statement, scope));
      case "BreakStatement":
        this.#loops.noteBreak();
        return this.#createExit(JUMP);
      case "ContinueStatement":
        return this.#createExit(JUMP);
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

  /** The subset check has made sure that a loop declares its own variable, which so ends with it. */
  *#listTurns(
    loop: Syntax.ForStatement | Syntax.ForOfStatement,
    outerScope: Scope,
  ): Generator<() => Completion> {
    if (loop.type === "ForOfStatement") {
      const { kind, declarations } = loop.left as Syntax.VariableDeclaration;
      for (const element of requireElements(this.#evaluate(loop.right, outerScope), loop.right)) {
        const scope = new Scope(outerScope);
        this.#bindPattern(declarations[0].id, element, scope, kind === "let");
        yield () => this.#run(loop.body, scope);
      }
      return;
    }
    const scope = new Scope(outerScope);
    const test = loop.test as Syntax.Expression;
    this.runBlock([loop.init as Syntax.VariableDeclaration], scope);
    while (requireConstantTest(this.#evaluateCondition(test, scope), test)) {
      yield () => this.#run(loop.body, scope);
      if (loop.update) this.#evaluate(loop.update, scope);
    }
  }

  #bindPattern(pattern: Syntax.Pattern, value: Value, scope: Scope, isMutable: boolean): void {
    if (pattern.type === "Identifier") {
      const isVariable = isMutable && value && !isFunction(value);
      scope.bind(pattern.name, isVariable ? { variable: this.#variables.declare(value) } : { value });
    } else if (pattern.type === "AssignmentPattern") {
      this.#bindPattern(pattern.left, value ?? this.#evaluateDefined(pattern.right, scope), scope, isMutable);
    } else if (pattern.type === "ArrayPattern") {
      const elements = requireElements(value, pattern);
      for (const [index, element] of pattern.elements.entries())
        if (element) this.#bindPattern(element, elements[index], scope, isMutable);
    } else {
      // The subset check has already rejected every other kind of pattern.
      const properties = (pattern as Syntax.ObjectPattern).properties as Syntax.AssignmentProperty[];
      const object = requireObject(value, pattern);
      for (const { key, value: target } of properties)
        this.#bindPattern(target, object.getProperty(getName(key), key), scope, isMutable);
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
      const { alwaysExits, value } =
        body.type === "BlockStatement"
          ? this.#loops.runFunction(() => this.runBlock(body.body, new Scope(scope)))
          : { alwaysExits: true, value: this.#evaluate(body, scope) };
      this.#callStack.delete(definition);
      return alwaysExits && value !== JUMP ? value : undefined;
    };
    return { call, definition };
  }

  #evaluate(syntax: Syntax.AnyNode, scope: Scope): Value {
    return this.#withinLimits(syntax, () => this.#evaluateExpression(syntax as Syntax.Expression, scope));
  }

  #evaluateDefined(syntax: Syntax.AnyNode, scope: Scope): NonNullable<Value> {
    return requireValue(this.#evaluate(syntax, scope), syntax);
  }

  /** A call's arguments or an array's values, in which `...array` stands for all of its own. */
  #evaluateList(items: readonly Syntax.AnyNode[], scope: Scope): NonNullable<Value>[] {
    const values: NonNullable<Value>[] = [];
    for (const item of items) {
      if (item.type !== "SpreadElement") values.push(this.#evaluateDefined(item, scope));
      else
        values.push(...(requireElements(this.#evaluate(item.argument, scope), item) as NonNullable<Value>[]));
      if (values.length > SOURCE_LIMITS.arrayLength)
        throw new CompileError(item, `A list can have up to ${SOURCE_LIMITS.arrayLength} values.`);
    }
    return values;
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
      case "MemberExpression": {
        const { object, property, computed } = expression;
        if (!computed) return this.#evaluateObject(object, scope).getProperty(getName(property), expression);
        const elements = requireElements(this.#evaluate(object, scope), expression);
        return this.#chooser.getElement(elements, this.#evaluateNumber(property, scope), expression);
      }
      case "ArrayExpression":
        return createArray(graph, this.#evaluateList(expression.elements as Syntax.AnyNode[], scope));
      case "ObjectExpression": {
        const properties = (expression.properties as Syntax.Property[]).map(
          ({ key, value }) =>
            [getName(key), this.#variables.declare(this.#evaluateDefined(value, scope))] as const,
        );
        return createObject(new Map(properties));
      }
      case "UnaryExpression": {
        const { operator, argument } = expression;
        if (operator === "!") return graph.apply("not", this.#evaluateCondition(argument, scope));
        const operand = this.#evaluateNumber(argument, scope);
        return operator === "-" ? graph.neg(operand) : operand;
      }
      case "BinaryExpression": {
        const left = this.#evaluateNumber(expression.left, scope);
        const right = this.#evaluateNumber(expression.right, scope);
        return applyBinary(this.#graph, expression.operator, left, right);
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
        const before = requireNumber(graph, variable.current, expression);
        const after = expression.operator === "++" ? graph.add(before, 1) : graph.sub(before, 1);
        this.#assign(variable, after, expression);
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
        return callee.call(this.#evaluateList(expression.arguments, scope), expression);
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
    return (
      this.#chooser.select(condition, ifTrue, ifFalse) ??
      this.#graph.selectAny(
        condition,
        requireGraphNode(ifTrue, consequent),
        requireGraphNode(ifFalse, alternate),
      )
    );
  }

  #evaluateAssignment(assignment: Syntax.AssignmentExpression, scope: Scope): Value {
    const { operator, left, right } = assignment;
    const variable = this.#resolveTarget(left, scope);
    const before = variable.current;
    const binaryOperator = operator.slice(0, -1);
    let after: NonNullable<Value>;
    if (operator === "=") {
      after = this.#evaluateDefined(right, scope);
      const takesObject = !isGraphNode(before) || (left.type === "Identifier" && isUnset(before));
      if (!takesObject || isFunction(after)) requireGraphNode(after, right);
      else if (!isUnset(before) && !haveSameShape(before, after))
        throw new CompileError(
          right,
          "This is not the same type of value as the variable had. Use another variable for it.",
        );
    } else if (operator === "&&=" || operator === "||=")
      after = this.#applyLogical(binaryOperator, requireGraphNode(before, left), () =>
        this.#evaluateToNode(right, scope),
      );
    else
      after = applyBinary(
        this.#graph,
        binaryOperator,
        requireNumber(this.#graph, before, left),
        this.#evaluateNumber(right, scope),
      );
    this.#assign(variable, after, assignment);
    return after;
  }

  #assign(variable: Variable, value: NonNullable<Value>, span: Span): void {
    variable.onAssign?.(span, value);
    this.#variables.assign(variable, value);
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
      if (target.computed)
        throw new CompileError(
          target,
          "An array in a scene is constant. Keep a value that changes in a variable, or in a field such as b.x.",
        );
      return this.#resolveProperty(
        this.#evaluateObject(target.object, scope),
        getName(target.property),
        target,
      );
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

  #resolveProperty(object: ObjectValue, name: string, span: Span): Variable {
    const variable = object.getAssignable?.(name, span);
    if (variable && !this.#variables.isShared(variable)) return variable;
    throw new CompileError(span, "This is read-only. Copy it to a variable with let, and change the copy.");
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
