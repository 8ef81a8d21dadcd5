// Builds a whole step as one graph: the integrator with `force` inlined, and then `update`. The methods are those of
// assembly/integrators/methods.ts. Their stages are fused, so a step reads and writes each body only once.
import type { Integrator } from "../../world/index.ts";
import { type Assignments, Graph, type GraphNode, Input } from "../graph.ts";
import { MOTION_FIELDS, type Program } from "../program.ts";

/** An x and a y component. */
type Vector = readonly GraphNode[];

interface VectorOperations {
  /** The acceleration at a position and velocity, `fraction` of the way through the step. */
  acceleration(position: Vector, velocity: Vector, fraction: number): Vector;
  /** start + rate × dt × fraction */
  advance(start: Vector, rate: Vector, fraction: number): Vector;
  add(a: Vector, b: Vector): Vector;
}

type Method = (x: Vector, v: Vector, operations: VectorOperations) => [position: Vector, velocity: Vector];

const METHODS: Record<Exclude<Integrator, "exact">, Method> = {
  euler: (x, v, { acceleration, advance }) => [advance(x, v, 1), advance(v, acceleration(x, v, 0), 1)],

  "semi-implicit"(x, v, { acceleration, advance }) {
    const newV = advance(v, acceleration(x, v, 0), 1);
    return [advance(x, newV, 1), newV];
  },

  verlet(x, v, { acceleration, advance }) {
    const a = acceleration(x, v, 0);
    const midV = advance(v, a, 0.5);
    const newX = advance(x, midV, 1);
    const newA = acceleration(newX, advance(v, a, 1), 1);
    return [newX, advance(midV, newA, 0.5)];
  },

  rk4(x, v, { acceleration, advance, add }) {
    const a1 = acceleration(x, v, 0);
    const v2 = advance(v, a1, 0.5);
    const a2 = acceleration(advance(x, v, 0.5), v2, 0.5);
    const v3 = advance(v, a2, 0.5);
    const a3 = acceleration(advance(x, v2, 0.5), v3, 0.5);
    const v4 = advance(v, a3, 1);
    const a4 = acceleration(advance(x, v3, 1), v4, 1);
    /** k1 + 2·k2 + 2·k3 + k4 */
    const weightedSum = (k1: Vector, k2: Vector, k3: Vector, k4: Vector): Vector =>
      add(add(k1, k4), add(add(k2, k3), add(k2, k3)));
    return [advance(x, weightedSum(v, v2, v3, v4), 1 / 6), advance(v, weightedSum(a1, a2, a3, a4), 1 / 6)];
  },
};

/** What one step assigns. With no integrator, the step is `update` alone. */
export function buildStep({ fields, force, update }: Program, integrator?: Integrator): Assignments {
  const graph = new Graph();
  const state = fields.map((_, field) => graph.field(field));
  const scaleDt = (fraction: number): GraphNode => graph.mul(graph.input(Input.Dt), fraction);

  /** Copies a function's expressions so that they read `values` as the fields, `fraction` of the way through the step. */
  function inline(roots: readonly GraphNode[], values: readonly GraphNode[], fraction: number): GraphNode[] {
    return graph.copy(roots, ({ op, value }) => {
      if (op === "field") return values[value];
      const isTime = op === "input" && value === Input.Time;
      return isTime && fraction !== 0 ? graph.add(graph.input(Input.Time), scaleDt(fraction)) : undefined;
    });
  }

  if (force && integrator && integrator !== "exact") {
    const [x, y, vx, vy, ...otherFields] = state;
    const moved = METHODS[integrator]([x, y], [vx, vy], {
      acceleration: (position, velocity, fraction) =>
        inline(force, [...position, ...velocity, ...otherFields], fraction),
      advance: (start, rate, fraction) =>
        start.map((component, axis) => graph.add(component, graph.mul(rate[axis], scaleDt(fraction)))),
      add: (a, b) => a.map((component, axis) => graph.add(component, b[axis])),
    });
    state.splice(0, MOTION_FIELDS.length, ...moved.flat());
  }
  const updated = inline([...update.values()], state, 1);
  for (const [i, field] of [...update.keys()].entries()) state[field] = updated[i];
  return new Map([...state.entries()].filter(([field, node]) => node !== graph.field(field)));
}
