import type { RunView, TracePoint } from "../../lab/run/index.ts";
import { h, setText } from "../dom/index.ts";
import { AXIS_MARGINS, createProjection, drawAxes } from "./axes.ts";
import { drawPath, type Path } from "./paths.ts";

/** In CSS pixels. */
const PADDING = 6;
/** The range is wider than the values by this share at each end. */
const HEADROOM = 0.05;
/** A value that varies by less than this share of its size is constant, apart from f32 rounding. */
const MIN_RELATIVE_SPAN = 1e-3;

function findRange(values: readonly number[]): [min: number, max: number] {
  const finite = values.filter(Number.isFinite);
  const [min, max] = finite.length > 0 ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  const margin = Math.max(HEADROOM * (max - min), MIN_RELATIVE_SPAN * Math.abs(max)) || 1;
  return [min - margin, max + margin];
}

/** Plots one of a followed body's values against another. Unlike the charts, its lines can turn back on themselves. */
export class PathPlot {
  readonly #title = h("strong");
  readonly #canvas = h("canvas", { role: "img" });
  readonly heading = h("div", { class: "plot-heading" }, this.#title);
  readonly element = h("div", { class: "plot" }, this.heading, h("div", { class: "plot-box" }, this.#canvas));

  show(
    run: RunView,
    title: string,
    paths: readonly Path[],
    getValues: (point: TracePoint) => [x: number, y: number],
  ): void {
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    setText(this.#title, title);
    canvas.ariaLabel = `Chart: ${title}`;
    // Setting the size also clears it.
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.scale(devicePixelRatio, devicePixelRatio);
    const values = paths.flatMap(({ points }) => points.map(getValues));
    const [[left, right], [bottom, top]] = [0, 1].map((axis) => findRange(values.map((each) => each[axis])));
    const range = { left, right, bottom, top };
    const rect = {
      x: AXIS_MARGINS.left,
      y: PADDING,
      width: width - AXIS_MARGINS.left - PADDING,
      height: height - PADDING - AXIS_MARGINS.bottom,
    };
    const project = createProjection(rect, range);
    drawAxes(context, rect, range);
    for (const path of paths) drawPath(context, run, path, (point) => project(...getValues(point)));
  }
}
