import { median, sum } from "../../../util/statistics.ts";
import { type Column, isNumeric } from "../column.ts";
import { HEURISTIC_ROWS, toFrameMs } from "../frame-times.ts";
import type { TableFormat } from "../table.ts";
import { MICROSECONDS, MILLISECONDS, SECONDS, type TimeUnit } from "../units.ts";
import { createSampledLogError, MIN_COVERAGE } from "../unsupported.ts";

/** fps × frametime is one second in the log's unit: 1, 1,000 or 1,000,000. These lie halfway between, on a log scale. */
const MAX_PRODUCT_FOR_SECONDS = 30;
const MAX_PRODUCT_FOR_MILLISECONDS = 30_000;

/** If the frames add up to this many times `elapsed` read as nanoseconds, it is in microseconds, as in older logs. */
const MICROSECOND_ELAPSED_RATIO = 300;
/** A timer that is faster than the game logs a frame more than once. Up to this much excess is put down to rounding. */
const MAX_COVERAGE = 1.04;
const COVERAGE_TOLERANCE_MS = 1;

function detectUnit(frameTimes: Column, frameRates: Column): TimeUnit {
  const fps = frameRates.toNumbers();
  const product = median(frameTimes.toNumbers().map((frameTime, row) => frameTime * fps[row]));
  if (product > MAX_PRODUCT_FOR_MILLISECONDS) return MICROSECONDS;
  return product > 0 && product < MAX_PRODUCT_FOR_SECONDS ? SECONDS : MILLISECONDS;
}

/** `elapsed` is the difference between the last and the first cell of that column. */
function assertRowPerFrame(frameMs: readonly number[], elapsed: number): void {
  const totalFrameMs = sum(frameMs) - frameMs[0];
  const isMicroseconds = totalFrameMs > (MICROSECOND_ELAPSED_RATIO * elapsed) / 1e6;
  const elapsedMs = elapsed / (isMicroseconds ? 1e3 : 1e6);
  if (
    totalFrameMs < MIN_COVERAGE * elapsedMs ||
    totalFrameMs > MAX_COVERAGE * elapsedMs + COVERAGE_TOLERANCE_MS
  )
    throw createSampledLogError(totalFrameMs, elapsedMs, "Record again with log_interval=0.");
}

export const mangoHud: TableFormat = {
  matches: (keys) => keys.includes("fps") && keys.includes("frametime"),
  async read(table) {
    const { notes } = table;
    const getFrameTime = table.createCellGetter("frametime");
    const getFps = table.createCellGetter("fps");
    const getElapsed = table.createCellGetter("elapsed");
    const hasElapsed = table.keys.includes("elapsed");
    const frameTimes = table.createColumn("frametime");
    const earlyFrameTimes = table.createColumn("frametime");
    const earlyFps = table.createColumn("fps");
    const firstAndLastElapsed = table.createColumn("elapsed");
    let lastElapsed: { text: string; line: number } | undefined;

    await table.forEachRow((row, line) => {
      frameTimes.add(getFrameTime(row), line);
      // A frame that is too short to time has an fps of "inf".
      if (earlyFps.length < HEURISTIC_ROWS && isNumeric(getFps(row))) {
        earlyFrameTimes.add(getFrameTime(row), line);
        earlyFps.add(getFps(row), line);
      }
      if (!hasElapsed) return;
      if (firstAndLastElapsed.length === 0) firstAndLastElapsed.add(getElapsed(row), line);
      else lastElapsed = { text: getElapsed(row), line };
    });

    const unit = detectUnit(earlyFrameTimes, earlyFps);
    if (unit === MICROSECONDS)
      notes.push("The frametime column was read as microseconds, which MangoHud 0.6.0 to 0.6.8 wrote.");
    if (unit === SECONDS) notes.push("The frametime column was read as seconds.");
    const frameMs = toFrameMs(frameTimes.toNumbers(), unit, frameTimes.locate);

    if (lastElapsed) {
      firstAndLastElapsed.add(lastElapsed.text, lastElapsed.line);
      const [first, last] = firstAndLastElapsed.toNumbers({ expectIntegers: true });
      assertRowPerFrame(frameMs, last - first);
    }
    return { format: "mangohud", frameMs, notes };
  },
};
