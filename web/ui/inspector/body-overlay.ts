// Draws a followed body over the picture: axes, a mark at each step, the exact path, and arrows for its velocity and force.
import type { RunView, TracePoint } from "../../lab/run/index.ts";
import { screenToWorld } from "../../render/index.ts";
import { median } from "../../util/statistics.ts";
import { formatNumber } from "../../util/text/index.ts";
import type { Cell } from "../viewport/index.ts";
import { AXIS_MARGINS, drawAxes } from "./axes.ts";
import { drawPath, getUnit, isLeap, listPaths } from "./paths.ts";

const ARROW_COLOURS = { velocity: "#6fe6b4", force: "#ff8f8f" };
/** These are in CSS pixels. An arrow of the path's typical size has the usual length. */
const ARROW_LENGTH = { usual: 46, max: 110, head: 8 };
const RING_RADIUS = 6;
/** The lanes' tags take this much of the top of a cell. */
const TAG_HEIGHT = 30;
const LABEL_LINE_HEIGHT = 15;

type Vector = readonly [x: number, y: number];

function drawCellAxes(context: CanvasRenderingContext2D, run: RunView, { rect, camera }: Cell): void {
  const inner = {
    x: rect.x + AXIS_MARGINS.left,
    y: rect.y + TAG_HEIGHT,
    width: rect.width - AXIS_MARGINS.left,
    height: rect.height - TAG_HEIGHT - AXIS_MARGINS.bottom,
  };
  const [left, top] = screenToWorld(camera, inner.x, inner.y);
  const [right, bottom] = screenToWorld(camera, inner.x + inner.width, inner.y + inner.height);
  drawAxes(context, inner, { left, right, bottom, top }, getUnit(run, "x") === "m" ? " m" : "");
}

/** `history` ends with the vector to draw. */
function drawArrow(context: CanvasRenderingContext2D, [x, y]: Vector, history: readonly Vector[]): void {
  const [dx, dy] = history.at(-1) as Vector;
  const size = Math.hypot(dx, dy);
  const length = Math.min(
    (ARROW_LENGTH.usual * size) / (median(history.map((each) => Math.hypot(...each))) || size),
    ARROW_LENGTH.max,
  );
  if (!(length > ARROW_LENGTH.head / 2)) return;
  context.save();
  context.translate(x, y);
  context.rotate(Math.atan2(-dy, dx));
  context.fillRect(0, -1, length - ARROW_LENGTH.head / 2, 2);
  context.fill(new Path2D(`M${length} 0l${-ARROW_LENGTH.head} 4v-8z`));
  context.restore();
}

function drawLabel(context: CanvasRenderingContext2D, { rect }: Cell, line: number, text: string): void {
  Object.assign(context, {
    textAlign: "right",
    textBaseline: "top",
    font: "12px Inter, system-ui, sans-serif",
  });
  context.fillText(text, rect.x + rect.width - 8, rect.y + TAG_HEIGHT + line * LABEL_LINE_HEIGHT);
}

/** The force is that on each unit of mass over the last step, so it includes any collision. Its figures stay in the corner, where they can be read. */
function drawArrows(
  context: CanvasRenderingContext2D,
  run: RunView,
  points: readonly TracePoint[],
  at: Vector,
  cell: Cell,
): void {
  const velocities = points.map(({ fields }): Vector => [fields.vx, fields.vy]);
  const forces = points.slice(1).flatMap((to, i): Vector[] => {
    const from = points[i];
    const dt = to.time - from.time;
    return isLeap(run, from, to)
      ? []
      : [[(to.fields.vx - from.fields.vx) / dt, (to.fields.vy - from.fields.vy) / dt]];
  });
  const arrows = [
    { name: "velocity", vectors: velocities, unit: getUnit(run, "vx"), colour: ARROW_COLOURS.velocity },
    {
      name: "force",
      vectors: forces,
      unit: getUnit(run, "force"),
      colour: ARROW_COLOURS.force,
    },
  ];
  for (const [line, { name, vectors, unit, colour }] of arrows.entries()) {
    const known = vectors.filter(([x, y]) => Number.isFinite(x + y));
    if (known.length === 0) continue;
    context.fillStyle = colour;
    drawArrow(context, at, known);
    const size = formatNumber(Math.hypot(...(known.at(-1) as Vector)));
    drawLabel(context, cell, line, `${name} ${size} ${unit}`);
  }
}

/** Overlaid lanes share a cell, and then only the chosen one has arrows. */
export function drawBodyOverlay(
  context: CanvasRenderingContext2D,
  run: RunView,
  cells: readonly Cell[],
  chosenLane: number,
): void {
  const isOverlaid = new Set(cells).size < cells.length;
  for (const lane of run.lanes) {
    const cell = cells[lane.index];
    const { rect, camera } = cell;
    const hasCell = !isOverlaid || lane.index === chosenLane;
    const locate = ({ fields }: TracePoint): [number, number] => [
      camera.originX + camera.scale * fields.x,
      camera.originY - camera.scale * fields.y,
    ];
    context.save();
    context.beginPath();
    context.rect(rect.x, rect.y, rect.width, rect.height);
    context.clip();
    const [exact, steps] = listPaths(lane);
    if (hasCell) drawCellAxes(context, run, cell);
    for (const path of hasCell ? [exact, steps] : [steps]) drawPath(context, run, path, locate);
    const latest = steps.points.at(-1);
    if (latest) {
      Object.assign(context, { strokeStyle: steps.colour, lineWidth: 2 });
      context.beginPath();
      context.arc(...locate(latest), RING_RADIUS, 0, 2 * Math.PI);
      context.stroke();
      if (hasCell) drawArrows(context, run, steps.points, locate(latest), cell);
      context.fillStyle = exact.colour;
      if (hasCell && exact.points.length > 0) drawLabel(context, cell, 2, "- - exact path");
    }
    context.restore();
  }
}
