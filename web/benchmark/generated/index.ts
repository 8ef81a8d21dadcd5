// Generates the JavaScript contenders for a user's scene. Each is a module like the one that `--against` takes.
// The code comes from the compiler's expression graph, so of the user's text it holds only plain names.
import {
  type Assignments,
  buildReach,
  buildStep,
  collectNodes,
  expandRandom,
  Graph,
  type GraphNode,
  Input,
  type Neighbours,
  type Program,
  planStep,
  toPlainName,
} from "../../sim/compiler/index.ts";
import type { Integrator } from "../../sim/index.ts";
import { indent } from "../../util/text/index.ts";
import type { BaselineName } from "../contenders.ts";
import { approximate, TABLES } from "./approximations.ts";
import { buildCachedStep } from "./caches.ts";
import { factorAndFold } from "./factor.ts";
import { GRID_CODE, listContributions, writePairCode } from "./pairs.ts";
import { type Names, writeStatements } from "./statements.ts";

/** If a loop's first calls are long, V8 sometimes settles on code that is three times slower. */
const BODIES_PER_CALL = 1024;

const DESCRIPTIONS: Record<BaselineName, string> = {
  "js-objects": "one object for each body, and the scene's formulas as they are written",
  "js-arrays": "one typed array for each field, and the scene's formulas as they are written",
  "js-tuned": "typed arrays, with invariants folded, results reused and cheaper maths",
};

const SALT_CODE = `// The seed of random() in one step.
function mixBits(bits) {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
const getSalt = (stepIndex) => mixBits(mixBits(2) + stepIndex + 1);`;

/** `time` is what the scene's own first function gets: the step's start for `force`, and its end for `update`. */
export function isTimeAtEnd({ force }: Program): boolean {
  return !force;
}

function transform(
  assignments: Assignments,
  ...passes: ((roots: GraphNode[]) => GraphNode[])[]
): Assignments {
  const roots = passes.reduce((nodes, pass) => pass(nodes), [...assignments.values()]);
  return new Map([...assignments.keys()].map((field, i) => [field, roots[i]]));
}

/** Rewrites the two operations that JavaScript has no function for. */
function expandBuiltins(roots: GraphNode[]): GraphNode[] {
  const g = new Graph();
  return g.copy(roots, ({ op, value }, [index, ...rest]) => {
    if (op === "random") return expandRandom(g, index, rest[0], value);
    if (op !== "element") return undefined;
    if (!rest.some(({ varies }) => varies)) return g.apply("at", g.apply("array", ...rest), index);
    return rest.reduce((others, element, i) => g.select(g.equal(index, i), element, others), g.constant(NaN));
  });
}

/** Lists the name of each input that some nodes read, with the code for its value if it is not an argument of the loop. */
function describeInputs(program: Program): [name: string, code?: string][] {
  const startTime = isTimeAtEnd(program) ? "(time - dt)" : "time";
  const inputs: [string, string?][] = [];
  inputs[Input.Dt] = ["dt"];
  inputs[Input.Time] = [startTime];
  inputs[Input.Count] = ["count"];
  for (const name of ["X", "Y", "Vx", "Vy", "Down"] as const)
    inputs[Input[`Pointer${name}`]] = [`pointer${name}`, "0"];
  inputs[Input.Salt] = ["salt", `getSalt(Math.round(${startTime} / dt))`];
  for (const [index, { name, defaultValue }] of program.sliders.entries())
    inputs[Input.FirstSlider + index] = [`slider_${toPlainName(name, index)}`, String(defaultValue)];
  return inputs;
}

/** Returns a function of a range of bodies. `statements` may read the inputs that `assignments` do. */
function writeFunction(
  name: string,
  assignments: Assignments,
  program: Program,
  statements: readonly string[],
): string[] {
  const inputs = describeInputs(program);
  const declarations = collectNodes(assignments.values()).flatMap(({ op, value }) =>
    op === "input" && inputs[value][1] ? `const ${inputs[value].join(" = ")};` : [],
  );
  // `* 1` makes V8 unbox dt once, and not for each body.
  return [
    "",
    `function ${name}(from, to, stepSeconds, time) {`,
    ...indent(["const dt = stepSeconds * 1;", ...declarations, ...statements]),
    "}",
  ];
}

/** A number past the scene's fields is that of a cache or a temporary value. */
function nameField({ fields }: Program, field: number): string {
  return field < fields.length ? toPlainName(fields[field], field) : `${field}_kept`;
}

function createNames(program: Program, useObjects = false): Names {
  const inputs = describeInputs(program);
  const getName = (field: number): string => nameField(program, field);
  return {
    getField: (field) => (useObjects ? `body.now_${getName(field)}` : `all_${getName(field)}[i]`),
    getOldValue: (field) => `old_${getName(field)}`,
    getInput: (input) => inputs[input][0],
  };
}

function writeLoop(name: string, assignments: Assignments, program: Program, useObjects = false): string[] {
  const { hoisted, body } = writeStatements(assignments, createNames(program, useObjects));
  const loopBody = useObjects ? ["const body = bodies[i];", ...body] : body;
  return writeFunction(name, assignments, program, [
    ...hoisted,
    "for (let i = from | 0, end = to | 0; i < end; i++) {",
    ...indent(loopBody),
    "}",
  ]);
}

/** The part of a contender that differs between sources with and without neighbours. */
interface StepCode {
  /** Every graph that the code was written from. */
  readonly graphs: readonly Assignments[];
  readonly setUp: readonly string[];
  /** The statements of one step. */
  readonly calls: readonly string[];
}

type Prepare = (assignments: Assignments) => Assignments;

const declareColumn = (field: number): string => `const all_${field}_kept = new all_x.constructor(count);`;

function writePlainStep(
  program: Program,
  integrator: Integrator | undefined,
  contender: BaselineName,
  prepare: Prepare,
): StepCode {
  const { step, caches } =
    contender === "js-tuned"
      ? buildCachedStep(program, integrator)
      : { step: buildStep(program, integrator), caches: new Map() };
  const finalStep = prepare(step);
  const fills = [...caches].map(([field, node]) => transform(new Map([[field, node]]), expandBuiltins));
  const fillCalls = fills.map((_, index) => `run(fillCache${index}, dt, time);`);
  return {
    graphs: [finalStep, ...fills],
    setUp: [
      ...[...caches.keys()].map(declareColumn),
      ...fills.flatMap((fill, index) => writeLoop(`fillCache${index}`, fill, program)),
      ...(fills.length > 0 ? ["let cachedDt;"] : []),
      ...writeLoop("loop", finalStep, program, contender === "js-objects"),
    ],
    calls: [
      ...(fills.length > 0
        ? ["if (dt !== cachedDt) {", ...indent([...fillCalls, "cachedDt = dt;"]), "}"]
        : []),
      "run(loop, dt, time);",
    ],
  };
}

function writeStepWithNeighbours(
  program: Program,
  integrator: Integrator | undefined,
  contender: BaselineName,
  prepare: Prepare,
): StepCode {
  const neighbours = program.neighbours as Neighbours;
  const { passes, columnCount } = planStep(program, integrator);
  const names = createNames(program);
  const getColumn = (field: number): string => `all_${nameField(program, field)}`;
  const loops = passes.map(({ assignments }) => prepare(assignments));
  const contributions = prepare(listContributions(neighbours, contender === "js-tuned"));
  const pairs = writePairCode(neighbours, contributions, !!program.wrap, names.getInput, getColumn);
  const reach = transform(buildReach(program), expandBuiltins);
  const { hoisted, body } = writeStatements(reach, { ...names, writeResult: (_, value) => value });
  return {
    graphs: [...loops, contributions],
    setUp: [
      ...Array.from({ length: columnCount - program.fields.length }, (_, i) =>
        declareColumn(program.fields.length + i),
      ),
      ...pairs.setUp,
      ...writeFunction("findReachAndEdges", reach, program, [...hoisted, `return [${body.join(", ")}];`]),
      ...writeFunction("sumPairs", contributions, program, pairs.loop),
      ...loops.flatMap((loop, index) => (loop.size > 0 ? writeLoop(`loop${index}`, loop, program) : [])),
    ],
    calls: passes.flatMap(({ assignments, pairInputs }, index) => [
      ...(assignments.size > 0 ? [`run(loop${index}, dt, time);`] : []),
      ...(pairInputs
        ? [
            `sortBodies(findReachAndEdges(0, 0, dt, time), ${pairInputs.map(getColumn).join(", ")});`,
            "run(sumPairs, dt, time);",
            "storeSums();",
          ]
        : []),
    ]),
  };
}

/** The objects are copied from the arrays at first, and back whenever the benchmark checks them. */
function writeObjects(names: readonly string[]): string[] {
  return [
    `class Body { ${names.map((name) => `now_${name} = 0.5;`).join(" ")} }`,
    `const bodies = Array.from({ length: count }, (_, i) => Object.assign(new Body(), { ${names.map((name) => `now_${name}: all_${name}[i]`).join(", ")} }));`,
    `step.copyBack = () => bodies.forEach((body, i) => { ${names.map((name) => `all_${name}[i] = body.now_${name};`).join(" ")} });`,
  ];
}

/** Returns the text of a module whose default export takes one step. */
export function generateBaseline(
  program: Program,
  integrator: Integrator | undefined,
  contender: BaselineName,
): string {
  const useObjects = contender === "js-objects";
  const isTuned = contender === "js-tuned";
  const prepare: Prepare = (assignments) =>
    transform(assignments, expandBuiltins, ...(isTuned ? [approximate, factorAndFold] : []));
  const code = (program.neighbours ? writeStepWithNeighbours : writePlainStep)(
    program,
    integrator,
    contender,
    prepare,
  );
  const nodes = code.graphs.flatMap((graph) => collectNodes(graph.values()));
  const tables = TABLES.filter((_, index) =>
    nodes.some(({ op, value }) => op === "lookup" && value === index),
  );
  const usesRandom = nodes.some(({ op, value }) => op === "input" && value === Input.Salt);
  const names = program.fields.map(toPlainName);

  const setUp = [
    ...names.map((name, field) =>
      name === program.fields[field]
        ? `const all_${name} = fields.${name};`
        : `const all_${name} = Object.values(fields)[${field}];`,
    ),
    ...(useObjects ? writeObjects(names) : []),
    ...code.setUp,
    "",
    "function run(loop, dt, time) {",
    `  for (let from = 0; from < count; from += ${BODIES_PER_CALL}) loop(from, Math.min(from + ${BODIES_PER_CALL}, count), dt, time);`,
    "}",
    "return (dt, time) => {",
    ...indent(code.calls),
    "};",
  ];
  return [
    `// ${contender}: ${DESCRIPTIONS[contender]}.`,
    ...tables.map(({ code }) => code),
    ...(usesRandom ? [SALT_CODE] : []),
    ...(program.neighbours ? [GRID_CODE] : []),
    `
// The arrays are constants of this closure, so the JIT can compile their addresses into the loop.
function createStep(fields, count) {
${indent(setUp).join("\n")}
}

let takeStep;

export default function step(fields, count, dt, time) {
  takeStep ??= createStep(fields, count);
  takeStep(dt, time);
}
`,
  ].join("\n");
}
