import { timestampsToFrameMs } from "../frames.ts";
import type { TableFormat } from "../table.ts";

export const fraps: TableFormat = {
  accepts: (keys) => keys.includes("frame") && keys.includes("timems"),
  async read(table) {
    const times = await table.readColumn("timems");
    return {
      format: "fraps",
      frameMs: timestampsToFrameMs(times.numbers(), 1, times.placeOf),
      notes: table.notes,
    };
  },
};
