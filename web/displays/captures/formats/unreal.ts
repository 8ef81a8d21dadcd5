import { toFrameMs } from "../frames.ts";
import type { TableFormat } from "../table.ts";

/** Above this header it has another, over three rows of percentiles. */
export const unrealFpsChart: TableFormat = {
  accepts: (keys) => ["timesec", "framems", "gtms"].every((key) => keys.includes(key)),
  async read(table) {
    const times = await table.readColumn("framems");
    return {
      format: "unreal-fps-chart",
      frameMs: toFrameMs(times.numbers(), 1, times.placeOf),
      notes: table.notes,
    };
  },
};

/** Its rows grow as new stats appear. It ends with the full header and a row of metadata, whose quotes do not pair. */
export const unrealProfiler: TableFormat = {
  accepts: (keys) => keys.includes("events") && keys.includes("frametime"),
  async read(table) {
    const times = await table.readColumn("frametime", {
      ragged: true,
      skips: (text) => /^"?\[\w+\]/.test(text),
    });
    return {
      format: "unreal-csv",
      frameMs: toFrameMs(times.numbers(), 1, times.placeOf),
      notes: table.notes,
    };
  },
};
