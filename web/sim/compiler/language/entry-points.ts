// The three functions that the lab calls in a scene.
import type * as Syntax from "acorn";
import { type GraphNode, Input } from "../graph.ts";
import { CompileError, type Span } from "./diagnostics.ts";

/** The order is part of how `random()` numbers its draws, so changing it would change saved runs. */
export const ENTRY_POINTS = ["start", "force", "update"] as const;
export type EntryPoint = (typeof ENTRY_POINTS)[number];

export const SIGNATURES: Record<EntryPoint, string> = {
  start: "start(b)",
  force: "force(b, time)",
  update: "update(b, dt, time)",
};

/** The arguments that each one receives after the body. */
export const ENTRY_INPUTS: Record<EntryPoint, readonly Input[]> = {
  start: [],
  force: [Input.Time],
  update: [Input.Dt, Input.Time],
};

export interface CompiledEntry {
  readonly definition: Syntax.Function;
  /** Where a diagnostic about the whole function points: at its name, if it has one. */
  readonly span: Span;
  /** The final value of each field that it changes, by name. */
  readonly assigned: ReadonlyMap<string, GraphNode>;
  readonly returnsValue: boolean;
}

/** The entry points that the source defines. */
export type CompiledEntries = Partial<Record<EntryPoint, CompiledEntry>>;

export function isParameterNamed(parameter: Syntax.Pattern | undefined, name: string): boolean {
  return parameter?.type === "Identifier" && parameter.name === name;
}

/** Arguments are passed by position, so a parameter in the wrong position would silently get the wrong value. */
export function checkParameters(entry: EntryPoint, { params }: Syntax.Function): void {
  const fix = `Write ${SIGNATURES[entry]}.`;
  const [first, second] = params;
  const extra = params[1 + ENTRY_INPUTS[entry].length];
  if (extra) throw new CompileError(extra, `${entry} does not receive this parameter. ${fix}`);
  if (isParameterNamed(first, "dt") || isParameterNamed(first, "time"))
    throw new CompileError(first, `The first parameter must be the body. ${fix}`);
  if (entry === "force" && isParameterNamed(second, "dt"))
    throw new CompileError(
      second,
      `force receives the time, not dt, because the integrator applies dt. ${fix}`,
    );
}
