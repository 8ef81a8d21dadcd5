// Builds a whole step as one graph: the integrator with `force` inlined, and then `update`. The methods are those of
// assembly/integrators/methods.ts. Their stages are fused, so a step reads and writes each body only once,
// unless the bodies have neighbours: the sums over those then have to be worked out before each stage.
import type { Integrator } from "../../world/index.ts";
import { type Assignments, Graph, type GraphNode, Input } from "../graph.ts";
import type { Program } from "../program.ts";
import { wrapPosition } from "./wrap.ts";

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

/** One loop over the bodies. Columns are numbered from the scene's fields on, and those past them are temporary. */
export interface Pass {
  readonly assignments: Assignments;
  /** If present, the sums over neighbours are worked out next, and these columns hold `Neighbours.inputs`. */
  readonly pairInputs?: readonly number[];
}

export interface Plan {
  readonly passes: readonly Pass[];
  /** The fields and the temporary columns together. */
  readonly columnCount: number;
}

/** What `start` assigns: every field, so that none keeps a value from an earlier run. */
export function buildStart({ fields, start, wrap }: Program, graph = new Graph()): Assignments {
  const assignedValues = graph.copy([...start.values()]);
  const values = fields.map(
    (_, field) => assignedValues[[...start.keys()].indexOf(field)] ?? graph.constant(0),
  );
  return new Map([...wrapPosition(graph, values.slice(0, 2), wrap), ...values.slice(2)].entries());
}

/** The passes of one step. With no integrator, the step is `update` alone. */
export function planStep(
  { fields, force, update, wrap, neighbours }: Program,
  integrator?: Integrator,
): Plan {
  const graph = new Graph();
  const [x, y, vx, vy, ...otherFields] = fields.map((_, field) => graph.field(field));
  const scaleDt = (fraction: number): GraphNode => graph.mul(graph.input(Input.Dt), fraction);
  const passes: Pass[] = [];
  const firstAccelerationColumn = fields.length + (neighbours?.inputs.length ?? 0);
  let columnCount = firstAccelerationColumn;
  /** The latest stage's acceleration, by the columns that will keep it. The pass that computes it is still to come. */
  let unstored = new Map<number, GraphNode>();

  /** Copies a function's expressions so that they read `values` as the fields, `fraction` of the way through the step. */
  function inline(roots: readonly GraphNode[], values: readonly GraphNode[], fraction: number): GraphNode[] {
    return graph.copy(roots, ({ op, value }) => {
      if (op === "field") return values[value];
      const isTime = op === "input" && value === Input.Time;
      return isTime && fraction !== 0 ? graph.add(graph.input(Input.Time), scaleDt(fraction)) : undefined;
    });
  }

  function useUnstored(roots: readonly GraphNode[]): GraphNode[] {
    return graph.copy(roots, ({ op, value }) => (op === "field" ? unstored.get(value) : undefined));
  }

  function sumOverNeighbours(values: readonly GraphNode[]): void {
    if (!neighbours) return;
    const assignments = new Map(unstored);
    const pairInputs = useUnstored(inline(neighbours.inputs, values, 0)).map((node, index) => {
      if (node.op === "field") return node.value;
      assignments.set(fields.length + index, node);
      return fields.length + index;
    });
    passes.push({ assignments, pairInputs });
  }

  function acceleration(position: Vector, velocity: Vector, fraction: number): Vector {
    const values = [...wrapPosition(graph, position, wrap), ...velocity, ...otherFields];
    sumOverNeighbours(values);
    const result = inline(force as Vector, values, fraction);
    if (!neighbours) return result;
    // The next stage's sums will replace those that this is computed from.
    unstored = new Map(result.map((node) => [columnCount++, node]));
    return [...unstored.keys()].map((column) => graph.field(column));
  }

  let [position, velocity]: Vector[] = [
    [x, y],
    [vx, vy],
  ];
  if (force && integrator && integrator !== "exact") {
    [position, velocity] = METHODS[integrator](position, velocity, {
      acceleration,
      advance: (start, rate, fraction) =>
        start.map((component, axis) => graph.add(component, graph.mul(rate[axis], scaleDt(fraction)))),
      add: (a, b) => a.map((component, axis) => graph.add(component, b[axis])),
    });
  } else sumOverNeighbours([...wrapPosition(graph, position, wrap), ...velocity, ...otherFields]);

  const state = [...wrapPosition(graph, position, wrap), ...velocity, ...otherFields];
  const updated = inline([...update.values()], state, 1);
  for (const [i, field] of [...update.keys()].entries()) state[field] = updated[i];
  if (update.has(0) || update.has(1)) state.splice(0, 2, ...wrapPosition(graph, state.slice(0, 2), wrap));
  const changes = [...useUnstored(state).entries()].filter(([field, node]) => node !== graph.field(field));
  return { passes: [...passes, { assignments: new Map(changes) }], columnCount };
}

/** What one step assigns, leaving out any sums over neighbours. */
export function buildStep(program: Program, integrator?: Integrator): Assignments {
  return planStep({ ...program, neighbours: undefined }, integrator).passes[0].assignments;
}

/** The reach, and then the four edges to wrap at, which are NaN if nothing wraps. */
export function buildReach({ neighbours, wrap }: Program): Assignments {
  const graph = new Graph();
  const copy = (node: GraphNode | undefined): GraphNode =>
    node ? graph.copy([node])[0] : graph.constant(NaN);
  return new Map([neighbours?.reach, ...[0, 1, 2, 3].map((edge) => wrap?.[edge])].map(copy).entries());
}
