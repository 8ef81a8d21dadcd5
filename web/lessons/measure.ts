// Helpers that compute the numbers quoted in the lessons' text.
import { Clock } from "../time/index.ts";
import { formatNumber, formatPercent } from "../util/text/index.ts";
import type { LessonRun } from "./lesson.ts";
import type { Body1D } from "./snippets.ts";

/** Advances a body by one frame. `dt` and `time` are in seconds, and `time` is at the end of the frame. */
export type BodyUpdate = (body: Body1D, dt: number, time: number) => void;

/** Starts a body at x = 0, runs `update` on it for a number of frames, and returns it. */
export function simulateBody(
  { frames, fps, velocity = 0 }: { frames: number; fps: number; velocity?: number },
  update: BodyUpdate,
): Body1D {
  const body = { x: 0, velocity };
  for (let frame = 1; frame <= frames; frame++) update(body, 1 / fps, frame / fps);
  return body;
}

/** Creates a clock that takes 60 steps per second and has already seen a first frame at 0 ms. */
export function createStartedClock(): Clock {
  const clock = new Clock({ stepRate: 60 });
  clock.tick(0);
  return clock;
}

/** Returns one series, without its gaps, from the first chart whose title matches. */
export function readSeries(run: LessonRun, title: RegExp, seriesIndex: number): number[] {
  const chart = run.charts.find((candidate) => title.test(candidate.title));
  return chart?.series[seriesIndex].values.filter((value) => value !== null) ?? [];
}

/** The index of each series in a lane's Frames chart. */
const FRAME_SERIES = { rawMs: 0, clampedMs: 1, smoothedMs: 2, steps: 3 };

/** Returns the highest value of one series in the first lane's Frames chart. */
export function findFramePeak(run: LessonRun, series: keyof typeof FRAME_SERIES): number {
  return Math.max(...readSeries(run, /Frames/, FRAME_SERIES[series]));
}

export function formatMetres(metres: number): string {
  return `${formatNumber(metres)} m`;
}

/** Rounds the spread to two digits, because the run on screen may measure a slightly different value. */
export function formatRoughSpread(run: LessonRun): string {
  return formatPercent(Number(run.report.spread.toPrecision(2)));
}
