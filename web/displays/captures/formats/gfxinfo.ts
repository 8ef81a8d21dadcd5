import { median } from "../../../util/statistics.ts";
import { formatCount } from "../../../util/text/index.ts";
import type { Column } from "../column.ts";
import { timestampsToFrameMs } from "../frame-times.ts";
import type { TableFormat } from "../table.ts";
import { NANOSECONDS } from "../units.ts";

/** This line opens and closes each block of rows. There is a block for each window, and for each dump if several were joined. */
const BLOCK_MARKER = /---PROFILEDATA---/i;
/** A pause is a still screen if it lasts this many milliseconds, and this many typical frames. A shorter one may be a frame cap. */
const MIN_PAUSE = { ms: 100, frames: 3 };

type Block = Record<"vsync" | "intendedvsync" | "framecompleted", Column>;

/**
 * Android draws only when something changes. IntendedVsync is when a frame was wanted, so the app was idle from the end of
 * one frame's work until then. A busy thread delays Vsync instead, and that stays in as a long frame.
 */
function removePauses(frameMs: readonly number[], block: Block): number[] {
  const [wanted, completed] = [block.intendedvsync, block.framecompleted].map((column) =>
    column.toNumbers({ expectIntegers: true }),
  );
  const minPauseMs = Math.max(MIN_PAUSE.ms, MIN_PAUSE.frames * median(frameMs));
  return frameMs.filter(
    (_, i) => !(completed[i] > 0 && (wanted[i + 1] - completed[i]) * NANOSECONDS.ms > minPauseMs),
  );
}

/**
 * The output of `adb shell dumpsys gfxinfo PACKAGE framestats` on Android.
 * A frame lasts from one Vsync to the next, however soon its work was done.
 */
export const gfxinfo: TableFormat = {
  matches: (keys) => keys.includes("intendedvsync") && keys.includes("vsync"),
  async read(table) {
    const { notes } = table;
    const getVsync = table.createCellGetter("vsync");
    const keys = (["vsync", "intendedvsync", "framecompleted"] as const).filter((key) =>
      table.keys.includes(key),
    );
    const getters = keys.map((key) => table.createCellGetter(key));
    const createBlock = (): Block => ({
      vsync: table.createColumn("vsync"),
      intendedvsync: table.createColumn("intendedvsync"),
      framecompleted: table.createColumn("framecompleted"),
    });
    let block = createBlock();
    let longestBlock = block;
    let blockCount = 0;
    // The header row is already inside the first block.
    let isInsideBlock = true;

    function shouldSkip(text: string): boolean {
      if (!BLOCK_MARKER.test(text)) return !isInsideBlock;
      isInsideBlock = !isInsideBlock;
      if (isInsideBlock) block = createBlock();
      return true;
    }

    await table.forEachRow(
      (row, line) => {
        if (getVsync(row) === "0") return;
        for (const [index, key] of keys.entries()) block[key].add(getters[index](row), line);
        if (block.vsync.length === 1) blockCount++;
        if (block.vsync.length > longestBlock.vsync.length) longestBlock = block;
      },
      { shouldSkip },
    );
    if (blockCount > 1)
      notes.push(
        `The capture has ${blockCount} blocks of frames, from several windows or dumps. The longest was read.`,
      );
    const { vsync } = longestBlock;
    const all = timestampsToFrameMs(vsync.toNumbers({ expectIntegers: true }), NANOSECONDS, vsync.locate);
    const frameMs = removePauses(all, longestBlock);
    if (frameMs.length < all.length)
      notes.push(
        `Left out ${formatCount(all.length - frameMs.length, "pause")} in which the screen stood still, and Android drew nothing.`,
      );
    return { format: "gfxinfo", frameMs, notes };
  },
};
