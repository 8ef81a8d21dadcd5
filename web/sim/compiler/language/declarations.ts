// `param(…)` and `view(…)`. They look like calls, but they declare things, so they must be at the top level.
import type * as Syntax from "acorn";
import { lower } from "../codegen/lower.ts";
import { type Graph, type GraphNode, Input, isConstant } from "../graph.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import type { Slider } from "../program.ts";
import { CompileError, type Span } from "./diagnostics.ts";
import { unwrapExport } from "./evaluator.ts";
import { requireNumber, type Value } from "./values.ts";

/** A slider's name is also its label in the panel. */
const MAX_SLIDER_NAME_LENGTH = 40;

const PARAM_USAGE = "Write const speed = param(default, min, max) on its own line, outside any function.";
const VIEW_USAGE =
  "Write view(left, right, bottom, top), or view(radius) to centre on the origin, once and outside any function.";

/** An edge that depends on a slider or on `count` is not known yet, so it passes. */
function isEmptyView(edges: readonly GraphNode[]): boolean {
  const folded = lower(edges);
  if (!folded.every((edge) => isConstant(edge))) return false;
  const [left, right, bottom, top] = folded.map(({ value }) => value);
  return !(left < right && bottom < top);
}

export class Declarations {
  readonly sliders: Slider[] = [];
  view: GraphNode[] | undefined;
  readonly #graph: Graph;
  readonly #tree: Syntax.Program;

  constructor(graph: Graph, tree: Syntax.Program) {
    this.#graph = graph;
    this.#tree = tree;
  }

  /** Handles a call of `param`, and returns the slider's value. `call` is the call's syntax node. */
  declareSlider(args: readonly Value[], call: Span): GraphNode {
    const id = this.#findTopLevelDeclarator(call)?.id;
    if (id?.type !== "Identifier")
      throw new CompileError(
        call,
        `param must be assigned to a top-level const, which names the slider. ${PARAM_USAGE}`,
      );
    // Lowering folds an argument such as Math.exp(2) to a constant.
    const numbers = lower(this.#toNumbers(args, call)).map((node) => (isConstant(node) ? node.value : NaN));
    const [defaultValue, min, max] = numbers;
    if (numbers.length !== 3 || !Number.isFinite(max - min + defaultValue))
      throw new CompileError(call, `param takes three constant numbers. ${PARAM_USAGE}`);
    if (!(min <= defaultValue && defaultValue <= max && min < max))
      throw new CompileError(
        call,
        `A slider's default must be between its min and max, and min must be less than max. ${PARAM_USAGE}`,
      );
    const { name } = id;
    // The name becomes a key of the plain object `params`.
    if (name in Object.prototype)
      throw new CompileError(id, `JavaScript already uses the name ${name}. Give the slider another name.`);
    if (name.length > MAX_SLIDER_NAME_LENGTH)
      throw new CompileError(
        id,
        `A slider's name can have at most ${MAX_SLIDER_NAME_LENGTH} characters. Give it a shorter name.`,
      );
    if (this.sliders.length === SOURCE_LIMITS.params)
      throw new CompileError(
        call,
        `A scene can have at most ${SOURCE_LIMITS.params} sliders. Replace this param(…) with a plain number.`,
      );
    const index = this.sliders.push({ name, defaultValue, min, max }) - 1;
    return this.#graph.input(Input.FirstSlider + index);
  }

  /** Handles a call of `view`. `call` is the call's syntax node. */
  declareView(args: readonly Value[], call: Span): undefined {
    let edges = this.#toNumbers(args, call);
    if (edges.length === 1) {
      const [radius] = edges;
      edges = [this.#graph.neg(radius), radius, this.#graph.neg(radius), radius];
    }
    const fail = (problem: string): CompileError => new CompileError(call, `${problem} ${VIEW_USAGE}`);
    if (!this.#isTopLevelStatement(call)) throw fail("view cannot be called here.");
    if (this.view) throw fail("The view is already set.");
    if (edges.length !== 4) throw fail("view takes one number or four.");
    if (isEmptyView(edges))
      throw fail("This view is empty: left must be less than right, and bottom less than top.");
    this.view = edges;
  }

  #toNumbers(args: readonly Value[], call: Span): GraphNode[] {
    return args.map((arg) => requireNumber(this.#graph, arg, call));
  }

  #findTopLevelDeclarator(call: Span): Syntax.VariableDeclarator | undefined {
    return this.#tree.body
      .map(unwrapExport)
      .flatMap((statement) => (statement.type === "VariableDeclaration" ? statement.declarations : []))
      .find(({ init }) => init === call);
  }

  #isTopLevelStatement(call: Span): boolean {
    return this.#tree.body.some(
      (statement) => statement.type === "ExpressionStatement" && statement.expression === call,
    );
  }
}
