// Generates the baselines of a custom scene as a good programmer would write them: one f64 loop that calls `Math`,
// with loop invariants hoisted, common subexpressions computed once, and real branches. The code is generated from
// the compiler's expression graph, so none of the user's text reaches `new Function`.
import {
  type Assignments,
  buildStep,
  collectNodes,
  type GraphNode,
  getColumnName,
  type Program,
} from "../../sim/compiler/index.ts";
import { Formula, type Integrator } from "../../sim/index.ts";
import { hashRandom } from "../../util/random.ts";
import type { Baseline, BaselineHost, KernelLoop, PositionReader } from "./baseline.ts";

/** The graph's operators that JavaScript spells differently. */
const JS_OPERATORS: Record<string, string> = { and: "&&", or: "||", "==": "===", "!=": "!==" };
/** `Math.pow` is many times slower than a few multiplications, so exponents up to this size are multiplied out. */
const MAX_EXPANDED_EXPONENT = 8;
/** The maximum number of conditions in one `if`. It bounds the size of the code when branches nest deeply. */
const MAX_GUARD_CONDITIONS = 20;

/** Returns the code that reads or writes one field of the current body. */
type FieldEmitter = (fieldIndex: number) => string;

/** One condition of an `if`: the boolean term `test` must equal `expected`. */
interface GuardCondition {
  readonly test: GraphNode;
  readonly expected: boolean;
}

function toVariableName({ id }: GraphNode): string {
  return `t${id}`;
}

function emitConstant({ kind, value }: GraphNode): string {
  if (kind === "bool") return String(Boolean(value));
  return Object.is(value, -0) ? "-0" : String(value);
}

/** Multiplies out a power whose exponent is a small constant multiple of ½. Any other calls `Math.pow`. */
function emitPower([baseTerm, exponentTerm]: readonly GraphNode[]): string {
  const base = toVariableName(baseTerm);
  const exponent = exponentTerm.op === "constant" ? exponentTerm.value : NaN;
  const magnitude = Math.abs(exponent);
  const canExpand = Number.isInteger(2 * exponent) && exponent !== 0 && magnitude <= MAX_EXPANDED_EXPONENT;
  if (!canExpand) return `Math.pow(${base}, ${toVariableName(exponentTerm)})`;
  const factors: string[] = Array(Math.floor(magnitude)).fill(base);
  if (!Number.isInteger(exponent)) factors.push(`Math.sqrt(${base})`);
  const product = `(${factors.join(" * ")})`;
  return exponent < 0 ? `1 / ${product}` : product;
}

function emitExpression(term: GraphNode, emitField: FieldEmitter): string {
  const { op, value, kind } = term;
  const args = term.args.map(toVariableName);
  const [a, b, c] = args;
  switch (op) {
    case "constant":
      return emitConstant(term);
    case "input":
      return kind === "int" ? `inputs[${value}] | 0` : `inputs[${value}]`;
    case "field":
      return emitField(value);
    case "index":
      return "i";
    case "count":
      return a;
    case "random":
      return `hashRandom(${a}, ${b}, ${value})`;
    case "select":
      return `${a} ? ${b} : ${c}`;
    case "neg":
      return `-${a}`;
    case "not":
      return `!${a}`;
    case "pow":
      return emitPower(term.args);
  }
  const isMathFunction = /^\w+$/.test(op) && !(op in JS_OPERATORS);
  return isMathFunction ? `Math.${op}(${args.join(", ")})` : `${a} ${JS_OPERATORS[op] ?? op} ${b}`;
}

function findCommonPrefix(a: GuardCondition[], b: GuardCondition[]): GuardCondition[] {
  const mismatch = a.findIndex(({ test, expected }, i) => test !== b[i]?.test || expected !== b[i].expected);
  return mismatch < 0 ? a : a.slice(0, mismatch);
}

/**
 * Recovers the branches that the compiler flattened into selects. For each term, it returns the conditions that
 * hold wherever the term is used, outermost first, so the term need only be computed when they are true.
 */
function collectGuards(
  terms: readonly GraphNode[],
  outputs: Iterable<GraphNode>,
): Map<GraphNode, GuardCondition[]> {
  const guards = new Map<GraphNode, GuardCondition[]>();
  for (const output of outputs) guards.set(output, []);
  // In reverse order, every use of a term is visited before the term itself.
  for (const term of terms.toReversed()) {
    for (const [argIndex, arg] of term.args.entries()) {
      const conditions = [...(guards.get(term) ?? [])];
      // The arguments of a select are the test, the value if it is true, and the value if it is false.
      if (term.op === "select" && argIndex > 0)
        conditions.push({ test: term.args[0], expected: argIndex === 1 });
      // Terms are emitted in order of id, and a test that is computed after a term cannot guard it.
      const usable = conditions.filter(({ test }) => test.id < arg.id).slice(0, MAX_GUARD_CONDITIONS);
      guards.set(arg, findCommonPrefix(guards.get(arg) ?? usable, usable));
    }
  }
  return guards;
}

function emitGuard(conditions: readonly GuardCondition[]): string {
  return conditions.map(({ test, expected }) => `${expected ? "" : "!"}${toVariableName(test)}`).join(" && ");
}

/** Emits the statements that compute the per-body terms. Consecutive terms with the same guard share an `if`. */
function emitLoopBody(
  terms: readonly GraphNode[],
  outputs: Iterable<GraphNode>,
  emitField: FieldEmitter,
): string[] {
  const guards = collectGuards(terms, outputs);
  const declarations: string[] = [];
  const statements: string[] = [];
  let openGuard = "";
  for (const term of terms.filter(({ varies }) => varies)) {
    const guard = emitGuard(guards.get(term) ?? []);
    if (guard !== openGuard) {
      if (openGuard) statements.push("}");
      if (guard) statements.push(`if (${guard}) {`);
      openGuard = guard;
    }
    const name = toVariableName(term);
    const assignment = `${name} = ${emitExpression(term, emitField)};`;
    // A guarded term is read outside its `if`, so it is declared at the top of the loop.
    if (guard) declarations.push(`let ${name} = ${term.kind === "bool" ? "false" : 0};`);
    statements.push(guard ? assignment : `const ${assignment}`);
  }
  if (openGuard) statements.push("}");
  return [...declarations, ...statements];
}

/**
 * Generates the body of a function `(columns, hashRandom) => { loop, readPosition }`, where `columns` holds one
 * array per field. With `useObjects`, the function first copies the columns into an array of objects.
 */
export function generateBaselineSource(step: Assignments, fieldCount: number, useObjects: boolean): string {
  const emitField: FieldEmitter = (fieldIndex) => (useObjects ? `p.f${fieldIndex}` : `f${fieldIndex}[i]`);
  const terms = collectNodes(step.values());
  const fieldNames = Array.from({ length: fieldCount }, (_, fieldIndex) => `f${fieldIndex}`);
  const fieldDeclarations = fieldNames.map((name) => `${name} = 0.5;`).join(" ");
  const fieldValues = fieldNames.map((name) => `${name}: ${name}[i]`).join(", ");
  const bodies = useObjects
    ? `Array.from(f0, (_, i) => Object.assign(new Body(), { ${fieldValues} }))`
    : "[]";
  const invariants = terms
    .filter(({ varies }) => !varies)
    .map((term) => `const ${toVariableName(term)} = ${emitExpression(term, emitField)};`);
  const stores = [...step].map(([fieldIndex, term]) => `${emitField(fieldIndex)} = ${toVariableName(term)};`);
  return `
    const [${fieldNames.join(", ")}] = columns;
    class Body { ${fieldDeclarations} }
    const bodies = ${bodies};
    function loop({ inputs }, from, to) {
      ${invariants.join("\n")}
      for (let i = from | 0, end = to | 0; i < end; i++) {
        ${useObjects ? "const p = bodies[i];" : ""}
        ${emitLoopBody(terms, step.values(), emitField).join("\n")}
        ${stores.join("\n")}
      }
    }
    return { loop, readPosition(i) { const p = bodies[i]; return [${emitField(0)}, ${emitField(1)}]; } };`;
}

export function createCustomBaseline(program: Program, integrator: Integrator | undefined): Baseline {
  function getWorldColumns({ arrays }: BaselineHost): Float32Array[] {
    return program.fields.map((field) => arrays[getColumnName(field) as "x"]);
  }

  function install(host: BaselineHost, columns: ArrayLike<number>[], useObjects: boolean): PositionReader {
    const code = generateBaselineSource(buildStep(program, integrator), columns.length, useObjects);
    const { loop, readPosition } = new Function("columns", "hashRandom", code)(columns, hashRandom);
    host.replaceKernel(Formula, loop as KernelLoop<Formula>);
    return readPosition;
  }

  return {
    objects: (host) => install(host, getWorldColumns(host), true),
    tuned(host, Column) {
      const columns = getWorldColumns(host).map((column) => new Column(column));
      return install(host, columns, false);
    },
  };
}
