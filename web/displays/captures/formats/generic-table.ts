// A table from any other tool. It needs a column whose name suggests frame times, or one of timestamps.
import { median, sum } from "../../../util/statistics.ts";
import { formatList, formatNumber, InputError, parseNumber, quote } from "../../../util/text/index.ts";
import {
  DELTA_KEY,
  FRAME_NUMBER_KEY,
  FRAME_RATE_KEY,
  FRAME_TIME_KEY,
  findDurationKeys,
  TIMESTAMP_KEY,
  UNIT_ONLY_KEY,
} from "../column-names.ts";
import { HEURISTIC_ROWS, inferCapture, toDifferences } from "../frame-times.ts";
import type { Row, Table, TableFormat } from "../table.ts";
import { findUnit, suggestsIntegers } from "../units.ts";
import { assertPerFrameHeader, createSampledLogError, MIN_COVERAGE } from "../unsupported.ts";

/** Fewer intervals between rows than this give no reliable median. */
const MIN_INTERVALS = 3;
/** Rows this many frame times apart have frames missing between them. */
const MAX_FRAMES_PER_ROW = 1.5;
/** Frame rate × frame time is 1 in a per-frame log, give or take this much for the rounding of both. */
const FRAME_RATE_TOLERANCE = 0.03;

const ADVICE = "Use a log with one row per frame.";

/** A game's delta and its frame time are the same thing if their medians agree to within this fraction. */
const SAME_DURATION = 0.1;

function findTimeKey(keys: readonly string[]): string | undefined {
  // "Frame time, ms" is one column's name and its unit.
  const isNameAndUnit =
    keys.length === 2 && UNIT_ONLY_KEY.test(keys[1]) && findDurationKeys(keys)[0] === keys[0];
  if (isNameAndUnit || keys.includes("percentile")) return undefined;
  return findDurationKeys(keys)[0] ?? keys.find((key) => TIMESTAMP_KEY.test(key) && !key.startsWith("date"));
}

function createAmbiguityError(table: Table, keys: readonly string[]): InputError {
  const names = formatList(keys.map((key) => quote(table.getName(key))));
  return new InputError(
    `The columns ${names} could each be the time from one frame to the next, and they differ. Remove the wrong one.`,
  );
}

/** In many games a "frame time" is only the work in a frame. So another column that could be the duration must agree with it. */
function assertColumnsAgree(
  table: Table,
  key: string,
  rows: readonly Row[],
  frameMs: readonly number[],
): void {
  const rivals = [
    ...findDurationKeys(table.keys),
    ...(FRAME_TIME_KEY.test(key) ? table.keys.filter((each) => DELTA_KEY.test(each)) : []),
  ];
  for (const rival of rivals.filter((each) => each !== key)) {
    const getCell = table.createCellGetter(rival);
    const ratio =
      median(rows.map((row) => parseDecimal(getCell(row)))) / median(frameMs.slice(0, rows.length));
    // The rival may be in another unit.
    if (Math.abs(ratio / 1000 ** Math.round(Math.log10(ratio) / 3) - 1) > SAME_DURATION)
      throw createAmbiguityError(table, [key, rival]);
  }
  if (table.keys.filter((each) => each === key).length > 1) throw createAmbiguityError(table, [key, key]);
}

/** Timestamps give frame times only if each row is one frame, which a frame number or a frame rate must show. */
function assertTimestampPerFrame(
  table: Table,
  key: string,
  rows: readonly Row[],
  frameMs: readonly number[],
): void {
  const [numberKey, rateKey] = [FRAME_NUMBER_KEY, FRAME_RATE_KEY].map((pattern) =>
    table.keys.find((each) => pattern.test(each)),
  );
  const read = (own: string): number[] => rows.map(table.createCellGetter(own)).map(parseDecimal);
  if (!numberKey && !rateKey)
    throw new InputError(
      `Nothing shows that each row is one frame. If it is, keep only the column ${quote(table.getName(key))}, or add one named "frame" that numbers the rows.`,
    );
  const framesPerRow = Math.max(
    numberKey ? median(toDifferences(read(numberKey))) || 0 : 0,
    rateKey ? (median(read(rateKey)) * median(frameMs.slice(0, rows.length))) / 1000 || 0 : 0,
  );
  if (framesPerRow > MAX_FRAMES_PER_ROW)
    throw new InputError(
      `This log was sampled on a timer: each row covers about ${formatNumber(Math.round(framesPerRow))} frames. ${ADVICE}`,
    );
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
  matches: (keys) => findTimeKey(keys) !== undefined,
  async read(table) {
    const key = findTimeKey(table.keys) as string;
    if (TIMESTAMP_KEY.test(key)) assertPerFrameHeader([table.names.join()]);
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
    const isTimeColumn = TIMESTAMP_KEY.test(key);
    if (isTimeColumn) assertTimestampPerFrame(table, key, firstRows, capture.frameMs);
    else if (!wereTimestamps) {
      assertColumnsAgree(table, key, firstRows, capture.frameMs);
      assertRowPerFrame(table, firstRows, capture.frameMs);
    }
    const hasRivals = findDurationKeys(table.keys.filter((each) => each !== key)).length > 0;
    return {
      ...capture,
      notes: [
        ...table.notes,
        ...(hasRivals ? [`The column ${quote(header)} was read.`] : []),
        ...capture.notes,
      ],
    };
  },
};
