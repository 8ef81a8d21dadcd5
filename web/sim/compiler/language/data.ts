// The objects and arrays that a source makes. They are taken apart as it is compiled, so they cost nothing to run.
import { formatList } from "../../../util/text/index.ts";
import { type Graph, type GraphNode, isConstant } from "../graph.ts";
import { CompileError, type Span } from "./diagnostics.ts";
import type { Variable } from "./values.ts";
import {
  isFunction,
  isGraphNode,
  type ObjectValue,
  requireObject,
  requireValue,
  type Value,
} from "./values.ts";

type Defined = NonNullable<Value>;

export function createObject(properties: ReadonlyMap<string, Variable>): ObjectValue {
  const names = [...properties.keys()];
  function find(name: string, span: Span): Variable {
    const variable = properties.get(name);
    if (variable) return variable;
    const known = names.length > 0 ? `It has ${formatList(names)}.` : "It is empty.";
    throw new CompileError(
      span,
      `This object has no ${name}. ${known} List every property where the object is made.`,
    );
  }
  return {
    example: `.${names[0] ?? "x"}`,
    getProperty: (name, span) => find(name, span).current,
    getAssignable: find,
  };
}

export function createArray(graph: Graph, elements: readonly Defined[]): ObjectValue {
  return {
    example: "[0]",
    elements,
    getProperty(name, span) {
      if (name === "length") return graph.constant(elements.length);
      throw new CompileError(
        span,
        `An array in a scene has no ${name}. It has length and [index], and for … of loops over it.`,
      );
    },
  };
}

export function requireElements(value: Value, span: Span): readonly Defined[] {
  const { elements } =
    isGraphNode(value) || isFunction(value) ? { elements: undefined } : requireObject(value, span);
  if (elements) return elements;
  throw new CompileError(
    span,
    "This is not an array. For a field or a property, write its name after a dot, as in b.x.",
  );
}

/** Whether a choice can be made between two values: both are numbers, both are objects, or they are arrays of such pairs. */
export function haveSameShape(a: Defined, b: Defined): boolean {
  if (isFunction(a) || isFunction(b)) return false;
  if (isGraphNode(a) || isGraphNode(b)) return isGraphNode(a) && isGraphNode(b);
  const others = b.elements ?? [];
  return (
    a.elements?.length === b.elements?.length &&
    (a.elements ?? []).every((each, i) => isGraphNode(each) === isGraphNode(others[i]))
  );
}

/** Chooses between values at run time. A choice of objects becomes a choice of each property, made when it is read. */
export class Chooser {
  readonly #graph: Graph;
  readonly #withinLimits: (span: Span, visit: () => Value) => Value;

  constructor(graph: Graph, withinLimits: (span: Span, visit: () => Value) => Value) {
    this.#graph = graph;
    this.#withinLimits = withinLimits;
  }

  /** It gives undefined if the two are of different types. */
  select(condition: GraphNode, ifTrue: Value, ifFalse: Value): Value {
    if (isGraphNode(ifTrue) && isGraphNode(ifFalse)) return this.#graph.selectAny(condition, ifTrue, ifFalse);
    if (isConstant(condition) && ifTrue && ifFalse) return condition.value ? ifTrue : ifFalse;
    return this.#choose([ifTrue, ifFalse], ([a, b]) => this.#graph.selectAny(condition, a, b));
  }

  /** As in JavaScript, an index that the array lacks gives undefined, which acts as NaN. */
  getElement(elements: readonly Defined[], index: GraphNode, span: Span): Defined {
    const graph = this.#graph;
    if (isConstant(index) && elements[index.value]) return elements[index.value];
    const element = this.#choose(elements, (nodes) =>
      isConstant(index)
        ? graph.constant(NaN)
        : graph.apply("element", index, ...nodes.map((node) => graph.toNumber(node))),
    );
    if (element) return element;
    throw new CompileError(
      span,
      "With an index that varies, the array must hold only numbers, only objects, or only arrays of one length.",
    );
  }

  #choose(options: readonly Value[], chooseNumber: (nodes: GraphNode[]) => GraphNode): Value {
    if (options.every(isGraphNode)) return chooseNumber([...options] as GraphNode[]);
    if (options.some((option) => !option || isGraphNode(option) || isFunction(option))) return undefined;
    const objects = options as readonly ObjectValue[];
    const [first] = objects;
    if (objects.some(({ elements }) => elements?.length !== first.elements?.length)) return undefined;
    if (first.elements) {
      const chosen = first.elements.map((_, i) =>
        this.#withinLimits({ start: 0, end: 0 }, () =>
          this.#choose(
            objects.map(({ elements }) => elements?.[i]),
            chooseNumber,
          ),
        ),
      );
      return chosen.includes(undefined) ? undefined : createArray(this.#graph, chosen as Defined[]);
    }
    const read = (name: string, span: Span): Value =>
      requireValue(
        this.#choose(
          objects.map((object) => object.getProperty(name, span)),
          chooseNumber,
        ),
        span,
      );
    return {
      example: first.example,
      getProperty: (name, span) => this.#withinLimits(span, () => read(name, span)),
    };
  }
}
