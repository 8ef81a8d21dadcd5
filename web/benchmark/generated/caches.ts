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
import { applyIdentities, findUnchanging } from "./identities.ts";

/** A cache is an extra field, numbered after the scene's own. */
export interface CachedStep {
  readonly step: Assignments;
  /** The caches' values before a step. One may read those before it. */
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

/** The costly values among `candidates` that the rest of the step reads. A boolean is not cached, so the numbers that it tests are. */
function chooseCached(
  step: Assignments,
  candidates: ReadonlySet<GraphNode>,
  isWorthIt: (node: GraphNode) => boolean,
): GraphNode[] {
  const nodes = collectNodes(step.values());
  const isCacheable = (node: GraphNode): boolean => candidates.has(node) && node.kind === "number";
  const readInStep = new Set([
    ...step.values(),
    ...nodes.flatMap((node) => (isCacheable(node) ? [] : node.args)),
  ]);
  return [...readInStep].filter((node) => isCacheable(node) && isWorthIt(node));
}

/**
 * Caches each costly value that depends only on sliders, on dt and on fields that no step changes. If `rareField` is given,
 * that field changes only in a branch, and it caches the values that depend on it too, to be updated in that branch.
 */
function cacheValues({ step, caches }: CachedStep, fieldCount: number, rareField?: number): CachedStep {
  const choice = rareField === undefined ? undefined : step.get(rareField);
  const g = new Graph();
  /** Copies a node as it is when the rare field has a given value. */
  const evaluateAt = (node: GraphNode, value: GraphNode | undefined): GraphNode =>
    g.copy([node], (each) => (each === choice ? value : undefined))[0];
  const oldValue = rareField === undefined ? undefined : g.field(rareField);
  const isCostly = (node: GraphNode): boolean =>
    findCostlyNodes(collectNodes([evaluateAt(node, oldValue)])).size > 0;
  const cached = chooseCached(
    step,
    findUnchanging(step, (node) => node === choice),
    isCostly,
  );
  const getCache = (node: GraphNode): number => fieldCount + caches.size + cached.indexOf(node);
  const updates = new Map<number, GraphNode>();
  const results = g.copy([...step.values()], (node) => {
    if (!cached.includes(node)) return undefined;
    const cache = g.field(getCache(node));
    if (!choice) return cache;
    const [test, changed] = g.copy(choice.args);
    updates.set(getCache(node), g.select(test, evaluateAt(node, changed), cache));
    return updates.get(getCache(node));
  });
  const initialValues = [
    ...[...caches.values()].map((node) => g.copy([node])[0]),
    ...cached.map((node) => evaluateAt(node, oldValue)),
  ];
  return {
    step: new Map([...[...step.keys()].map((field, i) => [field, results[i]] as const), ...updates]),
    caches: new Map(initialValues.map((node, i) => [fieldCount + i, node])),
  };
}

export function buildCachedStep(program: Program, integrator: Integrator | undefined): CachedStep {
  const { length } = program.fields;
  const { step, caches } = (integrator === "verlet" && reuseAcceleration(program)) || {
    step: buildStep(program, integrator),
    caches: new Map(),
  };
  const cachedStep = cacheValues({ step: applyIdentities(step), caches }, length);
  const rareFields = [...cachedStep.step].filter(
    ([field, { op, args }]) => op === "select" && args[2].op === "field" && args[2].value === field,
  );
  return rareFields.reduce((result, [field]) => cacheValues(result, length, field), cachedStep);
}
