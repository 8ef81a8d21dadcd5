// What an expression can evaluate to at compile time. Only graph nodes remain at run time.
import type * as Syntax from "acorn";
import type { Graph, GraphNode } from "../graph.ts";
import { CompileError, type Span } from "./diagnostics.ts";
import type { Variable } from "./variables.ts";

/** One of the three objects that a scene can use: the body, `pointer` or `Math`. */
export interface ObjectValue {
  /** One of its properties, such as `b.x`, to suggest in an error message. */
  readonly example: string;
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
    "This has no properties, because a scene cannot create vectors or objects. Use one number for each component, as in b.x and b.y.",
  );
}
