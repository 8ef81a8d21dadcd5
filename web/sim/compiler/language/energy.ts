// Compiles a source's optional `energy(b, time)`. A released source may have a helper of that name, so nothing here is an error.
import { type Graph, type GraphNode, Input } from "../graph.ts";
import { type FieldTable, normaliseSpelling } from "./body.ts";
import { CompileError } from "./diagnostics.ts";
import { type FunctionValue, type ObjectValue, requireNumber } from "./values.ts";
import type { Warning } from "./warnings.ts";

/** A function that the source calls itself may be only a helper, so it gets no warning. */
export function compileEnergy(
  graph: Graph,
  fields: FieldTable,
  energy: FunctionValue,
  calledFunctions: ReadonlySet<unknown>,
): { energy?: GraphNode; warnings: Warning[] } {
  const { definition } = energy;
  if (!definition) return { warnings: [] };
  const body: ObjectValue = {
    example: "b.x",
    getProperty(spelling, span) {
      const name = normaliseSpelling(spelling);
      if (name === "index") return graph.intToFloat(graph.bodyIndex());
      if (fields.names.includes(name)) return graph.field(fields.names.indexOf(name));
      throw new CompileError(span, `Nothing sets b.${name}.`);
    },
  };
  const isCalled = calledFunctions.has(definition);
  const span = definition.id ?? definition;
  try {
    const args = [body, graph.input(Input.Time)].slice(0, definition.params.length);
    if (args.length === 0) throw new CompileError(span, "It must take the body, as in energy(b).");
    return { energy: requireNumber(graph, energy.call(args, span), span), warnings: [] };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return {
      warnings: isCalled ? [] : [{ span: error.span, text: `energy cannot be charted. ${error.message}` }],
    };
  }
}
