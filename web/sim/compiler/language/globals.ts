import { formatList } from "../../../util/text/index.ts";
import { type Graph, type GraphNode, Input } from "../graph.ts";
import { BodyObject } from "./body.ts";
import type { Declarations } from "./declarations.ts";
import { CompileError, type Span } from "./diagnostics.ts";
import { ENTRY_POINTS, type EntryPoint } from "./entry-points.ts";
import type { Evaluator } from "./evaluator.ts";
import {
  type Builtin,
  MATH_CONSTANTS,
  MATH_FUNCTIONS,
  POINTER_INPUTS,
  SHADER_FUNCTIONS,
  TIME_LIBRARY,
} from "./library.ts";
import { PAINT_FUNCTIONS } from "./paint.ts";
import { Scope } from "./scope.ts";
import { type FunctionValue, requireNumber, type Value } from "./values.ts";

/** The values of the names that a scene can use without declaring them. */
export class Globals {
  readonly scope = new Scope();
  readonly #graph: Graph;
  /** The entry point that is being compiled. It is undefined while the top level runs. */
  #entry: EntryPoint | "neighbours" | undefined;
  /** How many calls of `random()` that entry point has made so far. */
  #randomCalls = 0;
  readonly #random: FunctionValue = { call: (args, span) => this.#callRandom(args, span) };

  constructor(graph: Graph, declarations: Declarations, evaluator: Evaluator) {
    this.#graph = graph;
    const neighbours: FunctionValue = { call: (args, span) => declarations.declareNeighbours(args, span) };
    const values: Record<string, Value> = {
      Math: { example: "Math.PI", getProperty: (name, span) => this.#getMathProperty(name, span) },
      pointer: { example: "pointer.x", getProperty: (name, span) => this.#getPointerProperty(name, span) },
      count: graph.input(Input.Count),
      Infinity: graph.constant(Infinity),
      NaN: graph.constant(NaN),
      random: this.#random,
      param: { call: (args, span) => declarations.declareSlider(args, span) },
      view: { call: (args, span) => declarations.declareBox("view", args, span) },
      wrap: { call: (args, span) => declarations.declareBox("wrap", args, span) },
      neighbours,
      neighbors: neighbours,
    };
    for (const [name, { usage, field, counts, max = Infinity, build }] of Object.entries(PAINT_FUNCTIONS)) {
      const call = ([body, ...args]: Value[], span: Span): undefined => {
        if (!(body instanceof BodyObject) || !counts.includes(args.length))
          throw new CompileError(span, `This call has the wrong arguments. Write ${usage}.`);
        const numbers = args.map((arg) => requireNumber(graph, arg, span));
        if (numbers.some(({ op, value }) => op === "constant" && value > max))
          throw new CompileError(
            span,
            `${name} takes numbers from 0 to 1. Divide one that runs to 255 by 255.`,
          );
        evaluator.assignProperty(body, field, build(graph, ...numbers), span);
      };
      values[name] = { call };
    }
    for (const [name, value] of Object.entries(values)) this.scope.bind(name, { value });
    for (const [name, builtin] of [...TIME_LIBRARY, ...SHADER_FUNCTIONS])
      this.scope.bind(name, { value: this.#wrapBuiltin(builtin) });
  }

  beginEntryPoint(entry: EntryPoint | "neighbours"): void {
    this.#entry = entry;
    this.#randomCalls = 0;
  }

  #callRandom(args: readonly Value[], span: Span): GraphNode {
    if (!this.#entry)
      throw new CompileError(
        span,
        "random() cannot be called here, because it gives each body its own number. Call it in start, force or update.",
      );
    if (this.#entry === "neighbours")
      throw new CompileError(
        span,
        "random() cannot be called for each pair of neighbours. Call it in update, and keep the number in a field.",
      );
    if (args.length > 0)
      throw new CompileError(
        span,
        "random() takes no arguments, and returns a number from 0 to 1. For another range, write min + random() * (max - min).",
      );
    // The entry points' draws are interleaved, so adding a call to one does not change the numbers in another.
    const draw = ENTRY_POINTS.length * this.#randomCalls++ + ENTRY_POINTS.indexOf(this.#entry);
    const graph = this.#graph;
    return graph.applyWithImmediate("random", draw, graph.bodyIndex(), graph.input(Input.Salt));
  }

  #getMathProperty(name: string, span: Span): Value {
    const constant = MATH_CONSTANTS.get(name);
    if (constant !== undefined) return this.#graph.constant(constant);
    const builtin = MATH_FUNCTIONS.get(name);
    if (builtin) return this.#wrapBuiltin(builtin);
    if (name === "random") return this.#random;
    const available = formatList([...MATH_FUNCTIONS.keys(), "random", ...MATH_CONSTANTS.keys()]);
    throw new CompileError(span, `A scene cannot use Math.${name}. It can use ${available}.`);
  }

  #getPointerProperty(name: string, span: Span): GraphNode {
    const input = POINTER_INPUTS.get(name);
    if (input === undefined)
      throw new CompileError(
        span,
        `pointer.${name} does not exist. The pointer has ${formatList([...POINTER_INPUTS.keys()])}.`,
      );
    if (!this.#entry)
      throw new CompileError(
        span,
        "The pointer cannot be read here, because this line runs only once. Read it in force or update.",
      );
    const value = this.#graph.input(input);
    return name === "down" ? this.#graph.toBoolean(value) : value;
  }

  #wrapBuiltin({ usage, minArgs, maxArgs, build }: Builtin): FunctionValue {
    return {
      call: (args, span) => {
        if (args.length < minArgs || args.length > maxArgs)
          throw new CompileError(span, `This call has the wrong number of arguments. Write ${usage}.`);
        return build(this.#graph, ...args.map((arg) => requireNumber(this.#graph, arg, span)));
      },
    };
  }
}
