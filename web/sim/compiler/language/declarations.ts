// `param(…)`, `view(…)`, `wrap(…)` and `neighbours(…)`. They look like calls, but they declare things, so they must be at the top level.
import type * as Syntax from "acorn";
import { lower } from "../codegen/lower.ts";
import { type Graph, type GraphNode, Input, isConstant } from "../graph.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import type { Slider } from "../program.ts";
import { CompileError, type Span } from "./diagnostics.ts";
import { unwrapExport } from "./evaluator.ts";
import { type FunctionValue, isFunction, isGraphNode, requireNumber, type Value } from "./values.ts";

/** A slider's name is also its label in the panel. */
const MAX_SLIDER_NAME_LENGTH = 40;

const PARAM_USAGE = "Write const speed = param(default, min, max) on its own line, outside any function.";
const NEIGHBOURS_USAGE = "Write neighbours(reach, (b, other, dx, dy) => { … }) once, outside any function.";
/** The body, the other body, dx and dy. */
const MAX_PAIR_PARAMETERS = 4;

export interface NeighboursDeclaration {
  readonly reach: GraphNode;
  readonly visit: FunctionValue;
  readonly span: Span;
}

/** An edge that depends on a slider or on `count` is not known yet, so it passes. */
function isEmptyBox(edges: readonly GraphNode[]): boolean {
  const folded = lower(edges);
  if (!folded.every((edge) => isConstant(edge))) return false;
  const [left, right, bottom, top] = folded.map(({ value }) => value);
  return !(left < right && bottom < top);
}

export class Declarations {
  readonly sliders: Slider[] = [];
  view: GraphNode[] | undefined;
  wrap: GraphNode[] | undefined;
  neighbours: NeighboursDeclaration | undefined;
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

  /** Handles a call of `view` or `wrap`. `call` is the call's syntax node. */
  declareBox(name: "view" | "wrap", args: readonly Value[], call: Span): undefined {
    let edges = this.#toNumbers(args, call);
    if (edges.length === 1) {
      const [radius] = edges;
      edges = [this.#graph.neg(radius), radius, this.#graph.neg(radius), radius];
    }
    const usage = `Write ${name}(left, right, bottom, top), or ${name}(radius) to centre on the origin, once and outside any function.`;
    const fail = (problem: string): CompileError => new CompileError(call, `${problem} ${usage}`);
    if (!this.#isTopLevelStatement(call)) throw fail(`${name} cannot be called here.`);
    if (this[name]) throw fail(`The ${name} is already set.`);
    if (edges.length !== 4) throw fail(`${name} takes one number or four.`);
    if (isEmptyBox(edges))
      throw fail(`This ${name} is empty: left must be less than right, and bottom less than top.`);
    this[name] = edges;
  }

  declareNeighbours([reach, visit, ...rest]: readonly Value[], call: Span): undefined {
    const fail = (problem: string): CompileError => new CompileError(call, `${problem} ${NEIGHBOURS_USAGE}`);
    if (!this.#isTopLevelStatement(call)) throw fail("neighbours cannot be called here.");
    if (this.neighbours)
      throw fail(
        "A scene has one neighbours. For a shorter reach as well, test the distance inside it with if.",
      );
    if (!isGraphNode(reach) || !isFunction(visit) || !visit.definition || rest.length > 0)
      throw fail("neighbours takes a distance and a function.");
    if (visit.definition.params.length > MAX_PAIR_PARAMETERS)
      throw fail("Its function receives only two bodies, dx and dy.");
    const [distance] = this.#toNumbers([reach], call);
    const [folded] = lower([distance]);
    if (isConstant(folded) && !(folded.value > 0)) throw fail("The reach must be more than 0.");
    this.neighbours = { reach: distance, visit, span: call };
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
