/** The frames of one application, from a frame-time log. */
export interface Capture {
  format: string;
  process?: string;
  frameMs: number[];
  /** Every choice that was made in reading it. */
  notes: string[];
}

export interface CaptureSummary extends Omit<Capture, "frameMs"> {
  frames: number;
  seconds: number;
  fps: number;
  /** Frame times, by nearest rank. */
  percentilesMs: { p50: number; p95: number; p99: number; p999: number; max: number };
  /** Frames more than twice as long as the median. */
  hitches: number;
  worstHitches: { atSecond: number; ms: number }[];
}

export function summarise({ frameMs, ...about }: Capture): CaptureSummary {
  const sorted = Float64Array.from(frameMs).sort();
  const rank = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1];
  const percentilesMs = { p50: rank(0.5), p95: rank(0.95), p99: rank(0.99), p999: rank(0.999), max: rank(1) };
  const worstHitches: CaptureSummary["worstHitches"] = [];
  let [hitches, elapsedMs] = [0, 0];
  for (const ms of frameMs) {
    if (ms > 2 * percentilesMs.p50) {
      hitches++;
      const place = worstHitches.filter((other) => other.ms >= ms).length;
      if (place < 5) worstHitches.splice(place, 0, { atSecond: Number((elapsedMs / 1000).toFixed(6)), ms });
      worstHitches.splice(5);
    }
    elapsedMs += ms;
  }
  const seconds = Number((elapsedMs / 1000).toFixed(9));
  return {
    ...about,
    frames: frameMs.length,
    seconds,
    fps: frameMs.length / seconds,
    percentilesMs,
    hitches,
    worstHitches,
  };
}
