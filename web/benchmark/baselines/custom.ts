// A user's formula as a good programmer would write it by hand: one loop in f64 with Math, invariants outside it,
// nothing worked out twice, and real branches. It is written from the graph, so none of the user's text is in it.
import {
  type Assignments,
  columnOf,
  type Program,
  reach,
  stepOf,
  type Term,
} from "../../sim/compiler/index.ts";
import { Formula, type Integrator } from "../../sim/index.ts";
import { hashRandom } from "../../util/random.ts";
import type { Baseline, Host, Loop } from "./baseline.ts";

const OPERATORS: Record<string, string> = { and: "&&", or: "||", "==": "===", "!=": "!==" };

const nameOf = ({ id }: Term): string => `t${id}`;

function expression(term: Term, field: (number: number) => string): string {
  const { op, value, kind } = term;
  const [a, b, c] = term.args.map(nameOf);
  const exponent = op === "pow" && term.args[1].op === "constant" ? term.args[1].value : NaN;
  if (op === "constant") return kind === "truth" ? `${!!value}` : Object.is(value, -0) ? "-0" : `${value}`;
  if (op === "input") return `inputs[${value}]${kind === "bits" ? " | 0" : ""}`;
  if (op === "field") return field(value);
  if (op === "index") return "i";
  if (op === "count") return a;
  if (op === "random") return `noise(${a}, ${b}, ${value})`;
  if (op === "select") return `${a} ? ${b} : ${c}`;
  if (op === "neg" || op === "not") return `${op === "neg" ? "-" : "!"}${a}`;
  // Math.pow is many times slower than a few multiplications.
  if (Number.isInteger(2 * exponent) && exponent !== 0 && Math.abs(exponent) <= 8) {
    const factors = [
      ...Array(Math.floor(Math.abs(exponent))).fill(a),
      ...(exponent % 1 ? [`Math.sqrt(${a})`] : []),
    ];
    return `${exponent < 0 ? "1 / " : ""}(${factors.join(" * ")})`;
  }
  if (op in OPERATORS || !/^\w+$/.test(op)) return `${a} ${OPERATORS[op] ?? op} ${b}`;
  return `Math.${op}(${term.args.map(nameOf).join(", ")})`;
}

/** For each term, the conditions under which anything reads it, outermost first. */
function guardsOf(terms: readonly Term[], results: Iterable<Term>): Map<Term, string[]> {
  const guards = new Map<Term, string[]>([...results].map((term) => [term, []]));
  for (const term of terms.toReversed()) {
    for (const [place, arg] of term.args.entries()) {
      const [test] = term.args;
      // A condition that is worked out after the term cannot guard it.
      const side = term.op === "select" && place > 0 ? [`${place === 1 ? "" : "!"}${nameOf(test)}`] : [];
      const wanted = [...(guards.get(term) ?? []), ...side]
        .filter((guard) => Number(/\d+/.exec(guard)) < arg.id)
        .slice(0, 20);
      const known = guards.get(arg) ?? wanted;
      const parts = known.findIndex((guard, i) => guard !== wanted[i]);
      guards.set(arg, parts < 0 ? known : known.slice(0, parts));
    }
  }
  return guards;
}

/** The text of a function that takes the fields' storage and gives the loop. */
export function javaScriptFor(step: Assignments, fields: number, objects: boolean): string {
  const field = (number: number): string => (objects ? `p.f${number}` : `f${number}[i]`);
  const terms = reach(step.values());
  const guards = guardsOf(terms, step.values());
  const declare = (term: Term): string => `const ${nameOf(term)} = ${expression(term, field)};`;
  const guarded = terms.filter((term) => term.varies && guards.get(term)?.length);
  const body: string[] = guarded.map(
    (term) => `let ${nameOf(term)} = ${term.kind === "truth" ? "false" : 0};`,
  );
  let open = "";
  for (const term of terms.filter(({ varies }) => varies)) {
    const guard = guards.get(term)?.join(" && ") ?? "";
    if (guard !== open) body.push(`${open ? "}" : ""}${guard ? ` if (${guard}) {` : ""}`);
    open = guard;
    body.push(guard ? `${nameOf(term)} = ${expression(term, field)};` : declare(term));
  }
  if (open) body.push("}");
  const names = Array.from({ length: fields }, (_, number) => `f${number}`);
  return `const [${names}] = columns;
class Body { ${names.map((name) => `${name} = 0.5;`).join(" ")} }
const bodies = ${objects ? `Array.from(f0, (_, i) => Object.assign(new Body(), { ${names.map((name) => `${name}: ${name}[i]`)} }))` : "[]"};
function loop({ inputs }, from, to) {
${terms
  .filter(({ varies }) => !varies)
  .map(declare)
  .join("\n")}
for (let i = from | 0, end = to | 0; i < end; i++) {
${objects ? "const p = bodies[i];" : ""}
${body.join("\n")}
${[...step].map(([number, term]) => `${field(number)} = ${nameOf(term)};`).join("\n")}
}
}
return { loop, position(i) { const p = bodies[i]; return [${field(0)}, ${field(1)}]; } };`;
}

export function baselineFor(program: Program, integrator: Integrator | undefined): Baseline {
  function plugIn(
    host: Host,
    columns: ArrayLike<number>[],
    objects: boolean,
  ): ReturnType<Baseline["objects"]> {
    const text = javaScriptFor(stepOf(program, integrator), columns.length, objects);
    const { loop, position } = new Function("columns", "noise", text)(columns, hashRandom);
    host.replace(Formula, loop as Loop<Formula>);
    return position;
  }
  const columnsOf = ({ arrays }: Host): Float32Array[] =>
    program.fields.map((field) => arrays[columnOf(field) as "x"]);
  return {
    objects: (host) => plugIn(host, columnsOf(host), true),
    tuned: (host, Column) =>
      plugIn(
        host,
        columnsOf(host).map((column) => new Column(column)),
        false,
      ),
  };
}
