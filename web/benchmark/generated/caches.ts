// Work that an expert would do once and keep in an array of its own, rather than repeat in every step.
import {
  type Assignments,
  buildStep,
  collectNodes,
  findCostlyNodes,
  Graph,
  type GraphNode,
  Input,
  type Program,
} from "../../sim/compiler/index.ts";
import type { Integrator } from "../../sim/index.ts";

/** A cache is an extra field, numbered after the scene's own. */
export interface CachedStep {
  readonly step: Assignments;
  /** The caches' values before the first step. */
  readonly caches: Assignments;
}

const [X, Y, VX, VY] = [0, 1, 2, 3];

/** Velocity Verlet ends a step with the acceleration that the next one starts with, if that depends only on position and time. */
function reuseAcceleration({ fields, force, update, wrap }: Program): CachedStep | undefined {
  const changesMeanwhile = ({ op, value }: GraphNode): boolean =>
    op === "random" || (op === "field" && (value === VX || value === VY));
  if (!force || wrap || update.size > 0 || collectNodes(force).some(changesMeanwhile)) return undefined;
  const g = new Graph();
  const dt = g.input(Input.Dt);
  const kick = (velocity: GraphNode, acceleration: GraphNode): GraphNode =>
    g.add(velocity, g.mul(acceleration, g.mul(dt, 0.5)));
  const midVelocity = [X, Y].map((axis) => kick(g.field(VX + axis), g.field(fields.length + axis)));
  const position = [X, Y].map((axis) => g.add(g.field(axis), g.mul(midVelocity[axis], dt)));
  const acceleration = g.copy(force, ({ op, value }) => {
    if (op === "field") return position[value];
    return op === "input" && value === Input.Time ? g.add(g.input(Input.Time), dt) : undefined;
  });
  const step = [X, Y].flatMap((axis): [number, GraphNode][] => [
    [axis, position[axis]],
    [VX + axis, kick(midVelocity[axis], acceleration[axis])],
    [fields.length + axis, acceleration[axis]],
  ]);
  return { step: new Map(step), caches: new Map(force.map((node, axis) => [fields.length + axis, node])) };
}

/** Caches each costly value that depends only on sliders and on fields that no step changes. */
function cacheConstants({ step, caches }: CachedStep, fieldCount: number): CachedStep {
  const roots = [...step.values()];
  const nodes = collectNodes(roots);
  const unchanging = new Set<GraphNode>();
  const costly = findCostlyNodes(nodes);
  for (const node of nodes) {
    const { op, value, args } = node;
    const changes =
      op === "field" ? step.has(value) : op === "input" && value !== Input.Count && value < Input.FirstSlider;
    if (!changes && args.every((arg) => unchanging.has(arg))) unchanging.add(node);
  }
  // A boolean is not cached, so the numbers that it tests are.
  const isCacheable = (node: GraphNode): boolean => unchanging.has(node) && node.kind === "number";
  const readInStep = new Set([...roots, ...nodes.flatMap((node) => (isCacheable(node) ? [] : node.args))]);
  const cached = [...readInStep].filter((node) => isCacheable(node) && costly.has(node));
  const firstCache = fieldCount + caches.size;

  const g = new Graph();
  const results = g.copy(roots, (node) =>
    cached.includes(node) ? g.field(firstCache + cached.indexOf(node)) : undefined,
  );
  const initial = new Graph();
  const initialValues = [...initial.copy([...caches.values()]), ...initial.copy(cached)];
  return {
    step: new Map([...step.keys()].map((field, i) => [field, results[i]])),
    caches: new Map(initialValues.map((node, i) => [fieldCount + i, node])),
  };
}

export function buildCachedStep(program: Program, integrator: Integrator | undefined): CachedStep {
  const reused = integrator === "verlet" ? reuseAcceleration(program) : undefined;
  return cacheConstants(
    reused ?? { step: buildStep(program, integrator), caches: new Map() },
    program.fields.length,
  );
}
