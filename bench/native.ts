import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { simulate } from "../web/sim/index.ts";
import { formatInteger, formatNumber } from "../web/util/text/index.ts";
import { interleave, medianMs, targetRow } from "./timing.ts";

/** As in native.c. */
const STEPS = 31;
const x64 = process.arch === "x64";
const BUILDS = [
  { name: "128-bit vectors", flags: ["-DWIDTH=4", ...(x64 ? ["-mavx"] : [])] },
  ...(x64 ? [{ name: "AVX2", flags: ["-DWIDTH=8", "-mavx2"] }] : []),
];

/** The fountain's whole step against its bare loop in C. Needs `cc`, or the compiler that CC names. */
export async function againstC(bodies: number): Promise<string[][]> {
  const folder = mkdtempSync(join(tmpdir(), "timestep-lab-"));
  const stops: (() => void)[] = [];
  try {
    const world = await simulate({ scene: "fountain", bodies });
    const start = world.save();
    writeFileSync(join(folder, "state"), start.columns);
    const ours = (): number => {
      world.restore(start);
      return (1e6 * medianMs(STEPS, () => world.step(1 / 60))) / bodies;
    };

    const theirs: (() => Promise<number>)[] = [];
    for (const [index, { flags }] of BUILDS.entries()) {
      const program = join(folder, `native${index}`);
      const built = spawnSync(
        process.env.CC ?? "cc",
        ["-O3", "-ffp-contract=off", ...flags, "-o", program, "bench/native.c"],
        { stdio: "inherit" },
      );
      if (built.status !== 0) return [["fountain against C: skipped, for want of a C compiler", "", "", ""]];
      const child = spawn(program, [join(folder, "state"), String(bodies)]);
      stops.push(() => child.kill());
      theirs.push(async () => {
        child.stdin.write("\n");
        const [ns, lastY] = String(await once(child.stdout, "data"))
          .split(" ")
          .map(Number);
        if (!(Math.abs(lastY - world.arrays.y[bodies - 1]) < 1e-3))
          throw new Error("The C loop disagrees with the kernel.");
        return ns;
      });
    }
    const [, ...natives] = await interleave(15, [ours, ...theirs]);
    return natives.map(({ value, ratio }, index) => {
      const row = targetRow(
        `fountain, ${formatInteger(bodies)}: simd's time against C with ${BUILDS[index].name} (${formatNumber(value)} ns)`,
        1 / ratio,
        "≤",
        1.25,
      );
      return index === 0 ? row : [...row.slice(0, 2), "", ""];
    });
  } finally {
    for (const stop of stops) stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
