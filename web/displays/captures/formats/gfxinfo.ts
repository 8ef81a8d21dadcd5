import { timestampsToFrameMs } from "../frames.ts";
import type { TableFormat } from "../table.ts";

/** `adb shell dumpsys gfxinfo PACKAGE framestats`. A frame lasts from one Vsync to the next, however soon its work was done. */
export const gfxinfo: TableFormat = {
  accepts: (keys) => keys.includes("intendedvsync") && keys.includes("vsync"),
  async read(table) {
    const { notes } = table;
    const vsyncOf = table.cell("vsync");
    // There is a block for each window, and for each dump if several were joined.
    let [longest, block, blocks, inside] = [table.column("vsync"), table.column("vsync"), 0, true];
    function skips(text: string): boolean {
      const fence = /---PROFILEDATA---/i.test(text);
      if (fence) inside = !inside;
      if (fence && inside) block = table.column("vsync");
      return fence || !inside;
    }
    await table.eachRow(
      (row, line) => {
        if (vsyncOf(row) === "0") return;
        block.add(vsyncOf(row), line);
        if (block.length === 1) blocks++;
        if (block.length > longest.length) longest = block;
      },
      { skips },
    );
    if (blocks > 1)
      notes.push(`It has ${blocks} blocks of frames, from several windows or dumps. The longest was read.`);
    notes.push("Android draws only when something changes, so a still screen counts as one long frame.");
    return {
      format: "gfxinfo",
      frameMs: timestampsToFrameMs(longest.numbers(true), 1e-6, longest.placeOf),
      notes,
    };
  },
};
