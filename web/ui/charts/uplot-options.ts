// Translates a `Chart` into uPlot's options. Most lengths are multiples of the font size, so they scale with it.
import uPlot from "uplot";
import type { Chart } from "../../lab/report/index.ts";
import { formatNumber } from "../../util/text/index.ts";

/** The key of the scale for the axis on the right, which shows counts such as steps per frame. */
const RIGHT_SCALE = "counts";
/** Counts are whole numbers, so the right axis never has ticks between them. */
const RIGHT_AXIS_INCREMENTS = [1, 2, 5, 10, 50, 100, 1000, 1e4, 1e5];
/** The right axis ends at this multiple of its largest value, which keeps its series in the lower half. */
const RIGHT_AXIS_HEADROOM = 2;
/** A left axis that starts at 0 ends at this multiple of its largest value, so no line touches the top. */
const LEFT_AXIS_HEADROOM = 1.15;
/** The width of a digit, as a fraction of the font size. */
const DIGIT_WIDTH_EM = 0.6;
// These are uPlot's own enum values, which exist only in its type declarations.
const LOG_DISTRIBUTION = 3;
const RIGHT_SIDE = 1;

const BASE_AXIS: uPlot.Axis = {
  stroke: "#9aa5c0",
  grid: { stroke: "#ffffff12", width: 1 },
  ticks: { show: false },
  gap: 3,
  // On a logarithmic axis, uPlot passes null for the ticks that it wants unlabelled.
  values: (_plot, ticks) => ticks.map((tick) => (tick === null ? "" : formatTick(tick))),
};

/** Keeps labels short: 20,000 is "20k", and 4,000,000 is "4M". */
function formatTick(value: number): string {
  const magnitude = Math.abs(value);
  if (magnitude >= 1e9) return formatNumber(value);
  if (magnitude >= 1e6) return `${value / 1e6}M`;
  if (magnitude >= 1e4) return `${value / 1e3}k`;
  return String(Number(value.toPrecision(5)));
}

function hasRightAxis({ series }: Chart): boolean {
  return series.some(({ rightAxis }) => rightAxis);
}

function buildScales({ logarithmic, axisSpansTo }: Chart): uPlot.Scales {
  const distribution = logarithmic ? { distr: LOG_DISTRIBUTION } : {};
  const rangeFromZero: uPlot.Range.Function = (_plot, _min, max) => [
    0,
    LEFT_AXIS_HEADROOM * (Math.max(max, axisSpansTo ?? 0) || 1),
  ];
  return {
    x: { time: false, ...distribution },
    y: axisSpansTo === undefined ? distribution : { range: rangeFromZero },
    [RIGHT_SCALE]: { range: (_plot, _min, max) => [0, RIGHT_AXIS_HEADROOM * (max || 1)] },
  };
}

function buildAxes(chart: Chart, fontSizePx: number): uPlot.Axis[] {
  // uPlot scales a font by the device pixel ratio only if its size is a whole number.
  const font = `${Math.round(0.92 * fontSizePx)}px Inter, system-ui, sans-serif`;
  const bottomAxis: uPlot.Axis = {
    ...BASE_AXIS,
    font,
    size: 1.7 * fontSizePx,
    space: 3.7 * fontSizePx,
    label: chart.xLabel,
    labelSize: 1.25 * fontSizePx,
    labelFont: font,
  };
  const leftAxis: uPlot.Axis = {
    ...BASE_AXIS,
    font,
    space: 1.4 * fontSizePx,
    size(_plot, labels) {
      const longestLabel = Math.max(2, ...(labels ?? []).map(({ length }) => length));
      return fontSizePx * (1 + DIGIT_WIDTH_EM * longestLabel);
    },
  };
  if (!hasRightAxis(chart)) return [bottomAxis, leftAxis];
  const rightAxis: uPlot.Axis = {
    ...leftAxis,
    scale: RIGHT_SCALE,
    side: RIGHT_SIDE,
    incrs: RIGHT_AXIS_INCREMENTS,
    grid: { show: false },
  };
  return [bottomAxis, leftAxis, rightAxis];
}

function buildSeries({ series, stepped, logarithmic }: Chart): uPlot.Series[] {
  const lines = series.map(({ label, colour, dashed, rightAxis }) => ({
    label,
    stroke: colour,
    width: rightAxis ? 1 : 1.5,
    dash: dashed ? [5, 4] : undefined,
    scale: rightAxis ? RIGHT_SCALE : "y",
    paths: stepped ? uPlot.paths.stepped?.({ align: -1 }) : undefined,
    points: { show: Boolean(logarithmic), fill: colour },
  }));
  // uPlot's first series is the x values, which need no options.
  return [{}, ...lines];
}

export function buildUplotOptions(chart: Chart, fontSizePx: number): uPlot.Options {
  return {
    // uPlot requires a size here. `Plot` replaces it with the size of its container.
    width: 100,
    height: 100,
    padding: [8, hasRightAxis(chart) ? 0 : 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: buildScales(chart),
    axes: buildAxes(chart, fontSizePx),
    series: buildSeries(chart),
  };
}
