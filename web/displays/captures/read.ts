import { LIMITS } from "../../util/limits.ts";
import { sum } from "../../util/statistics.ts";
import { assertIsText, formatInteger, InputError, toPrintable } from "../../util/text/index.ts";
import type { Capture } from "./capture.ts";
import { tooManyFrames } from "./column.ts";
import { anyTable } from "./formats/any-table.ts";
import { fraps } from "./formats/fraps.ts";
import { gfxinfo } from "./formats/gfxinfo.ts";
import { readJson } from "./formats/json.ts";
import { readList } from "./formats/list.ts";
import { mangoHud } from "./formats/mangohud.ts";
import { presentMon } from "./formats/presentmon.ts";
import { unrealFpsChart, unrealProfiler } from "./formats/unreal.ts";
import { refuseOtherTools } from "./refusals.ts";
import { Source } from "./source.ts";
import { Table } from "./table.ts";

/** The more particular come first. */
const TABLE_FORMATS = [presentMon, unrealFpsChart, unrealProfiler, gfxinfo, mangoHud, fraps, anyTable];

async function readAny(source: Source, process: string | undefined): Promise<Capture> {
  assertIsText(source.head);
  refuseOtherTools(source.head);
  if (/^\s*(\{\s*["}]|\[\s*([-\d"{[\]]|null|NaN|Infinity))/.test(source.head))
    return readJson(source, process);
  const tables = Table.candidates(source);
  for (const format of TABLE_FORMATS) {
    const table = tables.find(({ keys }) => format.accepts(keys));
    if (table) return format.read(table, process);
  }
  return readList(source);
}

/** Reads any format in docs/captures.md, as it streams in. `process` is a name or PID, for a log of several applications. */
export async function readCapture(bytes: ReadableStream<Uint8Array>, process?: string): Promise<Capture> {
  const source = await Source.open(bytes);
  const capture = await readAny(source, process).finally(() => source.close());
  const frames = capture.frameMs.length;
  if (frames === 0) throw new InputError("It holds no frames.");
  if (frames > LIMITS.captureFrames) throw tooManyFrames();
  if (sum(capture.frameMs) / frames < 1000 / LIMITS.maxRate) {
    throw new InputError(
      `Its frames average more than ${formatInteger(LIMITS.maxRate)} a second, which is the limit. Is the unit right?`,
    );
  }
  if (process !== undefined && capture.process === undefined)
    capture.notes.push("It names no processes, so none was chosen.");
  return {
    ...capture,
    process: capture.process && toPrintable(capture.process),
    notes: capture.notes.map(toPrintable),
  };
}
