// PresentMon, and the tools built on it: OCAT, CapFrameX's older files and FrameView.

import { LIMITS } from "../../../util/limits.ts";
import { formatInteger, InputError, quote } from "../../../util/text/index.ts";
import { type Column, tooManyFrames } from "../column.ts";
import { toFrameMs } from "../frames.ts";
import { chooseStream, isCandidate, type Stream, sameProcess } from "../streams.ts";
import type { Table, TableFormat } from "../table.ts";

const STREAM_KEYS = ["application", "processid", "swapchainaddress"];
const MOST_STREAMS = 1000;
const GENERATED = /fg|afmf|fmf|generat|interpolat|repeated/i;

interface Presents extends Stream {
  /** Undefined once it is clear that these will not be the ones read. */
  columns: Column[] | undefined;
  /** The presents that the game did not simulate, by number. */
  readonly generated: number[];
  /** What tells the last row's present from another, and whether that row was a generated frame. */
  last: { present: string; generated: boolean };
  sinceReal: number;
  repeats: number;
  skipped: number;
  error?: unknown;
}

/** The columns whose sum is PresentMon's frame time, by version. */
function timeColumns(keys: readonly string[]): string[] | undefined {
  if (keys.includes("msbetweenpresents")) return ["msbetweenpresents"];
  if (keys.includes("frametime") && STREAM_KEYS.some((key) => keys.includes(key))) return ["frametime"];
  return [
    ["cpubusy", "cpuwait"],
    ["mscpubusy", "mscpuwait"],
  ].find((pair) => pair.every((key) => keys.includes(key)));
}

function flavourOf({ keys, preamble }: Table): string {
  if (preamble.some((line) => /^"?\/\//.test(line))) return "capframex";
  if (keys.some((key) => /^(framegenmultiplier|gpu0clk|nvpwr|pcadpower)/.test(key))) return "frameview";
  return keys.includes("motherboard") ? "ocat" : "presentmon";
}

async function readStreams(
  table: Table,
  keys: readonly string[],
  process: string | undefined,
): Promise<Iterable<Presents>> {
  const streams = new Map<string, Presents>();
  const [nameOf, pidOf, chainOf, typeOf, multiplierOf] = [
    ...STREAM_KEYS,
    "frametype",
    "framegenmultiplier",
  ].map((key) => table.cell(key));
  const cells = keys.map((key) => table.cell(key));
  const presentOf = table.cell(
    "timeinms",
    "timeinseconds",
    "timeinqpc",
    "timeindatetime",
    "qpctime",
    keys[0],
  );
  let kept = 0;

  function streamOf(row: readonly string[], line: number): Presents {
    // A spreadsheet may have put a thousands separator in the PID.
    const [name, pid, chain] = [nameOf(row), pidOf(row).replace(/[.,]0+$(?<![.,]000)|\D/g, ""), chainOf(row)];
    const key = `${pid || name} ${chain.toLowerCase()}`;
    const known = streams.get(key);
    if (known) return known;
    const others = [...streams.values()];
    if (others.some((other) => !other.pid !== !pid))
      throw new InputError(
        `Line ${line}, ProcessID: ${pid ? "earlier rows have no process ID" : `${quote(pidOf(row))} is not a process ID`}. Is a row a total or a note?`,
      );
    if (streams.size === MOST_STREAMS)
      throw new InputError(`It has over ${formatInteger(MOST_STREAMS)} swap chains, which is the limit.`);
    const columns = keys.map((each) => table.column(each));
    const stream = {
      name,
      pid,
      chain,
      frames: 0,
      columns,
      generated: [],
      last: { present: "", generated: false },
      sinceReal: 0,
      repeats: 0,
      skipped: 0,
    };
    streams.set(key, stream);
    // Only a stream that could still be chosen is worth its memory.
    const candidates = [...streams.values()].filter((each) => isCandidate(each, process));
    const ambiguous = candidates.some((each) => !sameProcess(each, candidates[0]));
    for (const each of streams.values())
      if (ambiguous || ((process !== undefined || candidates.length > 0) && !candidates.includes(each)))
        each.columns = undefined;
    return stream;
  }

  await table.eachRow((row, line) => {
    const stream = streamOf(row, line);
    if (cells.some((cell) => /^n\/?a$/i.test(cell(row)))) return void stream.skipped++;
    const now = { present: presentOf(row), generated: GENERATED.test(typeOf(row)) };
    const { last } = stream;
    stream.last = now;
    // A present has a row for each frame that it put on the display, all with its own time.
    if (
      keys[0] === "msbetweenpresents" &&
      now.present === last.present &&
      (now.generated || last.generated)
    ) {
      if (!now.generated && stream.generated.at(-1) === stream.frames - 1) stream.generated.pop();
      return void stream.repeats++;
    }
    stream.frames++;
    if (!stream.columns) return;
    if (
      ++kept > LIMITS.captureFrames &&
      isCandidate(stream, process) &&
      (stream.frames > LIMITS.captureFrames || kept > 2 * LIMITS.captureFrames)
    )
      throw tooManyFrames();
    if (now.generated || ++stream.sinceReal < Number.parseInt(multiplierOf(row), 10))
      stream.generated.push(stream.frames - 1);
    else stream.sinceReal = 0;
    try {
      for (const [index, column] of stream.columns.entries()) column.add(cells[index](row), line);
    } catch (error) {
      // It matters only if this stream is chosen.
      stream.error = error;
      stream.columns = undefined;
    }
  });
  return streams.values();
}

/** A game simulates only some presents. The time of each generated one goes to the next real one. */
function mergeGenerated(frameMs: number[], generated: readonly number[]): void {
  let [length, next, carriedMs] = [0, 0, 0];
  for (const [index, ms] of frameMs.entries()) {
    carriedMs += ms;
    if (generated[next] === index && index < frameMs.length - 1) next++;
    else [frameMs[length++], carriedMs] = [carriedMs, 0];
  }
  frameMs.length = length;
}

export const presentMon: TableFormat = {
  accepts: (keys) => !!timeColumns(keys),
  async read(table, process) {
    const { notes } = table;
    const stream = chooseStream(
      await readStreams(table, timeColumns(table.keys) ?? [], process),
      process,
      notes,
    );
    if (!stream.columns) throw stream.error;
    const [frameMs, rest] = stream.columns.map((column) => toFrameMs(column.numbers(), 1, column.placeOf));
    for (const [index, ms] of rest?.entries() ?? []) frameMs[index] += ms;
    if (stream.generated.length > 0) mergeGenerated(frameMs, stream.generated);
    const rows = stream.frames + stream.repeats;
    if (stream.skipped > 0)
      notes.push(`Rows whose frame time is NA were skipped: ${formatInteger(stream.skipped)}.`);
    if (frameMs.length < rows) {
      notes.push(
        `Frame generation was on: ${formatInteger(rows - frameMs.length)} of ${formatInteger(rows)} rows are generated frames. Only the frames that the game simulated were counted.`,
      );
    }
    return { format: flavourOf(table), process: stream.name || stream.pid || undefined, frameMs, notes };
  },
};
