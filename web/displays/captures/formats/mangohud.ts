import { median, sum } from "../../../util/statistics.ts";
import { looksNumeric } from "../column.ts";
import { refuseSamples, SAMPLE, toFrameMs } from "../frames.ts";
import type { TableFormat } from "../table.ts";

export const mangoHud: TableFormat = {
  accepts: (keys) => keys.includes("fps") && keys.includes("frametime"),
  async read(table) {
    const { notes } = table;
    const [timeOf, fpsOf, elapsedOf] = ["frametime", "fps", "elapsed"].map((key) => table.cell(key));
    const [times, someTimes, someFps, ends] = ["frametime", "frametime", "fps", "elapsed"].map((key) =>
      table.column(key),
    );
    let last: [text: string, line: number] | undefined;
    await table.eachRow((row, line) => {
      times.add(timeOf(row), line);
      // A frame too short to time has an fps of inf.
      if (someFps.length < SAMPLE && looksNumeric(fpsOf(row))) {
        someTimes.add(timeOf(row), line);
        someFps.add(fpsOf(row), line);
      }
      if (!table.keys.includes("elapsed")) return;
      if (ends.length === 0) ends.add(elapsedOf(row), line);
      else last = [elapsedOf(row), line];
    });

    // fps × frametime is a second in the log's unit.
    const fps = someFps.numbers();
    const second = median(someTimes.numbers().map((time, row) => time * fps[row]));
    const unit = second > 3e4 ? 1e-3 : second > 0 && second < 30 ? 1000 : 1;
    if (unit !== 1)
      notes.push(
        `Its frametime is in ${unit < 1 ? "microseconds, as MangoHud 0.6.0 to 0.6.8 wrote it" : "seconds"}.`,
      );
    const frameMs = toFrameMs(times.numbers(), unit, times.placeOf);

    if (last) {
      ends.add(...last);
      const [from, to] = ends.numbers(true);
      const coveredMs = sum(frameMs) - frameMs[0];
      // `elapsed` is in nanoseconds, or in older logs microseconds.
      const spanMs = (to - from) / (coveredMs > (300 * (to - from)) / 1e6 ? 1e3 : 1e6);
      if (coveredMs < 0.8 * spanMs || coveredMs > 1.04 * spanMs + 1)
        refuseSamples(coveredMs, spanMs, "Record again with log_interval=0.");
    }
    return { format: "mangohud", frameMs, notes };
  },
};
