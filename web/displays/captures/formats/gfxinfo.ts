import { timestampsToFrameMs } from "../frame-times.ts";
import type { TableFormat } from "../table.ts";
import { NANOSECONDS } from "../units.ts";

/** This line opens and closes each block of rows. There is a block for each window, and for each dump if several were joined. */
const BLOCK_MARKER = /---PROFILEDATA---/i;

/**
 * The output of `adb shell dumpsys gfxinfo PACKAGE framestats` on Android.
 * A frame lasts from one Vsync to the next, however soon its work was done.
 */
export const gfxinfo: TableFormat = {
  matches: (keys) => keys.includes("intendedvsync") && keys.includes("vsync"),
  async read(table) {
    const { notes } = table;
    const getVsync = table.createCellGetter("vsync");
    let block = table.createColumn("vsync");
    let longestBlock = block;
    let blockCount = 0;
    // The header row is already inside the first block.
    let isInsideBlock = true;

    function shouldSkip(text: string): boolean {
      if (!BLOCK_MARKER.test(text)) return !isInsideBlock;
      isInsideBlock = !isInsideBlock;
      if (isInsideBlock) block = table.createColumn("vsync");
      return true;
    }

    await table.forEachRow(
      (row, line) => {
        if (getVsync(row) === "0") return;
        block.add(getVsync(row), line);
        if (block.length === 1) blockCount++;
        if (block.length > longestBlock.length) longestBlock = block;
      },
      { shouldSkip },
    );
    if (blockCount > 1)
      notes.push(
        `The capture has ${blockCount} blocks of frames, from several windows or dumps. The longest was read.`,
      );
    notes.push("Android draws only when something changes, so a still screen counts as one long frame.");
    const timestamps = longestBlock.toNumbers({ expectIntegers: true });
    return {
      format: "gfxinfo",
      frameMs: timestampsToFrameMs(timestamps, NANOSECONDS, longestBlock.locate),
      notes,
    };
  },
};
