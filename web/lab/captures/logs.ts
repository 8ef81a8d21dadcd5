// The tools that write tables, one reader each.

import { median } from "../statistics.ts";
import { figure, InputError, whole } from "../text/index.ts";
import type { Capture } from "./capture.ts";
import { framesFrom } from "./list.ts";
import { checkFrameTimes, differences, toNumbers, unitIn } from "./numbers.ts";
import { chooseStream, STREAM_KEYS } from "./streams.ts";
import { findHeader, type Header, Table } from "./table.ts";

interface Reader {
  accepts(keys: readonly string[]): boolean;
  read(text: string, header: Header, process?: string): Capture;
}

const everyRow = (table: Table): number[] => Array.from({ length: table.length }, (_, row) => row);

/** The columns whose sum is PresentMon's frame time, by version. */
function presentMonColumns(keys: readonly string[]): string[] | undefined {
  if (keys.includes("msbetweenpresents")) return ["msbetweenpresents"];
  if (keys.includes("frametime") && STREAM_KEYS.some((key) => keys.includes(key))) return ["frametime"];
  return [
    ["cpubusy", "cpuwait"],
    ["mscpubusy", "mscpuwait"],
  ].find((pair) => pair.every((key) => keys.includes(key)));
}

function presentMonFlavour({ keys, preamble }: Header): string {
  if (/^"?\/\//m.test(preamble)) return "capframex";
  if (keys.some((key) => /^(framegenmultiplier|gpu0clk|nvpwr|pcadpower)/.test(key))) return "frameview";
  return keys.includes("motherboard") ? "ocat" : "presentmon";
}

/** A game simulates only some presents. The time of each generated one goes to the next real one. */
function withoutGenerated(
  frameMs: number[],
  table: Table,
  rows: readonly number[],
  notes: string[],
): number[] {
  const types = table.column("frametype");
  const multipliers = table.column("framegenmultiplier");
  const real: number[] = [];
  let [carriedMs, carried] = [0, 0];
  for (const [index, ms] of frameMs.entries()) {
    const row = rows[index];
    carriedMs += ms;
    const generated =
      /fg|afmf|fmf|generat|interpolat|repeated/i.test(types?.[row] ?? "") ||
      ++carried < Number.parseInt(multipliers?.[row] ?? "", 10);
    if (generated && index < frameMs.length - 1) continue;
    real.push(carriedMs);
    [carriedMs, carried] = [0, 0];
  }
  if (real.length < frameMs.length) {
    notes.push(
      `Frame generation was on: ${whole(frameMs.length - real.length)} of ${whole(frameMs.length)} presents are generated frames, and were merged into the frames that the game simulated.`,
    );
  }
  return real;
}

const presentMon: Reader = {
  accepts: (keys) => !!presentMonColumns(keys),
  read(text, header, wanted) {
    const columns = presentMonColumns(header.keys) ?? [];
    const table = new Table(text, header, [...columns, ...STREAM_KEYS, "frametype", "framegenmultiplier"]);
    const { notes } = table;
    const stream = chooseStream(table, wanted, notes);
    const rows = stream.rows.filter(
      (row) => !columns.some((key) => /^n\/?a$/i.test(table.column(key)?.[row] ?? "")),
    );
    if (rows.length < stream.rows.length)
      notes.push(`Rows whose frame time is NA were skipped: ${whole(stream.rows.length - rows.length)}.`);
    const [first, second] = columns.map((key) => table.cells(key, rows));
    const rest = second && checkFrameTimes(toNumbers(second), second.placeOf);
    const frameMs = checkFrameTimes(toNumbers(first), first.placeOf).map(
      (ms, index) => ms + (rest?.[index] ?? 0),
    );
    return {
      format: presentMonFlavour(header),
      process: stream.process,
      frameMs: withoutGenerated(frameMs, table, rows, notes),
      notes,
    };
  },
};

const mangoHud: Reader = {
  accepts: (keys) => keys.includes("fps") && keys.includes("frametime"),
  read(text, header) {
    const table = new Table(text, header, ["frametime", "fps", "elapsed"]);
    const { notes } = table;
    const rows = everyRow(table);
    const cells = table.cells("frametime", rows);
    const times = toNumbers(cells);
    const fps = toNumbers(table.cells("fps", rows));
    // fps × frametime is a second in the log's unit.
    const second = median(times.map((time, row) => time * fps[row]));
    const microseconds = second > 3e4;
    const unit = microseconds ? 1e-3 : second > 0 && second < 30 ? 1000 : 1;
    if (unit !== 1)
      notes.push(
        `Its frametime is in ${microseconds ? "microseconds, as MangoHud 0.6.0 to 0.6.8 wrote it" : "seconds"}.`,
      );
    const frameMs = checkFrameTimes(
      times.map((time) => time * unit),
      cells.placeOf,
    );

    if (table.column("elapsed") && rows.length > 1) {
      const elapsed = toNumbers(table.cells("elapsed", rows), true);
      const spanMs = (elapsed[rows.length - 1] - elapsed[0]) / 1e6;
      const coveredMs = frameMs.slice(1).reduce((sum, ms) => sum + ms, 0);
      if (coveredMs < 0.8 * spanMs) {
        throw new InputError(
          `It is a sampled log: its rows cover ${figure(coveredMs / 1000)} s of ${figure(spanMs / 1000)} s, so they are samples and not frames. Record again with log_interval=0.`,
        );
      }
    }
    return { format: "mangohud", frameMs, notes };
  },
};

const fraps: Reader = {
  accepts: (keys) => keys.includes("frame") && keys.includes("timems"),
  read(text, header) {
    const table = new Table(text, header, ["timems"]);
    const cells = table.cells("timems", everyRow(table));
    const frameMs = checkFrameTimes(differences(toNumbers(cells)), (index) => cells.placeOf(index + 1));
    return { format: "fraps", frameMs, notes: table.notes };
  },
};

const FRAME_TIME =
  /^(frame(times?|delta|duration|(?=ms))|delta(time)?|dt)(in)?(ms|[uµμ]s|ns|s|secs?|(milli|micro)?seconds)?$/;

const anyTable: Reader = {
  accepts: (keys) => keys.filter((key) => FRAME_TIME.test(key)).length === 1,
  read(text, header) {
    const at = header.keys.findIndex((key) => FRAME_TIME.test(key));
    const table = new Table(text, header, [header.keys[at]]);
    const cells = table.cells(header.keys[at], everyRow(table));
    const capture = framesFrom(
      toNumbers(cells, (unitIn(header.names[at]) ?? 1) < 1),
      header.names[at],
      cells.placeOf,
    );
    return { ...capture, notes: [...table.notes, ...capture.notes] };
  },
};

const READERS = [presentMon, mangoHud, fraps, anyTable];

/** Undefined if the text has no header that we know. */
export function readLog(text: string, process?: string): Capture | undefined {
  for (const reader of READERS) {
    const header = findHeader(text, reader.accepts);
    if (header) return reader.read(text, header, process);
  }
  return undefined;
}
