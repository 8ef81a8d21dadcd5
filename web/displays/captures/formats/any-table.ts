// A table from anywhere, with one column that is named as a frame time.

import { median, sum } from "../../../util/statistics.ts";
import { InputError, parseNumber } from "../../../util/text/index.ts";
import { framesFrom, refuseSamples, SAMPLE, toDifferences } from "../frames.ts";
import type { Table, TableFormat } from "../table.ts";
import { unitIn } from "../units.ts";

const UNIT = "ms|[uµμ\ufffd]s|ns|s|secs?|(milli|micro)?seconds";
const NAMED = new RegExp(
  `^(frame(times?|delta|duration|(?=ms))|delta(time)?|dt|duration|msperframe)(in)?(${UNIT})?$`,
);
const BARE_UNIT = new RegExp(`^(${UNIT})$`);
const CLOCK = new RegExp(`^(time|timestamp|elapsed(time)?|t|datetime|date)(in)?(${UNIT})?$`);

function timeKey(keys: readonly string[]): string | undefined {
  const named = keys.filter((key) => NAMED.test(key));
  const found = named.length > 0 ? named : keys.filter((key) => BARE_UNIT.test(key));
  return found.length === 1 && !keys.includes("percentile") ? found[0] : undefined;
}

/** A time of day in milliseconds, if a row has one. */
function timeOfDay(row: readonly string[]): number | undefined {
  const [, hours, minutes, seconds] = /(\d\d?):(\d\d):(\d\d([.,]\d+)?)/.exec(row.join(" ")) ?? [];
  return hours
    ? 1000 * (3600 * Number(hours) + 60 * Number(minutes) + parseNumber(seconds.replace(",", ".")))
    : undefined;
}

/** Monitoring tools write a row every second or so, under the same names. The rows' own times give that away. */
function checkNotSampled(
  table: Table,
  rows: readonly (readonly string[])[],
  frameMs: readonly number[],
): void {
  const at = table.keys.findIndex((key) => CLOCK.test(key));
  const daily = rows.length > 0 && timeOfDay(rows[0]) !== undefined;
  const times = rows.map((row) => (daily ? (timeOfDay(row) ?? NaN) : Number(row[at]?.replace(",", "."))));
  const gaps = toDifferences(times);
  const typical = median(gaps) / median(frameMs.slice(0, rows.length));
  const advice = "Use a log with a row for each frame.";
  if (gaps.length >= 3 && typical > 0) {
    // With no unit named, it is whichever comes nearest to fitting.
    const unit = daily ? 1 : (unitIn(table.names[at]) ?? 1000 ** -Math.round(Math.log10(typical) / 3));
    const [coveredMs, spanMs] = [sum(frameMs.slice(1, rows.length)), unit * sum(gaps)];
    if (unit * typical > 1.5 && coveredMs < 0.8 * spanMs) refuseSamples(coveredMs, spanMs, advice);
  } else if (table.keys.includes("framerate")) {
    const rateOf = table.cell("framerate");
    const seconds = rows.map((row, index) => (Number(rateOf(row).replace(",", ".")) * frameMs[index]) / 1000);
    if (Math.abs(median(seconds) - 1) > 0.03)
      throw new InputError(
        `It is a sampled log, such as Afterburner's: its Framerate is not that of its Frametime, so each row stands for many frames. ${advice}`,
      );
  }
}

export const anyTable: TableFormat = {
  accepts: (keys) => !!timeKey(keys),
  async read(table) {
    const key = timeKey(table.keys) ?? "";
    const [times, timeOf, name] = [table.column(key), table.cell(key), table.names[table.keys.indexOf(key)]];
    const firstRows: (readonly string[])[] = [];
    await table.eachRow((row, line) => {
      times.add(timeOf(row), line);
      if (firstRows.length < SAMPLE) firstRows.push(row);
    });
    const capture = framesFrom(times.numbers((unitIn(name) ?? 1) < 1), name, times.placeOf);
    if (capture.frameMs.length === times.length) checkNotSampled(table, firstRows, capture.frameMs);
    return { ...capture, notes: [...table.notes, ...capture.notes] };
  },
};
