// Builds a run's charts as plain data, which the page, the HTML report and the CSV export all use.
import { ENGINES } from "../../engines/index.ts";
import { capitalise } from "../../util/text/index.ts";
import { HISTORY_COLUMNS, POSITION, type RowLimit } from "../comparison/index.ts";
import { nameLane, type Strategy } from "../experiment/index.ts";
import { FRAME_COLUMNS, type RunView } from "../run/index.ts";
import { EXACT_COLOUR, LANE_COLOURS } from "./colours.ts";
import { describeScale } from "./measure.ts";

export interface Series {
  label: string;
  colour: string;
  /** `null` is a gap in the line. */
  values: (number | null)[];
  dashed?: boolean;
  /** It is drawn against a second y axis. */
  rightAxis?: boolean;
}

export interface Chart {
  /** It includes the unit of the values. */
  title: string;
  xLabel: string;
  x: number[];
  series: Series[];
  logarithmic?: boolean;
  /** It is drawn as stairs: each value holds from the previous x to its own. */
  stepped?: boolean;
  /** The y axis runs from 0 to at least this, so that rounding error is not magnified into a trend. */
  axisSpansTo?: number;
}

const RAW_DT_COLOUR = "#8792ad";
const STEPS_COLOUR = "#8d7bff";

/** A chart is about this many pixels wide. */
export const WHOLE_RUN: RowLimit = { max: 600, keeps: "whole" };

const TO_PERCENT = 100;
const TO_MS = 1000;

/** A larger value comes from a blow-up, and would overflow the arithmetic of the chart's axis. */
const MAX_PLOTTED = 1e30;
/** All that an f32 holds. */
const SIGNIFICANT_DIGITS = 7;

function toPlotted(values: readonly number[], scale = 1): (number | null)[] {
  return values.map((value) => {
    const scaled = value * scale;
    return Math.abs(scaled) < MAX_PLOTTED ? Number(scaled.toPrecision(SIGNIFICANT_DIGITS)) : null;
  });
}

/** Charts of one body's position (or the scene's aggregate metric), the spread, and the energy drift. */
export function buildComparisonCharts(
  { comparison, experiment, scene, lanes }: RunView,
  limit?: RowLimit,
): Chart[] {
  const getColumn = comparison.history.read(limit);
  const xAxis = { xLabel: "game time (s)", x: getColumn(HISTORY_COLUMNS.time) };
  const buildLaneSeries = (firstColumn: number, scale: number): Series[] =>
    lanes.map(({ index }) => ({
      label: nameLane(experiment.displays, index),
      colour: LANE_COLOURS[index],
      values: toPlotted(getColumn(firstColumn + index), scale),
    }));

  const { aggregate, plottedAxis } = scene.explanation;
  const series = buildLaneSeries(HISTORY_COLUMNS.firstLane, 1);
  if (scene.physics.exact) {
    const values = toPlotted(getColumn(HISTORY_COLUMNS.exactValue));
    series.push({ label: "exact", colour: EXACT_COLOUR, values, dashed: true });
  }
  const title = aggregate
    ? `${capitalise(aggregate.name)} (${aggregate.unit})`
    : `One body's ${plottedAxis?.(experiment.params) ?? "y"}${experiment.source === undefined ? " (m)" : ""}`;
  const charts: Chart[] = [{ title, ...xAxis, series }];

  if (lanes.length > 1) {
    const values = toPlotted(getColumn(HISTORY_COLUMNS.spread), TO_PERCENT);
    const { measure } = comparison.result;
    charts.push({
      title:
        measure === POSITION
          ? "Spread (% of scene size)"
          : `Spread in ${measure} (% of ${describeScale(scene, measure)})`,
      ...xAxis,
      series: [{ label: "distance between lanes", colour: EXACT_COLOUR, values }],
      axisSpansTo: TO_PERCENT * experiment.tolerance,
    });
  }
  if (comparison.hasEnergy && aggregate?.name !== "energy") {
    const drift = buildLaneSeries(HISTORY_COLUMNS.firstLane + lanes.length, TO_PERCENT);
    charts.push({ title: "Energy drift (% of initial)", ...xAxis, series: drift });
  }
  return charts;
}

function describeClampedDt({ engine, maxDelta }: Strategy): string {
  if (engine) return `as ${ENGINES[engine].title} counts it`;
  return maxDelta === null ? "with no clamp" : "clamped";
}

/** A chart of one lane's frame times, before and after the clamp, and the steps that each frame took. */
export function buildFrameChart({ experiment, lanes }: RunView, lane: number, limit?: RowLimit): Chart {
  const { history, timing } = lanes[lane].pacer;
  const getColumn = history.read(limit);
  const readMs = (column: number): Series["values"] => toPlotted(getColumn(column), TO_MS);
  return {
    title: `Frames (ms): ${nameLane(experiment.displays, lane)}`,
    stepped: true,
    axisSpansTo: 0,
    xLabel: "wall time (s)",
    x: getColumn(FRAME_COLUMNS.wallTime),
    series: [
      { label: "raw", colour: RAW_DT_COLOUR, values: readMs(FRAME_COLUMNS.rawDelta) },
      {
        label: describeClampedDt(timing),
        colour: LANE_COLOURS[lane],
        values: readMs(FRAME_COLUMNS.clampedDelta),
      },
      { label: "smoothed", colour: EXACT_COLOUR, values: readMs(FRAME_COLUMNS.smoothedDelta), dashed: true },
      {
        label: "steps",
        colour: STEPS_COLOUR,
        values: getColumn(FRAME_COLUMNS.steps),
        rightAxis: true,
      },
    ],
  };
}
