// What is plotted, as plain data. The page, the report and the CSV export all start from it.

import { ENGINES } from "../../engines/index.ts";
import { capitalise } from "../../util/text/index.ts";
import { describeLane } from "../experiment/index.ts";
import type { RunView } from "../run/index.ts";
import { EXACT_COLOUR, LANE_COLOURS } from "./colours.ts";

export interface Series {
  label: string;
  colour: string;
  /** `null` is a gap. */
  values: (number | null)[];
  dashed?: boolean;
  /** Drawn against an axis of its own. */
  rightAxis?: boolean;
}

export interface Chart {
  /** With the unit of its values. */
  title: string;
  xLabel: string;
  x: number[];
  series: Series[];
  logarithmic?: boolean;
  /** Each value holds for the whole stretch that ends at it. */
  stepped?: boolean;
  /** The axis runs from 0 to at least this, so that rounding is not blown up into a trend. */
  axisSpansTo?: number;
}

function scaled(values: readonly number[], factor: number): (number | null)[] {
  return values.map((value) =>
    Math.abs(value * factor) < 1e30 ? Number((value * factor).toPrecision(7)) : null,
  );
}

/** A probe body or a bulk figure, the spread and the energy, at each checkpoint. */
export function buildComparisonCharts({ comparison, experiment, scene, lanes }: RunView): Chart[] {
  const { history: trace } = comparison;
  const x = trace.column(0);
  const xLabel = "game time (s)";
  const perLane = (valuesOf: (lane: number) => Series["values"]): Series[] =>
    lanes.map(({ index }) => ({
      label: describeLane(experiment.displays[index]),
      colour: LANE_COLOURS[index],
      values: valuesOf(index),
    }));

  const exact = scene.physics.exact
    ? [{ label: "exact", colour: EXACT_COLOUR, values: scaled(trace.column(2), 1), dashed: true }]
    : [];
  const axis = scene.explanation.plottedAxis?.(experiment.params) ?? "y";
  const { aggregate: bulk } = scene.explanation;
  const charts: Chart[] = [
    {
      title: bulk ? `${capitalise(bulk.name)} (${bulk.unit})` : `One body's ${axis} (m)`,
      xLabel,
      x,
      series: [...perLane((lane) => scaled(trace.column(3 + lane), 1)), ...exact],
    },
  ];
  if (lanes.length > 1) {
    const spread = { label: "spread", colour: EXACT_COLOUR, values: scaled(trace.column(1), 100) };
    charts.push({
      title: "Spread between lanes (%)",
      xLabel,
      x,
      series: [spread],
      axisSpansTo: 100 * experiment.tolerance,
    });
  }
  if (comparison.hasEnergy && !bulk) {
    const drift = perLane((lane) => scaled(trace.column(3 + lanes.length + lane), 100));
    charts.push({ title: "Energy drift (%)", xLabel, x, series: drift });
  }
  return charts;
}

/** What one lane's clock made of each frame. */
export function buildFrameChart({ experiment, lanes }: RunView, lane: number): Chart {
  const { history: trace, timing } = lanes[lane].pacer;
  return {
    title: `Frames (ms): ${describeLane(experiment.displays[lane])}`,
    stepped: true,
    axisSpansTo: 0,
    xLabel: "wall time (s)",
    x: trace.column(0),
    series: [
      { label: "raw", colour: "#8792ad", values: scaled(trace.column(1), 1000) },
      {
        label: timing.engine
          ? `as ${ENGINES[timing.engine].title} counts it`
          : timing.maxDelta !== null
            ? "clamped"
            : "with no clamp",
        colour: LANE_COLOURS[lane],
        values: scaled(trace.column(2), 1000),
      },
      { label: "smoothed", colour: EXACT_COLOUR, values: scaled(trace.column(3), 1000), dashed: true },
      { label: "steps", colour: "#8d7bff", values: trace.column(4), rightAxis: true },
    ],
  };
}
