// A table from any other tool. It needs exactly one column whose name suggests frame times.
import { median, sum } from "../../../util/statistics.ts";
import { InputError, parseNumber } from "../../../util/text/index.ts";
import { HEURISTIC_ROWS, inferCapture, toDifferences } from "../frame-times.ts";
import type { Row, Table, TableFormat } from "../table.ts";
import { findUnit, suggestsIntegers } from "../units.ts";
import { createSampledLogError, MIN_COVERAGE } from "../unsupported.ts";

const UNIT = "ms|[uµμ\ufffd]s|ns|s|secs?|(milli|micro)?seconds";
const FRAME_TIME_KEY = new RegExp(
  `^(frame(times?|delta|duration|(?=ms))|delta(time)?|dt|duration|msperframe)(in)?(${UNIT})?$`,
);
const UNIT_ONLY_KEY = new RegExp(`^(${UNIT})$`);
const TIMESTAMP_KEY = new RegExp(`^(time|timestamp|elapsed(time)?|t|datetime|date)(in)?(${UNIT})?$`);

/** Fewer intervals between rows than this give no reliable median. */
const MIN_INTERVALS = 3;
/** Rows this many frame times apart have frames missing between them. */
const MAX_FRAMES_PER_ROW = 1.5;
/** Frame rate × frame time is 1 in a per-frame log, give or take this much for the rounding of both. */
const FRAME_RATE_TOLERANCE = 0.03;

const ADVICE = "Use a log with one row per frame.";

function findFrameTimeKey(keys: readonly string[]): string | undefined {
  const named = keys.filter((key) => FRAME_TIME_KEY.test(key));
  const matches = named.length > 0 ? named : keys.filter((key) => UNIT_ONLY_KEY.test(key));
  return matches.length === 1 && !keys.includes("percentile") ? matches[0] : undefined;
}

/** Finds a time such as 10:00:03.5 in any cell, and returns it as milliseconds since midnight. */
function findTimeOfDay(row: Row): number | undefined {
  const [, hours, minutes, seconds] = /(\d\d?):(\d\d):(\d\d([.,]\d+)?)/.exec(row.join(" ")) ?? [];
  if (!hours) return undefined;
  return 1000 * (3600 * Number(hours) + 60 * Number(minutes) + parseNumber(seconds.replace(",", ".")));
}

function parseDecimal(cell: string | undefined): number {
  return Number(cell?.replace(",", "."));
}

/** The time from each row to the next, and the unit's length in milliseconds if it is known. With no timestamps, all are NaN. */
function measureRowIntervals(table: Table, rows: readonly Row[]): { intervals: number[]; unitMs?: number } {
  if (rows.length > 0 && findTimeOfDay(rows[0]) !== undefined)
    return { intervals: toDifferences(rows.map((row) => findTimeOfDay(row) ?? NaN)), unitMs: 1 };
  const column = table.keys.findIndex((key) => TIMESTAMP_KEY.test(key));
  return {
    intervals: toDifferences(rows.map((row) => parseDecimal(row[column]))),
    unitMs: findUnit(table.names[column] ?? "")?.ms,
  };
}

function assertFrameRatesMatch(table: Table, rows: readonly Row[], frameMs: readonly number[]): void {
  const getFrameRate = table.createCellGetter("framerate");
  const products = rows.map((row, index) => (parseDecimal(getFrameRate(row)) * frameMs[index]) / 1000);
  if (Math.abs(median(products) - 1) > FRAME_RATE_TOLERANCE)
    throw new InputError(
      `This log was sampled on a timer, as MSI Afterburner's are: its Framerate and Frametime columns disagree, so each row covers many frames. ${ADVICE}`,
    );
}

/** Monitoring tools use the same column names, but write a row every second or so. The other columns give that away. */
function assertRowPerFrame(table: Table, rows: readonly Row[], frameMs: readonly number[]): void {
  const { intervals, unitMs: namedUnitMs } = measureRowIntervals(table, rows);
  const intervalRatio = median(intervals) / median(frameMs.slice(0, rows.length));
  if (intervals.length >= MIN_INTERVALS && intervalRatio > 0) {
    // If no unit is named, take the power of 1,000 that brings the rows closest to one frame apart.
    const unitMs = namedUnitMs ?? 1000 ** -Math.round(Math.log10(intervalRatio) / 3);
    const totalFrameMs = sum(frameMs.slice(1, rows.length));
    const elapsedMs = unitMs * sum(intervals);
    if (unitMs * intervalRatio > MAX_FRAMES_PER_ROW && totalFrameMs < MIN_COVERAGE * elapsedMs)
      throw createSampledLogError(totalFrameMs, elapsedMs, ADVICE);
  } else if (table.keys.includes("framerate")) {
    assertFrameRatesMatch(table, rows, frameMs);
  }
}

export const genericTable: TableFormat = {
  matches: (keys) => findFrameTimeKey(keys) !== undefined,
  async read(table) {
    const key = findFrameTimeKey(table.keys) as string;
    const header = table.getName(key);
    const column = table.createColumn(key);
    const getCell = table.createCellGetter(key);
    const firstRows: Row[] = [];
    await table.forEachRow((row, line) => {
      column.add(getCell(row), line);
      if (firstRows.length < HEURISTIC_ROWS) firstRows.push(row);
    });
    const values = column.toNumbers({ expectIntegers: suggestsIntegers(header) });
    const capture = inferCapture(values, header, column.locate);
    const wereTimestamps = capture.frameMs.length < column.length;
    if (!wereTimestamps) assertRowPerFrame(table, firstRows, capture.frameMs);
    return { ...capture, notes: [...table.notes, ...capture.notes] };
  },
};
