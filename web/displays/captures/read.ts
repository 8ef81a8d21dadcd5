import { LIMITS } from "../../util/limits.ts";
import { sum } from "../../util/statistics.ts";
import { assertIsText, formatInteger, InputError, toPrintable } from "../../util/text/index.ts";
import type { Capture } from "./capture.ts";
import { createNoFramesError, createTooManyFramesError } from "./errors.ts";
import { fraps } from "./formats/fraps.ts";
import { genericTable } from "./formats/generic-table.ts";
import { gfxinfo } from "./formats/gfxinfo.ts";
import { looksLikeJson, readJson } from "./formats/json.ts";
import { readList } from "./formats/list.ts";
import { mangoHud } from "./formats/mangohud.ts";
import { presentMon } from "./formats/presentmon.ts";
import { unrealFpsChart, unrealProfiler } from "./formats/unreal.ts";
import { Table } from "./table.ts";
import { TextStream } from "./text-stream.ts";
import { assertSupportedTool } from "./unsupported.ts";

/** Several tools have a FrameTime column, so the more specific formats come first. */
const TABLE_FORMATS = [presentMon, unrealFpsChart, unrealProfiler, gfxinfo, mangoHud, fraps, genericTable];

/** Each costs a pass over the head of the file, and a header is seldom below more comments than this. */
const MAX_COMMENTED_HEADERS = 50;

async function detectAndRead(file: TextStream, process: string | undefined): Promise<Capture> {
  assertIsText(file.head);
  assertSupportedTool(file.head);
  if (looksLikeJson(file.head)) return readJson(file, process);
  const tables = Table.findCandidates(file);
  for (const format of TABLE_FORMATS) {
    const table = tables.find(({ keys, isCommented }) => !isCommented && format.matches(keys));
    if (table) return format.read(table, process);
  }
  // A header may be written as a comment, as NumPy writes it. It is then the last comment before the rows.
  const commented = tables
    .filter(({ isCommented }) => isCommented)
    .slice(0, MAX_COMMENTED_HEADERS)
    .find((table) => table.isDirectlyAboveRows);
  return commented && genericTable.matches(commented.keys) ? genericTable.read(commented) : readList(file);
}

/**
 * Reads a log in any format that docs/captures.md lists, without holding the file in memory.
 * `process` picks an application by name or PID, in a log of several. A bad file throws an `InputError`.
 */
export async function readCapture(bytes: ReadableStream<Uint8Array>, process?: string): Promise<Capture> {
  const file = await TextStream.open(bytes);
  const capture = await detectAndRead(file, process).finally(() => file.close());
  const frames = capture.frameMs.length;
  if (frames === 0) throw createNoFramesError();
  if (frames > LIMITS.captureFrames) throw createTooManyFramesError();
  if (sum(capture.frameMs) / frames < 1000 / LIMITS.maxRate)
    throw new InputError(
      `The capture averages more than ${formatInteger(LIMITS.maxRate)} fps, which is the limit. Check the unit of its frame times.`,
    );
  if (process !== undefined && capture.process === undefined)
    capture.notes.push("The capture does not name its processes, so --process was ignored.");
  return {
    ...capture,
    process: capture.process && toPrintable(capture.process),
    notes: capture.notes.map(toPrintable),
  };
}
