import { READ_AS_TIMESTAMPS } from "../frame-times.ts";
import type { TableFormat } from "../table.ts";
import { genericTable } from "./generic-table.ts";

/** FRAPS's "frametimes" file. Despite the name, its "Time (ms)" column holds timestamps. A home-made log with that header may hold durations. */
export const fraps: TableFormat = {
  matches: (keys) => keys.filter(Boolean).join() === "frame,timems",
  async read(table) {
    const capture = await genericTable.read(table);
    const wereTimestamps = capture.notes.includes(READ_AS_TIMESTAMPS);
    return wereTimestamps ? { ...capture, format: "fraps", notes: table.notes } : capture;
  },
};
