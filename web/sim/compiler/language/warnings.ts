// Finds code that compiles, but is probably a mistake.
import type * as Syntax from "acorn";
import { collectNodes, type GraphNode, Input } from "../graph.ts";
import { MOTION_FIELDS } from "../program.ts";
import type { FieldTable } from "./body.ts";
import type { Span } from "./diagnostics.ts";
import {
  type CompiledEntries,
  ENTRY_POINTS,
  type EntryPoint,
  isParameterNamed,
  SIGNATURES,
} from "./entry-points.ts";
import { findSimilarName } from "./spelling.ts";

export interface Warning {
  readonly span: Span;
  readonly text: string;
}

/** What the compiler has learnt about the source. */
export interface Analysis {
  readonly tree: Syntax.Program;
  readonly entries: CompiledEntries;
  readonly fields: FieldTable;
  readonly calledFunctions: ReadonlySet<Syntax.Function>;
}

/** What other engines and libraries call each entry point. */
const FOREIGN_NAMES: Record<EntryPoint, RegExp> = {
  start: /^(setup|init|create|spawn)$/,
  force: /^accelerat/,
  update: /^(draw|tick|step|loop|animate)$/,
};

/** An unused function whose name suggests that it was meant as a missing entry point. */
function findMisnamedEntryPoints({ tree, entries, calledFunctions }: Analysis): Warning[] {
  const missing = ENTRY_POINTS.filter((entry) => !entries[entry]);
  return tree.body.flatMap((statement) => {
    if (statement.type !== "FunctionDeclaration" || calledFunctions.has(statement)) return [];
    const { name } = statement.id;
    const intended =
      findSimilarName(name, missing) ?? missing.find((entry) => FOREIGN_NAMES[entry].test(name));
    if (!intended) return [];
    return { span: statement.id, text: `Nothing calls ${name}. Did you mean to name it ${intended}?` };
  });
}

function findMiscasedFields({ fields }: Analysis): Warning[] {
  return [...fields.firstUses]
    .filter(([name]) => MOTION_FIELDS.includes(name.toLowerCase()))
    .map(([name, span]) => ({
      span,
      text: `Names are case-sensitive, so b.${name} is a new field. Did you mean b.${name.toLowerCase()}?`,
    }));
}

function findMisplacedTime({ entries }: Analysis): Warning[] {
  const second = entries.update?.definition.params[1];
  if (!second || !isParameterNamed(second, "time")) return [];
  return [{ span: second, text: `This parameter receives dt, not the time. Write ${SIGNATURES.update}.` }];
}

function findUnassignedFields({ fields }: Analysis): Warning[] {
  return [...fields.firstUses]
    .filter(([name]) => !fields.assigned.has(name))
    .map(([name, span]) => ({
      span,
      text: `Nothing sets b.${name}, so it is always 0. Check the spelling, or set it in ${SIGNATURES.start}.`,
    }));
}

function findReturnedForce({ entries: { force } }: Analysis): Warning[] {
  if (!force?.returnsValue || force.assigned.size > 0) return [];
  return [{ span: force.span, text: "The value that force returns is ignored. Set b.ax and b.ay instead." }];
}

function findUnusedVelocity({ entries: { start, force, update } }: Analysis): Warning[] {
  if (force || update || !(start?.assigned.has("vx") || start?.assigned.has("vy"))) return [];
  const text =
    "start sets a velocity, but nothing applies it. Add function force(b) {} to turn on the integrator, or write b.x += b.vx * dt in update.";
  return [{ span: start.span, text }];
}

/** `b.x += b.vx * dt` in a scene whose integrator already does that. */
function findDoubleIntegration({ entries: { force, update }, fields }: Analysis): Warning[] {
  if (!force || !update) return [];
  const isField = ({ op, value }: GraphNode, name: string): boolean =>
    op === "field" && fields.names[value] === name;
  const isDt = ({ op, value }: GraphNode): boolean => op === "input" && value === Input.Dt;
  const isVelocityTimesDt = ({ op, args }: GraphNode, axis: string): boolean =>
    op === "*" && args.some(isDt) && args.some((arg) => isField(arg, `v${axis}`));
  const isEulerStep = ({ op, args }: GraphNode, axis: string): boolean =>
    op === "+" && args.some((arg) => isField(arg, axis)) && args.some((arg) => isVelocityTimesDt(arg, axis));

  for (const axis of ["x", "y"]) {
    const position = update.assigned.get(axis);
    if (!position || !collectNodes([position]).some((node) => isEulerStep(node, axis))) continue;
    const text = `update moves each body twice: with a force, the integrator already adds b.v${axis} * dt to b.${axis}. Remove that from update.`;
    return [{ span: update.span, text }];
  }
  return [];
}

/** The editor shows only the first warning, so a check for a cause comes before the check for its symptom. */
const CHECKS = [
  findMisnamedEntryPoints,
  findMisplacedTime,
  findMiscasedFields,
  findUnassignedFields,
  findReturnedForce,
  findUnusedVelocity,
  findDoubleIntegration,
];

export function findWarnings(analysis: Analysis): Warning[] {
  return CHECKS.flatMap((check) => check(analysis));
}
