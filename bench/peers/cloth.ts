// The cloth's points are stored one vertical thread after another. The first point of each thread is pinned.
import Matter from "matter-js";
import { countRows, STRAND_LENGTH } from "../../web/sim/scenes/cloth/weave.ts";
import { sum } from "../../web/util/statistics.ts";
import { formatPercent } from "../../web/util/text/index.ts";
import type { BodyState } from "../body-state.ts";
import type { Engine, EngineComparison } from "./comparison.ts";
import { adaptMatterEngine, createMatterEngine, PIXELS_PER_METRE } from "./matter.ts";

/** Matter.js has no point masses, so each point is the simplest body: a tiny triangle that cannot rotate. */
function createPoint(x: number, y: number, isPinned: boolean): Matter.Body {
  const options = { isStatic: isPinned, inertia: Infinity, frictionAir: 0.025 };
  return Matter.Bodies.polygon(x * PIXELS_PER_METRE, y * PIXELS_PER_METRE, 3, 1, options);
}

/** The same points and distance constraints as ours, at the highest stiffness that Matter.js has. */
function createMatterCloth(initialState: BodyState): Engine {
  const rows = countRows(initialState.x.length);
  const points = Array.from(initialState.x, (x, i) => createPoint(x, initialState.y[i], i % rows === 0));
  const constraints = points.flatMap((bodyA, i) => {
    const below = i + 1;
    const beside = i + rows;
    return [below, beside]
      .filter((neighbour) => neighbour < points.length && neighbour % rows > 0)
      .map((neighbour) => Matter.Constraint.create({ bodyA, bodyB: points[neighbour], stiffness: 1 }));
  });
  const engine = createMatterEngine();
  Matter.Composite.add(engine.world, [...points, ...constraints]);
  const adapted = adaptMatterEngine(engine, points);
  // Our points do not collide, so for fairness Matter.js skips collision detection. Its first step fills the
  // detector, which can then be emptied for good.
  adapted.step();
  Matter.Detector.clear(engine.detector);
  return adapted;
}

/** How far each vertical constraint is stretched, as a fraction of its rest length. */
function listStretches({ x, y }: BodyState): number[] {
  const rows = countRows(x.length);
  const restLength = STRAND_LENGTH / (rows - 1);
  const stretches: number[] = [];
  for (let i = 0; i < x.length; i++) {
    if (i % rows > 0) stretches.push(Math.hypot(x[i] - x[i - 1], y[i] - y[i - 1]) / restLength - 1);
  }
  return stretches;
}

export const cloth: EngineComparison = {
  scene: "cloth",
  params: { shape: "sheet", corrected: true },
  bodies: 6144,
  steps: 600,
  peers: { "Matter.js": createMatterCloth },
  measureQuality(finalState) {
    const stretches = listStretches(finalState);
    return {
      "Mean stretch": formatPercent(sum(stretches) / stretches.length),
      "Max stretch": formatPercent(stretches.reduce((max, stretch) => Math.max(max, stretch), 0)),
    };
  },
  note:
    "Our cloth is 3D, and its constraints are compliant, so some stretch is intended.\n" +
    "Matter.js is 2D, and runs with rigid constraints, its default 2 iterations and no collision detection.",
};
