// What reading a capture at the limits costs. Each runs in a process of its own, for its peak memory.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { targetRow } from "./timing.ts";

const HEADER =
  "Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,Flags,Dropped,TimeInSeconds,msBetweenPresents,A,B\n";
const ROW = "game.exe,4321,0x000001D2F3A4B5C0,DXGI,1,0,0,1234.567890,16.667123,0.1234,12.34567\n";
const PEAK = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

export function captureRows(): string[][] {
  const folder = mkdtempSync(join(tmpdir(), "timestep-lab-"));
  function read(
    header: string,
    row: string,
    millions: number,
    status: number,
  ): { mb: number; seconds: number } {
    const path = join(folder, "log.csv");
    writeFileSync(path, header);
    for (let tenth = 0; tenth < 10 * millions; tenth++) appendFileSync(path, row.repeat(100_000));
    const began = performance.now();
    const result = spawnSync(process.execPath, ["--import", PEAK, "dist/lib/cli.js", "capture", path], {
      encoding: "utf8",
    });
    if (result.status !== status) throw new Error(`capture ended with ${result.status}: ${result.stderr}`);
    return {
      mb: Number(result.stderr.trim().split("\n").at(-1)) / 1024,
      seconds: (performance.now() - began) / 1000,
    };
  }
  try {
    const [legal, over] = [read(HEADER, ROW, 5, 0), read("", "16.667\n", 25, 2)];
    return [
      targetRow("capture, 5,000,000 frames in 391 MB: peak memory", legal.mb, "≤", 300, " MB"),
      ["the same: time", `${legal.seconds.toFixed(1)} s`, "", ""],
      ["capture, 25,000,000 frames: time to refuse it", `${over.seconds.toFixed(1)} s`, "", ""],
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
