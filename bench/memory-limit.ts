// How near a step comes to the limit that memory sets: a loop over the same bytes with next to no arithmetic.
import compile from "watr/compile";
import { type Floats, simulate } from "../web/sim/index.ts";
import { formatInteger, formatNumber } from "../web/util/text/index.ts";
import { interleave, medianMs, targetRow } from "./timing.ts";

const TRAFFIC = {
  swarm: { changed: ["x", "y"], read: ["shapeX", "shapeY", "shapeZ"] },
  fountain: { changed: ["x", "y", "vx", "vy"], read: [] },
};

/** It masks the columns that are only read down to nothing, so that they must be loaded and yet change no bit. */
function bareLoop(changed: number[], read: number[], bytes: number): string {
  const load = (address: number): string => `(v128.load offset=${address} (local.get $at))`;
  const turn = (ahead: number): string => `
    (local.set $seen (v128.and (local.get $nothing)
      ${read.reduce((sum, address) => `(v128.or ${sum} ${load(address + ahead)})`, "(local.get $nothing)")}))
    ${changed.map((address) => `(v128.store offset=${address + ahead} (local.get $at) (v128.or (local.get $seen) ${load(address + ahead)}))`).join("")}`;
  return `(module (import "env" "memory" (memory 1))
    (func (export "run") (param $zero i32) (local $at i32) (local $seen v128) (local $nothing v128)
      (local.set $nothing (i32x4.splat (local.get $zero)))
      (loop $next ${[0, 16, 32, 48].map(turn).join("")}
        (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (i32.const ${bytes}))))))`;
}

export async function memoryLimitRows(bodies: number): Promise<string[][]> {
  const rows: string[][] = [];
  for (const scene of ["swarm", "fountain"] as const) {
    const world = await simulate({ scene, bodies });
    const arrays = world.arrays as unknown as Record<string, Floats>;
    const [changed, read] = Object.values(TRAFFIC[scene]).map((names) =>
      names.map((name) => arrays[name].address),
    );
    // The same addresses, so that the columns fall in the cache as the world's do.
    const memory = new WebAssembly.Memory({ initial: arrays.x.buffer.byteLength / 65_536 });
    new Uint8Array(memory.buffer).set(new Uint8Array(arrays.x.buffer));
    const module = new WebAssembly.Module(compile(bareLoop(changed, read, 4 * bodies)) as BufferSource);
    const run = new WebAssembly.Instance(module, { env: { memory } }).exports.run as (zero: number) => void;
    world.step(1 / 60, 240);
    const [bare, step] = await interleave(15, [
      () => medianMs(31, () => run(0)),
      () => medianMs(31, () => world.step(1 / 60)),
    ]);
    const limit = `${formatNumber((1e6 * bare.value) / bodies)} ns`;
    rows.push(
      targetRow(
        `${scene}, ${formatInteger(bodies)}: a step against a bare loop over its bytes (${limit})`,
        step.ratio,
        "≤",
        1.15,
      ),
    );
  }
  return rows;
}
