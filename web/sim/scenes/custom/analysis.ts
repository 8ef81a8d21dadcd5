// What a program's graphs show about it, without running it.
import { collectNodes, type GraphNode, Input, type Program } from "../../compiler/index.ts";

/** The expressions that every step evaluates, in one list for each graph. */
function listStepGraphs({ force, update, wrap, neighbours }: Program): (readonly GraphNode[])[] {
  const pairGraphs = neighbours
    ? [[neighbours.reach], neighbours.inputs, neighbours.sums.map(({ contribution }) => contribution)]
    : [];
  return [[...(force ?? []), ...update.values(), ...(wrap ?? [])], ...pairGraphs];
}

/** The expressions that every step evaluates. */
export function listStepRoots(program: Program): GraphNode[] {
  return listStepGraphs(program).flat();
}

export function usesRandomInSteps(program: Program): boolean {
  return collectNodes(listStepRoots(program)).some(({ op }) => op === "random");
}

/**
 * Velocity Verlet ends a step with the sums that the next one starts with, provided that nothing which they depend on
 * changes in between. The pointer's tools and the step's last half-kick change the velocity.
 */
export function canReuseSums(program: Program): boolean {
  const { neighbours, update, wrap } = program;
  if (!neighbours) return false;
  const roots = [...listStepGraphs(program).slice(1).flat(), ...(wrap ?? [])];
  const readFields = collectNodes(neighbours.inputs).flatMap(({ op, value }) =>
    op === "field" ? [value] : [],
  );
  const isVelocity = (field: number): boolean => /^v[xy]$/.test(program.fields[field]);
  return (
    collectInputs(roots).every((input) => input === Input.Count || input >= Input.FirstSlider) &&
    ![...readFields, ...neighbours.sums.map(({ field }) => field)].some(
      (field) => update.has(field) || isVelocity(field),
    )
  );
}

/** The indices of the inputs that some expressions read. */
export function collectInputs(roots: Iterable<GraphNode>): number[] {
  return collectNodes(roots).flatMap(({ op, value }) => (op === "input" ? [value] : []));
}

/** Two programs get the same key if `start` builds the same graph, whatever their formatting and other functions. */
export function createStartKey({ fields, sliders, start }: Program): string {
  // A node's id depends on the rest of the program, so the nodes are numbered again.
  const nodes = collectNodes(start.values());
  const indices = new Map(nodes.map((node, index) => [node, index]));
  const descriptions = nodes.map(({ op, value, args }) => {
    const slider = op === "input" ? sliders[value - Input.FirstSlider] : undefined;
    return [
      op,
      slider ? [slider.name, slider.defaultValue] : `${value}`,
      args.map((arg) => indices.get(arg)),
    ];
  });
  const assignments = [...start].map(([field, node]) => [fields[field], indices.get(node)]).sort();
  return JSON.stringify([descriptions, assignments]);
}
