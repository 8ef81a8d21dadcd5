// A whole step as one formula: the integrator round the force, and then the update. The methods are those of
// assembly/integrators/methods.ts, fused here so that the bodies make one trip through memory for all stages.
import type { Integrator } from "../../world/index.ts";
import { Graph, Input, type Term } from "../graph.ts";
import type { Program } from "../language/read.ts";
import type { Assignments } from "./schedule.ts";

/** x and y. */
type Pair = readonly Term[];

interface Tools {
  /** The acceleration at a place and velocity, some fraction of the way through the step. */
  force(at: Pair, v: Pair, fraction: number): Pair;
  /** start + rate × dt × fraction */
  along(start: Pair, rate: Pair, fraction: number): Pair;
  sum(a: Pair, b: Pair): Pair;
}

const METHODS: Record<Exclude<Integrator, "exact">, (x: Pair, v: Pair, tools: Tools) => Pair[]> = {
  euler: (x, v, { force, along }) => [along(x, v, 1), along(v, force(x, v, 0), 1)],

  "semi-implicit"(x, v, { force, along }) {
    const newV = along(v, force(x, v, 0), 1);
    return [along(x, newV, 1), newV];
  },

  verlet(x, v, { force, along }) {
    const a = force(x, v, 0);
    const midV = along(v, a, 0.5);
    const newX = along(x, midV, 1);
    return [newX, along(midV, force(newX, along(v, a, 1), 1), 0.5)];
  },

  rk4(x, v, { force, along, sum }) {
    const [vs, as] = [[v], [force(x, v, 0)]];
    for (const [before, fraction] of [0.5, 0.5, 1].entries()) {
      vs.push(along(v, as[before], fraction));
      as.push(force(along(x, vs[before], fraction), vs[before + 1], fraction));
    }
    const weighted = ([k1, k2, k3, k4]: Pair[]): Pair => sum(sum(k1, k4), sum(sum(k2, k3), sum(k2, k3)));
    return [along(x, weighted(vs), 1 / 6), along(v, weighted(as), 1 / 6)];
  },
};

/** With no integrator, it is the update alone. */
export function stepOf({ fields, force, update }: Program, integrator?: Integrator): Assignments {
  const g = new Graph();
  const state = fields.map((_, field) => g.field(field));
  const part = (fraction: number): Term => g.of("*", g.input(Input.Dt), fraction);
  const evaluate = (formulas: readonly Term[], values: readonly Term[], fraction: number): Term[] =>
    g.copy(formulas, ({ op, value }) => {
      if (op === "field") return values[value];
      if (op !== "input" || value !== Input.Time || fraction === 0) return undefined;
      return g.of("+", g.input(Input.Time), part(fraction));
    });

  if (force && integrator && integrator !== "exact") {
    const moved = METHODS[integrator](state.slice(0, 2), state.slice(2, 4), {
      force: (at, v, fraction) => evaluate(force, [...at, ...v, ...state.slice(4)], fraction),
      along: (start, rate, fraction) =>
        start.map((each, axis) => g.of("+", each, g.of("*", rate[axis], part(fraction)))),
      sum: (a, b) => a.map((each, axis) => g.of("+", each, b[axis])),
    });
    state.splice(0, 4, ...moved.flat());
  }
  const updated = evaluate([...update.values()], state, 1);
  for (const [i, field] of [...update.keys()].entries()) state[field] = updated[i];
  return new Map([...state.entries()].filter(([field, term]) => term !== g.field(field)));
}
