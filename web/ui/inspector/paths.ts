// A followed body's paths, as the picture and the plots draw them.
import { EXACT_COLOUR, LANE_COLOURS } from "../../lab/report/index.ts";
import type { LaneView, RunView, TracePoint } from "../../lab/run/index.ts";

/** How much of the past is shown, in seconds of game time. It is longer if that holds too few steps to show a path. */
const SHOWN_SECONDS = 3;
const MIN_SHOWN_STEPS = 12;
/** A move of over this fraction of the scene's size that the velocity does not explain is a respawn or a wrap. */
const LEAP_FRACTION = 0.2;
const MARK_RADIUS = 2;

export interface Path {
  readonly points: readonly TracePoint[];
  readonly colour: string;
  /** The exact solution is a dashed line. A lane's path has a mark at each step. */
  readonly isExact: boolean;
}

/** The exact path, which may be empty, and then the lane's own. */
export function listPaths({ index, worlds: { traces }, time, pacer }: LaneView): [Path, Path] {
  const since = time - Math.max(SHOWN_SECONDS, MIN_SHOWN_STEPS * pacer.gameTimePerStep);
  const getRecent = (points: readonly TracePoint[] = []): TracePoint[] =>
    points.filter((point) => point.time >= since && point.time <= time + 1e-6);
  return [
    { points: getRecent(traces?.exact.points), colour: EXACT_COLOUR, isExact: true },
    { points: getRecent(traces?.steps.points), colour: LANE_COLOURS[index], isExact: false },
  ];
}

export function isLeap({ scene, experiment }: RunView, from: TracePoint, to: TracePoint): boolean {
  const distance = Math.hypot(to.fields.x - from.fields.x, to.fields.y - from.fields.y);
  const speed = Math.max(...[from, to].map(({ fields }) => Math.hypot(fields.vx, fields.vy) || 0));
  return distance > LEAP_FRACTION * scene.physics.size(experiment.bodies) + 2 * speed * (to.time - from.time);
}

export function drawPath(
  context: CanvasRenderingContext2D,
  run: RunView,
  { points, colour, isExact }: Path,
  locate: (point: TracePoint) => [number, number],
): void {
  Object.assign(context, {
    strokeStyle: isExact ? colour : `${colour}80`,
    fillStyle: colour,
    lineWidth: 1.25,
  });
  context.setLineDash(isExact ? [4, 3] : []);
  context.beginPath();
  for (const [i, point] of points.entries())
    context[i > 0 && !isLeap(run, points[i - 1], point) ? "lineTo" : "moveTo"](...locate(point));
  context.stroke();
  context.setLineDash([]);
  if (isExact) return;
  context.beginPath();
  for (const [x, y] of points.map(locate)) {
    context.moveTo(x + MARK_RADIUS, y);
    context.arc(x, y, MARK_RADIUS, 0, 2 * Math.PI);
  }
  context.fill();
}

/** A source's lengths are in whatever unit it likes. */
export function getUnit({ experiment }: RunView, field: string): string {
  const length = experiment.source === undefined ? "m" : "units";
  if (/^[xy]$/.test(field)) return length;
  if (field === "force") return length === "m" ? "N/kg" : "per unit mass";
  return /^v[xy]$/.test(field) ? `${length}/s` : "";
}
