// Compiles the function that `neighbours` calls for each pair. Neighbours come in no particular order, so it may
// only add to fields, or take their minimum or maximum, and must not read what it has gathered so far.

import { REDUCTIONS, type Reduction } from "../../runtime/index.ts";
import { collectNodes, type Graph, type GraphNode } from "../graph.ts";
import { MOTION_FIELDS, type Neighbours } from "../program.ts";
import { ACCELERATION, type FieldTable, normaliseSpelling } from "./body.ts";
import type { NeighboursDeclaration } from "./declarations.ts";
import { CompileError, type Span } from "./diagnostics.ts";
import { collectPairInputs, PairField } from "./pair-inputs.ts";
import type { ObjectValue, Variable } from "./values.ts";

interface Access {
  readonly name: string;
  readonly span: Span;
}

/** A field's new value, as `reduction(its old value, contribution)`. With no reduction it is unchanged. */
interface Split {
  readonly reduction?: Reduction;
  readonly contribution?: GraphNode;
}

const ORDER_MATTERS = "would depend on the order of the neighbours";

/** Splits the value of `total` after one neighbour. It gives undefined if that is not a plain reduction. */
function splitReduction(g: Graph, result: GraphNode, total: GraphNode): Split | undefined {
  // Only the nodes that depend on the total are in here.
  const splits = new Map<GraphNode, Split | undefined>([[total, {}]]);

  function split({ op, args }: GraphNode): Split | undefined {
    const [first, second, third] = args;
    if (op === "select") {
      const [a, b] = [splits.get(second), splits.get(third)];
      const reduction = a?.reduction ?? b?.reduction;
      if (splits.has(first) || !a || !b || (b.reduction ?? reduction) !== reduction) return undefined;
      const start = REDUCTIONS[reduction ?? "+"];
      return { reduction, contribution: g.select(first, a.contribution ?? start, b.contribution ?? start) };
    }
    const reduction = op === "-" ? "+" : (op as Reduction);
    if (!(reduction in REDUCTIONS) || (splits.has(second) && (splits.has(first) || op === "-")))
      return undefined;
    const [before, term] = splits.has(first) ? [splits.get(first), second] : [splits.get(second), first];
    if (!before || (before.reduction ?? reduction) !== reduction) return undefined;
    const signed = op === "-" ? g.neg(term) : term;
    return {
      reduction,
      contribution: before.contribution ? g.apply(reduction, before.contribution, signed) : signed,
    };
  }

  for (const node of collectNodes([result]))
    if (node.args.some((arg) => splits.has(arg))) splits.set(node, split(node));
  return splits.get(result);
}

function assertCanBeSummed(name: string, span: Span): void {
  if (name === "index") throw new CompileError(span, "b.index is read-only.");
  if (!MOTION_FIELDS.includes(name) && !ACCELERATION.includes(name)) return;
  throw new CompileError(
    span,
    `neighbours cannot change b.${name}, because the fields that it adds to start from 0 each time. Add to a field of your own, such as b.pushX, and apply that in force or update.`,
  );
}

export function compileNeighbours(
  graph: Graph,
  fields: FieldTable,
  { reach, visit, span }: NeighboursDeclaration,
): Neighbours {
  const totals = new Map<string, Variable>();
  const assignments: (Access & { readonly value: GraphNode })[] = [];
  const reads: (Access & { readonly isOther: boolean })[] = [];

  function resolve(name: string, at: Span): number {
    if (ACCELERATION.includes(name)) throw new CompileError(at, `b.${name} exists only in force.`);
    return name === "index" ? PairField.Index : fields.resolve(name, at);
  }

  function read(spelling: string, at: Span, isOther: boolean): GraphNode {
    const name = normaliseSpelling(spelling);
    reads.push({ name, span: at, isOther });
    const total = isOther ? undefined : totals.get(name);
    return (total?.current as GraphNode) ?? graph.field(resolve(name, at) + (isOther ? PairField.Other : 0));
  }

  const body: ObjectValue = {
    example: "b.x",
    getProperty: (name, at) => read(name, at, false),
    getAssignable(spelling, at) {
      const name = normaliseSpelling(spelling);
      assertCanBeSummed(name, at);
      fields.assigned.add(name);
      const onAssign: Variable["onAssign"] = (target, value) =>
        assignments.push({ name, span: target, value: value as GraphNode });
      if (!totals.has(name)) totals.set(name, { current: graph.field(resolve(name, at)), onAssign });
      return totals.get(name) as Variable;
    },
  };
  const other: ObjectValue = {
    example: "other.x",
    getProperty: (name, at) => read(name, at, true),
    getAssignable(_name, at) {
      throw new CompileError(
        at,
        `The other body is read-only, or the result ${ORDER_MATTERS}. Every pair is visited from both sides, so change only the first body.`,
      );
    },
  };
  visit.call([body, other, graph.field(PairField.Dx), graph.field(PairField.Dy)], span);
  if (totals.size === 0)
    throw new CompileError(
      span,
      "This function changes nothing. Add to a field of the body, as in b.crowd += 1.",
    );

  const getTotal = (name: string): GraphNode => graph.field(fields.names.indexOf(name));
  const summedFields = new Set([...totals.keys()].map((name) => fields.names.indexOf(name)));
  const readsSum = (node: GraphNode | undefined): boolean =>
    !!node &&
    collectNodes([node]).some(({ op, value }) => op === "field" && summedFields.has(value % PairField.Other));

  function rejectRead(candidates: typeof reads): void {
    const access = candidates.find(({ name }) => totals.has(name));
    if (!access) return;
    const { name, isOther } = access;
    throw new CompileError(
      access.span,
      `${isOther ? "The other body's" : "This body's"} ${name} is still being added up here, so the result ${ORDER_MATTERS}. Use it in force or update. To use the last step's, copy it to another field in update.${isOther ? "" : " To head for the nearest body, add up dx and dy divided by a high power of the distance."}`,
    );
  }

  function reject({ name, span: at }: Access): never {
    throw new CompileError(
      at,
      `With this, b.${name} ${ORDER_MATTERS}. Only add to it, as in b.${name} += value, or only keep the least or greatest, as in b.${name} = Math.min(b.${name}, value).`,
    );
  }

  const isInside = (inner: Span, outer: Span): boolean =>
    inner.start >= outer.start && inner.end <= outer.end;
  const isOwnUpdate = (access: (typeof reads)[number]): boolean =>
    !access.isOther &&
    assignments.some(({ name, span: at }) => name === access.name && isInside(access.span, at));
  const sums = [...totals].map(([name, { current }]) => {
    const split = splitReduction(graph, graph.toNumber(current as GraphNode), getTotal(name));
    if (split && !readsSum(split.contribution))
      return {
        field: fields.names.indexOf(name),
        reduction: split.reduction ?? "+",
        contribution: split.contribution ?? graph.constant(0),
      };
    rejectRead(reads.filter((access) => !isOwnUpdate(access)));
    const own = assignments.filter((assignment) => assignment.name === name);
    return reject(own.find(({ value }) => !splitReduction(graph, value, getTotal(name))) ?? own[0]);
  });
  const { inputs, contributions } = collectPairInputs(sums.map(({ contribution }) => contribution));
  return { reach, inputs, sums: sums.map((sum, i) => ({ ...sum, contribution: contributions[i] })) };
}
