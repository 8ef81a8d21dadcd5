import { timestampsToFrameMs } from "../frame-times.ts";
import type { TableFormat } from "../table.ts";
import { MILLISECONDS } from "../units.ts";

/** FRAPS's "frametimes" file. Despite the name, its "Time (ms)" column holds timestamps. */
export const fraps: TableFormat = {
  matches: (keys) => keys.includes("frame") && keys.includes("timems"),
  async read(table) {
    const timestamps = await table.readColumn("timems");
    const frameMs = timestampsToFrameMs(timestamps.toNumbers(), MILLISECONDS, timestamps.locate);
    return { format: "fraps", frameMs, notes: table.notes };
  },
};
