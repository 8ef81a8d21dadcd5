import type { Capture } from "./capture.ts";

/** A frame is a hitch if it takes more than this many times the median. Ordinary jitter stays well below that. */
const HITCH_RATIO = 2;
/** As many as fit in one sentence of the report. */
const MAX_LISTED_HITCHES = 5;

export interface CaptureSummary extends Omit<Capture, "frameMs"> {
  frames: number;
  seconds: number;
  /** The average frame rate. */
  fps: number;
  /** Percentiles of the frame time, by the nearest-rank method. `p999` is the 99.9th. */
  percentilesMs: { p50: number; p95: number; p99: number; p999: number; max: number };
  /** How many frames took more than twice the median. */
  hitches: number;
  /** The longest hitches, longest first. */
  worstHitches: { atSecond: number; ms: number }[];
}

/** Rounds away the floating-point error of a long sum. */
function toSeconds(ms: number, decimals: number): number {
  return Number((ms / 1000).toFixed(decimals));
}

export function summariseCapture({ frameMs, ...details }: Capture): CaptureSummary {
  const sorted = Float64Array.from(frameMs).sort();
  const getPercentile = (fraction: number): number => sorted[Math.ceil(fraction * sorted.length) - 1];
  const percentilesMs = {
    p50: getPercentile(0.5),
    p95: getPercentile(0.95),
    p99: getPercentile(0.99),
    p999: getPercentile(0.999),
    max: getPercentile(1),
  };
  const worstHitches: CaptureSummary["worstHitches"] = [];
  let hitches = 0;
  let elapsedMs = 0;
  for (const ms of frameMs) {
    if (ms > HITCH_RATIO * percentilesMs.p50) {
      hitches++;
      const rank = worstHitches.filter((other) => other.ms >= ms).length;
      if (rank < MAX_LISTED_HITCHES) worstHitches.splice(rank, 0, { atSecond: toSeconds(elapsedMs, 6), ms });
      worstHitches.splice(MAX_LISTED_HITCHES);
    }
    elapsedMs += ms;
  }
  const seconds = toSeconds(elapsedMs, 9);
  return {
    ...details,
    frames: frameMs.length,
    seconds,
    fps: frameMs.length / seconds,
    percentilesMs,
    hitches,
    worstHitches,
  };
}
