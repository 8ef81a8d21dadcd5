// What a program's graphs show about it, without running it.
import { collectNodes, type GraphNode, Input, type Program } from "../../compiler/index.ts";

/** The expressions that every step evaluates. */
export function listStepRoots({ force, update }: Program): GraphNode[] {
  return [...(force ?? []), ...update.values()];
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
