// The compiler's front end: from a scene's source to a `Program`.
import { sum } from "../../../util/statistics.ts";
import { formatInteger, formatList } from "../../../util/text/index.ts";
import { lower } from "../codegen/lower.ts";
import { type Assignments, collectNodes, Graph, type GraphNode } from "../graph.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import type { Program } from "../program.ts";
import { ACCELERATION, BodyObject, FieldTable } from "./body.ts";
import { Declarations } from "./declarations.ts";
import { CompileError, createDiagnostic, SourceError, type Span, TOO_LARGE } from "./diagnostics.ts";
import { compileEnergy } from "./energy.ts";
import {
  type CompiledEntries,
  type CompiledEntry,
  checkParameters,
  ENTRY_INPUTS,
  ENTRY_POINTS,
  type EntryPoint,
  SIGNATURES,
} from "./entry-points.ts";
import { Evaluator } from "./evaluator.ts";
import { Globals } from "./globals.ts";
import { compileNeighbours } from "./neighbours.ts";
import { Scope } from "./scope.ts";
import { checkSubset } from "./subset.ts";
import { parseSource } from "./syntax.ts";
import { isFunction } from "./values.ts";
import { findWarnings } from "./warnings.ts";

function checkLength({ length }: string): void {
  const limit = SOURCE_LIMITS.characters;
  if (length > limit)
    throw new CompileError(
      { start: limit, end: limit + 1 },
      `The source has ${formatInteger(length)} characters, and the limit is ${formatInteger(limit)}. Remove some code or comments.`,
    );
}

function countOperations(roots: Iterable<GraphNode> = []): number {
  // An array's values are counted each time that it is read, since each read passes a table of them.
  return sum(collectNodes(lower([...roots])).map(({ op, args }) => (op === "gather" ? args.length : 1)));
}

function checkEntryPoints(
  { start, force, update }: CompiledEntries,
  neighbours: Program["neighbours"],
  neighboursSpan: Span | undefined,
): void {
  const lastInStep = (update ?? force)?.span ?? neighboursSpan;
  if (!start && !lastInStep)
    throw new CompileError(
      { start: 0, end: 0 },
      `The scene has nothing to run. Write at least one of the functions ${formatList(Object.values(SIGNATURES))}.`,
    );
  if (start && countOperations(start.assigned.values()) > SOURCE_LIMITS.operations)
    throw new CompileError(start.span, TOO_LARGE);
  const pairRoots = [
    neighbours?.inputs ?? [],
    neighbours?.sums.map(({ contribution }) => contribution) ?? [],
  ];
  const stepOperations = [force?.assigned.values(), update?.assigned.values(), ...pairRoots].map(
    countOperations,
  );
  if (lastInStep && sum(stepOperations) > SOURCE_LIMITS.operations)
    throw new CompileError(lastInStep, TOO_LARGE);
}

function buildProgram(source: string): Program {
  checkLength(source);
  const tree = parseSource(source);
  checkSubset(tree);

  const graph = new Graph();
  const evaluator = new Evaluator(graph);
  const fields = new FieldTable();
  const declarations = new Declarations(graph, tree);
  const globals = new Globals(graph, declarations, evaluator);
  const topLevel = new Scope(globals.scope);
  evaluator.runBlock(tree.body, topLevel);
  evaluator.endTopLevel();

  function compileEntry(entry: EntryPoint): CompiledEntry | undefined {
    const value = topLevel.getOwnValue(entry);
    if (!isFunction(value) || !value.definition) return undefined;
    const { definition } = value;
    checkParameters(entry, definition);
    globals.beginEntryPoint(entry);
    const body = new BodyObject(graph, fields, entry);
    const span = definition.id ?? definition;
    const result = value.call([body, ...ENTRY_INPUTS[entry].map((input) => graph.input(input))], span);
    return { definition, span, assigned: body.collectChanges(), returnsValue: result !== undefined };
  }

  function toAssignments(entry: CompiledEntry | undefined): Assignments {
    return new Map([...(entry?.assigned ?? [])].map(([name, node]) => [fields.names.indexOf(name), node]));
  }

  const entries: CompiledEntries = {};
  for (const entry of ENTRY_POINTS) entries[entry] = compileEntry(entry);
  globals.beginEntryPoint("neighbours");
  const neighbours = declarations.neighbours && compileNeighbours(graph, fields, declarations.neighbours);
  checkEntryPoints(entries, neighbours, declarations.neighbours?.span);

  const { start, force, update } = entries;
  const warnings = findWarnings({ tree, entries, fields, calledFunctions: evaluator.calledFunctions });
  // It comes last, so that it cannot change how the step's nodes or draws are numbered.
  const energyValue = topLevel.getOwnValue("energy");
  const energy = isFunction(energyValue)
    ? compileEnergy(graph, fields, energyValue, evaluator.calledFunctions)
    : undefined;
  warnings.push(...(energy?.warnings ?? []));
  return {
    fields: fields.names,
    sliders: declarations.sliders,
    view: declarations.view ?? declarations.wrap,
    wrap: declarations.wrap,
    neighbours,
    start: toAssignments(start),
    force: force && ACCELERATION.map((name) => force.assigned.get(name) ?? graph.constant(0)),
    update: toAssignments(update),
    energy: energy?.energy,
    warnings: warnings.map(({ span, text }) => createDiagnostic(source, span, text)),
  };
}

/** Throws a `SourceError` for the first compile error. */
export function compileProgram(source: string): Program {
  try {
    return buildProgram(source);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    throw new SourceError(createDiagnostic(source, error.span, error.message));
  }
}
