// Measures the time and memory that the `capture` command needs for the largest frame-time logs.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ExitCode } from "../cli/io/terminal.ts";
import type { Figure } from "./figures.ts";

interface LogContents {
  header: string;
  row: string;
  frames: number;
}

/** A PresentMon log that is at the limit on frames, and close to the limit on file size. */
const LARGEST_LOG: LogContents = {
  header:
    "Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,Flags,Dropped,TimeInSeconds,msBetweenPresents,A,B\n",
  row: "game.exe,4321,0x000001D2F3A4B5C0,DXGI,1,0,0,1234.567890,16.667123,0.1234,12.34567\n",
  frames: 5_000_000,
};
/** A plain list of frame times that is within the limit on file size, but has far too many frames. */
const OVERLONG_LOG: LogContents = { header: "", row: "16.667\n", frames: 25_000_000 };
/** The log is written in pieces, so that this process never holds all of it. */
const ROWS_PER_WRITE = 100_000;
/** A module that makes a process print its peak memory, in kilobytes, as its last line on standard error. */
const PRINT_PEAK_MEMORY =
  "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

function writeLog(path: string, { header, row, frames }: LogContents): void {
  writeFileSync(path, header);
  for (let written = 0; written < frames; written += ROWS_PER_WRITE)
    appendFileSync(path, row.repeat(ROWS_PER_WRITE));
}

/** Runs the command in a separate process, so that the peak memory is the command's alone. */
function runCapture(log: LogContents, expectedStatus: ExitCode): { peakMb: number; seconds: number } {
  const folder = mkdtempSync(join(tmpdir(), "timestep-lab-"));
  try {
    const path = join(folder, "log.csv");
    writeLog(path, log);
    const args = ["--import", PRINT_PEAK_MEMORY, "dist/lib/cli.js", "capture", path];
    const startMs = performance.now();
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
    const seconds = (performance.now() - startMs) / 1000;
    if (status !== expectedStatus)
      throw new Error(`The capture command exited with ${status} instead of ${expectedStatus}: ${stderr}`);
    return { peakMb: Number(stderr.trim().split("\n").at(-1)) / 1024, seconds };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function measureCaptureReading(): Figure[] {
  const largest = runCapture(LARGEST_LOG, ExitCode.Success);
  const overlong = runCapture(OVERLONG_LOG, ExitCode.BadInput);
  return [
    { label: "capture (5,000,000 frames, 391 MB): peak memory", value: largest.peakMb, unit: "MB", max: 300 },
    { label: "capture (5,000,000 frames, 391 MB): time", value: largest.seconds, unit: "s" },
    { label: "capture (25,000,000 frames): time to reject the file", value: overlong.seconds, unit: "s" },
  ];
}
