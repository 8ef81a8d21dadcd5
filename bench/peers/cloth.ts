import Matter from "matter-js";
import { rowsFor, THREAD_LENGTH } from "../../web/sim/scenes/cloth/weave.ts";
import { formatPercent } from "../../web/util/text/index.ts";
import type { Discs } from "../pile-quality.ts";
import { type Contest, DT, type Engine, GRAVITY } from "./contest.ts";

const PIXELS = 50;

/** The same points and links, as stiff as Matter.js makes them. Its points never collide, as ours do not, so it is spared the search. */
function matter(start: Discs): Engine {
  const rows = rowsFor(start.x.length);
  const engine = Matter.Engine.create({ gravity: { x: 0, y: -GRAVITY * PIXELS, scale: 1e-6 } });
  const points = Array.from(start.x, (x, i) =>
    Matter.Bodies.polygon(x * PIXELS, start.y[i] * PIXELS, 3, 1, {
      isStatic: i % rows === 0,
      inertia: Infinity,
      frictionAir: 0.025,
    }),
  );
  const link = (a: number, b: number): Matter.Constraint[] =>
    points[b] && b % rows > 0
      ? [Matter.Constraint.create({ bodyA: points[a], bodyB: points[b], stiffness: 1 })]
      : [];
  Matter.Composite.add(engine.world, [
    ...points,
    ...points.flatMap((_, i) => [...link(i, i + 1), ...link(i, i + rows)]),
  ]);
  // The first update hands the bodies to the detector.
  Matter.Engine.update(engine, 1000 * DT);
  Matter.Detector.clear(engine.detector);
  const column = (of: (point: Matter.Body) => number): number[] => points.map((point) => of(point) / PIXELS);
  return {
    step: () => void Matter.Engine.update(engine, 1000 * DT),
    read: () => ({
      x: column(({ position }) => position.x),
      y: column(({ position }) => position.y),
      vx: column(({ velocity }) => velocity.x / DT),
      vy: column(({ velocity }) => velocity.y / DT),
    }),
  };
}

export const cloth: Contest = {
  scene: "cloth",
  params: { shape: "sheet", corrected: true },
  bodies: 6144,
  steps: 600,
  peers: { "Matter.js": matter },
  judge({ x, y }) {
    const rows = rowsFor(x.length);
    const stretches = Array.from(x).flatMap((_, i) =>
      i % rows ? (Math.hypot(x[i] - x[i - 1], y[i] - y[i - 1]) * (rows - 1)) / THREAD_LENGTH - 1 : [],
    );
    return {
      "Mean stretch": formatPercent(stretches.reduce((a, b) => a + b, 0) / stretches.length),
      "Worst stretch": formatPercent(stretches.reduce((a, b) => Math.max(a, b), 0)),
    };
  },
  note: "Ours is in three dimensions, and stretches as its compliance says. Matter.js is in two, with rigid links, its default 2 iterations and no collision search.",
};
