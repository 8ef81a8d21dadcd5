// Compares the fountain's whole step with its inner loop in C, from native.c.

import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { finish, simulate } from "../web/sim/index.ts";
import { formatInteger, formatNumber } from "../web/util/text/index.ts";
import type { Figure } from "./figures.ts";
import { DEFAULT_ROUNDS, DT, interleave, measureMedianMs } from "./timing.ts";

/** This must equal `STEPS` in native.c. */
const STEPS = 31;
/** In metres. It allows for rounding, and is far less than a body moves in one step. */
const POSITION_TOLERANCE = 1e-3;
const IS_X64 = process.arch === "x64";
/** WebAssembly's vectors have 128 bits, so only the build of the same width sets a target for the time ratio. */
const BUILDS: { name: string; flags: string[]; maxTimeRatio?: number }[] = [
  { name: "128-bit vectors", flags: ["-DWIDTH=4", ...(IS_X64 ? ["-mavx"] : [])], maxTimeRatio: 1.25 },
  ...(IS_X64 ? [{ name: "AVX2", flags: ["-DWIDTH=8", "-mavx2"] }] : []),
];

/** Returns false if it failed. Fused multiply-add is turned off, because the kernels do not use it. */
function compileNative(flags: string[], outputPath: string): boolean {
  const args = ["-O3", "-ffp-contract=off", ...flags, "-o", outputPath, "bench/native.c"];
  return spawnSync(process.env.CC ?? "cc", args, { stdio: "inherit" }).status === 0;
}

/** Returns the nanoseconds per body per step. `expectedLastY` is where the kernel left the last body. */
async function timeNative(child: ChildProcessWithoutNullStreams, expectedLastY: number): Promise<number> {
  child.stdin.write("\n");
  const [output] = await once(child.stdout, "data");
  const [nsPerBody, lastY] = String(output).split(" ").map(Number);
  if (!(Math.abs(lastY - expectedLastY) < POSITION_TOLERANCE))
    throw new Error("bench/native.c no longer computes the same positions as the fountain's kernel.");
  return nsPerBody;
}

/** It needs `cc`, or the compiler that the CC environment variable names. */
export async function compareWithC(bodies: number): Promise<Figure[]> {
  const label = `fountain (${formatInteger(bodies)} bodies): step time relative to C`;
  const folder = mkdtempSync(join(tmpdir(), "timestep-lab-"));
  const children: ChildProcessWithoutNullStreams[] = [];
  try {
    const world = await simulate({ scene: "fountain", bodies });
    const initialState = finish(world.save());
    const statePath = join(folder, "state");
    writeFileSync(statePath, initialState.columns);
    for (const [index, { flags }] of BUILDS.entries()) {
      const programPath = join(folder, `native${index}`);
      if (!compileNative(flags, programPath))
        return [{ label: `${label} (needs a C compiler, as cc or in CC)`, unit: "×" }];
      children.push(spawn(programPath, [statePath, String(bodies)]));
    }

    const timeKernel = (): number => {
      finish(world.restore(initialState));
      return (1e6 * measureMedianMs(STEPS, () => world.step(DT))) / bodies;
    };
    const [, ...nativeResults] = await interleave(DEFAULT_ROUNDS, [
      timeKernel,
      ...children.map((child) => () => timeNative(child, world.arrays.y[bodies - 1])),
    ]);
    return nativeResults.map(({ value, ratio }, index) => ({
      label: `${label} with ${BUILDS[index].name} (${formatNumber(value)} ns per body)`,
      value: 1 / ratio,
      unit: "×",
      max: BUILDS[index].maxTimeRatio,
    }));
  } finally {
    for (const child of children) child.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
