// Generates the JavaScript contenders for a user's scene. Each is a module like the one that `--against` takes.
// The code comes from the compiler's expression graph, so of the user's text it holds only plain names.
import {
  type Assignments,
  buildStep,
  collectNodes,
  expandRandom,
  Graph,
  type GraphNode,
  Input,
  type Program,
} from "../../sim/compiler/index.ts";
import type { Integrator } from "../../sim/index.ts";
import type { BaselineName } from "../contenders.ts";
import { approximate, TABLES } from "./approximations.ts";
import { buildCachedStep } from "./caches.ts";
import { foldInvariants } from "./fold.ts";
import { indent, type Names, writeStatements } from "./statements.ts";

/** If a loop's first calls are long, V8 sometimes settles on code that is three times slower. */
const BODIES_PER_CALL = 1024;

const DESCRIPTIONS: Record<BaselineName, string> = {
  "js-objects": "one object for each body, and the scene's formulas as they are written",
  "js-arrays": "one typed array for each field, and the scene's formulas as they are written",
  "js-tuned": "typed arrays, invariants folded, and tables in place of Math",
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

function expandRandomCalls(roots: GraphNode[]): GraphNode[] {
  const g = new Graph();
  return g.copy(roots, ({ op, value }, [index, salt]) =>
    op === "random" ? expandRandom(g, index, salt, value) : undefined,
  );
}

/** Any other name is replaced by a number, so that a scene from a link cannot put code in the module. */
function toPlainName(name: string | undefined, index: number): string {
  return name !== undefined && /^[A-Za-z]\w*$/.test(name) ? name : String(index);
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

function writeLoop(name: string, assignments: Assignments, program: Program, useObjects: boolean): string[] {
  const inputs = describeInputs(program);
  const getName = (field: number): string => toPlainName(program.fields[field], field);
  const names: Names = {
    getField: (field) => (useObjects ? `body.now_${getName(field)}` : `all_${getName(field)}[i]`),
    getOldValue: (field) => `old_${getName(field)}`,
    getInput: (input) => inputs[input][0],
  };
  const declarations = collectNodes(assignments.values()).flatMap(({ op, value }) =>
    op === "input" && inputs[value][1] ? `const ${inputs[value].join(" = ")};` : [],
  );
  const { hoisted, body } = writeStatements(assignments, names);
  const loop = [
    "for (let i = from | 0, end = to | 0; i < end; i++) {",
    ...indent(useObjects ? ["const body = bodies[i];", ...body] : body),
    "}",
  ];
  // `* 1` makes V8 unbox dt once, and not for each body.
  return [
    `function ${name}(from, to, stepSeconds, time) {`,
    ...indent(["const dt = stepSeconds * 1;", ...declarations, ...hoisted, ...loop]),
    "}",
  ];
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
  const { step, caches } = isTuned
    ? buildCachedStep(program, integrator)
    : { step: buildStep(program, integrator), caches: new Map() };
  const finalStep = transform(step, expandRandomCalls, ...(isTuned ? [approximate, foldInvariants] : []));
  const nodes = collectNodes(finalStep.values());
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
    ...[...caches.keys()].map((field) => `const all_${field} = new all_x.constructor(count);`),
    ...(caches.size > 0
      ? ["", ...writeLoop("fillCaches", caches, program, false), "fillCaches(0, count, firstDt, firstTime);"]
      : []),
    "",
    ...writeLoop("loop", finalStep, program, useObjects),
    "return loop;",
  ];
  return [
    `// ${contender}: ${DESCRIPTIONS[contender]}.`,
    ...tables.map(({ code }) => code),
    ...(usesRandom ? [SALT_CODE] : []),
    `
// The arrays are constants of this closure, so the JIT can compile their addresses into the loop.
function createLoop(fields, count, firstDt, firstTime) {
${indent(setUp).join("\n")}
}

let loop;

export default function step(fields, count, dt, time) {
  loop ??= createLoop(fields, count, dt, time);
  for (let from = 0; from < count; from += ${BODIES_PER_CALL}) loop(from, Math.min(from + ${BODIES_PER_CALL}, count), dt, time);
}
`,
  ].join("\n");
}
