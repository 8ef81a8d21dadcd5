import { toFrameMs } from "../frame-times.ts";
import type { TableFormat } from "../table.ts";
import { MILLISECONDS } from "../units.ts";

/** Unreal's FPS chart. It starts with a small table of percentiles, which has no "Time (sec)" column and so does not match. */
export const unrealFpsChart: TableFormat = {
  matches: (keys) => ["timesec", "framems", "gtms"].every((key) => keys.includes(key)),
  async read(table) {
    const column = await table.readColumn("framems");
    const frameMs = toFrameMs(column.toNumbers(), MILLISECONDS, column.locate);
    return { format: "unreal-fps-chart", frameMs, notes: table.notes };
  },
};

/** The profiler's last line, such as `[HasHeaderRowAtEnd],1,…`. Its quotes are unbalanced, so it is not valid CSV. */
const METADATA_ROW = /^"?\[\w+\]/;

/** Unreal's CSV profiler. Its rows get longer as new stats appear, and the full header comes only at the end. */
export const unrealProfiler: TableFormat = {
  matches: (keys) => keys.includes("events") && keys.includes("frametime"),
  async read(table) {
    const column = await table.readColumn("frametime", {
      allowExtraCells: true,
      shouldSkip: (text) => METADATA_ROW.test(text),
    });
    const frameMs = toFrameMs(column.toNumbers(), MILLISECONDS, column.locate);
    return { format: "unreal-csv", frameMs, notes: table.notes };
  },
};
