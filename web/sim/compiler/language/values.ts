// What an expression can evaluate to at compile time. Only graph nodes remain at run time.
import type * as Syntax from "acorn";
import type { Graph, GraphNode } from "../graph.ts";
import { CompileError, type Span } from "./diagnostics.ts";

/** Something that can be assigned to: a `let`, a parameter, a property or a field of the body. */
export interface Variable {
  /** Its value at the point that the evaluator has reached. */
  current: NonNullable<Value>;
  /** It is told of each assignment in the source. */
  onAssign?(target: Span, value: NonNullable<Value>): void;
}

/** A body, `pointer`, `Math`, or an object or array that the source made. None of them exists at run time. */
export interface ObjectValue {
  /** One of its properties, such as `b.x`, to suggest in an error message. */
  readonly example: string;
  /** Only an array has these. */
  readonly elements?: readonly NonNullable<Value>[];
  getProperty(name: string, span: Span): Value;
  /** The variable that an assignment to a property changes. A read-only object does not have this. */
  getAssignable?(name: string, span: Span): Variable;
}

export interface FunctionValue {
  /** Where the source defines it. A built-in function does not have this. */
  readonly definition?: Syntax.Function;
  call(args: Value[], span: Span): Value;
}

/** Undefined is the result of a function that does not return a value on every path. */
export type Value = GraphNode | ObjectValue | FunctionValue | undefined;

export function isGraphNode(value: Value): value is GraphNode {
  return value !== undefined && "op" in value;
}

export function isFunction(value: Value): value is FunctionValue {
  return value !== undefined && "call" in value;
}

export function requireValue(value: Value, span: Span): NonNullable<Value> {
  if (value) return value;
  throw new CompileError(
    span,
    "This call does not always return a number. End every path through the function with return and a value.",
  );
}

/** Accepts a number or a boolean. */
export function requireGraphNode(value: Value, span: Span): GraphNode {
  const defined = requireValue(value, span);
  if (isGraphNode(defined)) return defined;
  throw new CompileError(
    span,
    isFunction(defined)
      ? "This is a function, not a number. Call it by adding ( ) with its arguments."
      : `This is an object, not a number. Use one of its properties, such as ${defined.example}.`,
  );
}

/** Accepts a number, and converts a boolean to one. */
export function requireNumber(graph: Graph, value: Value, span: Span): GraphNode {
  return graph.toNumber(requireGraphNode(value, span));
}

export function requireObject(value: Value, span: Span): ObjectValue {
  if (value && "getProperty" in value) return value;
  throw new CompileError(
    span,
    "This has no properties, because it is not an object or an array. To make a vector, write { x: 1, y: 2 }.",
  );
}
